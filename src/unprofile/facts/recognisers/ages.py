"""Ages: "I'm 34", "a 34-year-old", "(25F)", "in my thirties"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import is_function_word, lexicon
from unprofile.facts.ownership import (
    HEDGES,
    Owner,
    ends_in_someone_close,
    is_personal,
    owner_of_description,
)
from unprofile.result import Fact

_SMALL = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL, 1)} | {
    word: 10 * value for value, word in enumerate(_TENS, 2)
}
DECADES = {10 * value: f"{word[:-1]}ies" for value, word in enumerate(_TENS, 2)}
_STAGES = ["teens", "teenager", "pensioner", "retired", "retiree", "oap", "millennial", "boomer"]
_CUES = frozenset([*NUMBER_WORDS, *DECADES.values(), *_STAGES])

_NUMBER = (
    rf"(?:\d{{1,3}}(?:\.5)?|(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[:9])}))?"
    rf"|{'|'.join(reversed(_SMALL))})"
)
_WITH_UNIT = re.compile(
    rf"{_NUMBER}(?:[ -]?(?P<unit>years?|yrs?|y|months?|mos?|weeks?|wks?)[ -]{{0,3}}old"
    r"| years of age| ?y[/.]?o|(?P<months>mo))\b"
)
_BARE = re.compile(rf"{_NUMBER}(?: ?(?:years|yrs)|ish)?\b(?![.,:/]\d| ?%|'\d)")
_TAG = re.compile(r"(?P<age>[1-9]\d) ?/? ?(?P<sex>[mf]|nb)\b|(?P<sex2>[mf])/?(?P<age2>[1-9]\d)\b")
_DECADE = re.compile(rf"[2-9]0 ?'?s\b|teens|{'|'.join(DECADES.values())}")
_BIRTHDAY = re.compile(r"\d{1,3}(?:st|nd|rd|th)(?= (?:birthday|bday|b-day))")
# A bare number is an age only where its clause ends: not in "I'm 20 minutes away".
_AFTER_A_BARE_AGE = re.compile(
    r"(?!(?:/|-|\+|(?:out )?of|for \d|to|or \d|in (?:line|the queue)|away|up|down|off|over) )"
    r"(?:\W|(?:next|last|soon|male|female|f|m|single|married|living|live|work|working) )"
)
_TURNS = re.compile(
    rf"\b(?:turn|turns|turned|turning|pushing|aged|ages|age(?: of| :| is)?) {HEDGES}$"
)
_AT_AGE = re.compile(
    r"(?:\^|\b(?:married|pregnant|diagnosed|retired|retiring|widowed|divorced|graduated|school"
    r"|home|uni|college|died|started|kids?|baby|mum|mom|dad|job|career|even|now|life|single|again|over|still)) at $"
)
_NOT_A_PERSON = re.compile(
    r"(?:\w+ )?(?:car|house|building|whisky|whiskey|scotch|wine|cheddar|cheese|laptop|phone|bike"
    r"|dog|cat|puppy|kitten|horse|tree|starter|recipe|game|thread|post|computer|boiler|van|truck)s? "
)


def find_ages(analysis: Analysis) -> Iterator[Fact]:
    reached = 0
    for index in sorted([*analysis.numbers, *analysis.places_of(_CUES)]):
        if analysis.starts[index] >= reached:
            for fact in _ages_at(analysis, index):
                reached = fact.end
                yield fact


def years_in(age: str) -> int | None:
    """The whole years of an age as it is typed, where it gives one number."""
    words = re.findall(r"\d+|[a-z]+", age.lower())
    if any(re.fullmatch(r"months?|mos?|weeks?|wks?", word) for word in words):
        return 0
    if digits := [int(word) for word in words if word.isdecimal()]:
        return digits[0]
    return sum(NUMBER_WORDS.get(word, 0) for word in words) or None


def _ages_at(analysis: Analysis, index: int) -> Iterator[Fact]:
    folded, start, word = analysis.folded, analysis.starts[index], analysis.words[index]
    if word in _STAGES[1:]:
        if owner_of_description(analysis, index, index + 1) or _has_retired(analysis, index):
            yield analysis.fact(index, index + 1, "age", "stage")
    elif school_year := _school_year(analysis, index):
        yield school_year
    elif match := _WITH_UNIT.match(folded, start):
        yield from _age_with_unit(analysis, index, match.end())
    elif (match := _TAG.match(folded, start)) and _is_tag(analysis, index, match.end()):
        yield analysis.fact_at(*match.span("age" if match["age"] else "age2"), "age", "tag")
        yield analysis.fact_at(*match.span("sex" if match["sex"] else "sex2"), "gender", "tag")
    elif match := _DECADE.match(folded, start):
        first = index - (analysis.word(index - 1) in ("early", "mid", "late"))
        before = analysis.before(first)
        is_theirs = re.search(r"\bin (?:his|her|their) $", before) and is_personal(analysis, first)
        is_bare = first < index and re.search(r"(?:\^|,|\bam|\bare) $", before)
        if is_theirs or is_bare or re.search(r"\b(?:my|our) $", before):
            yield analysis.fact_at(analysis.starts[first], match.end(), "age", "decade")
    elif match := _BIRTHDAY.match(folded, start):
        if is_personal(analysis, index):
            yield analysis.fact_at(start, match.end(), "age", "birthday")
    elif (match := _BARE.match(folded, start)) and (years_in(match[0]) or 0) < 110:
        if _is_bare_age(analysis, index, analysis.word_range(start, match.end())[1]):
            yield analysis.fact_at(start, match.end(), "age", "years")


def _school_year(analysis: Analysis, index: int) -> Fact | None:
    """As in "I'm in year 11" and "my son is in 3rd grade"."""
    first = index - (analysis.word(index - 1) in ("year", "grade"))
    stop = index + 1 + (analysis.word(index + 1) == "grade")
    if stop - first == 2 and re.search(r"(?:\b(?:am|is)|'s) in (?:the )?$", analysis.before(first)):
        return analysis.fact(first, stop, "age", "stage") if is_personal(analysis, first) else None
    return None


def _has_retired(analysis: Analysis, index: int) -> bool:
    subject = re.search(rf"\b(?:i|we) (?:have )?{HEDGES}$", analysis.before(index))
    return analysis.words[index] == "retired" and subject is not None


def _age_with_unit(analysis: Analysis, index: int, end: int) -> Iterator[Fact]:
    start = analysis.starts[index]
    stop = analysis.word_range(start, end)[1]
    before, after = analysis.before(index), analysis.after(stop)
    if _NOT_A_PERSON.match(after) or re.search(r"\b(?:like|it (?:is|'s|was)) (?:an? )?$", before):
        return
    is_noun = is_function_word(analysis.word(stop) or ".") or after.split()[0].endswith(("s", "ed"))
    if is_noun and re.search(r"\b(?:my|our|(?:have|with|got) an?) $", before):
        yield analysis.fact_at(start, end, "family", "child by age")
    elif re.search(rf"(?:\b(?:is|are|was|were)|'s) {HEDGES}$", before):
        if owner_of_description(analysis, index, stop):
            yield analysis.fact_at(start, end, "age", "years")
    elif (
        is_personal(analysis, index)
        or owner_of_description(analysis, index, stop)
        or re.search(r"(?:\^|\(|,|\bas an?|\^ this) $", before)
        or re.search(r"\b(?:i|me|my|here) ", after)
    ):
        yield analysis.fact_at(start, end, "age", "years")


def _is_tag(analysis: Analysis, index: int, end: int) -> bool:
    """Forums write age and gender together: "(25F)", "I'm 25f", "25f here"."""
    before = analysis.before(index)
    after = analysis.after(analysis.word_range(analysis.starts[index], end)[1])
    if before.endswith(("( ", "[ ")) and after.startswith((") ", "] ", ", ")):
        return not re.search(r"\b(?:oven|outside|cold|pool|deep|long|wide|high|tall)\b", before)
    if re.match(r"(?:away|from the|tall|long|of|outside|today|out|deep) ", after):
        return False
    if before == "^ " or re.search(rf"\b(?:i am|me|i|as) {HEDGES}(?:, )?(?:an? )?$", before):
        return True
    return after.startswith("here ") or ends_in_someone_close(analysis, index, before)


def _is_bare_age(analysis: Analysis, index: int, stop: int) -> bool:
    before, after = analysis.before(index), analysis.after(stop)
    following = analysis.word(stop)
    is_last = _AFTER_A_BARE_AGE.match(after) or (
        is_function_word(following)
        and re.match(r"(?!(?:of|out|for \d|to|or|up|off|over) )\w", after)
    )
    is_part = analysis.word(index - 1) == "/" and analysis.word(index - 2).isdigit()
    if is_part or after.startswith(("after ", "later ", "into ", "ago ", "in , ")):
        return False
    if not is_last or analysis.words[index:stop] == ["one"] or following in ("am", "pm"):
        return False
    if _TURNS.search(before):
        return not re.search(r"\b(?:it|cheese|beef|steak|oven|clock) ", before)
    if _AT_AGE.search(before):
        return (years_in(analysis.typed(index)) or 0) > 12
    if bracket := re.search(r"\( (?:both )?$", before):
        subject = before[: bracket.start()]
        is_author = subject.endswith((" i ", " me ", " my age "))
        return after.startswith((") ", "and ")) and (
            is_author or ends_in_someone_close(analysis, index, subject)
        )
    if re.search(
        r"\b(?:kids|children|sons|daughters|boys|girls|aged|ages) (?:[,(] |are )?"
        r"(?:\d\d? (?:,|and) ){0,4}$",
        before,
    ) and is_personal(analysis, index):
        return True
    if analysis.word(index - 1) in ("a", "an", "the", "got") or not _follows_link(before):
        return False
    if re.search(r"\bwe (?:are|were) $", before) and (years_in(analysis.typed(index)) or 0) < 13:
        return False
    if re.search(r"\b(?:youre|you are) $", before) and "like me " in after:
        return True
    owner = owner_of_description(analysis, index, stop)
    if owner is Owner.UNSTATED or (owner is None and before.endswith(", ")):
        return _stands_among_traits(analysis, index, stop)
    return owner is not None and not re.search(r"\b(?:us|as|like) $", before)


def _follows_link(before: str) -> bool:
    return bool(
        re.search(rf"(?:[\^,/]|\b(?:am|is|are|was|were|be|being|and|youre)|'s) {HEDGES}$", before)
    )


def _stands_among_traits(analysis: Analysis, index: int, stop: int) -> bool:
    """As in "Nurse, 34, Leeds" or "34 and single"."""
    if not 15 < (years_in(analysis.typed(index)) or 0) < 100:
        return False
    near = [*analysis.words[max(0, index - 2) : index], *analysis.words[stop : stop + 3]]
    lists = (lexicon("jobs"), lexicon("people"))
    is_named = analysis.is_capitalised(index - 2) and analysis.word(stop) == ","
    if re.fullmatch(rf"\^ {HEDGES}", analysis.before(index)) and re.match(
        r"and \D|here ", analysis.after(stop)
    ):
        return True
    return (
        is_named
        or "here" in near[-3:-2]
        or any(w in each for w in near for each in lists if w != "it")
    )
