"""Work that is told without a title: "I work in a warehouse", "I teach maths", "laid off"."""

from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, says, up_to
from unprofile.facts.lists import words
from unprofile.facts.ownership import HEDGES, ends_in_someone_close, ends_phrase, is_personal
from unprofile.facts.recognisers.jobs import job_words, noun_phrase
from unprofile.result import Fact

_WORKS = "work|works|worked|working|employed"
_WORKS_IN = (
    f"(?:{_WORKS}|job|career|years|shifts?|(?:full|part) time|served|serving|nights)"
    r"(?: (?:full|part) time| nights| weekends| \w+ly)? (?:in|at|(?:for|on)(?= an? | the ))"
    f"(?: an?| the)?{up_to(2, 'and|the|an?|my|in|at|to|of')}"
)
_STUDIES = "study|studies|studied|studying|(?:degree|phd|masters|major|majored|majoring) in"
_RUNS = f"(?:runs?|owns?|manages?|started) (?:an?|my own){up_to(2)}"
# Nobody "does" these but for a living.
_PRACTISED = words(
    "nursing teaching admin payroll accounts marketing hr plumbing hairdressing midwifery sales "
    "retail law medicine construction roofing welding plastering scaffolding joinery bookkeeping"
)
_JOINED = frozenset(["army", "navy", "air force", "marines", "military", "tills", "checkouts"])
_TEACHES = words("teach teaches teaching taught")
_DRIVES = words("drive drives driving drove")
_VEHICLES = (
    "(?:an? )?(?:bus|buses|lorry|lorries|trucks|taxis?|cabs?|hgvs?|trains?|forklifts?|ambulance"
    "|tram)|for (?:uber|lyft|deliveroo|doordash)"
)
_ANOTHER_SUBJECT = r"who|he|she|(?!always|sometimes)\w+s"
_CUES = _TEACHES | _DRIVES | words("living business company firm sell")


def find_work(analysis: Analysis) -> Iterator[Fact]:
    for first, stop, phrase, heading in job_words().find(analysis):
        context = Context(analysis, first, stop)
        if heading == "status":
            if is_personal(context) or context.follows(f"(?:START|,){up_to(2)}"):
                yield context.fact("job", heading)
        elif heading in ("field", "workplace") and _is_own_line(context, phrase, heading):
            yield context.fact("job", heading)
    for index in analysis.places_of(_CUES):
        yield from _activity(Context(analysis, index))


def _is_own_line(context: Context, phrase: str, heading: str) -> bool:
    if phrase == "it" and not (
        context.previous == "in" and context.follows(f"(?:{_WORKS}|job|career) in")
    ):
        return False
    if context.previous == "my" and context.precedes("job|career|degree|business"):
        return True
    if context.follows(f"my{up_to(1)} (?:job|background|field|career) is(?: in)?|(?:START|,) ex"):
        return True
    if cue := context.follows(f"{_WORKS_IN}|{_STUDIES if heading == 'field' else _RUNS}"):
        return _has_own_subject(context, context.before[: cue.start()])
    is_own = is_personal(context)
    if heading == "field" and context.follows("do|did|done|doing|been|quit|left|into|practi[sc]e"):
        is_studied = context.has_earlier("uni|university|college") or context.has_later(
            "at uni\\w*"
        )
        is_own = is_own or bool(context.follows(f"START{up_to(2)}"))
        return is_own and (phrase in _PRACTISED or is_studied)
    if phrase in _JOINED:
        return is_own and bool(
            context.follows(f"(?:am|was|been|is|'s){HEDGES} [io]n the|joined the")
        )
    if heading != "field" or phrase in ("care", "tv") or not is_own:
        return False
    if context.precedes("industry|sector"):
        return bool(context.follows("(?:am|was|been) in the"))
    return bool(context.follows(f"(?:am|was|been|is|'s){HEDGES} in")) and ends_phrase(context)


def _has_own_subject(context: Context, subject: str) -> bool:
    """Whether a verb after these words is the author's, or that of someone close."""
    auxiliaries = "am|is|are|was|have|has|had|been|do|used to|'s|currently|now|still|also|just"
    while auxiliary := says(subject, auxiliaries):
        subject = subject[: auxiliary.start()]
    if says(subject, "as someone who"):
        return True
    if says(subject, "they|you|people|it"):
        return False
    if says(subject, f"(?:START|,|i|we|my|and|but){up_to(1, _ANOTHER_SUBJECT)}"):
        return True
    is_anothers = says(subject, "who") or context.has_earlier("who")
    subject = subject.removesuffix("who ")
    return ends_in_someone_close(context, subject) or (is_personal(context) and not is_anothers)


def _activity(verb: Context) -> Iterator[Fact]:
    analysis, word = verb.analysis, verb.analysis.words[verb.first]
    if word in ("business", "company", "firm"):
        kind = verb.follows(r"(?:run|own|started|have) (?:an?|my own)(?: small)?((?: \w+){1,2})")
        if kind and is_personal(verb):
            yield analysis.fact(verb.first - kind[1].count(" "), verb.first, "job", "workplace")
    elif word == "living":
        if doing := verb.follows(r"i((?: \w+){1,3}) for a"):
            yield analysis.fact(
                verb.first - 2 - doing[1].count(" "), verb.first - 2, "job", "activity"
            )
    elif word == "sell":
        goods = noun_phrase(analysis, verb.stop)
        if verb.follows("START i") and goods.stop > goods.first:
            yield goods.fact("job", "activity")
    elif word in _TEACHES and not verb.precedes(
        "my|him|her|them|you|me|myself|it|us|by|to|that|an?|the"
    ):
        if _is_own_occupation(verb):
            yield analysis.fact(
                verb.first, noun_phrase(analysis, verb.stop).stop, "job", "teaching"
            )
    elif word in _DRIVES and verb.precedes(_VEHICLES) and _is_own_occupation(verb):
        vehicle = verb.stop + (verb.next in ("a", "an", "for"))
        yield Context(analysis, vehicle).fact("job", "vehicle")


def _is_own_occupation(verb: Context) -> bool:
    """Not "teaching is hard" or "I'd like to teach"."""
    if verb.analysis.words[verb.first].endswith("ing") and not verb.follows("been|am|years"):
        return False
    if verb.follows("to|will|can|would") and not verb.follows("used to"):
        return False
    return _has_own_subject(verb, verb.before)
