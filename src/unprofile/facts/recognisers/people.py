"""Family and gender: "my husband", "mum of three", "as a woman", "since my pregnancy"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, up_to
from unprofile.facts.lists import is_food, is_function_word, is_ordinary, lexicon, words
from unprofile.facts.ownership import (
    HEDGES,
    KIN_HEADINGS,
    Owner,
    ends_phrase,
    is_personal,
    owner_of_description,
)
from unprofile.result import Fact

_COUNT = r"(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten)"
_NOT_MODIFIERS = (
    "of|for|to|with|and|or|in|on|at|the|an?|my|that|is|was|by|from|i|you|me|like|as|about|have|has"
    "|had|are|when|so|but"
)
_MODIFIERS = up_to(3, _NOT_MODIFIERS)
_HAS = "have|has|had|having|got|raising|expecting"
_PARENT = "mum|mom|mother|dad|father|parent"
# These mean one's own even with no "my".
_PET_NAMES = words("hubby wifey missus dh dw dp dd mil fil sil bil")
_CALLED = words("mum mom dad mam grandma grandpa grandad nan gran son daughter")
_AFTER_THE = frozenset(["wife", "kids", "baby", "twins", "in laws", "grandkids", "little one"])
# These are kin only when they are somebody's.
_LOOSE = words("boy girl boys girls eldest oldest youngest ex ds twin teens")
_YOUNG = words("baby kid child teen teenager toddler kids children")
_GENDERLESS = re.compile("parent|partner|spouse|sibling|child|kid|cousin|twin|relative|ex$|bab")
_NOT_KIN = (
    "tongue|nature|earth|board|company|site|ship|figure|jokes?|bod|steps|spinach|potatoes|carrots"
    "|in crime|gloves|'s (?:day|the word)|cities|peaks|smith"
)
_WEEKS = words("weeks wks")
_COMPANIONS = words("friends pals mates buddies")
_NOT_A_PARTNER = words("business lab gym climbing tennis dance training running")


def find_people(analysis: Analysis) -> Iterator[Fact]:
    for first, stop, phrase, heading in lexicon("people").find(analysis):
        context = Context(analysis, first, stop)
        if heading in KIN_HEADINGS:
            yield from _kin(context, phrase, heading)
        elif heading in ("marital", "family event"):
            if _is_own_status(context, phrase, heading):
                yield context.fact("family", heading)
        elif phrase in ("mums", "moms", "dads") and context.previous == "my":
            # "My dad's", typed without its apostrophe.
            yield context.fact("family")
        elif _tells_gender(context, heading):
            has_term = heading == "pregnancy" and context.follows(f"{_COUNT} (?:weeks|months|wks)")
            yield analysis.fact(first - 2 * bool(has_term), stop, "gender", heading)
    for index in analysis.places_of(_WEEKS):
        # "I'm 28 weeks", with "pregnant" understood.
        term = Context(analysis, index - 1, index + 1)
        if term.follows(f"i am{HEDGES}|START currently") and analysis.word(index - 1).isdigit():
            if term.precedes("END|,|and|with|today|now|along|gone"):
                yield term.fact("gender", "pregnancy")


def _kin(context: Context, phrase: str, heading: str) -> Iterator[Fact]:
    if context.precedes(_NOT_KIN) or context.previous in _NOT_A_PARTNER:
        return
    analysis, first = context.analysis, context.first
    if analysis.is_capitalised(first) and analysis.is_capitalised(first - 1):
        if not analysis.opens_sentence(first - 1) and not is_ordinary(context.previous):
            return  # Part of a name, such as a band's.
    if phrase == "hubs" and not context.follows("START|my|and|but|so|told"):
        return
    if (phrase in _LOOSE or phrase == "baby") and not _heads_its_phrase(context):
        return
    has_children = heading == "parent" and context.precedes(f"(?:of|to) {_COUNT}")
    if _is_somebodys(context, phrase, heading):
        yield context.fact("family", heading)
    elif phrase not in _YOUNG and (has_children or _is_said_of_author(context)):
        kind = "family" if _GENDERLESS.search(phrase) else "gender"
        yield context.fact(kind, "gendered" if phrase in _LOOSE else heading)
        if has_children:
            yield Context(context.analysis, context.stop + 1).fact("family", "count")


def _heads_its_phrase(context: Context) -> bool:
    """Not "my oldest friend" or "my baby carrots"."""
    word = context.next
    is_verb = word.endswith(("s", "ed")) and not is_food(word) and word not in _COMPANIONS
    return is_function_word(word) or is_verb or word in ("said", "left", "went", "told")


def _is_somebodys(context: Context, phrase: str, heading: str) -> bool:
    if context.follows(rf"(?:my|our)(?: \w+ 's)?{up_to(4, _NOT_MODIFIERS)}"):
        return True
    if context.follows(f"(?:{_PARENT}) (?:of|to){_MODIFIERS}"):
        return heading in ("child", "children")
    if phrase in _PET_NAMES:
        return not context.previous[:1].isdigit() and not context.is_joined
    if context.follows(f"(?:his|her|their|'s){_MODIFIERS}"):
        if not context.has_earlier("(?:it|that|he|she|there|what) 's"):
            return is_personal(context)
    if _is_had(context, phrase, heading):
        return True
    if phrase in _LOOSE or _is_said_of_author(context):
        return False
    if context.previous == "the":
        is_own = is_personal(context) or context.has_later("i|me|my")
        return phrase in _AFTER_THE and (
            is_own or bool(phrase == "wife" and context.follows("START the"))
        )
    return _lacks_its_my(context, phrase, heading)


def _is_had(context: Context, phrase: str, heading: str) -> bool:
    """As in "we have a son", "married with two kids" and "3 kids, no sleep"."""
    is_own = is_personal(context) or context.follows(
        f"START{up_to(2)}(?: ,)? (?:an?|{_COUNT}){_MODIFIERS}"
    )
    if context.follows(f"(?:{_HAS}){HEDGES}(?: (?:an?|no|{_COUNT}){_MODIFIERS})?"):
        return bool(is_own)
    if phrase in _LOOSE and not context.has_earlier(f"{_HAS}|with"):
        return False
    if context.follows(f"and an?{_MODIFIERS}") and context.has_earlier(_HAS):
        return bool(is_own)
    if heading in ("child", "children") and context.follows(
        f"(?:START|[,+(]|with|and|of) {_COUNT}{_MODIFIERS}"
    ):
        return bool(is_own or context.has_earlier("married") or context.follows(f"[,(] {_COUNT}"))
    return False


def _lacks_its_my(context: Context, phrase: str, heading: str) -> bool:
    """As in "wife says no", "told mum" and "my mum and dad"."""
    if context.follows(r"(?:(?:my|our) \w+|mum|mom|dad) and"):
        return True
    if context.precedes("of|to|here|and (?:son|daughter|child)") or context.is_joined:
        return False
    if phrase in _CALLED and context.previous == "me":
        return True
    is_one = heading in ("partner", "parent", "sibling") or phrase in _CALLED
    return is_one and bool(context.follows("START|,|and|but|so|with|told|when|for|asked|cos"))


def _is_said_of_author(context: Context) -> bool:
    owner = owner_of_description(context)
    if owner is Owner.UNSTATED:
        # With no subject, only beside another trait: "Single dad, 41", but not "Good man!"
        trait = r"\d\w*|\[age[ \d]*\]|single|married|working|home|new|first time"
        return context.has_earlier(trait) or bool(context.precedes(r"(?:\S+ ){0,2}\d\w*"))
    return owner is Owner.AUTHOR or bool(context.follows(r"START this \d+ (?:years? old|yo)"))


def _is_own_status(context: Context, phrase: str, heading: str) -> bool:
    if heading == "family event":
        is_undergone = context.follows("(?:through|getting|got|since|after) (?:a|the)")
        return bool(
            context.follows(f"(?:my|our){up_to(1)}") or (is_undergone and phrase == "divorce")
        )
    if re.fullmatch("(?:re)?married|divorced|widowed|newlyweds?", phrase):
        is_fragment = context.follows(f"(?:START(?: got| been)?|[#,—:-]|being|as a){HEDGES}")
        return bool(is_fragment) or is_personal(context) or context.next == "life"
    if phrase in ("engaged", "separated") and context.precedes("(?:in|with|by|into) [a-z]+"):
        return False
    if phrase == "single" and context.precedes(_PARENT):
        whole = Context(context.analysis, context.first, context.stop + 1)
        return owner_of_description(whole) is not None
    if not ends_phrase(context) or context.precedes("player|driver|an?|the"):
        return False
    owner = owner_of_description(context)
    return (
        context.has_earlier(",") or context.has_later(",")
        if owner is Owner.UNSTATED
        else bool(owner)
    )


def _tells_gender(context: Context, heading: str) -> bool:
    if heading == "pregnancy":
        is_fragment = context.follows(r"START(?: \w+ (?:weeks|months)| currently| on| been| just)*")
        is_own = is_fragment or is_personal(context) or context.has_later("i|me|my")
        return bool(is_own) and not context.precedes("pause|ward|unit")
    if heading == "body":
        return context.previous == "my" and context.next != "of"
    if context.precedes("like (?:me|myself|us)|(?:of )?my age"):
        return True
    if heading == "gendered plural":
        return bool(context.follows(f"us|we|fellow|i (?:am|was){HEDGES} one of{up_to(3)}"))
    if heading == "sex" and owner_of_description(context) is Owner.UNSTATED:
        return ends_phrase(context)
    return _is_said_of_author(context)
