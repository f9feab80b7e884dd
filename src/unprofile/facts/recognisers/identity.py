"""Nationality, ethnicity, religion and orientation: "I'm Polish", but not "Polish food"."""

from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, up_to
from unprofile.facts.lists import lexicon, words
from unprofile.facts.ownership import Owner, ends_phrase, is_personal, owner_of_description
from unprofile.result import Fact

_ORIGIN = r"(?:\w+ )?(?:nationals?|citizens?|citizenship|origin|descent|nationality)"
_UPBRINGING = (
    "heritage|roots|background|family|household|home|faith|upbringing|accent|passport|parents"
    r"|culture|community|identity|side|name|surname|mum|mom|mother|dad|father|grand\w+|wife|husband"
)
_PRACTISES = (
    "my|our|(?:go|going|went) to(?: the)?|attend|wear(?:ing)?(?: an?| the)?|converted to"
    "|(?:fast|fasting) (?:for|during)|observe|practi[sc]e|left"
)
# As often a colour or a direction.
_PLAIN_WORDS = words("black white straight orthodox bi indigenous")
# A French teacher need not be French.
_OF_A_SUBJECT = "teacher|tutor|student|lecturer|professor|translator|chef|cook"


def find_identity(analysis: Analysis) -> Iterator[Fact]:
    for first, stop, phrase, heading in lexicon("identity").find(analysis):
        if _is_own(context := Context(analysis, first, stop), phrase, heading):
            yield context.fact("identity", heading)


def _is_own(context: Context, phrase: str, heading: str) -> bool:
    is_plain = phrase in _PLAIN_WORDS
    if heading == "practice":
        return bool(context.follows(_PRACTISES)) and is_personal(context)
    if context.precedes(_ORIGIN) and not is_plain:
        return True
    if context.precedes(_UPBRINGING):
        return bool(context.follows(f"(?:my|our|(?:from|up in|raised in) an?){up_to(1)}"))
    if context.follows(rf"i{up_to(3)} (?:half|part|quarter)(?: \w+(?: ,| and)? half)?"):
        return True
    if not ends_phrase(context) or context.follows("got|feel like|us"):
        return False
    if is_plain and context.precedes("up|on|out|back|to|off|and (?:blue|white)"):
        return False
    if heading == "nationality" and context.precedes(_OF_A_SUBJECT):
        return False
    owner = owner_of_description(context)
    if owner is not Owner.UNSTATED or heading == "local":
        return owner is not None
    # "Italian, probably" may answer what one likes to eat.
    if context.has_earlier(r"\d+") or context.precedes(r"(?:\S+ ){0,3}\d+"):
        return True
    return (
        heading in ("religion", "orientation") and not is_plain and bool(context.precedes("END|,"))
    )
