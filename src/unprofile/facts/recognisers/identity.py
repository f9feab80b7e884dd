"""Nationality, ethnicity, religion and orientation: "I'm Polish", but not "Polish food"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Entry, lexicon
from unprofile.facts.ownership import Owner, ends_phrase, is_personal, owner_of_description
from unprofile.result import Fact

_OF_ORIGIN = re.compile(
    r"(?:\w+ )?(?:nationals?|citizens?|citizenship|origin|descent|nationality) "
)
_OF_UPBRINGING = re.compile(
    r"(?:heritage|roots|background|family|household|home|faith|upbringing|accent|passport|parents"
    r"|culture|community|identity|side|name|surname|mum|mom|mother|dad|father|grand\w+|wife|husband) "
)
_PRACTISES = re.compile(
    r"\b(?:my|our|(?:go|going|went) to(?: the)?|attend|wear(?:ing)?(?: an?| the)?|converted to"
    r"|(?:fast|fasting) (?:for|during)|observe|practi[sc]e|left) $"
)
# As often a colour or a direction.
_PLAIN_WORDS = frozenset(["black", "white", "straight", "orthodox", "bi", "indigenous"])


def find_identity(analysis: Analysis) -> Iterator[Fact]:
    for entry in lexicon("identity").find(analysis):
        if _is_own(analysis, entry):
            yield analysis.fact(entry.first, entry.stop, "identity", entry.heading)


def _is_own(analysis: Analysis, entry: Entry) -> bool:
    first, stop, phrase, heading = entry
    before, after = analysis.before(first), analysis.after(stop)
    if heading == "practice":
        return bool(_PRACTISES.search(before)) and is_personal(analysis, first)
    if heading == "local":
        return owner_of_description(analysis, first, stop) is not None
    if _OF_ORIGIN.match(after) and phrase not in _PLAIN_WORDS:
        return True
    if _OF_UPBRINGING.match(after):
        return bool(re.search(r"\b(?:my|our|(?:from|up in|raised in) an?) (?:\w+ )?$", before))
    if re.search(r"\bi (?:\w+ ){1,3}(?:half|part|quarter) (?:\w+ (?:, |and )?half )?$", before):
        return True
    if not ends_phrase(analysis, stop):
        return False
    if phrase in _PLAIN_WORDS and re.match(r"(?:up|on|out|back|to|off|and (?:blue|white)) ", after):
        return False
    if re.match(r"(?:teacher|tutor|student|lecturer|professor|translator|chef|cook) ", after):
        return heading != "nationality" and owner_of_description(analysis, first, stop) is not None
    owner = owner_of_description(analysis, first, stop)
    if owner is Owner.UNSTATED:
        # "Italian, probably" may answer what one likes to eat.
        is_among_traits = re.search(r"\d|\[age", before + after[:20])
        return bool(is_among_traits) or (
            heading in ("religion", "orientation")
            and phrase not in _PLAIN_WORDS
            and after[0] in "$,"
        )
    return owner is not None and not before.endswith((" got ", " feel like ", " us "))
