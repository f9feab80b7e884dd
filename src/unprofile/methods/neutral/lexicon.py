"""Read the table of equivalent wordings, whose format is described at its top."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from unprofile.text import english
from unprofile.text.tokens import Kind, Token

#: Each level includes those before it.
LEVELS = ("light", "standard", "guided", "strong")

Guard = Callable[[Token, Token], bool]

_NUMBER_WORDS = english.words("two three four five six seven eight nine ten twenty fifty hundred")
_CLASSES: dict[str, Callable[[Token], bool]] = {
    "START": lambda t: t.kind is Kind.BREAK or english.ends_sentence(t),
    "END": english.is_boundary,
    "NUMBER": lambda t: t.kind is Kind.NUMBER or t.low in _NUMBER_WORDS,
    "NOUN": lambda t: english.is_noun(t.low) and not _only_looks_like_a_noun(t),
    "VERB": lambda t: "VB" in english.verb_tags(t.low),
    "ADJECTIVE": lambda t: english.is_adjective(t.low),
    "ADVERB": lambda t: t.low in ("very", "too", "so", "as", "how", "more"),
    "COPULA": lambda t: english.skip_adverbs(t, backwards=True).low in english.COPULAS,
    "LINK": lambda t: english.skip_adverbs(t, backwards=True).low in english.LINKING_VERBS,
    "AUXILIARY": lambda t: t.low in english.AUXILIARIES,
    "DETERMINER": lambda t: t.low in english.DETERMINERS,
    "PREPOSITION": lambda t: t.low in english.PREPOSITIONS,
    "SUBJECT": lambda t: t.low in english.SUBJECTS,
    "OBJECT": lambda t: t.low in english.OBJECTS,
    "FUNCTION": lambda t: t.low in english.FUNCTION_WORDS,
}
_GUARD = re.compile(r"(!?)(<<|<|>>|>)(\S+)")
_MEMBER = re.compile(r"\s*([^,{]+?)\s*(?:\{([^}]*)\})?\s*(?:,|$)")
_TAGS = {"noun": ("NN", "NNS"), "verb": ("VB", "VBZ", "VBG", "VBD", "VBN")}
_PLURALS = {"person": "people", "salesperson": "salespeople", "child": "children"}


@dataclass(frozen=True)
class Wording:
    """Words that may become any of `targets`, where every guard allows it."""

    words: tuple[str, ...]
    targets: tuple[str, ...]
    part: str
    level: str
    guards: tuple[Guard, ...]


@cache
def wordings(level: str) -> dict[str, list[Wording]]:
    """The wordings up to a level, by first word: the longest first, and then the boldest."""
    by_first_word = defaultdict(list)
    section = LEVELS[0]
    for line in english.read_table(__package__, "data/wordings.txt"):
        if line.startswith("["):
            section = line.strip("[]")
        elif LEVELS.index(section) <= LEVELS.index(level):
            for wording in _parse(line, section):
                by_first_word[wording.words[0]].append(wording)
    for found in by_first_word.values():
        found.sort(key=lambda wording: (-len(wording.words), -LEVELS.index(wording.level)))
    return dict(by_first_word)


def _parse(line: str, level: str) -> Iterator[Wording]:
    part, _, rest = line.partition(" ")
    members, _, shared_guards = rest.partition(" ; ")
    left, _, right = members.partition("|")
    listed = [target.strip() for target in left.split(",")]
    targets = [target.strip("^-") for target in listed]
    sources = [(each, "") for each in listed if len(listed) > 1 and each[0] != "^"]
    sources += _MEMBER.findall(right)
    for source, own_guards in sources:
        guards = tuple(map(_guard, f"{own_guards} {shared_guards}".split()))
        for tag in _TAGS.get(part, ("",)):
            source_form, *forms = (_inflect(each, tag) for each in (source, *targets))
            if source_form and all(form is not None for form in forms):
                words = tuple(source_form.lower().split())
                inflected = tuple(form or "" for form in forms)
                yield Wording(words, inflected, part, level, (*guards, *_TAG_GUARDS.get(tag, ())))


def _inflect(phrase: str, tag: str) -> str | None:
    if tag in ("", "NN", "VB"):
        return phrase
    if tag == "NNS":
        rest, space, head = phrase.rpartition(" ")
        plural = english.inflections(head, "NOUN").get(tag, (f"{head}s",))[0]
        return rest + space + _PLURALS.get(head, plural)
    head, space, rest = phrase.partition(" ")
    forms = english.inflections(head, "VERB").get(tag)
    return forms[0] + space + rest if forms else None


def _guard(rule: str) -> Guard:
    if rule == "affirmed":
        return lambda first, last: not english.is_negated(first, reach=5)
    match = _GUARD.fullmatch(rule)
    if not match:
        raise ValueError(f"Unknown guard {rule!r} in wordings.txt")
    negated, side, names = bool(match[1]), match[2], match[3].split("/")
    tests = [_CLASSES[name] for name in names if name.isupper()]

    def allows(first: Token, last: Token) -> bool:
        token = first.prev if side[0] == "<" else last.next
        if len(side) == 2:
            token = token.prev if side == "<<" else token.next
        return negated != (token.low in names or any(test(token) for test in tests))

    return allows


def _only_looks_like_a_noun(token: Token) -> bool:
    return bool(english.verb_tags(token.low) & {"VBD"}) or token.low in english.MID_ADVERBS


def _is_perfect_or_passive(first: Token, last: Token) -> bool:
    before = english.rest_of_clause(first, backwards=True, limit=3)
    return not (english.COPULAS | english.words("have has had having")).isdisjoint(before)


_IS_VERB = (_guard("!<a/an/the/my/our/your/his/their/no/any/of/every"),)
_IS_NOUN = (_guard("!<i/we/they/he/she/will/would/can/could/not"),)
_TAG_GUARDS: dict[str, tuple[Guard, ...]] = {
    "NN": _IS_NOUN,
    "NNS": _IS_NOUN,
    "VB": (*_IS_VERB, _guard("!<ADJECTIVE")),
    "VBZ": (*_IS_VERB, _guard("!<ADJECTIVE")),
    "VBG": _IS_VERB,
    "VBD": (*_IS_VERB, lambda first, last: not _is_perfect_or_passive(first, last)),
    "VBN": (*_IS_VERB, _is_perfect_or_passive),
}
