"""Words that only state a fact, and can go without harm to the rest."""

from collections.abc import Iterator, Sequence

from unprofile.facts.analysis import Analysis
from unprofile.facts.general.context import Context, up_to
from unprofile.facts.general.replacement import Mention, Replacement
from unprofile.facts.lists import is_function_word, lexicon
from unprofile.text.english import words

_OPENING = "START (?:(?P<am>i am)|(?:speaking )?as)(?: an?)?"
_SUBJECTS = ("i", "im", "ive", "my", "we", "our")
# What follows one of these leans on the sentence before.
_REFERS_BACK = ("it", "that", "this", "so", "which", "but", "too", "also", "and", "not", "no")
_ROLES = words(
    "friend mate boss manager supervisor colleague coworker neighbor neighbour roommate flatmate"
)
_LEANS_BACK = "knows?|knew|it|that|too|also|either|older|younger"


def find_omissions(analysis: Analysis, mentions: Sequence[Mention]) -> Iterator[Replacement]:
    number = 0
    while number < len(mentions):
        omission = (
            _bracket(analysis, mentions, number)
            or _clause(analysis, mentions, number)
            or _name_beside_role(analysis, mentions[number], number)
        )
        if omission:
            yield omission
        number += omission.mentions if omission else 1


def _only_describes(mention: Mention) -> bool:
    kind, detail = mention.fact.kind, mention.fact.detail
    return (
        (kind == "age" and detail in ("years", "tag"))
        or (kind == "gender" and detail in ("gendered", "sex", "tag"))
        or (kind == "identity" and detail != "")
    )


def _run_stop(analysis: Analysis, mentions: Sequence[Mention], number: int) -> int:
    """The end of a run of descriptions, such as "34, gay and a Muslim"."""
    stop = number
    while stop < min(len(mentions), number + 8) and _only_describes(mentions[stop]):
        between = analysis.words[mentions[stop - 1].stop : mentions[stop].first]
        if stop > number and not set(between) <= {",", "and", "a", "an", "/"}:
            break
        stop += 1
    return stop


def _bracket(analysis: Analysis, mentions: Sequence[Mention], number: int) -> Replacement | None:
    """As in "I (25F)" and "my wife and I (both 36)"."""
    stop = _run_stop(analysis, mentions, number)
    opening = mentions[number].first - 1 - (analysis.word(mentions[number].first - 1) == "both")
    if stop == number or opening < 1 or analysis.word(opening) not in ("(", "["):
        return None
    closing = mentions[stop - 1].stop
    if analysis.word(closing) not in (")", "]"):
        return None
    return Replacement(
        number, stop - number, analysis.ends[opening - 1], analysis.ends[closing], ""
    )


def _clause(analysis: Analysis, mentions: Sequence[Mention], number: int) -> Replacement | None:
    """As in "I'm 34 and I work…", "As a woman, I…" and "I'm gay." among other sentences."""
    stop = _run_stop(analysis, mentions, number)
    opening = Context(analysis, mentions[number].first).follows(_OPENING)
    if stop == number or opening is None:
        return None
    first, after = mentions[number].first, mentions[stop - 1].stop
    while first and not analysis.ends_sentence(first - 1):
        first -= 1
    if opening["am"] and analysis.word(after) in (".", "!"):
        rest = after + 1
        is_safe = analysis.word(rest)[:1].isalpha() and analysis.word(rest) not in _REFERS_BACK
    else:
        rest = after + (analysis.word(after) == ",")
        rest += analysis.word(rest) == "and"
        is_safe = analysis.word(rest) in _SUBJECTS and (rest > after or not opening["am"])
        # "I'm gay and my family don't know" says nothing without its start.
        is_safe = is_safe and not (opening["am"] and Context(analysis, rest).has_later(_LEANS_BACK))
    if not is_safe:
        return None
    start, end = analysis.starts[first], analysis.starts[rest]
    if analysis.text[start].isupper() and analysis.text[end].islower():
        return Replacement(number, stop - number, start, end + 1, analysis.text[end].upper())
    return Replacement(number, stop - number, start, end, "")


def _name_beside_role(analysis: Analysis, mention: Mention, number: int) -> Replacement | None:
    """As in "my husband Tom" and "our daughter, Mia, is six"."""
    if mention.fact.kind != "name" or not _follows_a_role(analysis, mention.first):
        return None
    link, following = analysis.word(mention.first - 1), analysis.word(mention.stop)
    if link.isalnum() and link != "called":
        return Replacement(number, 1, analysis.ends[mention.first - 1], mention.fact.end, "")
    # A list, such as "my son, Tom, and me", names one more person.
    is_list = analysis.word(mention.stop + 1) == "and" or not analysis.word(mention.stop + 1)
    is_list = is_list or (
        analysis.is_capitalised(mention.stop + 1)
        and not is_function_word(analysis.word(mention.stop + 1))
    )
    if (link, following) in ((",", ","), ("(", ")")) and not is_list:
        return Replacement(
            number, 1, analysis.ends[mention.first - 2], analysis.ends[mention.stop], ""
        )
    return None


def _follows_a_role(analysis: Analysis, index: int) -> bool:
    role = index - 1 - (analysis.word(index - 1) in (",", "(", "called"))
    if analysis.word(role) not in lexicon("people") and analysis.word(role) not in _ROLES:
        return False
    is_beside = role == index - 1 or analysis.is_capitalised(index)
    return is_beside and bool(Context(analysis, role).follows(f"(?:my|our|his|her){up_to(3)}"))
