"""Tables of wordings that say the same thing, and the rule that each table makes.

A line reads `PART common, other, ... | source, source{guards}, ... ; guards`.

- Any wording on the line may become one of those left of "|". The first is the common one, and the
  others serve steering. One marked "^" never becomes another. "-" is no word at all.
- PART is `noun` or `verb`, which are inflected, `adj`, or `fixed`.
- "<x" tests the token before and ">x" the one after; "<<x" and ">>x" look one further; "!"
  negates; x is words or CLASSES joined by "/". "affirmed" refuses a negated clause. "?" marks a
  source with several senses, for the language model to settle. "alone" refuses a text in which
  another word would take the same wording. "~check" waives a check on meaning.
- A line `[name]` starts a section.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from unprofile.methods.editing.doubts import SameSense, neighbours
from unprofile.methods.editing.proposal import Proposal
from unprofile.text import clauses, english, people
from unprofile.text.tokens import Kind, Token

Guard = Callable[[Token, Token], bool]

_CLASSES: dict[str, Callable[[Token], bool]] = {
    "START": clauses.closes_sentence,
    "STOP": clauses.closes_sentence,
    "END": clauses.is_boundary,
    "CLAUSE": clauses.opens_statement,
    "WORD": lambda t: t.kind is Kind.WORD,
    "NUMBER": lambda t: t.kind is Kind.NUMBER or t.low in english.NUMBER_WORDS,
    "NOUN": lambda t: english.usual_class(t.low) in ("NOUN", "NAME") or t.fixed == "name",
    "THING": lambda t: english.usual_class(t.low) == "NOUN" and not people.may_be_people(t),
    "ADJECTIVE": lambda t: english.usual_class(t.low) == "ADJ",
    "ADVERBIAL": lambda t: t.low in english.ADVERBIALS,
    "VERB": lambda t: english.usual_class(t.low) == "VERB" and "VB" in english.verb_tags(t.low),
    "CANVERB": lambda t: "VB" in english.verb_tags(t.low),
    "FINITE": clauses.is_finite_verb,
    "ING": lambda t: "VBG" in english.verb_tags(t.low),
    "PARTICIPLE": lambda t: "VBN" in english.verb_tags(t.low),
    "DEGREE": lambda t: t.low in ("very", "too", "so", "as", "how", "more", "most", "less", "that"),
    "COPULA": lambda t: clauses.skip_adverbs(t, backwards=True).low in english.COPULAS,
    "LINK": lambda t: clauses.skip_adverbs(t, backwards=True).low in english.LINKING_VERBS,
    "AUXILIARY": lambda t: t.low in english.AUXILIARIES,
    "MODAL": lambda t: t.low in english.MODALS,
    "CONJUNCTION": lambda t: t.low in english.CONJUNCTIONS,
    "DETERMINER": lambda t: t.low in english.DETERMINERS,
    "POSSESSIVE": lambda t: t.low in english.POSSESSIVES or t.low.endswith("'s"),
    "PREPOSITION": lambda t: t.low in english.PREPOSITIONS,
    "SUBJECT": lambda t: t.low in english.SUBJECTS,
    "OBJECT": lambda t: t.low in english.OBJECTS,
    "FUNCTION": lambda t: t.low in english.FUNCTION_WORDS,
}
_GUARD = re.compile(r"(!?)(<<|<|>>|>)(\S+)")
_MEMBER = re.compile(r"\s*([^,{]+?)\s*(?:\{([^}]*)\})?\s*(?:,|$)")
_TAGS = {"noun": ("NN", "NNS"), "verb": ("VB", "VBZ", "VBG", "VBD", "VBN")}
_CONTRASTS = english.words("but not than or nor instead rather versus vs no")
COMPARING = english.words("more most less least")
_SENSE = SameSense()


@dataclass(frozen=True)
class Substitution:
    """Words that may become any of `targets`, where every guard allows it."""

    words: tuple[str, ...]
    targets: tuple[str, ...]
    section: str
    guards: tuple[Guard, ...]
    has_other_senses: bool
    must_be_alone: bool
    waives: tuple[str, ...]


class WordingTable:
    def __init__(self, lines: list[str], reasons: dict[str, str]) -> None:
        """`reasons` names the sections to use, each with the reason that its edits give."""
        self._reasons = reasons
        #: The entries by their first word. Longer ones come first, and then those of later
        #: sections.
        self.entries: dict[str, list[Substitution]] = defaultdict(list)
        section = ""
        for line in lines:
            if line.startswith("["):
                section = line.strip("[]")
            elif section in reasons:
                for entry in _parse(line, section):
                    self.entries[entry.words[0]].append(entry)
        order = list(reasons)
        for found in self.entries.values():
            found.sort(key=lambda entry: (-len(entry.words), -order.index(entry.section)))
        self.entries = dict(self.entries)

    def proposals(self, tokens: list[Token]) -> Iterator[Proposal]:
        found = []
        for first in tokens:
            for entry in self.entries.get(first.low, ()):
                if last := _match(first, entry):
                    found.append((first, last, entry))
                    break
        sources, spellings = defaultdict(set), defaultdict(set)
        for first, _, entry in found:
            sources[entry.targets[0]].add(id(first))
            spellings[entry.targets[0]].add(entry.words)
        for first, last, entry in found:
            if entry.must_be_alone and len(spellings[entry.targets[0]]) > 1:
                continue
            targets = _comparable(entry.targets) if _is_compared(first) else entry.targets
            if entry.targets[0] in targets and not _blurs_a_difference(
                first, last, entry, sources[entry.targets[0]]
            ):
                reason = self._reasons[entry.section] if entry.targets[0] else "optional words"
                doubts = (_SENSE,) if entry.has_other_senses else ()
                yield Proposal(first, last, targets, reason, doubts, waives=entry.waives)


def _match(first: Token, entry: Substitution) -> Token | None:
    last = first.prev
    for word in entry.words:
        last = last.next
        if last.low != word or (last.text.isupper() and len(word) > 1):
            return None
    if first.prev.text in ("-", "/", ".") and not first.space:
        return None
    if last.next.text in ("-", "/", "'") and not last.next.space:
        return None
    return last if all(guard(first, last) for guard in entry.guards) else None


def _is_compared(word: Token) -> bool:
    """Whether the word follows "more" or "most", as both do in "most beautiful and adorable"."""
    before = word.prev
    if before.low in ("and", "or", ",") and english.is_adjective(before.prev.low):
        before = before.prev.prev
    elif english.usual_class(before.low) == "ADV" and before.low not in COMPARING:
        before = before.prev
    return before.low in COMPARING and english.usual_class(word.low) not in ("NOUN", "VERB")


def _comparable(wordings: tuple[str, ...]) -> tuple[str, ...]:
    """Keep the wordings that may follow "more" or "most", unlike "cute" and "very good"."""
    return tuple(
        wording
        for wording in wordings
        if not wording.startswith("very ") and "JJR" not in english.inflections(wording, "ADJ")
    )


def _blurs_a_difference(
    first: Token, last: Token, entry: Substitution, merged: Collection[int]
) -> bool:
    """Whether two words that the author set apart would become one: "good, if not great"."""
    target = entry.targets[0]
    if not target or target in english.FUNCTION_WORDS or entry.words == (target,):
        return False
    for side in (neighbours(first, backwards=True, count=12)[::-1], neighbours(last, count=12)):
        reach = 4
        for distance, token in enumerate(side):
            if distance >= reach or clauses.closes_sentence(token):
                break
            if token.low in _CONTRASTS:
                reach = distance + 5
            if token.low == target or (id(token) in merged and token.low != first.low):
                return True
    return False


def _parse(line: str, section: str) -> Iterator[Substitution]:
    part, _, rest = line.partition(" ")
    members, _, shared_guards = rest.partition(" ; ")
    left, _, right = members.partition("|")
    listed = _MEMBER.findall(left)
    targets = [target.lstrip("^").replace("-", "", target == "-") for target, _ in listed]
    sources = [member for member in listed if len(listed) > 1 and member[0][0] != "^"]
    for source, own_guards in sources + _MEMBER.findall(right):
        rules = f"{own_guards} {shared_guards}".split()
        guards = tuple(_guard(rule) for rule in rules if rule[0] not in "?~" and rule != "alone")
        waives = tuple(rule[1:].replace("_", " ") for rule in rules if rule[0] == "~")
        for tag in _TAGS.get(part, ("",)):
            form, *forms = (english.inflect(each, tag) for each in (source, *targets))
            if form:
                words, inflected = tuple(form.lower().split()), tuple(forms)
                all_guards = (*guards, *_TAG_GUARDS.get(tag, ()))
                marks = "?" in rules, "alone" in rules
                yield Substitution(words, inflected, section, all_guards, *marks, waives)


def _guard(rule: str) -> Guard:
    if rule == "affirmed":
        return lambda first, last: not clauses.is_negated(first, reach=5)
    match = _GUARD.fullmatch(rule)
    if not match:
        raise ValueError(f"Unknown guard {rule!r} in a table of wordings")
    negated, side, names = bool(match[1]), match[2], frozenset(match[3].split("/"))
    tests = [_CLASSES[name] for name in names if name.isupper()]

    def allows(first: Token, last: Token) -> bool:
        token = first.prev if side[0] == "<" else last.next
        if len(side) == 2:
            token = token.prev if side == "<<" else token.next
        is_listed = token.low in names and not (token.text.isupper() and len(token.text) > 1)
        return negated != (is_listed or any(test(token) for test in tests))

    return allows


def _is_perfect_or_passive(first: Token, last: Token) -> bool:
    before = clauses.rest_of_clause(first, backwards=True, limit=3)
    return not (english.COPULAS | english.words("have has had having")).isdisjoint(before)


_IS_NOUN = (_guard("!<i/we/they/he/she/MODAL/not"),)
_HAS_SUBJECT = _guard("<SUBJECT/who/just/also/never/always/finally/then/recently/already/even")
#: For each tag, the contexts in which a word can only have that form.
_TAG_GUARDS: dict[str, tuple[Guard, ...]] = {
    "NN": _IS_NOUN,
    "NNS": _IS_NOUN,
    "VB": (_guard("<i/you/we/they/to/MODAL/not/please/never/always/just/also/usually/often"),),
    "VBZ": (_guard("<he/she/it/who/never/always/just/also/usually/often"),),
    "VBG": (_guard("<COPULA/not/after/before/by/without/keep/keeps/kept/stop/stopped"),),
    "VBD": (_HAS_SUBJECT, lambda first, last: not _is_perfect_or_passive(first, last)),
    "VBN": (_guard("<have/has/had/having/never/just/already/not"), _is_perfect_or_passive),
}
