"""Family and gender: "my husband", "mum of three", "as a woman", "since my pregnancy"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Entry, is_food, is_function_word, lexicon
from unprofile.facts.ownership import (
    HEDGES,
    KIN_HEADINGS,
    Owner,
    ends_phrase,
    is_personal,
    owner_of_description,
)
from unprofile.result import Fact

_COUNT = r"(?:\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten)"
_MODIFIER = (
    r"(?:(?!(?:of|for|to|with|and|or|in|on|at|the|an?|my|that|is|was|by|from|i|you|me|like|as"
    r"|about|have|has|had|are|when|so|but) )[\w\[\]]+ )"
)
_OURS = re.compile(rf"\b(?:my|our) (?:\w+ 's )?{_MODIFIER}{{0,4}}$|\bme (?=$)")
_THEIRS = re.compile(rf"(?:\b(?:his|her|their)|'s) {_MODIFIER}{{0,3}}$")
_HAD = re.compile(
    rf"(?:\b(?:have|has|had|having|got|with|raising|expecting|and|to|of)|[\^,+(]) {HEDGES}"
    rf"(?:an?|no|{_COUNT}) {_MODIFIER}{{0,3}}$|\b(?:have|has|had|having|raising|expecting) $"
)
# These mean one's own even with no "my".
_PET_NAMES = frozenset(
    ["hubby", "hubs", "wifey", "missus", "dh", "dw", "dp", "dd", "mil", "fil", "sil", "bil"]
)
_CALLED = frozenset(["mum", "mom", "dad", "mam", "grandma", "grandpa", "grandad", "nan", "gran"])
# These are kin only when they are somebody's.
_LOOSE = frozenset(
    ["boy", "girl", "boys", "girls", "eldest", "oldest", "youngest", "ex", "ds", "twin", "teens"]
)
_GENDERLESS = re.compile(r"parent|partner|spouse|sibling|child|kid|cousin|twin|relative|ex$|bab")
_NOT_KIN = re.compile(
    r"(?:tongue|nature|earth|board|company|site|ship|figure|jokes?|bod|steps|spinach|potatoes"
    r"|carrots|in crime|gloves|'s day|cities|peaks|smith) "
)
_NOT_A_PARTNER = ("business", "lab", "gym", "climbing", "tennis", "dance", "training", "running")
_TO_A_GROUP = re.compile(r"\b(?:us|we|fellow|other|one of (?:the )?(?:\w+ )?(?:\w+ )?) ?$")
_ONE_OF_THEM = re.compile(r"(?:like (?:me|myself|us)|my age|of my age) ")


def find_people(analysis: Analysis) -> Iterator[Fact]:
    for entry in lexicon("people").find(analysis):
        first, stop, _, heading = entry
        if heading in KIN_HEADINGS:
            yield from _kin(analysis, entry)
        elif heading in ("marital", "family event"):
            if _is_own_status(analysis, entry):
                yield analysis.fact(first, stop, "family", heading)
        elif entry.phrase in ("mums", "moms", "dads") and analysis.word(first - 1) == "my":
            yield analysis.fact(first, stop, "family")
        elif _tells_gender(analysis, entry):
            weeks = re.search(rf"\b(?:{_COUNT}) (?:weeks|months|wks) $", analysis.before(first))
            yield analysis.fact(first - 2 * bool(weeks), stop, "gender", heading)


def _kin(analysis: Analysis, entry: Entry) -> Iterator[Fact]:
    first, stop, phrase, heading = entry
    before, after = analysis.before(first), analysis.after(stop)
    if _NOT_KIN.match(after) or analysis.word(first - 1) in _NOT_A_PARTNER:
        return
    if phrase in _LOOSE | {"baby", "ex"} and not _heads_its_phrase(analysis, stop):
        return
    children = re.match(rf"(?:of|to) {_COUNT} ", after) if heading == "parent" else None
    if _is_somebodys(analysis, entry, before):
        yield analysis.fact(first, stop, "family", heading)
    elif children or _is_said_of_author(analysis, entry):
        if phrase in ("baby", "kid", "child", "teen", "teenager", "toddler", "kids", "children"):
            return
        kind = "family" if _GENDERLESS.search(phrase) else "gender"
        yield analysis.fact(first, stop, kind, "gendered" if phrase in _LOOSE else heading)
        if children:
            yield analysis.fact(stop + 1, stop + 2, "family", "count")


def _heads_its_phrase(analysis: Analysis, stop: int) -> bool:
    """Not "my oldest friend" or "my baby carrots"."""
    word = analysis.word(stop)
    is_verb = word.endswith(("s", "ed")) and not is_food(word) and word != "friends"
    return is_function_word(word or ".") or is_verb or word in ("said", "left", "went", "told")


def _is_somebodys(analysis: Analysis, entry: Entry, before: str) -> bool:
    first, stop, phrase, heading = entry
    if _OURS.search(before):
        return not before.endswith(" me ") or phrase in _CALLED
    if re.search(rf"\b(?:mum|mom|mother|dad|father|parent) (?:of|to) {_MODIFIER}{{0,3}}$", before):
        return heading in ("child", "children")
    if phrase in _PET_NAMES:
        return not analysis.word(first - 1)[:1].isdigit()
    if _THEIRS.search(before) and not re.search(r"\b(?:it|that|he|she|there|what) 's ", before):
        return is_personal(analysis, first)
    if _HAD.search(before):
        is_fragment = re.match(rf"\^ (?:\w+ ){{0,2}}(?:, |with )?(?:an? |{_COUNT} )", before)
        is_counted = re.search(rf"\b{_COUNT} {_MODIFIER}{{0,2}}$", before)
        is_ones_own = re.search(r"\b(?:have|has|had|having|got|raising|expecting) ", before)
        if phrase in _LOOSE and not is_ones_own and "with" not in before:
            return False
        if is_ones_own:
            return is_personal(analysis, first) or bool(is_fragment)
        if is_counted and heading in ("child", "children"):
            return (
                is_personal(analysis, first)
                or bool(is_fragment)
                or bool(re.search(r"married|[,(] \w+ $", before))
            )
    if phrase in _LOOSE or _is_said_of_author(analysis, entry):
        return False
    if before.endswith(" the "):
        return phrase in (
            "wife",
            "kids",
            "baby",
            "twins",
            "in laws",
            "grandkids",
            "little one",
        ) and (
            (phrase == "wife" and before == "^ the ")
            or is_personal(analysis, first)
            or bool(re.search(r"\b(?:i|me|my) ", analysis.after(stop)))
        )
    # Chat leaves "my" out: "wife says no", "told mum".
    is_bare = re.search(r"(?:[\^,]|\b(?:and|but|so|with|told|when|for|asked|cos)) $", before)
    is_one = heading in ("partner", "parent", "sibling") or phrase in ("son", "daughter", *_CALLED)
    if before.endswith(" and ") and re.search(r"\b(?:(?:my|our) \w+|mum|mom|dad) and $", before):
        return True
    return (
        bool(is_bare)
        and is_one
        and not re.match(r"(?:of|to|here|and (?:son|daughter|child)) ", analysis.after(stop))
    )


def _is_said_of_author(analysis: Analysis, entry: Entry) -> bool:
    owner = owner_of_description(analysis, entry.first, entry.stop)
    if owner is not Owner.UNSTATED:
        return owner is Owner.AUTHOR or (
            owner is None
            and bool(re.fullmatch(r"\^ this \d+ (?:years? old|yo) ", analysis.before(entry.first)))
        )
    # With no subject, only beside another trait: "Single dad, 41", but not "Good man!"
    around = analysis.before(entry.first) + analysis.after(entry.stop)[:12]
    return bool(re.search(r"\d|\[age|\b(?:single|married|working|home|new|first time) ", around))


def _is_own_status(analysis: Analysis, entry: Entry) -> bool:
    first, stop, phrase, heading = entry
    before, after = analysis.before(first), analysis.after(stop)
    if heading == "family event":
        is_undergone = re.search(r"\b(?:through|getting|got|since|after) (?:a|the) $", before)
        is_own = re.search(r"\b(?:my|our) (?:\w+ )?$", before)
        return bool(is_own or (is_undergone and phrase == "divorce"))
    if phrase in ("married", "divorced", "widowed", "remarried", "newlywed", "newlyweds"):
        is_fragment = re.search(rf"(?:[\^#,—:-]|\bbeing|\bas a|\^ (?:got|been)) {HEDGES}$", before)
        return bool(is_fragment) or is_personal(analysis, first) or after.startswith("life ")
    if phrase in ("engaged", "separated") and re.match(r"(?:in|with|by|into) \D", after):
        return False
    if phrase == "single" and re.match(r"(?:mum|mom|mother|dad|father|parent) ", after):
        return owner_of_description(analysis, first, stop + 1) is not None
    if not ends_phrase(analysis, stop) or re.match(r"(?:player|driver|an?|the) ", after):
        return False
    owner = owner_of_description(analysis, first, stop)
    return owner is not None and (owner is not Owner.UNSTATED or "," in before + after)


def _tells_gender(analysis: Analysis, entry: Entry) -> bool:
    first, stop, _, heading = entry
    before, after = analysis.before(first), analysis.after(stop)
    if heading == "pregnancy":
        is_fragment = re.match(r"\^ (?:(?:\w+ (?:weeks|months)|currently|on|been|just) )*$", before)
        is_own = is_personal(analysis, first) or re.search(r"\b(?:i|me|my) ", after)
        return bool(is_fragment or is_own) and not after.startswith(("pause ", "ward ", "unit "))
    if heading == "body":
        return before.endswith(" my ") and not after.startswith("of ")
    if _ONE_OF_THEM.match(after):
        return True
    if heading == "gendered plural":
        is_about_author = "one of" not in before or re.search(r"\bi (?:am|was) ", before)
        return bool(_TO_A_GROUP.search(before) and is_about_author) and "other" not in before[-7:]
    if heading == "sex" and owner_of_description(analysis, first, stop) is Owner.UNSTATED:
        return ends_phrase(analysis, stop)
    return _is_said_of_author(analysis, entry)
