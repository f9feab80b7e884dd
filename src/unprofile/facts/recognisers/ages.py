"""Ages: "I'm 34", "a 34-year-old", "(25F)", "in my thirties"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, says, up_to
from unprofile.facts.lists import is_function_word, lexicon, words
from unprofile.facts.ownership import (
    HEDGES,
    Owner,
    ends_in_someone_close,
    is_personal,
    owner_of_description,
)
from unprofile.result import Fact

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
#: A pattern for a number below 1,000 in digits, or below 100 in words.
NUMBER = rf"(?:\d{{1,3}}(?:\.5)?|(?:{_TENS})(?:[ -](?:{_UNITS}))?|{_TEENS}|{_UNITS})"
DECADES = {10 * tens: f"{word[:-1]}ies" for tens, word in enumerate(_TENS.split("|"), 2)}
_VALUES = {word: value for value, word in enumerate(f"{_UNITS}|{_TEENS}".split("|"), 1)}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split("|"), 2)}
_STAGES = words("teenager pensioner retired retiree oap millennial boomer")
_CUES = frozenset([*_VALUES, *DECADES.values(), *_STAGES, "teens"])

_WITH_UNIT = re.compile(
    rf"{NUMBER}(?:[ -]?(?:years?|yrs?|y|months?|mos?|weeks?|wks?)[ -]{{0,3}}old"
    r"| years (?:of age|young)| ?y[/.]?o|mo)\b"
)
_BARE = re.compile(rf"{NUMBER}(?: ?(?:years|yrs)(?= *(?:[.,!]|$))|ish)?\b(?![.,:/]\d| ?%|'\d)")
_TAG = re.compile(r"(?P<age>[1-9]\d) ?/? ?(?P<sex>[mf]|nb)\b|(?P<sex2>[mf])/?(?P<age2>[1-9]\d)\b")
_DECADE = re.compile(rf"[2-9]0 ?'?s\b|teens|{'|'.join(DECADES.values())}")
_BIRTHDAY = re.compile(r"\d{1,3}(?:st|nd|rd|th)(?= (?:birthday|bday|b-day))")
_THINGS = (
    "car|house|building|whisky|whiskey|scotch|wine|cheddar|cheese|laptop|phone|bike|dog|cat|puppy"
    "|kitten|horse|tree|starter|recipe|game|thread|post|computer|boiler|van|truck"
)
# After these, a number counts or measures something.
_MEASURES = (
    r"[/+-]|of|out|for \d+|to|or \d+|in (?:line|the queue|,)|away|up|down|off|over|after|into|ago"
)
_MILESTONES = (
    "married|pregnant|diagnosed|retired|retiring|widowed|divorced|graduated|school|home|uni|college"
    "|died|started|kids?|baby|mum|mom|dad|job|career|even|now|life|single|again|over|still"
)
_OLDEST = 110


def find_ages(analysis: Analysis) -> Iterator[Fact]:
    reached = 0
    for index in sorted([*analysis.numbers, *analysis.places_of(_CUES)]):
        if analysis.starts[index] >= reached:
            for fact in _ages_at(analysis, index):
                reached = fact.end
                yield fact


def years_in(age: str) -> int:
    """The whole years of an age as it is typed."""
    parts = re.findall(r"\d{1,3}|[a-z]+", age.lower())
    if any(re.fullmatch("months?|mos?|weeks?|wks?", part) for part in parts):
        return 0
    digits = [int(part) for part in parts if part.isdecimal()]
    return digits[0] if digits else sum(_VALUES.get(part, 0) for part in parts)


def _ages_at(analysis: Analysis, index: int) -> Iterator[Fact]:
    folded, start, context = analysis.folded, analysis.starts[index], Context(analysis, index)

    def around(match: re.Match[str]) -> Context:
        return Context(analysis, *analysis.word_range(*match.span()))

    if analysis.words[index] in _STAGES:
        has_retired = context.follows(f"(?:(?:i|we)(?: have)?|,){HEDGES}")
        if owner_of_description(context) or (has_retired and analysis.words[index] == "retired"):
            yield context.fact("age", "stage")
    elif context.previous in ("year", "grade") or context.next == "grade":
        school_year = Context(
            analysis, index - (context.next != "grade"), index + 1 + (context.next == "grade")
        )
        if school_year.follows("(?:am|is|'s) in(?: the)?") and is_personal(school_year):
            yield school_year.fact("age", "stage")
    elif match := _WITH_UNIT.match(folded, start):
        yield from _age_with_unit(around(match))
    elif (match := _TAG.match(folded, start)) and _is_tag(around(match)):
        yield analysis.fact_at(*match.span("age" if match["age"] else "age2"), "age", "tag")
        yield analysis.fact_at(*match.span("sex" if match["sex"] else "sex2"), "gender", "tag")
    elif match := _DECADE.match(folded, start):
        yield from _decade(around(match))
    elif _BIRTHDAY.match(folded, start):
        if is_personal(context):
            yield context.fact("age", "birthday")
    elif (match := _BARE.match(folded, start)) and _is_bare_age(around(match), years_in(match[0])):
        yield analysis.fact_at(*match.span(), "age", "years")


def _decade(context: Context) -> Iterator[Fact]:
    is_narrowed = context.previous in ("early", "mid", "late")
    context = Context(context.analysis, context.first - is_narrowed, context.stop)
    is_theirs = context.follows("in (?:his|her|their)") and is_personal(context)
    if (
        is_theirs
        or context.follows("my|our")
        or (is_narrowed and context.follows("START|,|am|are"))
    ):
        yield context.fact("age", "decade")


def _age_with_unit(context: Context) -> Iterator[Fact]:
    if context.precedes(rf"(?:\w+ )?(?:{_THINGS})s?") or context.follows("like an?"):
        return
    is_noun = is_function_word(context.next) or context.next.endswith(("s", "ed"))
    if is_noun and context.follows("my|our|(?:have|with|got) an?"):
        yield context.fact("family", "child by age")
    elif owner_of_description(context):
        yield context.fact("age", "years")
    elif not context.follows(f"(?:is|are|was|were|'s){HEDGES}(?: an?)?"):
        is_own = context.follows("START(?: this)?|[(,]|as an?") or context.has_later("i|me|my|here")
        if is_own or is_personal(context):
            yield context.fact("age", "years")


def _is_tag(context: Context) -> bool:
    """Forums write age and gender together: "(25F)", "I'm 25f", "25f here"."""
    if context.follows(r"[(\[]") and context.precedes(r"[)\],]"):
        return not context.has_earlier("oven|outside|cold|pool|deep|long|wide|high|tall")
    if context.precedes("away|from the|tall|long|of|outside|today|out|deep"):
        return False
    if context.follows(f"START|(?:i am|me|i|as){HEDGES}(?: ,)?(?: an?)?") or context.next == "here":
        return True
    subject = context.before.removesuffix("is ").removesuffix("'s ")
    return ends_in_someone_close(context, subject)


def _is_bare_age(context: Context, years: int) -> bool:
    """A bare number is an age only where its clause ends: not in "I'm 20 minutes away"."""
    goes_on = context.precedes(
        "next|last|soon|(?:fe)?male|[fm]|single|married|living|live|work\\w*"
    )
    if not (goes_on or is_function_word(context.next)) or context.next in ("am", "pm"):
        return False
    if not 1 < years < _OLDEST or context.precedes(_MEASURES) or context.follows(r"\d+ /"):
        return False
    if context.follows(
        f"(?:turn(?:s|ed|ing)?|pushing|aged|ages|age(?: of| :| is)?|the big){HEDGES}"
    ):
        return not context.has_earlier("it|cheese|beef|steak|oven|clock")
    if context.follows(f"(?:START|{_MILESTONES}) at|i am like|i was like"):
        return years > 12
    if context.precedes("here") and context.follows(f"START{up_to(3)} of"):
        return years > 15
    if bracket := context.follows(r"\((?: both)?"):
        subject = context.before[: bracket.start()]
        is_someones = says(subject, "i|me|my age") or ends_in_someone_close(context, subject)
        return bool(is_someones and context.precedes(r"\)|and"))
    children = r"(?:kids|children|sons|daughters|boys|girls|aged|ages)(?: [,(]| are)?"
    if context.follows(rf"{children}(?: \d\d? (?:,|and)){{0,4}}"):
        return is_personal(context)
    return _is_said_of_someone(context, years)


def _is_said_of_someone(context: Context, years: int) -> bool:
    if not context.follows(f"(?:START|[,/]|am|is|are|was|were|be|being|and|'s){HEDGES}"):
        return False
    if context.follows("you are"):
        return context.has_later("like me")
    # "We were four at the table."
    if context.follows("we (?:are|were)") and years < 13:
        return False
    owner = owner_of_description(context)
    if owner is Owner.UNSTATED or (owner is None and context.previous == ","):
        return 15 < years < 100 and _stands_among_traits(context)
    return owner is not None


def _stands_among_traits(context: Context) -> bool:
    """As in "Nurse, 34, Leeds", "Sam, 34, said" or "34 and still renting"."""
    analysis, first, stop = context.analysis, context.first, context.stop
    if context.follows(f"START{HEDGES}") and context.precedes(
        "and [a-z]+|here|next|this year|soon"
    ):
        return True
    if analysis.is_capitalised(first - 2) and context.next == ",":
        return True
    near = {*analysis.words[max(0, first - 2) : first], *analysis.words[stop : stop + 3]} - {"it"}
    return any(word in lexicon("jobs") or word in lexicon("people") for word in near)
