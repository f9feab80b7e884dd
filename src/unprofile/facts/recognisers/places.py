"""Towns, regions and countries, street addresses and postcodes."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import (
    Entry,
    Lexicon,
    is_food,
    is_function_word,
    is_ordinary,
    lexicon,
    word_set,
)
from unprofile.facts.recognisers.names import is_listed_name
from unprofile.result import Fact

_LIVES_IN = re.compile(
    r"(?:\b(?:(?:live|lives|lived|living|stay|based|born|raised|grew up|settled|located)"
    r" (?:\w+ )?(?:in|near|outside(?: of)?)|(?:moved?|moving|relocated|relocating|commute)"
    r" (?:back |here )?(?:to|from)|(?:am|are|originally|come|\d\d[mf]?) from|(?:town|village|place)"
    r" (?:of|called)|hometown(?: of| is)?)|\^ (?:location|town|city|hometown) :)"
    r" (?:(?:north|south|east|west|central|rural|sunny) )?$"
)
_LOCATIVE = re.compile(
    r"\b(?:in|near|from|outside|a?round|across|visit(?:ed|ing)?|(?:went|go|going|trip|back|flew"
    r"|drove|train|flight|bus) to|out of) (?:(?:north|south|east|west|central|rural|downtown) )?$"
)
_STREETS = frozenset(
    [
        "street",
        "st",
        "road",
        "rd",
        "avenue",
        "ave",
        "lane",
        "ln",
        "drive",
        "close",
        "crescent",
        "terrace",
        "boulevard",
        "blvd",
        "way",
        "court",
        "gardens",
        "grove",
        "square",
        "place",
        "mews",
        "parade",
        "highway",
        "row",
        "walk",
    ]
)
_PLAIN_STREETS = ("street", "road", "rd", "avenue", "ave", "lane", "crescent", "terrace", "blvd")
_NOT_A_STREET_NAME = re.compile(
    r"(?:min|minute|hour|hr|mile|km|day|week|year|lane|way|wheel|gb|tb|hard|star|point|inch|foot"
    r"|different|other|more|long|busy|quiet|same|whole|one|two|off|dirt|rocky|memory|fast|\w+ing)s?"
)
_POSTCODE = re.compile(
    r"\b(?:[a-z]{1,2}\d[a-z\d]? ?\d(?!(?:st|nd|rd|th|am|pm|gb|tb|kg|hr)\b)[abd-hjlnp-uw-z]{2}"
    r"|[a-z]\d[a-z] \d[a-z]\d)\b"
    r"|\b(?:zip(?: ?code)?|post ?code|postal code|eircode)(?: is |:? )"
    r"(?P<code>[a-z]{0,2}\d[a-z\d]{0,5}(?:-\d{4}| \d[a-z]{2})?)\b"
    r"|\bp\.?o\.? box \d{1,6}\b"
)
_STATE_AND_ZIP = re.compile(
    r", (?P<state>(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|I[ALN]|K[SY]|LA|M[ADINOST]|N[CDEHJMVY]|O[HR]|PA|RI"
    r"|S[CD]|T[NX]|UT|V[AT]|W[AIVY])\b(?: \d{5}(?:-\d{4})?\b)?)|\b[A-Z]{2} \d{5}(?:-\d{4})?\b"
)
_COORDINATES = re.compile(r"(?<![\w.])-?\d\d?\.\d{4,15}, ?-?\d{1,3}\.\d{4,15}")


def gazetteer() -> Lexicon:
    return lexicon("derived/places", "places")


def find_places(analysis: Analysis) -> Iterator[Fact]:
    ends = set()
    for entry in gazetteer().find(analysis):
        if _is_place(analysis, entry):
            ends.add(analysis.ends[entry.stop - 1])
            yield analysis.fact(entry.first, entry.stop, "place", entry.heading)
    for index in analysis.places_of(
        frozenset(["in", "near", "from", "to", "called", ":", "outside"])
    ):
        yield from _unlisted_home(analysis, index + 1)
    for index in analysis.places_of(_STREETS):
        yield from _street(analysis, index)
    for match in _STATE_AND_ZIP.finditer(analysis.text) if ends else ():
        if match["state"] and match.start() in ends:
            yield analysis.fact_at(*match.span("state"), "place", "postcode")
        elif match.start() - 1 in ends:
            yield analysis.fact_at(*match.span(), "place", "postcode")
    if analysis.numbers:
        for match in _POSTCODE.finditer(analysis.folded):
            yield analysis.fact_at(*match.span("code" if match["code"] else 0), "place", "postcode")
        for match in _COORDINATES.finditer(analysis.folded):
            yield analysis.fact_at(*match.span(), "place", "coordinates")


def _is_place(analysis: Analysis, entry: Entry) -> bool:
    first, stop, phrase, heading = entry
    if is_function_word(phrase) or phrase in word_set("everyday", "calendar", "capitals"):
        return False
    is_capitalised = analysis.is_capitalised(first) and not analysis.opens_sentence(first)
    is_word = all(map(is_ordinary, analysis.words[first:stop])) or is_food(phrase)
    is_small = heading in ("town", "small town")
    if is_word and not is_capitalised and (is_small or stop - first == 1):
        # "I live in reading" is a town; "I live in hope" is not.
        is_known = heading != "small town" and is_function_word(analysis.word(stop) or ".")
        # These are the place after any word that locates: "the traffic in slough".
        is_famous = heading.startswith("country") or phrase in lexicon("places")
        cues = (_LIVES_IN, _LOCATIVE) if is_famous else (_LIVES_IN,)
        return is_known and any(cue.search(analysis.before(first)) for cue in cues)
    before = analysis.before(first)
    if _LIVES_IN.search(before):
        return True
    is_located = _LOCATIVE.search(before) is not None
    if names_a_dish(analysis, first, stop) and not is_located:
        return False
    if is_listed_name(phrase) or phrase in lexicon("identity") or (is_word and is_small):
        is_person = analysis.word(stop) == "'s" or before.endswith(" from ")
        return (
            is_located
            and not is_person
            and phrase not in lexicon("identity")
            and (heading != "small town" or (is_capitalised and not is_word))
        )
    if is_word and stop - first == 1:
        return is_located or not heading.startswith("city")
    if is_small and not is_located:
        return len(phrase) > 5 and (heading == "town" or is_capitalised or stop - first > 1)
    return True


def names_a_dish(analysis: Analysis, first: int, stop: int) -> bool:
    """As in "Yorkshire pudding" or "chicken Kiev"."""
    following = analysis.word(stop)
    return (is_food(following) and following != "drink") or analysis.word(first - 1) == "chicken"


def _unlisted_home(analysis: Analysis, first: int) -> Iterator[Fact]:
    word = analysis.word(first)
    if not word.isalpha() or is_ordinary(word) or len(word) < 3 or word in gazetteer():
        return
    if _LIVES_IN.search(analysis.before(first)) and word not in lexicon("identity"):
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
    is_plain = analysis.words[last] in _PLAIN_STREETS
    before = analysis.before(first)
    if re.fullmatch(r"\d{1,5}[a-d]?", analysis.word(first - 1)):
        is_address = re.search(r"\b(?:at|to|is|address :|flat \w+ ,?) ?\w+ $", before)
        if is_plain or is_address or analysis.is_capitalised(last):
            yield analysis.fact(first - 1, last + 1, "place", "address")
    elif analysis.is_capitalised(last) and is_plain:
        while first < last and not analysis.is_capitalised(first):
            first += 1
        if first < last:
            yield analysis.fact(first, last + 1, "place", "street")
    elif re.search(r"\b(?:live|lives|lived|living|house|flat) (?:on|in|off) $", before):
        yield analysis.fact(first, last + 1, "place", "street")


def _can_name_a_street(word: str) -> bool:
    if re.fullmatch(r"\d+(?:st|nd|rd|th)|'s|king", word):
        return True
    return word.isalpha() and not is_function_word(word) and not _NOT_A_STREET_NAME.fullmatch(word)
