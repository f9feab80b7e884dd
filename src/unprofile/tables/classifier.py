"""The one classifier of columns. It reads their headings, the shapes of their cells, and the facts
that the finder sees in them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from unprofile.errors import InputError
from unprofile.facts.finder import Finder
from unprofile.facts.headings import Holds, holds_by_heading, names_goods
from unprofile.facts.lists import gazetteer, key_of, lexicon
from unprofile.facts.turns import NAME_QUESTION, Turn
from unprofile.facts.word_names import GIVEN, word_names
from unprofile.tables.contents import Contents
from unprofile.tables.labels import looks_like_a_person
from unprofile.tables.names import choose_text_column, has_letter, is_text_name
from unprofile.tables.source import Source
from unprofile.tables.speakers import is_role
from unprofile.text import english
from unprofile.text.doc import Doc
from unprofile.text.fact import Fact
from unprofile.text.folding import words_of
from unprofile.text.identifiers import MASK, find_identifiers

#: What stands in a cell whatever its column holds, and so says nothing about the column.
NO_ANSWER = re.compile(
    rf"(?i)n/?a|nan|null|none|unknown|anonymous|other|prefer not to (?:say|answer)|\[deleted\]"
    rf"|\W*|{MASK}"
)
_CHOICE = re.compile(
    r"(?i)yes|no|[yn01]|true|false|maybe|not sure|(?:very |strongly |somewhat )?(?:dis|un)?"
    r"(?:agree|satisfied|happy|likely|good|poor)|excellent|fair|average|neutral"
    r"|human|gpt|user|assistant|system|tool|bot|me|you"
)
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_SHAPES = {
    Holds.IP: rf"(?:{_OCTET}\.){{3}}(?:{_OCTET}|[x*]+)"
    r"|(?i:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|(?:[\da-f]{1,4}:){1,6}:[\da-f:]*)",
    Holds.COORDINATES: r"(?:POINT ?)?[(\[]?-?\d{1,3}\.\d{2,}°?(?:[,;] ?| )-?\d{1,3}\.\d{2,}°?"
    r"(?: -?[\d.]+){0,2}[)\]]?",
    Holds.POSTCODE: r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d",
    Holds.TIME: r"(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?([-/.])\d\d?\1(?:\d\d)?\d\d)(?:[ T,].{4,26})?"
    r"|(?=.*\b(?:19|20)\d\d\b).{6,24}[ T]\d{1,2}:\d\d.{0,22}|1[2-9]\d{8}(?:\d{3}|\.\d+)?",
    Holds.ACCOUNT: r"(?i)(?:uuid:|\{)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\}?"
    r"|(?-i:[A-Z]{2}\d\d ?[A-Z]{3})",
    Holds.NAME: r"[^<>@]{1,80} ?<[^\s<>@]+@[^\s<>]+>",
    Holds.GENDER: r"(?i)(?:fe)?male|(?:wo)?m[ae]n|non-?binary|mr|mrs|ms|miss",
}
_BY_IDENTIFIER = {
    "email": Holds.EMAIL,
    "phone": Holds.PHONE,
    "url": Holds.LINK,
    "handle": Holds.NAME,
}
_BY_FACT = {h.fact: h for h in (Holds.NAME, Holds.TOWN, Holds.JOB, Holds.HEALTH, Holds.IDENTITY)}
_DEGREES = re.compile(r"-?(?:1[0-7]\d|\d{1,2})[.,]\d{4,}")
# Twitter and Discord number their posts so, and the number leads back to the post.
_SNOWFLAKE = re.compile(r"\d{18,19}")
_TWEETS = re.compile("(?i)tweet|full_text|screen_name|id_str|discriminator|guild")
# Prolific and Mechanical Turk give a person one such id for every study.
_PANEL_ID = re.compile(r"[\da-f]{24}|A[A-Z\d]{12,13}")
# Days as long ago as these, under no heading, are taken for dates of birth.
_OLD = re.compile(r"^(?!.*[1-9]:\d).*\b(?:19\d|200)\d\b")
_MEASURE = re.compile(
    r"(?i)score|logit|prob|loss|weight|mean|rat(?:e|io|ing)|price|time|dur|conf|embed|value|feat"
)
_OPEN_QUESTION = re.compile(
    r"(?i)comment|note|remark|other|specify|explain|describe|\bwhy\b|anything else|follow.?up|text"
)
_OWN_WORDS = re.compile(r"(?i)\b(?:i|my|we|our)\b.* \w|\w \w+[.!?]$")
#: JSON in a cell. Each of its values is judged by its own key.
JSON_OBJECT = re.compile(r'\s*\[?\s*\{\s*"')
_SURE, _JUDGED_VALUES, _LONGEST_NAME = 0.5, 40, 7
_QUESTION = "Tell us about yourself."


def classify(source: Source) -> dict[str, Holds]:
    """What each column of a surveyed source holds. A document's columns are not judged."""
    if source.holds is not None or source.is_document:
        return source.holds or {}
    contents = {column: source.contents[column] for column in source.columns}
    found = classify_contents(contents, source.questions)
    if Holds.TEXT not in found.values():
        # Texts may be short, or all alike.
        plain = {c: s for c, s in source.samples.items() if c in found and not found[c].fact}
        with suppress(InputError):
            found[choose_text_column(plain, "")] = Holds.TEXT
    source.holds = found
    return found


def classify_contents(
    columns: Mapping[str, Contents], questions: Mapping[str, str] | None = None
) -> dict[str, Holds]:
    """`questions` has what a survey's second header row says of some columns."""
    is_tweets = any(map(_TWEETS.search, columns))
    found: dict[str, Holds | None] = {}
    for column, contents in columns.items():
        headings = [column, (questions or {}).get(column, "")]
        found[column] = _by_heading_and_shape(headings, contents, is_tweets)
    # A pair of columns of long decimals is taken for latitude and longitude. Many are measures.
    numbers = [c for c in columns if found[c] is Holds.NUMBER and not _MEASURE.search(c)]
    degrees = [c for c in numbers if _most(_DEGREES.fullmatch, columns[c].values)]
    is_large = any(v.lstrip("-")[0] != "0" for c in degrees for v in columns[c].values)
    if 1 < len(degrees) < 5 and is_large:
        found |= dict.fromkeys(degrees, Holds.COORDINATES)
    unknown = [columns[column] for column, holds in found.items() if holds is None]
    facts = _facts_in({value for contents in unknown for value in _judged(contents)})
    return {c: holds or _by_facts(columns[c], facts) for c, holds in found.items()}


def classify_cell(heading: str, cell: str) -> Holds | None:
    """What one value holds, as far as that can be told without the finder."""
    (contents := Contents()).see(cell)
    return _by_heading_and_shape([heading], contents, False)


def _by_heading_and_shape(headings: list[str], contents: Contents, is_tweets: bool) -> Holds | None:
    values = _answers(contents)
    if not values and not contents.is_open:
        return Holds.CLOSED if contents.values else Holds.NOTHING
    if _most(JSON_OBJECT.match, values):
        return Holds.TEXT
    said = next(filter(None, map(holds_by_heading, headings)), None)
    if said is None and words_of(headings[0])[:1] == ["id"]:
        said = Holds.ROW_ID
    if said and said.identifies and _fits(said, words_of(max(headings, key=len)), values):
        return said
    if said is Holds.ROW_ID and _most(_SNOWFLAKE.fullmatch, values):
        return Holds.ACCOUNT if is_tweets or len(words_of(headings[0])) > 1 else said
    is_persons = re.search("(?i)participant|respondent|subject|pid", headings[0])
    if said is Holds.ROW_ID and is_persons and _most(_PANEL_ID.fullmatch, values):
        return Holds.ACCOUNT
    shape = _by_shape(values)
    is_unnamed = re.fullmatch(r"column \d+", headings[0])
    if shape is Holds.TIME and (said is Holds.AGE or (is_unnamed and _most(_OLD.search, values))):
        return Holds.BIRTH
    if said is Holds.ROW_ID and shape in (Holds.ACCOUNT, Holds.TIME, None):
        if _most(lambda value: " " not in value and re.search(r"\d", value), values):
            return Holds.ACCOUNT if any(map(_has_a_name, values)) else said
    if shape is None and _is_free_text(headings, contents, values):
        return Holds.TEXT
    if shape in (None, Holds.IP) and names_goods(headings[0]):
        return Holds.CLOSED if contents.has_letter or shape else Holds.NUMBER
    if shape and (shape.identifies or not (said and said.describes)):
        return shape
    if said and (said.describes or said is Holds.TIME):
        return said
    return None if contents.has_letter else Holds.NUMBER


def _has_a_name(code: str) -> bool:
    """As "joan_pike_01" has. Random letters stand alone, or touch digits."""
    words = [word for word in re.split(r"[_.-]", code.lower()) if word.isalpha() and len(word) > 3]
    unusual = [word for word in words if not english.is_common_word(word)]
    is_full = len(unusual) > 1 and len(unusual[0]) + len(unusual[1]) > 8
    return (
        is_full
        or any(len(word) > 4 and word in english.proper_names() for word in unusual)
        or (len(words) > 1 and words[0] in english.proper_names())
    )


def _fits(said: Holds, heading: list[str], values: list[str]) -> bool:
    """Whether the cells can be what the heading says. Under "Email?" they may be yes and no."""
    if _most(lambda value: len(value.split()) > 8, values):
        return said is Holds.ADDRESS and _most(re.compile(r"\d").search, values)
    if said is Holds.ACCOUNT or said is Holds.TOWN:
        return not _most(lambda value: _CHOICE.fullmatch(value) and has_letter(value), values)
    if said in (Holds.PHONE, Holds.IP, Holds.BIRTH, Holds.COORDINATES):
        return _most(lambda value: sum(map(str.isdigit, value)) > 2, values)
    if said is Holds.NAME:
        # "Rate your teacher" has marks, and "students" has counts.
        if _most(lambda value: not has_letter(value) and len(value) < 6, values):
            return len(heading) == 1 and not heading[0].endswith("s")
        is_plain = len(heading) == 1 or any("name" in word for word in heading) or "by" in heading
        if not is_plain and all(map(english.is_common_word, " ".join(values).lower().split())):
            return False
        return not all(map(names_nobody, values))
    return not _most(_CHOICE.fullmatch, values)


def names_nobody(cell: str) -> bool:
    """As "yes", "assistant" and "Speaker 2" don't, where the code "u17" stands for someone."""
    return bool(_CHOICE.fullmatch(cell)) or (is_role(cell) and sum(map(str.isalpha, cell)) > 2)


def _by_shape(values: list[str]) -> Holds | None:
    for holds, shape in _SHAPES.items():
        if _most(re.compile(shape).fullmatch, values):
            return holds
    kinds = Counter(map(_identifier_in, values[:_JUDGED_VALUES]))
    kind, count = kinds.most_common(1)[0] if kinds else ("", 0)
    return _BY_IDENTIFIER.get(kind) if 2 * count > kinds.total() else None


def _identifier_in(cell: str) -> str:
    """The kind of contact detail or link that makes up most of a cell."""
    spans = [] if cell.isdecimal() and cell[0] != "0" else find_identifiers(cell)
    return next((span.kind for span in spans if 2 * (span.end - span.start) > len(cell)), "")


def _is_free_text(headings: list[str], contents: Contents, values: list[str]) -> bool:
    if not contents.has_letter:
        return False
    if words_of(headings[0])[-1:] == ["text"] and headings[0].isascii():
        return True
    # A question's options recur, and are nobody's own words.
    own = [v for v in values if contents.values[v] < 3 or len(v.split()) > 12 or v[-1] in ".!"]
    if contents.has_sentence:
        is_worded = any(len(value.split()) > 3 or "," in value for value in own)
        return contents.is_open or is_worded or is_text_name(headings[0])
    is_open = any(_OPEN_QUESTION.search(heading) or is_text_name(heading) for heading in headings)
    return any(_OWN_WORDS.search(value) or (is_open and len(value.split()) > 2) for value in own)


def _by_facts(contents: Contents, facts: Mapping[str, list[Fact]]) -> Holds:
    values = _judged(contents)
    kinds = Counter(kind for value in values for kind in _kinds_of(value, facts[value]))
    # A pasted record or a line of code has no five words in a row, and is no name either.
    is_long = _most(lambda value: len(re.findall(r"\w+", value)) > _LONGEST_NAME, values)
    if (contents.has_sentence or is_long) and kinds:
        return Holds.TEXT
    for kind, count in kinds.most_common():
        # A few diagnoses make a column one of diagnoses, since the finder misses many bare words.
        if kind in _BY_FACT and count > len(values) / (4 if kind in ("health", "identity") else 2):
            if kind == "place" and not _most(_is_town, values):
                if not _most(lambda value: key_of(value) in gazetteer(), values):
                    continue
                return Holds.REGION
            return _BY_FACT[kind]
    is_unread = contents.is_open or len(_answers(contents)) > len(values)
    return Holds.SHORT if is_unread or kinds else Holds.CLOSED


def _kinds_of(value: str, facts: list[Fact]) -> set[str]:
    kinds = {fact.kind for fact in facts if fact.score > _SURE}
    words = key_of(value).split()
    if word_names(value) or (value.istitle() and value.lower() in GIVEN and kinds == {"name"}):
        kinds = {"name"}
    # "Letter for Joan Pike" mentions someone, so it is masked and gets no pseudonym.
    if "name" in kinds and english.PREPOSITIONS.intersection(words[1:-1]):
        return {"mention"}
    if kinds == {"name"} and GIVEN.intersection(words[:1]):
        return kinds
    # "Very Satisfied" has the shape of a name, and "A1" is a code.
    if all(english.is_common_word(word) or len(word) < 3 for word in words):
        kinds -= {"name"} if len(words) == 1 or not all(f.score > 0.9 for f in facts) else set()
    elif key_of(value) in gazetteer() and "name" not in kinds:
        kinds.add("place")
    if lexicon("jobs").headings.get(key_of(value), "field") not in ("field", "pastime", "study"):
        kinds.add("job")
    return kinds


def _is_town(value: str) -> bool:
    return gazetteer().headings.get(key_of(value)) in ("town", "city")


def _facts_in(values: Iterable[str]) -> dict[str, list[Fact]]:
    """A bare word says little, so each is read as the answer to a question."""
    asked = [(value, _QUESTION) for value in sorted(values)]
    asked += [(v, NAME_QUESTION) for v, _ in asked if " " in v and looks_like_a_person(v)]
    turns = [Turn(str(number), question) for number, (_, question) in enumerate(asked)]
    found = Finder().find([Doc(value) for value, _ in asked], turns) if asked else []
    facts: dict[str, list[Fact]] = {}
    for (value, _), own in zip(asked, found, strict=True):
        facts[value] = facts.get(value, []) + [
            f for f in own if value not in facts or f.kind == "name"
        ]
    return facts


def _answers(contents: Contents) -> list[str]:
    return [value for value in contents.values if not NO_ANSWER.fullmatch(value)]


def _judged(contents: Contents) -> list[str]:
    return _answers(contents)[:_JUDGED_VALUES]


def _most(test: Callable[[str], object], values: Iterable[str]) -> bool:
    verdicts = [bool(test(value)) for value in values]
    return sum(verdicts) > len(verdicts) / 2
