"""Job titles: "I'm a night nurse", "welder here", "I work as a puppeteer"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, up_to
from unprofile.facts.lists import Lexicon, is_function_word, lexicon, word_set, words
from unprofile.facts.ownership import Owner, ends_phrase, is_personal, owner_of_description
from unprofile.result import Fact

#: The headings of the lists that hold no titles.
NOT_TITLES = ("field", "workplace", "status", "no job")
# These headings hold words that are as often said of a pastime, or of a moment's role.
_UNSURE = ("pastime", "sometimes")
_PRAISE = (
    "good|great|bad|terrible|awful|decent|rubbish|lousy|amazing|lovely|excellent|brilliant|best"
    "|worst|nice|friendly|rude|kind|poor|fantastic|wonderful|helpful"
)
_AT_LEISURE = (
    "keen|avid|amateur|home|hobby|hobbyist|beginner|novice|casual|weekend|big|huge|lazy|nervous"
    "|careful|confident|slow|fast|aspiring|wannabe|hard|enthusiastic|mediocre|average|better|messy"
    "|stress|hopeless|designated|total|picky|fussy|heavy|light|early|late"
)
_NO_PART_OF_A_TITLE = re.compile(
    f"{_PRAISE}|only|first|old|olds|yo|new|young|former|ex|retired|proud|tired|single|married|time"
    r"|part|full|year|fellow|became|become|turned|\w+ly|\d.*"
)
_BECAME = (
    "promoted to|turned|fellow|any other|(?:job|role|title|profession) (?:is|was)"
    r"|(?:re)?training to (?:be|become) an?|\w+ (?:years|yrs) an?"
    "|(?:,|and|but) (?:now|currently|then|also|still) an?|[,—-] (?:now|currently)"
)
_COMPARED = (
    r"(?:dress\w*|up|act\w*|such|same|known|well|much|soon|long|far|posing|cast|play\w*|he|she|him"
    r"|as \w+) (?:as|being)"
)
_ALSO_CHAT = words("rn ta pa temp")
_COINED_TITLE = re.compile("[a-z]{3,}(?:ologist|iatrist|ographer|therapist|ician|smith)")
_AGENT_NOUN = re.compile("[a-z]{3,}(?:er|or|ist|ant|man|hand)")
_GUESTS = words("member customer visitor sucker beginner supporter lover user believer runner")
_NO_JOBS = words(
    "team whole group pair expected intended advertised planned usual normal well hard much fast "
    "described needed designed good long often substitute replacement side snack starter"
)


def job_words() -> Lexicon:
    return lexicon("derived/jobs", "jobs")


def find_titles(analysis: Analysis) -> Iterator[Fact]:
    jobs = job_words()
    for first, stop, phrase, heading in jobs.find(analysis):
        context = Context(analysis, first, stop)
        if heading not in NOT_TITLES and _is_own_title(context, phrase, heading):
            yield with_its_modifiers(context, heading)
    for index, word in enumerate(analysis.words):
        if word in ("a", "an", "as", ":", "trade"):
            yield from _unlisted_title(Context(analysis, index + 1))
        elif word[-1] in "strnh" and (field := _heading_of_another_form(word)):
            context = Context(analysis, index)
            is_owned = owner_of_description(context) in (Owner.AUTHOR, Owner.CLOSE)
            is_owned = is_owned or _counts_the_author_in(context)
            if is_owned or (context.follows("any other|on an?") and not context.precedes("END")):
                yield with_its_modifiers(context, field)


def with_its_modifiers(title: Context, field: str) -> Fact:
    """A title with the words that narrow it: "night nurse", "primary school teacher"."""
    analysis, first = title.analysis, title.first
    while title.first - first < 3 and _narrows_a_title(analysis.word(first - 1)):
        first -= 1
    return analysis.fact(first, title.stop, "job", field)


def noun_phrase(analysis: Analysis, first: int) -> Context:
    """Up to three words from here on, as far as the next function word."""
    stop = first
    while stop - first < 3 and not is_function_word(analysis.word(stop)):
        stop += 1
    return Context(analysis, first, stop)


def _narrows_a_title(word: str) -> bool:
    if is_function_word(word) or _NO_PART_OF_A_TITLE.fullmatch(word):
        return False
    others = (lexicon("people"), lexicon("identity"), word_set("health", "adjective"))
    return word in ("english", "french", "spanish") or not any(word in each for each in others)


def _heading_of_another_form(word: str) -> str | None:
    """For a plural such as "nurses", and a title that its ending shows."""
    if len(word) < 4 or word in job_words():
        return None
    if word[-1] == "s":
        heading = lexicon("jobs").headings.get(word[:-1], "no job")
        return None if heading in (*NOT_TITLES, *_UNSURE) else "plural"
    return "work" if _COINED_TITLE.fullmatch(word) else None


def _counts_the_author_in(title: Context) -> bool:
    """As in "us nurses know" and "taxi drivers like me"."""
    is_led = title.follows("(?:START|,|even|for|of|but|and|so) (?:us|we)")
    return bool(is_led or title.precedes("like (?:myself|me)"))


def _is_own_title(context: Context, phrase: str, heading: str) -> bool:
    if phrase in _ALSO_CHAT and not context.analysis.typed(context.first).isupper():
        if context.previous not in ("a", "an") and context.next != "here":
            return False
    if context.precedes("by (?:trade|profession|day)"):
        return True
    is_held = context.follows(f"(?:my|landed(?: an?)?){up_to(1)}")
    if is_held and context.precedes("(?:'s )?(?:job|gig|career|salary|wage|shifts?)"):
        return True
    is_plain = phrase in lexicon("jobs") and heading not in (*_UNSURE, "work")
    is_motto = context.next == "life" and context.follows(
        f"(?:START|,|-|that){up_to(1, 'an?|the')}"
    )
    if is_plain and (is_motto or context.analysis.is_in_hashtag(context.first)):
        return True
    owner = owner_of_description(context)
    if context.follows(f"(?:{_PRAISE}|{_AT_LEISURE}){up_to(1)}"):
        return is_plain and owner in (Owner.AUTHOR, Owner.CLOSE)
    if heading == "sometimes":
        is_narrowed = _narrows_a_title(context.previous) or context.previous in ("ex", "retired")
        return owner is Owner.AUTHOR and bool(is_narrowed or context.precedes("at|for an?|here"))
    if owner in (Owner.AUTHOR, Owner.CLOSE):
        return True
    if heading == "pastime":
        return False
    if owner is Owner.UNSTATED and _is_whole_answer(context, phrase, heading):
        return True
    return _is_own_without_subject(context, is_plain)


def _is_whole_answer(context: Context, phrase: str, heading: str) -> bool:
    """As in "Nurse in Leeds", but not "Manager and staff were rude"."""
    if heading == "work" and context.follows("START") and context.precedes("and|with|,"):
        return False
    is_known = phrase in lexicon("jobs") or " " in phrase or context.has_earlier(",")
    goes_on = context.precedes(r"END|[,(/]|in|at|for|and|from|since|with|of|\w+ing|based|aged")
    return is_known and bool(goes_on)


def _is_own_without_subject(context: Context, is_plain: bool) -> bool:
    """As in "my status as a cashier", "promoted to foreman" and ", nurse for ten years"."""
    modifiers = up_to(3, "of|to|for|the|an?|and|in|on|with|into|up|my")
    if context.follows(f"(?:as|being) an?{modifiers}") and not context.has_earlier(_COMPARED):
        others = "you|your|they|their"
        return not (
            context.has_earlier(others) or context.has_later(others) or context.next == "'s"
        )
    if context.follows(f"(?:{_BECAME}){modifiers}") and ends_phrase(context):
        return is_personal(context) or not context.has_earlier("you|he|she|they")
    has_no_article = context.follows("[,:(|—/-]|and|now|then|ex|former|retired")
    has_tenure = context.precedes(r"(?:for|of) (?:\w+ ){1,2}(?:years?|yrs)|since|here(?! is| was)")
    return bool(is_plain and has_no_article and has_tenure)


def _unlisted_title(context: Context) -> Iterator[Fact]:
    """A title that only the words around it show. The context is its first word."""
    analysis, jobs = context.analysis, job_words()
    if context.previous == "trade":
        title = Context(analysis, context.first - 3)
        is_title = analysis.word(title.stop) == "by" and not is_function_word(
            analysis.word(title.first)
        )
    elif is_function_word(analysis.word(context.first)):
        return
    else:
        title = noun_phrase(analysis, context.first)
        is_title = _is_introduced_as_a_title(title)
    headings = [jobs.headings.get(word) for word in analysis.words[title.first : title.stop]]
    if is_title and all(heading in (None, "field", "workplace", *_UNSURE) for heading in headings):
        yield title.fact("job", "work")


def _is_introduced_as_a_title(title: Context) -> bool:
    analysis = title.analysis
    head = analysis.word(title.stop - 1)
    if title.previous == ":":
        return bool(title.follows("START (?:job|occupation|profession|job title) :"))
    if "as" in (title.previous, analysis.word(title.first - 2)):
        works = r"(?:work(?:s|ed|ing)?|employed|job|career|trained|qualified|hired)"
        is_work = title.follows(rf"{works}(?: (?:full|part) time| nights| \w+ly)? as(?: an?)?")
        is_own = is_personal(title) or title.follows(f"START{up_to(5, 'it|this|that|they|the')}")
        return (
            bool(is_work and is_own) and head not in _NO_JOBS and not title.has_earlier("it|this")
        )
    # "I'm a delivery rider for a chemist."
    if analysis.word(title.stop) not in ("at", "for") or not _AGENT_NOUN.fullmatch(head):
        return False
    return head not in _GUESTS and bool(title.follows("i (?:am|was) an?"))
