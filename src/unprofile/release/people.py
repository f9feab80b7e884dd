"""Who is who in a study: its participants, and the people, places and bodies that they name."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from unprofile.facts.terms import TERM
from unprofile.hiding.numbering import Numbering
from unprofile.release.corrections import WELL_KNOWN, Corrections
from unprofile.release.key import Key
from unprofile.tables.speakers import is_role
from unprofile.text.fact import Fact
from unprofile.text.folding import fold

#: The kinds that are reviewed by entity.
NAMED = ("name", "place", "organisation", TERM)
#: What an entity's kind is called when it is one of the study's own people.
PARTICIPANT = "participant"
_WORD = re.compile(r"[^\W_]+")


@dataclass(eq=False)
class Entity:
    """One spelling of a person, a place or a body. Those with the same `who` are the same."""

    id: str
    kind: str
    words: str
    #: The participant or the file to whose texts it belongs, if not to the whole study.
    where: str
    is_public: bool
    who: str
    #: "keep" publishes the words themselves.
    action: str
    #: What stands in its place.
    replacement: str = ""
    count: int = 0
    example: str = ""


@dataclass
class _Scope:
    """The texts of one participant, or of one document. Numbers hold only within it."""

    matcher: Numbering = field(default_factory=Numbering)
    #: Who each of the matcher's masks is.
    whos: dict[str, str] = field(default_factory=dict)
    #: What others are called here, by kind.
    called: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))


class People:
    def __init__(self, key: Key, corrections: Corrections, is_numbered: bool) -> None:
        """With `is_numbered`, facts of every kind get numbers, and not only names."""
        self._key, self._decisions = key, corrections.entities
        self._style, self._is_numbered = key.style, is_numbered
        self.entities: dict[str, Entity] = {}
        #: The participant that each id or name stands for. None where two share a name.
        self.aliases: dict[str, str | None] = dict(key.people)
        #: Each participant's ids and names.
        self.spellings: dict[str, dict[str, None]] = {}
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._scopes: dict[str, _Scope] = defaultdict(_Scope)
        self._whos = {fold(who): who for who in key.people.values()}
        self._adopted: dict[str, str] = {}
        self._own: dict[str, str] = {}
        self._pseudonyms = key.pseudonyms.setdefault(key.style, {})
        self._taken = set(self._pseudonyms.values())
        self._real_words: set[str] = set()

    def enrol_author(self, label: str, name: str) -> str:
        """Who a row's author is. Their `name` then stands for them throughout the study."""
        who = self.aliases.get(alias_of(label))
        # An earlier wave, or an earlier file, knew them by their name alone.
        if who is None and alias_of(earlier := self.aliases.get(alias_of(name)) or "") == alias_of(
            name
        ):
            who = earlier if self._adopted.setdefault(earlier, label) == label else None
        who = self._enrol(label, "", who or label)
        if name and name not in self.spellings[who]:
            self._spell(who, name)
            is_shared = self.aliases.get(alias_of(name), who) != who
            self.aliases[alias_of(name)] = None if is_shared else who
        return who

    def enrol_named(self, name: str, where: str, present: Iterable[str]) -> str:
        """Who a speaker is, or the person in a file's name. Others of the file are `present`."""
        words = set(alias_of(name).split())
        near = [who for who in present if any(_is_same(words, s) for s in self.spellings[who])]
        who = near[0] if len(near) == 1 and len(words) == 1 else self.aliases.get(alias_of(name))
        # "Joan" is the study's only Joan.
        namesakes = self._by_word.get(min(words, default=""), ()) if len(words) == 1 else ()
        return self._enrol(name, where, who or (min(namesakes) if len(namesakes) == 1 else name))

    def is_participant(self, label: str) -> bool:
        return bool(self.aliases.get(alias_of(label)))

    def introduce(self, scope: str, who: str) -> None:
        """Within this scope, a part of the participant's name means the participant."""
        own = self._scopes[scope]
        for spelling in self.spellings[who]:
            own.whos.setdefault(own.matcher.mask("name", spelling), who)

    def mentioned(self, scope: str, text: str, facts: Sequence[Fact], by: str) -> list[Entity]:
        """The entity of each fact of a text, whose author is `by`."""
        own, found = self._scopes[scope], []
        names = [fact for fact in facts if fact.kind == "name"]
        masks = iter(own.matcher.masks(text, names, " ".join(self.spellings.get(by, ()))))
        for fact in facts:
            where, who, alias = "", fact.text, alias_of(fact.text)
            if fact.kind == "name":
                mask = next(masks)
                # A first name alone is some participant's only among those who are present.
                if not alias.isalpha() and (participant := self.aliases.get(alias)):
                    who = participant
                    self.spellings.setdefault(who, {})
                elif not fact.is_public or own.whos.get(mask) in self.spellings:
                    where, who = scope, own.whos.setdefault(mask, f"{fact.text} ({scope})")
            is_public = fact.is_public and who not in self.spellings
            found.append(self._entity(fact.kind, fact.text, where, is_public, who))
        return found

    def settle(self) -> None:
        """Take in the user's own replacements. Call it once every entity has been met."""
        for id, decision in self._decisions.items():
            if id in self.entities and "replacement" in decision:
                self._own[who := self.entities[id].who] = decision["replacement"]
                self._taken.discard(self._pseudonyms.pop(who, ""))
        names = (e.words for e in self.entities.values() if e.kind in ("name", PARTICIPANT))
        self._real_words = set(_WORD.findall(" ".join(chain(names, self.aliases)).lower()))
        for entity in self.entities.values():
            if entity.kind == PARTICIPANT:
                entity.replacement = self.stand_in(entity, "")
        for who in self.spellings:
            if self._own.get(who):
                self._pseudonyms[who] = self._own[who]
        self._key.people = {alias: who for alias, who in self.aliases.items() if who}

    def stand_in(self, entity: Entity, scope: str, words: str = "") -> str:
        """What is published in the place of a mention."""
        if entity.action == "keep":
            return words or entity.words
        if self._own.get(entity.who):
            return self._own[entity.who]
        if entity.who in self.spellings:
            return self.pseudonym(entity.who)
        if entity.kind != "name" and not self._is_numbered:
            return f"[{entity.kind}]"
        called = self._scopes[scope].called[entity.kind]
        if entity.who not in called:
            name = f"[{entity.kind} {len(called) + 1}]"
            if entity.kind == "name" and self._style == "names":
                whos = (who for who in self._scopes[scope].whos.values() if who in self.spellings)
                near = {*called.values(), *(self.pseudonym(who).split()[0] for who in whos)}
                names = self._key.names(f"{scope} {entity.who}", self._real_words, is_full=False)
                name = next(name for name in names if name not in near)
            called[entity.who] = name
        return called[entity.who]

    def pseudonym(self, who: str) -> str:
        if who not in self._pseudonyms:
            names = self._key.names(who, self._real_words, is_full=True)
            choices = names if self._style == "names" else self._key.codes(who)
            self._pseudonyms[who] = next(each for each in choices if each not in self._taken)
            self._taken.add(self._pseudonyms[who])
        return self._pseudonyms[who]

    def participant(self, label: str, where: str) -> Entity:
        return self.entities[_id_of(PARTICIPANT, label, where, False)]

    def _enrol(self, label: str, where: str, who: str) -> str:
        entity = self._entity(PARTICIPANT, label, where, False, who)
        self._spell(entity.who, label)
        # One of two speakers called Joan may have been split off, and the name stays the first's.
        # Initials mean someone only within their file.
        if not where or (len(label) > 2 and self.aliases.get(alias_of(label)) is None):
            self.aliases[alias_of(label)] = entity.who
        return entity.who

    def _spell(self, who: str, spelling: str) -> None:
        self.spellings.setdefault(who, {})[spelling] = None
        for word in () if is_role(spelling) else alias_of(spelling).split():
            self._by_word[word].add(who)

    def _entity(self, kind: str, words: str, where: str, is_public: bool, who: str) -> Entity:
        if (id := _id_of(kind, words, where, is_public)) not in self.entities:
            decision = self._decisions.get(id, {})
            usual = self._decisions.get(WELL_KNOWN, {}) if is_public else {}
            who, action = decision.get("who") or who, (usual | decision).get("action", "")
            who = self._whos.setdefault(fold(who), who)
            self.entities[id] = Entity(id, kind, words, where, is_public, who, action)
        self.entities[id].count += 1
        return self.entities[id]


def alias_of(name: str) -> str:
    """ "Joan_Pike" is "joan pike". One that has no word, such as an emoji, stays as it is."""
    return " ".join(_WORD.findall(fold(name))) or name


def _is_same(words: set[str], spelling: str) -> bool:
    other = set(alias_of(spelling).split())
    initials = "".join(word[0] for word in alias_of(spelling).split())
    return words <= other or other <= words or words == {initials}


def _id_of(kind: str, words: str, where: str, is_public: bool) -> str:
    said = f"{kind} {is_public} {alias_of(words)} / {where}".encode(errors="surrogatepass")
    return hashlib.sha256(said).hexdigest()[:16]
