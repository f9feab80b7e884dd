"""Cheap checks on what a sentence states: numbers, names, negation, people and conditions."""

import re
from collections import Counter

from unprofile.methods.checks.statement import MID_SENTENCE, Statement, forms_of, parts_of
from unprofile.text import english
from unprofile.text.clauses import starts_sentence
from unprofile.text.doc import Doc
from unprofile.text.english import words
from unprofile.text.numbers import ORDINALS, VALUES
from unprofile.text.people import EITHER, people

_NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_VALUES = {word: str(value) for word, value in (VALUES | ORDINALS).items()}
_VALUES |= {word: word for word in words("half dozen thousand million billion")}
_VALUES |= {"zero": "0", "twice": "2", "hundred": "100"}
_UNITS = words(
    "minute hour day week month year dollar cent euro pound ounce inch mile meter kilometer "
    "percent degree star"
)
_RATES = {f"{unit}ly": unit for unit in _UNITS} | {"daily": "day", "annually": "year"}
_OFTEN_CAPITALISED = words("web internet government state tv ok")
_NEGATIONS = english.NEGATIONS | words("nowhere noone unable")
_CONCORD = re.compile(
    r"\b(?:do|does|did) not (?:have|got|know|see|need|want) (?:no|nothing|nobody)\b"
)
_PERSONS = [
    words("i me my mine myself"),
    words("we us our ours ourselves"),
    words("you your yours yourself yourselves"),
]
_THIRD_PERSONS = [words("he him his himself"), words("she her hers herself")]
# These seldom tell anyone's gender: "you guys", "oh my god", "pop by".
_IDIOMATIC = words("guys god jesus pop pops")
# Wordings of one relation may stand for each other, as "dad" does for "father".
_RELATIONS = {
    word: person.relation
    for word, person in people().items()
    if (person.pronouns != EITHER or person.role in ("partner", "parent"))
    and word not in _IDIOMATIC
} | {"pregnant": "pregnant"}
# Nouns too general to be what a sentence is about, or that only stand in idioms.
_GENERAL_NOUNS = words(
    """thing stuff place spot location joint area food meal way time occasion moment lot bit ton
    bunch couple kind sort type deal par point fact matter case middle end part side people person
    folk kid child staff employee worker price cost store shop city town experience atmosphere
    ambiance vibe problem issue selection variety choice option favorite fan job work wait taste
    flavor quality visit trip today tonight"""
).union(_RELATIONS)
_BEFORE_NOUN = english.DETERMINERS - {"that", "this"} | english.PREPOSITIONS - {"to"}
_AFTER_VERB = english.DETERMINERS | english.OBJECTS | english.PREPOSITIONS
_PRESENT, _PAST = words("am is are do does"), words("was were did")
# These are the middles of two scales, which need a check of their own: the entailment model takes
# "good" for "okay", and "warm" for "hot".
_MIDDLING = [
    re.compile(
        r"\b(?:ok(?:ay)?|al+ ?right|decent|fine|average|mediocre|so-so|passable|acceptable|adequate"
        r"|not (?:bad|(?:that|so|all that) (?:great|good)))\b"
    ),
    re.compile(r"\b(?:(?:luke)?warm|tepid)\b"),
]
_QUALIFIERS = [
    re.compile(pattern)
    for pattern in (
        r"\btoo (?!(?:and|but|so|i|we|the)\b)[a-z]|\b(?:overly|excessively)\b",
        r"\b(?:because|therefore|thus|due to"
        r"|(?:so|since) (?:that|i|we|you|he|she|it|they|the|my))\b",
        r"\b(?:if|unless|whether)\b",
        r"\b(?:before|prior|until|till)\b",
        r"\b(?:(?<!look )(?<!looks )(?<!looked )(?<!looking )after|afterwards?|later)\b",
        r"\b(?:almost|nearly)\b",
        r"\b(?:maybe|perhaps|possibly|probably|likely|might|may)\b",
        r"\b(?:less|fewer|least)\b",
        r"\b(?:best|worst)\b",
        r"\b(?:used to|anymore|no longer|(?:stop|stops|stopped|quit) \w+ing)\b",
    )
]


def changes_numbers(source: Statement, candidate: Statement) -> bool:
    return _numbers(source) != _numbers(candidate) or _units(source) != _units(candidate)


def changes_names(source: Statement, candidate: Statement) -> bool:
    """A name is lost or invented. Names are known by their capitals, as `plain` leaves them."""
    invented = _names(candidate) - source.counts.keys() - _OFTEN_CAPITALISED
    return bool(invented or _names(source) - candidate.counts.keys())


def changes_negation(source: Statement, candidate: Statement) -> bool:
    return _negations(source) != _negations(candidate)


def _negations(wording: Statement) -> int:
    """Count the negations. A double negative, as in "does not have no time", counts once."""
    return wording.count(_NEGATIONS) - len(_CONCORD.findall(wording.folded))


def changes_person(source: Statement, candidate: Statement) -> bool:
    """Pivots that drop pronouns turn "I" into "we", or an order into "you can"."""
    return any(bool(source.count(group)) != bool(candidate.count(group)) for group in _PERSONS)


def changes_gender(source: Statement, candidate: Statement) -> bool:
    """Gendered pivots bring "they" back as "he", and "partner" as "husband"."""
    gains_pronoun = any(candidate.count(group) > source.count(group) for group in _THIRD_PERSONS)
    return gains_pronoun or _relations(source) != _relations(candidate)


def _relations(wording: Statement) -> set[str]:
    return {_RELATIONS[word] for word in wording.counts if word in _RELATIONS}


def changes_qualifier(source: Statement, candidate: Statement) -> bool:
    """Entailment misses "too cold" turned into "cold", and a lost "if" or "because"."""
    return one_side_has(_QUALIFIERS, source, candidate)


def changes_degree(source: Statement, candidate: Statement) -> bool:
    return one_side_has(_MIDDLING, source, candidate)


def one_side_has(patterns: list[re.Pattern[str]], source: Statement, candidate: Statement) -> bool:
    return any(
        bool(pattern.search(source.folded)) != bool(pattern.search(candidate.folded))
        for pattern in patterns
    )


def changes_command(source: Statement, candidate: Statement) -> bool:
    """An order becomes a statement ("Do not go" as "It does not go"), or the other way round."""
    return _is_command(source) != _is_command(candidate)


def _is_command(wording: Statement) -> bool:
    if wording.text.startswith(MID_SENTENCE):
        return False
    first, second = [*wording.words, "", ""][:2]
    if first in ("please", "kindly") or (first, second) == ("do", "not"):
        return True
    if first in ("never", "always", "just"):
        return "VB" in english.verb_tags(second)
    is_verb = first not in english.FUNCTION_WORDS and "VB" in english.verb_tags(first)
    return is_verb and (second in _AFTER_VERB - {"of"} or second in ("here", "there", "away"))


def changes_tense(source: Statement, candidate: Statement) -> bool:
    before, after = ((bool(w.count(_PRESENT)), bool(w.count(_PAST))) for w in (source, candidate))
    return {before, after} == {(True, False), (False, True)}


def loses_subject_matter(source: Statement, candidate: Statement) -> bool:
    """A thing is no longer named. Entailment lets "cash" pass as "money", "drinks" as "alcohol"."""
    named = set().union(*map(_noun_forms, candidate.counts))
    padded = ["", *source.words, ""]
    return any(
        _is_noun(before, word, after) and _GENERAL_NOUNS.isdisjoint(forms_of(word))
        for before, word, after in zip(padded, padded[1:], padded[2:], strict=False)
        if named.isdisjoint(_noun_forms(word))
    )


def _noun_forms(word: str) -> set[str]:
    return {word, *english.lemmas(word).get("NOUN", ())}


def _is_noun(before: str, word: str, after: str) -> bool:
    if not english.is_noun(word) or english.is_adjective(word) or english.is_adverb(word):
        return False
    if "VERB" not in english.lemmas(word):
        return True
    if not before:
        return after not in _AFTER_VERB
    return before in _BEFORE_NOUN or english.is_adjective(before)


def _numbers(wording: Statement) -> Counter[str]:
    digits = _NUMBER.findall(_THOUSANDS.sub("", wording.text))
    # "One" is often a pronoun, so it counts as a number only before a unit. There "a" counts too.
    spelt = [
        _VALUES.get(word, "1")
        for word, following in zip(wording.words, [*wording.words[1:], ""], strict=False)
        if (following in _UNITS if word in ("one", "a", "an") else word in _VALUES)
    ]
    return Counter(digits + spelt)


def _units(wording: Statement) -> frozenset[str]:
    return _UNITS & {_RATES.get(word, word.removesuffix("s")) for word in wording.counts}


def _names(wording: Statement) -> set[str]:
    names = set()
    for token in Doc(wording.text):
        opens = starts_sentence(token) or token.prev.text == ":"
        for place, part in enumerate(parts_of(token.text)):
            word = part.lower()
            if part == "I" or not part[0].isupper() or word not in wording.counts:
                continue
            if place or not opens or word in english.proper_names() or not _is_ordinary(word):
                names.add(word)
    return names


def _is_ordinary(word: str) -> bool:
    return english.is_common_word(word) or english.frequencies().get(word, 0) > 5e-5
