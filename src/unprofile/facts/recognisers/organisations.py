"""Employers and schools: "part time at tesco", "St Mary's Primary School", "Acme Ltd"."""

from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, up_to
from unprofile.facts.lists import is_function_word, is_ordinary, lexicon, words
from unprofile.facts.recognisers.jobs import NOT_TITLES
from unprofile.facts.recognisers.names import is_first_name
from unprofile.facts.recognisers.places import gazetteer
from unprofile.result import Fact

_LINKS = words("at for from by with @ in to")
_BELONGING = [
    "(?:work|works|worked|working|jobs?|shifts?|nights|(?:full|part) time|career|enrolled"
    "|intern(?:ing|ship)?|placement|stud(?:y|ying|ied)|degree|phd|masters|teach|teaching"
    "|volunteer(?:ing)?|started|driv(?:e|ing)|years?|tills|checkouts|staff|team|boss|contract"
    f"|interview|apprenticeship){up_to(2)} (?:at|for|@)",
    f"(?:graduated|degree|fired|sacked|redundant|laid off|retired){up_to(1)} (?:from|by|at)",
    f"(?:employed|hired){up_to(1)} (?:by|at|with)",
    "(?:work|works|worked|working) in(?= the)",
]
_BELONGS = f"(?:{'|'.join(_BELONGING)})(?: the)?"
_SCHOOLS = ("a university", "a college", "a school", "a hospital")
# At the end of a name these mean a school. Elsewhere they, like the others, mean too much else.
_SCHOOL_ENDINGS = words("high primary grammar")
_WEAK_WORDS = _SCHOOL_ENDINGS | words("limited ab practice party")
_MAX_NAME_WORDS = 9


def find_organisations(analysis: Analysis) -> Iterator[Fact]:
    for index in analysis.places_of(_LINKS):
        yield from _employer(analysis, index + 1 + (analysis.word(index + 1) == "the"))
    for first, _, _, kind in lexicon("organisations").find(analysis):
        if kind != "employer":
            find = _named_by_its_kind if analysis.is_capitalised(first) else _named_in_lower_case
            yield from find(analysis, first, kind)


def kind_of_organisation(name: list[str]) -> str:
    """Such as "a school", or "" if no word of the name says."""
    headings = lexicon("organisations").headings
    kinds = [headings[word] for word in name if word in headings and word not in _WEAK_WORDS]
    kinds = [kind for kind in kinds if kind != "employer"]
    return (kinds[0] if "of" in name else kinds[-1]) if kinds else ""


def _employer(analysis: Analysis, first: int) -> Iterator[Fact]:
    if not analysis.word(first)[:1].isalpha() or analysis.word(first) == "i":
        return
    name = analysis.words[first : _employer_stop(analysis, first)]
    context = Context(analysis, first, first + len(name))
    if name and " ".join(name) not in gazetteer() and _is_belonged_to(context, name[0]):
        yield context.fact("organisation", kind_of_organisation(name) or "an organisation")


def _is_belonged_to(context: Context, opening: str) -> bool:
    if context.follows("to(?: the)?"):
        return opening in ("st", "saint") and bool(context.follows("i (?:go|went) to"))
    if context.follows("in(?: the)?") and opening not in lexicon("organisations"):
        return False
    if context.follows(_BELONGS):
        return True
    if context.follows(f"i (?:am|was) an?{up_to(3)} (?:at|for)") and opening in lexicon(
        "organisations"
    ):
        return True
    if context.follows("been (?:at|with)"):
        return bool(context.precedes(r"(?:for )?\w+ (?:years?|yrs|months)|since"))
    title = context.follows(r"(\w+) (?:at|for|with|in)(?: the)?")
    forms = (title[1], title[1].removesuffix("s")) if title else ()
    return any(lexicon("jobs").headings.get(form, "field") not in NOT_TITLES for form in forms)


def _employer_stop(analysis: Analysis, first: int) -> int:
    """Where the name that may start here ends: `first` if none does."""
    listed, word = lexicon("organisations"), analysis.words[first]
    for stop in range(min(first + 3, len(analysis.words)), first, -1):
        if listed.headings.get(" ".join(analysis.words[first:stop])) == "employer":
            # Not "at next week's" or "for apple crumble".
            if stop - first > 1 or not is_ordinary(word) or is_function_word(analysis.word(stop)):
                return max(stop + (analysis.word(stop) == "'s"), _capitalised_stop(analysis, first))
    if word in lexicon("everyday"):
        return first
    if analysis.is_capitalised(first):
        stop = _capitalised_stop(analysis, first)
        return first if stop - first == 1 and is_first_name(word) else stop
    if word in ("st", "saint") and analysis.word(first + 1).isalpha():
        stop = first + 2 + (analysis.word(first + 2) == "'s")
        return stop + (analysis.word(stop) in listed and not is_function_word(analysis.word(stop)))
    if word in ("royal", "queen", "queens", "kings", "general"):
        for last in (first + 1, first + 2):
            if listed.headings.get(analysis.word(last)) in _SCHOOLS:
                return last + 1
    is_listed = any(word in lexicon(name) for name in ("jobs", "people", "identity"))
    return first + (len(word) > 2 and not (is_ordinary(word) or is_first_name(word) or is_listed))


def _is_name_word(analysis: Analysis, index: int) -> bool:
    return analysis.is_capitalised(index) and not is_function_word(analysis.word(index))


def _capitalised_stop(analysis: Analysis, first: int) -> int:
    stop = first
    while stop - first < _MAX_NAME_WORDS:
        if _is_name_word(analysis, stop) or (stop > first and analysis.word(stop) == "'s"):
            stop += 1
        elif stop > first and _joins_a_name(analysis, stop):
            stop += 2
        else:
            break
    return stop


def _joins_a_name(analysis: Analysis, index: int) -> bool:
    word = analysis.word(index)
    if not _is_name_word(analysis, index + 1):
        return False
    if word == ",":
        # A firm may be named for its partners: "Reid, Webb and Alvarez".
        return analysis.word(index + 2) in ("and", "&") and _is_name_word(analysis, index + 3)
    return word in ("of", "and", "&") or (word == "." and analysis.word(index - 1) == "st")


def _named_by_its_kind(analysis: Analysis, index: int, kind: str) -> Iterator[Fact]:
    """A run of capitalised words around one such as "University" or "Ltd"."""
    first, stop = index, index + 1
    while index - first < _MAX_NAME_WORDS:
        word = analysis.word(first - 1)
        is_opening = analysis.opens_sentence(first - 1) and is_ordinary(word) and word != "st"
        if _is_name_word(analysis, first - 1) and not is_opening:
            first -= 1
        elif word in ("'s", "&") and _is_name_word(analysis, first - 2):
            first -= 2
        else:
            break
    while stop - index < _MAX_NAME_WORDS:
        step = 1 + (analysis.word(stop) == "of")
        if not _is_name_word(analysis, stop + step - 1):
            break
        stop += step
    name = analysis.words[first:stop]
    own = [w for w in name if w.isalpha() and w not in lexicon("organisations", "identity")]
    # "The Supreme Court" and "High School" name no one body.
    is_particular = (
        bool(own) if kind in (*_SCHOOLS, "a company") else not all(map(is_ordinary, own))
    )
    is_school = stop == index + 1 and analysis.words[index] in _SCHOOL_ENDINGS
    if is_particular and (is_school or kind_of_organisation(name)):
        yield analysis.fact(first, stop, "organisation", kind_of_organisation(name) or kind)


def _named_in_lower_case(analysis: Analysis, index: int, kind: str) -> Iterator[Fact]:
    """As in "leeds uni", "university of leeds" and "acme ltd"."""
    word, previous = analysis.words[index], analysis.word(index - 1)
    if word in ("ltd", "plc", "inc", "llc") and not is_function_word(previous):
        yield analysis.fact(index - 1, index + 1, "organisation", kind)
    elif kind in _SCHOOLS and word not in _WEAK_WORDS:
        if analysis.word(index + 1) == "of" and _is_a_town(analysis.word(index + 2)):
            yield analysis.fact(index, index + 3, "organisation", kind)
        elif _is_a_town(previous) and analysis.word(index - 2) not in ("a", "an"):
            yield analysis.fact(index - 1, index + 1, "organisation", kind)


def _is_a_town(word: str) -> bool:
    return word in gazetteer() and not is_ordinary(word) and word not in lexicon("identity")
