"""Jobs: "I'm a night nurse", "welder here", "I work in a warehouse", "I teach maths"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Entry, Lexicon, is_function_word, lexicon, word_set
from unprofile.facts.ownership import (
    HEDGES,
    Owner,
    ends_in_someone_close,
    ends_phrase,
    is_personal,
    owner_of_description,
)
from unprofile.result import Fact

#: The headings of the list that hold no titles.
NOT_TITLES = ("field", "workplace", "status", "no job")
# Words before a title that are no part of it.
_COMMENTS = re.compile(
    r"only|first|old|yo|olds|new|young|former|ex|retired|proud|tired|single|married|time|part|full|year"
    r"|good|great|bad|terrible|awful|decent|rubbish|lousy|amazing|lovely|excellent|brilliant|best"
    r"|worst|nice|friendly|rude|kind|poor|fantastic|wonderful|helpful|fellow|newly|\w+ly|\d.*|\[.*"
)
_PRAISE_OR_PASTIME = re.compile(
    r"\b(?:good|great|bad|terrible|awful|decent|rubbish|lousy|amazing|lovely|excellent|brilliant"
    r"|best|worst|nice|friendly|rude|kind|poor|fantastic|wonderful|helpful|keen|avid|amateur|home"
    r"|hobby|hobbyist|beginner|novice|casual|weekend|big|huge|lazy|nervous|careful|confident|slow"
    r"|aspiring|wannabe|hard|enthusiastic|mediocre|average|better|messy|stress|hopeless|dog|cat) "
    r"(?:\w+ )?$"
)
_WORKS = r"(?:work|works|worked|working|employed)"
_WORKS_AS = re.compile(
    rf"\b(?:{_WORKS}|job|career|trained|qualified|hired) (?:(?:full|part) time |nights |\w+ly )?"
    r"as (?:an? )?$|\^ (?:job|occupation|profession|job title) : $"
)
_WORKS_IN = re.compile(
    rf"\b(?:{_WORKS}|job|career|years|shifts?|(?:full|part) time|served|serving|nights)"
    r" (?:(?:full|part) time |nights |weekends |\w+ly )?(?:in|at|for|on)"
    r" (?:(?:an?|the) )?(?:(?!(?:and|the|an?|my|in|at|to|of) )\w+ ){0,2}$"
)
_STUDIES = re.compile(
    r"\b(?:study|studies|studied|studying|degree in|phd in|masters in|major(?:ed|ing)? in) $"
)
_PRACTISES = re.compile(r"\b(?:do|did|doing|been|quit|left|into|practi[sc]e) $")
_PRACTISED = (
    "nursing",
    "teaching",
    "admin",
    "payroll",
    "accounts",
    "marketing",
    "hr",
    "plumbing",
    "hairdressing",
    "midwifery",
    "sales",
    "retail",
    "law",
    "medicine",
    "construction",
)
_RUNS = re.compile(r"\b(?:run|own|manage|runs|owns|manages) (?:an?|my own) (?:\w+ ){0,2}$")
_AT_WORK = re.compile(
    r"(?:teach(?:es|ing)?|taught) (?!(?:my|him|her|them|you|me|myself|it|us|by|to|that|an?|the) )"
    r"|(?:drives?|driving|drove) (?:an? )?(?:bus|buses|lorry|lorries|trucks|taxis?|cabs?|hgvs?"
    r"|trains?|forklifts?|ambulance|tram|for (?:uber|lyft|deliveroo|doordash)) "
)
_AS_ONE = re.compile(r"\b(?:as|being) an? (?:(?!(?:of|to|for|the|an?|and|in|on|with) )\w+ ){0,3}$")
_COMPARED = re.compile(
    r"\b(?:dress\w*|up|act\w*|such|same|known|well|much|soon|long|far|posing|cast|play\w*|he|she|him"
    r"|as \w+) (?:as|being) "
)
_BECAME = re.compile(
    r"(?:\b(?:promoted to|turned|fellow|any other|(?:job|role|title|profession) (?:is|was)"
    r"|(?:training|retraining) to (?:be|become) an?|my (?:\w+ )?days as)"
    r"|(?:,|\b(?:and|but)) (?:now|currently|then|also|still) (?:an?)) (?:(?!(?:the|an?|to|of|into|up|my) )\w+ ){0,2}$"
)
_SELF_DESCRIBED = re.compile(r"(?:for|of) (?:\w+ ){1,2}(?:years?|yrs) |since |here (?!is|was)")
_NO_JOBS = frozenset(
    [
        "team",
        "whole",
        "group",
        "pair",
        "expected",
        "intended",
        "advertised",
        "planned",
        "usual",
        "normal",
        "well",
        "hard",
        "much",
        "fast",
        "described",
        "needed",
        "designed",
        "good",
        "long",
        "often",
        "substitute",
        "replacement",
        "side",
        "snack",
        "starter",
    ]
)
_AT_A_WORKPLACE = re.compile(r"(?:at|for) (?:an?|the) ")
_GUESTS = ("regular", "member", "customer", "patient", "guest", "sucker", "mess", "parent", "fan")
_ALSO_CHAT = ("rn", "ta", "pa", "temp")
_TITLE_ENDING = re.compile(r"[a-z]{3,}(?:ologist|iatrist|ographer|therapist|ician|smith)")
_CUES = frozenset(
    [
        "as",
        ":",
        "teach",
        "teaches",
        "teaching",
        "taught",
        "drive",
        "drives",
        "driving",
        "drove",
        "trade",
        "am",
        "'m",
        "im",
        "living",
        "business",
        "company",
        "firm",
    ]
)


def job_words() -> Lexicon:
    return lexicon("derived/jobs", "jobs")


def find_jobs(analysis: Analysis) -> Iterator[Fact]:
    jobs = job_words()
    for entry in jobs.find(analysis):
        if entry.heading in ("field", "workplace"):
            if _is_own_line_of_work(analysis, entry):
                yield analysis.fact(entry.first, entry.stop, "job", entry.heading)
        elif entry.heading == "status":
            if is_personal(analysis, entry.first) or analysis.before(entry.first).count(" ") < 4:
                yield analysis.fact(entry.first, entry.stop, "job", "status")
        elif entry.heading != "no job" and _is_own_title(analysis, entry):
            yield with_its_modifiers(analysis, entry.first, entry.stop, entry.heading)
    for index, word in enumerate(analysis.words):
        if word in _CUES:
            yield from _unlisted_job(analysis, index)
        elif len(word) > 3 and word not in jobs and word[-1] in "strnh":
            title = _plural_or_coined_title(word, index)
            if title and (
                owner_of_description(analysis, index, index + 1) in (Owner.AUTHOR, Owner.CLOSE)
                or analysis.before(index).endswith(" any other ")
            ):
                yield with_its_modifiers(analysis, title.first, title.stop, title.heading)


def _plural_or_coined_title(word: str, index: int) -> Entry | None:
    heading = lexicon("jobs").headings.get(word[:-1]) if word[-1] == "s" else None
    if heading and heading not in ("field", "workplace", "pastime", "no job"):
        return Entry(index, index + 1, word, "plural")
    return Entry(index, index + 1, word, "work") if _TITLE_ENDING.fullmatch(word) else None


def _is_own_title(analysis: Analysis, entry: Entry) -> bool:
    first, stop, _, heading = entry
    before, after = analysis.before(first), analysis.after(stop)
    if entry.phrase in _ALSO_CHAT and not analysis.typed(first).isupper():
        if analysis.word(first - 1) not in ("a", "an") and not after.startswith("here "):
            return False
    if after.startswith(("by trade ", "by profession ", "by day ")):
        return True
    if re.search(r"\bmy (?:\w+ )?$", before) and re.match(r"(?:job|career|salary|shifts?) ", after):
        return True
    is_plain_title = entry.phrase in lexicon("jobs") and heading not in ("pastime", "work")
    if is_plain_title and analysis.is_in_hashtag(first):
        return True
    owner = owner_of_description(analysis, first, stop)
    if owner is None or (owner is Owner.UNSTATED and _BECAME.search(before)):
        if _PRAISE_OR_PASTIME.search(before) or heading == "pastime":
            return False
        if _AS_ONE.search(before) and not _COMPARED.search(before):
            return (
                not re.search(r"\b(?:you|your|they|their) ", before + after) and after[:2] != "'s"
            )
        if _BECAME.search(before) and ends_phrase(analysis, stop):
            return not re.search(r"\b(?:you|he|she|they) ", before) or is_personal(analysis, first)
        has_no_article = re.search(r"(?:[,:(|—/-]|\b(?:and|now|then|ex|former|retired)) $", before)
        return bool(is_plain_title and has_no_article and _SELF_DESCRIBED.match(after))
    if _PRAISE_OR_PASTIME.search(before):
        return owner is not Owner.UNSTATED and heading not in ("pastime", "work")
    if owner is Owner.UNSTATED:
        is_listed = (entry.phrase in lexicon("jobs") or stop - first > 1) and heading != "pastime"
        follows = re.match(r"[$,(/]|(?:in|at|for|and|from|since|with|of|\w+ing|based|aged) ", after)
        is_bare = before == "^ " and heading == "work" and after.startswith(("and ", "with ", ", "))
        return (is_listed or "," in before) and bool(follows) and not is_bare
    return True


def with_its_modifiers(analysis: Analysis, title: int, stop: int, field: str) -> Fact:
    """A title with the words that narrow it: "night nurse", "primary school teacher"."""
    first = title
    while title - first < 3 and _narrows_a_title(analysis.word(first - 1)):
        first -= 1
    return analysis.fact(first, stop, "job", field)


def _narrows_a_title(word: str) -> bool:
    if is_function_word(word or ".") or _COMMENTS.fullmatch(word) or word in ("became", "become"):
        return False
    others = (lexicon("people"), lexicon("identity"), word_set("health", "adjective"))
    return word in ("english", "french", "spanish") or not any(word in each for each in others)


def _is_own_line_of_work(analysis: Analysis, entry: Entry) -> bool:
    first, stop, phrase, heading = entry
    before, after = analysis.before(first), analysis.after(stop)
    if phrase == "it" and not re.search(rf"\b(?:{_WORKS}|job|career) in $", before):
        return False
    if re.search(r"\bmy $", before) and re.match(r"(?:job|career|degree|business) ", after):
        return True
    if re.search(r"\bmy (?:\w+ )?(?:job|background|field|career) is (?:in )?$|[\^,] ex $", before):
        return True
    if (
        heading == "field"
        and _PRACTISES.search(before)
        and (
            phrase in _PRACTISED
            or re.search(r"\b(?:uni|university|college|degree) ", before + after)
        )
    ):
        return is_personal(analysis, first) or before.count(" ") < 4
    if re.match(r"(?:industry|sector) ", after) and re.search(
        r"\b(?:am|was|been|work\w*) in the $", before
    ):
        return is_personal(analysis, first)
    cue = _WORKS_IN.search(before) or (_STUDIES if heading == "field" else _RUNS).search(before)
    if cue is None:
        in_forces = phrase in (
            "army",
            "navy",
            "air force",
            "marines",
            "military",
            "tills",
            "checkouts",
        )
        is_in = re.search(
            rf"\b(?:am|was|been|is|'s) {HEDGES}(?:in (?:the )?|on the )$|joined the $",
            before,
        )
        is_field = (
            heading == "field" and ends_phrase(analysis, stop) and phrase not in ("care", "tv")
        )
        return bool(is_in) and (in_forces or is_field) and is_personal(analysis, first)
    if re.match(r"work\w* (?:on|for) (?!(?:an?|the) )", cue[0]):
        return False
    return _has_own_subject(analysis, first, before[: cue.start()])


def _has_own_subject(analysis: Analysis, index: int, subject: str) -> bool:
    """Whether a verb after these words is the author's, or that of someone close."""
    if subject.endswith(" as someone who "):
        return True
    subject = re.sub(
        rf"(?:(?:{HEDGES})(?:am|is|are|was|have|has|had|been|do|used to|'s) )*{HEDGES}$",
        "",
        subject,
    )
    if re.search(r"(?:\b(?:i|we|my|and|but)|[\^,]) (?:\w+ )?$", subject):
        if not re.search(r"\b(?:they|you|who|people|it|he|she) $", subject):
            return True
    if re.search(r"\b(?:they|you|people|it) $", subject):
        return False
    subject = subject.removesuffix("who ")
    return bool(subject.strip()) and (
        ends_in_someone_close(analysis, index, subject)
        or (is_personal(analysis, index) and "who" not in analysis.before(index).split())
    )


def _unlisted_job(analysis: Analysis, index: int) -> Iterator[Fact]:
    """Jobs known by the words around them: "I work as a puppeteer", "I drive a bus"."""
    word = analysis.words[index]
    if word in ("as", ":"):
        first = index + 1 + (analysis.word(index + 1) in ("a", "an"))
        before = analysis.before(first) if analysis.word(first) else ""
        cue = _WORKS_AS.search(before)
        if cue and (word == ":" or _has_own_subject(analysis, first, before[: cue.start()])):
            stop = _phrase_stop(analysis, first)
            if stop > first and analysis.words[stop - 1] not in _NO_JOBS:
                yield from _unless_listed(analysis, first, stop)
    elif word in ("am", "'m", "im"):
        yield from _title_by_its_workplace(analysis, index)
    elif word == "living":
        # "I clean houses for a living."
        if doing := re.search(r"\bi ((?:\w+ ){1,3})for a $", analysis.before(index)):
            yield analysis.fact(index - 2 - doing[1].count(" "), index - 2, "job", "activity")
    elif word in ("business", "company", "firm"):
        if kind := re.search(
            r"\b(?:run|own|started|have) (?:an?|my own) (?:small )?((?:\w+ ){1,2})$",
            analysis.before(index),
        ):
            if is_personal(analysis, index):
                yield analysis.fact(index - kind[1].count(" "), index, "job", "workplace")
    elif word == "trade":
        if analysis.word(index - 1) == "by" and not is_function_word(
            analysis.word(index - 2) or "."
        ):
            yield from _unless_listed(analysis, index - 2, index - 1)
    elif _AT_WORK.match(analysis.after(index)):
        before = analysis.before(index)
        is_ongoing = not word.endswith("ing") or re.search(r"\b(?:been|am|years) $", before)
        is_aim = before.endswith((" to ", " will ", " can ", " would ")) and "used to" not in before
        if is_ongoing and not is_aim and _has_own_subject(analysis, index, before):
            first = index + 1 + (analysis.word(index + 1) in ("a", "an", "for"))
            if word.startswith("t"):
                yield analysis.fact(index, _phrase_stop(analysis, index + 1), "job", "teaching")
            else:
                yield analysis.fact(first, first + 1, "job", "vehicle")


def _title_by_its_workplace(analysis: Analysis, verb: int) -> Iterator[Fact]:
    """As in "I'm a business partner at a bank"."""
    if analysis.word(verb + 1) in ("a", "an"):
        stop = _phrase_stop(analysis, verb + 2)
        is_guest = analysis.word(stop - 1) in _GUESTS
        if stop > verb + 2 and not is_guest and _AT_A_WORKPLACE.match(analysis.after(stop)):
            place = analysis.words[stop + 1 : stop + 5]
            if not word_set("jobs", "workplace").isdisjoint(place) or "company" in place:
                yield from _unless_listed(analysis, verb + 2, stop)


def _unless_listed(analysis: Analysis, first: int, stop: int) -> Iterator[Fact]:
    jobs = job_words()
    titles = [jobs.headings.get(word) for word in analysis.words[first:stop]]
    if all(heading in (None, "field", "workplace") for heading in titles):
        yield analysis.fact(first, stop, "job", "work")


def _phrase_stop(analysis: Analysis, first: int) -> int:
    stop = first
    while stop - first < 3 and not is_function_word(analysis.word(stop) or "."):
        stop += 1
    return stop
