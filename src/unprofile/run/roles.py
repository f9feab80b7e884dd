"""Hide what is personal in the pieces of a file that are not running words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unprofile.facts.finder import Finder
from unprofile.facts.headings import holds_by_heading
from unprofile.facts.lists import key_of
from unprofile.facts.mentions import TITLES
from unprofile.facts.terms import TERM
from unprofile.facts.turns import NAME_QUESTION, Turn
from unprofile.facts.word_names import GIVEN, lone_names, word_names
from unprofile.hiding.numbering import Numbering
from unprofile.result import Rewrite
from unprofile.tables.classifier import NO_ANSWER
from unprofile.tables.pieces import Role
from unprofile.tables.questions import asked_for
from unprofile.tables.speakers import is_rare_name, is_role
from unprofile.text import english
from unprofile.text.doc import Doc
from unprofile.text.edits import Edit
from unprofile.text.fact import Fact
from unprofile.text.identifiers import find_identifiers

_IDENTIFYING = ("name", "email", "handle", "phone", "secret", "id")
_CONTACT_KINDS = (*_IDENTIFYING, "job", "organisation", "place")
# In the name of something, these stand for spaces.
_JOINT = re.compile(r"(?<=[^\W_])[_.+-](?=[^\W\d_])|(?<=[^\W\d_])[_.+-](?=\d)")
_LOWER_WORD = re.compile(r"\b[a-z]{3,}\b")
_BIRTH = re.compile(r"(?i)\b(?:d\.?o\.?b|born|birth)")
_STREET = re.compile(r"\d+\w? \w+ \w|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}")
_KEYWORD = re.compile(r"(?i)(?:[a-z]+_)?(?:token|password|secret|key)")
_SURE = 0.6


def mask_pieces(
    finder: Finder, texts: Sequence[str], roles: Sequence[Role], turns: Sequence[Turn | None]
) -> list[Rewrite]:
    """Facts become labels, and no other character changes. A turn's `before` is the label."""
    pieces = list(zip(texts, roles, turns, strict=True))
    # Headings and short answers recur, and each is read once.
    distinct = list(dict.fromkeys(pieces))
    docs = [Doc(_as_words(text, role)) for text, role, _ in distinct]
    found = finder.find(docs, [_turn_of(role, turn) for _, role, turn in distinct])
    results = {}
    for (text, role, turn), doc, facts in zip(distinct, docs, found, strict=True):
        if role is not Role.CODE:
            facts = _with_whole_names(finder, doc.original, role, facts)
        facts = [replace(fact, text=text[fact.start : fact.end]) for fact in facts]
        chosen = list(_chosen(finder, text, role, turn.before if turn else "", facts))
        is_numbered = finder.policy.style == "numbered"
        masks = Numbering().masks(text, chosen) if is_numbered else [f"[{f.kind}]" for f in chosen]
        edits = [
            Edit(fact.start, fact.end, fact.text, mask, f"masked {fact.kind}")
            for fact, mask in zip(chosen, masks, strict=True)
        ]
        result = Rewrite.from_edits(text, edits)
        results[text, role, turn] = replace(result, masking=result.edits, concealed=tuple(chosen))
    return [results[piece] for piece in pieces]


def _turn_of(role: Role, turn: Turn | None) -> Turn:
    turn = replace(turn or Turn(""), is_aside=True)
    return replace(turn, before=NAME_QUESTION) if role in (Role.NAME, Role.LABEL) else turn


def _as_words(text: str, role: Role) -> str:
    """At the same offsets: "joan_pike-2" is read as "Joan Pike 2"."""
    if role not in (Role.NAME, Role.LABEL) or find_identifiers(text):
        return text
    words = _JOINT.sub(" ", text)
    if role is Role.LABEL:
        return words
    return _LOWER_WORD.sub(
        lambda w: w[0].title() if w[0] in english.proper_names() else w[0], words
    )


def _with_whole_names(finder: Finder, text: str, role: Role, facts: list[Fact]) -> list[Fact]:
    """Without a sentence, the tagger takes "Rose Hill" for a place, and splits a rare name."""
    spans = [*word_names(text), *(lone_names(text) if role is Role.NAME else ())]
    if is_rare_name(text) and any(f.kind == "name" and f.score > _SURE for f in facts):
        spans = [(0, len(text))]
    for start, end in spans if "name" in finder.policy.kinds else ():
        crossed = [f for f in facts if f.start < end and f.end > start]
        is_kept = bool(finder.terms.kept.headings.keys() & {key_of(text[start:end])})
        if not is_kept and all(f.score < 1 and start <= f.start and f.end <= end for f in crossed):
            facts = [*(f for f in facts if f not in crossed), Fact(start, end, "", "name")]
    return sorted(facts, key=lambda fact: fact.start)


def _chosen(finder: Finder, text: str, role: Role, label: str, facts: list[Fact]) -> Iterator[Fact]:
    policy = finder.policy
    if role is Role.FIELD:
        asked = asked_for(label)
        # An answer keeps its full stop.
        holds, value = asked or holds_by_heading(label), text.strip().rstrip(".!" if asked else "")
        kind = holds.fact if holds else ""
        if kind in policy.kinds and not (NO_ANSWER.fullmatch(value) or is_role(value)):
            start = text.index(value)
            # A list of people, or a name beside an address, is told apart by the finder.
            if kind != "name" or not _cover(facts, value):
                yield Fact(start, start + len(value), value, kind)
                return
            # The label removes the tagger's doubt, so these names are looked for elsewhere too.
            facts = [replace(f, score=1.0) if f.kind == kind else f for f in facts]
        yield from filter(policy.hides, facts)
        return
    # The name of something keeps its places and dates, but for an address and a date of birth.
    has_street = any(f.kind == "place" and _STREET.match(f.text) for f in facts)
    whole = {"place": has_street, "date": _BIRTH.search(text)} if role is Role.NAME else {}
    for fact in facts:
        is_personal = whole.get(fact.kind) or _identifies(fact, text, role)
        if fact.detail == TERM or (fact.kind in policy.kinds and is_personal):
            yield fact


def _cover(facts: list[Fact], value: str) -> bool:
    """Whether the facts leave no capital of the value, or no letter if it has no capitals."""
    sure = "".join(f.text for f in facts if not f.is_unsure and f.kind in _CONTACT_KINDS)
    counts = str.isupper if any(map(str.isupper, value)) else str.isalpha
    return bool(sure) and sum(map(counts, sure)) == sum(map(counts, value))


def _identifies(fact: Fact, text: str, role: Role) -> bool:
    if fact.kind == "url":
        return role is not Role.CODE and "/" in fact.text
    if fact.kind not in _IDENTIFYING or fact.score < _SURE or _KEYWORD.fullmatch(fact.text):
        return False
    # The tagger takes most of a program, and most of a form's codes, for ids and names.
    if fact.score == 1 and (fact.kind not in ("id", "secret") or role is Role.CODE):
        return True
    if fact.kind != "name":
        return fact.kind == "secret" and role is Role.CODE and fact.score > 0.9
    words = [word for word in key_of(_JOINT.sub(" ", fact.text)).split() if word.isalpha()]
    is_full = len(words) > 1 and fact.text[0].isupper()
    if role is Role.CODE:
        return " " in fact.text and fact.text.istitle()
    if role is Role.LABEL and not is_full and " " not in text.strip():
        return False
    is_unusual = any(len(w) > 2 and not english.is_common_word(w) for w in words)
    # "Grace Baker" is made of common words, and so is many a heading.
    is_given = fact.score > 0.9 and fact.text[0].isupper() and GIVEN.intersection(words[:1])
    if is_unusual or (is_given and (is_full or role is Role.NAME)):
        return True
    return is_full and (
        fact.score > 0.98 or words[0] in TITLES or words[0] in english.proper_names()
    )
