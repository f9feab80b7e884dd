"""Towns, regions and countries, street addresses and postcodes."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, up_to
from unprofile.facts.lists import (
    Lexicon,
    is_food,
    is_function_word,
    is_ordinary,
    lexicon,
    word_set,
    words,
)
from unprofile.facts.recognisers.names import is_listed_name
from unprofile.result import Fact

_SIDE = "(?: (?:north|south|east|west|central|rural|sunny|downtown))?"
_HOMES = [
    f"(?:lives?|lived|living|stay|based|born|bred|raised|grew up|settled|located){up_to(1)}"
    " (?:in|near|outside(?: of)?)",
    "(?:moved?|moving|relocated|relocating|commute)(?: back| here| up| down)? (?:to|from)",
    r"(?:am|are|originally|come|\d\d[mf]?) from",
    "(?:town|village|place) (?:of|called)|hometown(?: of| is)?",
    r"my (?:town|village|city) (?:is|\()",
    "START (?:location|town|city|hometown) :",
]
_LIVES_IN = f"(?:{'|'.join(_HOMES)}){_SIDE}"
_LOCATES = (
    "(?:in|near|from|outside|a?round|across|out of|visit(?:ed|ing)?"
    f"|(?:went|go|going|trip|back|flew|drove|train|flight|bus|moved) to){_SIDE}"
)
_LINKS = words("in near from to called : outside")
_SITES = words("depot yard branch office site plant factory warehouse campus store")
_PLAIN_STREETS = words("street road rd avenue ave lane crescent terrace blvd")
_STREETS = _PLAIN_STREETS | words(
    "st ln drive close boulevard way court gardens grove square place mews parade highway row walk"
)
_NOT_A_STREET_NAME = re.compile(
    "(?:min|minute|hour|hr|mile|km|day|week|year|lane|way|wheel|gb|tb|hard|star|point|inch|foot"
    r"|different|other|more|long|busy|quiet|same|whole|one|two|off|dirt|rocky|memory|fast|\w+ing)s?"
)
_POSTCODE = re.compile(
    r"\b(?:[a-z]{1,2}\d[a-z\d]? ?\d(?!(?:st|nd|rd|th|am|pm|gb|tb|kg|hr)\b)[abd-hjlnp-uw-z]{2}"
    r"|[a-z]\d[a-z] \d[a-z]\d|p\.?o\.? box \d{1,6})\b"
    r"|\b(?:zip(?: ?code)?|post ?code|postal code|eircode)(?: is |:? )"
    r"(?P<code>[a-z]{0,2}\d[a-z\d]{0,5}(?:-\d{4}| \d[a-z]{2})?)\b"
)
_ZIP = r" \d{5}(?:-\d{4})?\b"
_STATE = re.compile(
    r",? (?P<state>(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|I[ALN]|K[SY]|LA|M[ADINOST]|N[CDEHJMVY]|O[HR]|PA"
    rf"|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY])\b(?:{_ZIP})?|[A-Z]{{2}}{_ZIP}|{_ZIP[1:]})"
)
_COORDINATES = re.compile(r"(?<![\w.])-?\d\d?\.\d{4,15}, ?-?\d{1,3}\.\d{4,15}")


def gazetteer() -> Lexicon:
    return lexicon("derived/places", "places")


def find_places(analysis: Analysis) -> Iterator[Fact]:
    for first, stop, phrase, heading in gazetteer().find(analysis):
        if _is_place(context := Context(analysis, first, stop), phrase, heading):
            yield (fact := context.fact("place", heading))
            if (state := _STATE.match(analysis.text, fact.end)) and not analysis.is_shouted(first):
                yield analysis.fact_at(*state.span("state"), "place", "postcode")
    for index in analysis.places_of(_LINKS):
        yield from _unlisted_home(analysis, index + 1)
    for index in analysis.places_of(_STREETS):
        yield from _street(analysis, index)
    if analysis.numbers:
        for match in _POSTCODE.finditer(analysis.folded):
            yield analysis.fact_at(*match.span("code" if match["code"] else 0), "place", "postcode")
        for match in _COORDINATES.finditer(analysis.folded):
            yield analysis.fact_at(*match.span(), "place", "coordinates")


def names_a_dish(context: Context) -> bool:
    """As in "Yorkshire pudding" or "chicken Kiev"."""
    return (is_food(context.next) and context.next != "drink") or context.previous == "chicken"


def _is_place(context: Context, phrase: str, heading: str) -> bool:
    if phrase in word_set("everyday", "function", "chat", "calendar", "capitals"):
        return False
    analysis, first = context.analysis, context.first
    if context.previous == "the" and context.next in _SITES and not is_ordinary(phrase):
        return True
    is_capitalised = analysis.is_capitalised(first) and not analysis.opens_sentence(first)
    is_word = all(map(is_ordinary, phrase.split())) or is_food(phrase)
    is_small, is_one_word = heading in ("town", "small town"), " " not in phrase
    if is_word and not is_capitalised and (is_small or is_one_word):
        # "I live in reading" is a town; "I live in hope" is not.
        if heading == "small town" or not is_function_word(context.next):
            return False
        is_famous = heading.startswith("country") or phrase in lexicon("places")
        return bool(context.follows(_LIVES_IN) or (is_famous and context.follows(_LOCATES)))
    if context.follows(_LIVES_IN):
        return True
    is_located = bool(context.follows(_LOCATES))
    if phrase in lexicon("identity") or (names_a_dish(context) and not is_located):
        return False
    if is_listed_name(phrase) or (is_word and is_small):
        # "A letter from Victoria" is from a person.
        is_person = context.next == "'s" or (context.previous == "from" and is_listed_name(phrase))
        is_known = heading != "small town" or (is_capitalised and not is_word)
        return is_located and is_known and not is_person
    if is_located:
        return True
    if is_word and is_one_word:
        return heading != "city"
    if is_small:
        return len(phrase) > 5 and (heading == "town" or is_capitalised or not is_one_word)
    return True


def _unlisted_home(analysis: Analysis, first: int) -> Iterator[Fact]:
    word = analysis.word(first)
    if len(word) < 3 or not word.isalpha() or is_ordinary(word):
        return
    is_listed = word in gazetteer() or word in lexicon("identity")
    if not is_listed and Context(analysis, first).follows(_LIVES_IN):
        stop = first + 1
        while stop - first < 3 and analysis.is_capitalised(stop) and analysis.word(stop) != "i":
            stop += 1
        yield analysis.fact(first, stop, "place")


def _street(analysis: Analysis, last: int) -> Iterator[Fact]:
    first = last
    while last - first < 3 and _can_name_a_street(analysis.word(first - 1)):
        first -= 1
    if first == last:
        return
    is_plain, has_capital = analysis.words[last] in _PLAIN_STREETS, analysis.is_capitalised(last)
    if re.fullmatch(r"\d{1,5}[a-d]?", analysis.word(first - 1)):
        address = Context(analysis, first - 1, last + 1)
        if is_plain or has_capital or address.follows(r"at|to|is|address :|flat \w+(?: ,)?"):
            yield address.fact("place", "address")
    elif is_plain and has_capital:
        while first < last and not analysis.is_capitalised(first):
            first += 1
        if first < last:
            yield analysis.fact(first, last + 1, "place", "street")
    elif Context(analysis, first).follows("(?:lives?|lived|living|house|flat) (?:on|in|off)"):
        yield analysis.fact(first, last + 1, "place", "street")


def _can_name_a_street(word: str) -> bool:
    if re.fullmatch(r"\d+(?:st|nd|rd|th)|'s|king", word):
        return True
    return word.isalpha() and not is_function_word(word) and not _NOT_A_STREET_NAME.fullmatch(word)
