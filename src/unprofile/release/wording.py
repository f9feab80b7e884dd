"""The words that are published: the rewriting, with who is who and the corrections put in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from unprofile.facts.headings import Holds
from unprofile.facts.terms import TERM, pattern_of
from unprofile.hiding.numbering import NUMBERED_MASK
from unprofile.notices import logger
from unprofile.registry import policy_of
from unprofile.release.corrections import Corrections, place_of
from unprofile.release.files import StudyFile
from unprofile.release.key import Key
from unprofile.release.people import Entity, People, alias_of
from unprofile.release.plan import Plan
from unprofile.release.rewriting import Rewriting, RewrittenRecord, Text
from unprofile.run.chunks import Cell
from unprofile.run.file_names import names_in, safe_paths
from unprofile.run.known import Known
from unprofile.tables.classifier import NO_ANSWER, classify
from unprofile.tables.documents import DocumentSource
from unprofile.tables.names import has_letter
from unprofile.tables.pieces import Address
from unprofile.tables.speakers import is_role
from unprofile.text import english
from unprofile.text.fact import Fact
from unprofile.text.identifiers import MASK

STATEMENT, REPORT = "statement.md", "report.html"
_MASK = re.compile(MASK)
_TWICE = re.compile(rf"({MASK}|person-\w+)(?: \1)+")
_TITLE = r"(?:Mr|Mrs|Ms|Miss|Dr)\.?"
_COUPLE = re.compile(rf"(?i)({_TITLE}) (?:and|&) ({_TITLE} ([\w'’-]+))")
_SUBJECT = re.compile("(?i)participant|respondent|interviewee|[pra]")
_AROUND = 40
_COMMON = 3e-5


@dataclass(slots=True)
class Slot:
    """A stretch of a rewritten text that a fact's stand-in takes. The fact lies in the original."""

    start: int
    end: int
    fact: Fact
    #: What the user gave for words that they added.
    replacement: str = ""
    entity: Entity | None = None


class Wording:
    def __init__(self, plan: Plan, done: Rewriting, key: Key, corrections: Corrections) -> None:
        self._done, self._key, self._corrections = done, key, corrections
        self._kinds = policy_of(plan.options).kinds | {TERM}
        self.people = People(key, corrections, plan.options.mask_as == "numbered")
        #: The names that the output must not hold, but for those that the user has allowed.
        self.known = done.known.copy()
        #: Who wrote each row, where that is known.
        self.authors: dict[RewrittenRecord, str] = {}
        self._scopes: dict[RewrittenRecord | StudyFile, str] = {}
        self._own_values: dict[str, Known] = defaultdict(Known)
        self._added = {words: pattern_of(words, "") for words in corrections.added}
        self._unmatched = set(self._added)
        for words, addition in corrections.added.items():
            if not words.startswith("/"):
                self.known.add_words(words, addition.get("kind") or TERM)
        for row in done.rows:
            if row.number and not row.file.source.is_document:
                self._meet_author(row)
        in_paths = names_in([file.path for file in plan.files], done.finder, self.known)
        speakers = {file: self._meet_speakers(file, in_paths[file.path]) for file in plan.files}
        self.slots = {text: self._slots(row, text) for row in done.rows for text in row.texts}
        self.people.settle()

        self.texts = {text: self._final(row, text) for row in done.rows for text in row.texts}
        for file, entities in speakers.items():
            if isinstance(file.source, DocumentSource):
                file.source.masks = {label: e.replacement for label, e in entities.items()}
        self.paths = safe_paths(in_paths, self._in_path, [STATEMENT, REPORT])
        for entity in self.people.entities.values():
            if not entity.replacement.startswith("["):
                self.known.allow(entity.replacement)
        if self._unmatched:
            logger.warning(f"Added entities that stand in no text: {len(self._unmatched):,}.")

    def changes(self, row: RewrittenRecord) -> dict[Address, str]:
        """The new texts and pseudonyms of a record."""
        changes = {t.cell.address: self.texts[t] for t in row.texts if self.texts[t] != t.cell.text}
        for person in row.entry.persons:
            if person.label == "name" and row in self.authors:
                label = row.file.names_of(row.record)[0]
                changes[person.address] = self.people.participant(label, "").replacement
            else:
                changes[person.address] = self.stand_in("id", person.text)
        return changes

    def stand_in(self, kind: str, words: str) -> str:
        """For a cell or a heading, where a participant is known only by a whole name or code."""
        if has_letter(words) and (who := self.people.aliases.get(alias_of(words))):
            return self.people.pseudonym(who)
        return self._key.id(words) if kind == "id" else f"[{kind}]"

    def decision(self, row: RewrittenRecord, text: Text) -> dict[str, str]:
        if not isinstance(text.cell, Cell):
            return {}
        return self._corrections.texts.get(place_of(row.number, *text.cell[:2]), {})

    def _meet_author(self, row: RewrittenRecord) -> None:
        source, (label, name) = row.file.source, row.file.names_of(row.record)
        self._scopes[row] = scope = f"row {row.number}"
        if label:
            self._scopes[row] = self.authors[row] = scope = self.people.enrol_author(label, name)
            self.people.introduce(scope, scope)
            self.known.add(name, "name")
            if " " in name:
                self.known.add_words(name, "name")
            # Such as "P07", which an interview and its file may use too.
            if re.fullmatch(r"[^\W\d_]+[ _-]?\d+", label):
                self.known.add_words(label, "name")
                # It is a cell's address too, so it mustn't stop the last check of a workbook.
                self.known.allow(label)
        for column, holds in classify(source).items():
            if holds.fact in self._kinds and column not in row.file.part.columns:
                for _, value in source.scalars(row.record, column):
                    self._add_own_value(self._own_values[scope], value, holds)

    def _add_own_value(self, own: Known, value: str, holds: Holds) -> None:
        # The finder may have hidden only a part of it, as of "type 2 diabetes".
        for word in value.lower().split():
            is_rare = english.frequencies().get(word, 0) < _COMMON
            if len(word) > 2 and word.isalpha() and (is_rare or holds is Holds.NAME):
                if word not in english.FUNCTION_WORDS:
                    own.add_words(word, holds.fact)
        for part in re.split("[,;|]", value):
            is_telling = len(part.strip()) > (1 if holds is Holds.AGE else 3)
            if is_telling and not NO_ANSWER.fullmatch(part.strip()):
                own.add_words(part, holds.fact)

    def _meet_speakers(self, file: StudyFile, in_path: list[Fact]) -> dict[str, Entity]:
        """The entity of each label that gets a pseudonym."""
        people, source, present = self.people, file.source, dict[str, None]()
        known_before = {
            label for label in getattr(source, "speakers", ()) if people.is_participant(label)
        }
        # A participant's code comes first, so that a surname beside it is theirs.
        named = [fact.text for fact in in_path if fact.kind == "name"]
        for name in sorted(named, key=lambda name: not people.is_participant(name)):
            present[people.enrol_named(name, file.path.as_posix(), present)] = None
        owners, whos, entities = list(present), {}, {}
        if isinstance(source, DocumentSource) and "name" in self._kinds:
            names = {label: source.cast.get(label, label) for label in source.speakers}
            for name in source.cast.values():
                present[people.enrol_named(name, file.name, present)] = None
            # Full names first, so that "Joan" finds Joan Pike.
            for label, name in sorted(names.items(), key=lambda pair: " " not in pair[1]):
                if not is_role(name) or people.is_participant(name):
                    whos[label] = who = people.enrol_named(name, file.name, present)
                    present[who] = None
                    if not is_role(label) or any(map(str.isdigit, label)):
                        entities[label] = people.participant(name, file.name)
                    if not owners and _SUBJECT.fullmatch(label):
                        owners = [who]
                elif _SUBJECT.fullmatch(label) and len(owners) == 1:
                    whos[label] = owners[0]
        owners = owners or [
            whos[label] for label in known_before if whos.get(label) in self._own_values
        ]
        self._scopes[file] = scope = owners[0] if len(set(owners)) == 1 else file.name
        for who in present:
            people.introduce(scope, who)
        if whos:
            for row in self._done.rows_of[file]:
                if row.number and (who := whos.get(row.record.row[0], "")):
                    self.authors[row] = who
        return entities

    def _scope(self, row: RewrittenRecord) -> str:
        return self._scopes.get(row) or self._scopes[row.file]

    def _slots(self, row: RewrittenRecord, text: Text) -> list[Slot]:
        scope, original = self._scope(row), text.cell.text
        own = self._own_values.get(scope) or Known()
        if "text" in (decision := self.decision(row, text)):
            # A correction is published as it was typed, but for words that were added later.
            self.known.allow(decision["text"])
            slots = _disjoint(self._of_additions(decision["text"]), decision["text"], [])
        else:
            new = text.rewritten
            found = [*self._of_additions(new), *_of_known(self.known, new)]
            found += _of_known(own, new)
            slots = _disjoint(found, new, list(_of_masks(text)))
        for slot in slots:
            # The finder may have taken a participant for a firm or a town.
            if " " in slot.fact.text and self.people.is_participant(slot.fact.text):
                slot.fact = replace(slot.fact, kind="name")
            # The author's own columns say better what their words are.
            elif mention := next(own.find(slot.fact.text), None):
                is_whole = mention.end - mention.start == len(slot.fact.text)
                kind = mention.kind if is_whole else slot.fact.kind
                slot.fact = replace(slot.fact, kind=kind, is_public=False)
        facts = [slot.fact for slot in slots]
        by = self.authors.get(row, "")
        for slot, entity in zip(
            slots, self.people.mentioned(scope, original, facts, by), strict=True
        ):
            slot.entity = entity
            if not entity.example and (at := original.find(slot.fact.text)) >= 0:
                around = original[max(0, at - _AROUND) : at + len(slot.fact.text) + _AROUND]
                entity.example = " ".join(around.split())
        return slots

    def _of_additions(self, text: str) -> Iterator[Slot]:
        for words, pattern in self._added.items():
            addition = self._corrections.added[words]
            for match in filter(lambda match: match[0], pattern.finditer(text)):
                self._unmatched.discard(words)
                fact = Fact(0, 0, match[0], addition.get("kind") or TERM)
                yield Slot(*match.span(), fact, addition.get("replacement", ""))

    def _final(self, row: RewrittenRecord, text: Text) -> str:
        decision = self.decision(row, text)
        if decision.get("action") == "blank":
            return ""
        new, parts, position = decision.get("text", text.rewritten), [], 0
        for slot in self.slots[text]:
            entity = slot.entity
            assert entity
            stand_in = self.people.stand_in(entity, self._scope(row), slot.fact.text)
            if slot.replacement and entity.id not in self._corrections.entities:
                stand_in = slot.replacement
            entity.replacement = entity.replacement or stand_in
            if slot.start == slot.end:
                parts += [new[position : slot.start], stand_in, " and "]
            else:
                parts += [new[position : slot.start], stand_in]
            position = slot.end
        return _TWICE.sub(r"\1", "".join([*parts, new[position:]])) if parts else new

    def _in_path(self, path: Path, fact: Fact) -> str:
        if fact.kind != "name":
            return fact.kind
        return re.sub(
            r"[^\w-]+", "-", self.people.participant(fact.text, path.as_posix()).replacement
        )


def _of_masks(text: Text) -> Iterator[Slot]:
    """The nth mask of a number stands for the nth fact that was given that number."""
    waiting = defaultdict(list)
    for hidden in reversed(text.hidden):
        waiting[hidden.mask].append(hidden)
    for mask in NUMBERED_MASK.finditer(text.rewritten) if text.hidden else ():
        if queue := waiting.get(mask[0]):
            start, end, kind, _, is_public, _ = queue.pop() if len(queue) > 1 else queue[0]
            fact = Fact(start, end, text.cell.text[start:end], kind, is_public=is_public)
            # "Mr and Mrs Patel" are two people, whether the finder saw one name or two.
            if kind == "name" and (couple := _COUPLE.match(text.cell.text, start)):
                first = replace(fact, end=couple.end(1), text=f"{couple[1]} {couple[3]}")
                if end > couple.end(1):
                    yield Slot(mask.start(), mask.start(), first)
                    first = replace(
                        fact, start=couple.start(2), text=text.cell.text[couple.start(2) : end]
                    )
                fact = first
            yield Slot(*mask.span(), fact)


def _of_known(known: Known, text: str) -> Iterator[Slot]:
    for start, end, kind, phrase in known.find(text):
        # Someone who lives in Reading may also like reading.
        is_word = len(phrase) == 1 and text[start].islower() and english.is_common_word(phrase[0])
        if not (is_word and kind in ("name", "place", "organisation")):
            yield Slot(start, end, Fact(0, 0, text[start:end], kind))


def _disjoint(found: Iterable[Slot], text: str, slots: list[Slot]) -> list[Slot]:
    """`slots`, and those of `found` that touch no mask and no earlier one, in order."""
    taken = bytearray(len(text))
    for mask in _MASK.finditer(text):
        taken[mask.start() : mask.end()] = b"\1" * len(mask[0])
    for slot in found:
        if not any(taken[slot.start : slot.end]):
            taken[slot.start : slot.end] = b"\1" * (slot.end - slot.start)
            slots.append(slot)
    return sorted(slots, key=lambda slot: (slot.start, slot.end))
