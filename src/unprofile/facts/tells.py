"""Tells: things that an author says outright about themselves, which no change of style hides."""

import re

from unprofile.text.spans import Span, prose_of

_I_AM = r"(?:i\ ?['’]?\ ?m|i\ am)"
_I_HAVE = r"(?:i\ ?['’]?\ ?ve|i\ have)"
_HEDGE = r"(?:(?:only|just|now|almost|nearly|about|also|still|currently|already|actually)\ ){0,2}"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_AGE = (
    rf"(?:[1-9]\d|(?:{_TENS})(?:[\ -](?:one|two|three|four|five|six|seven|eight|nine))?"
    r"|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen)\b"
)
_YEARS_OLD = r"(?:[\ -]?(?:years?|yrs?)[\ -]old|\ years\ of\ age|\ ?y/?o)\b"
# A bare number is an age only where its clause ends: not in "I'm 20 minutes away".
_CLAUSE_ENDS = (
    r"(?=\ ?(?:$|[\n!?;)]|[.,](?!\d))"
    r"|\ (?:and|but|so|now|i|my|with|when|this|next|last|today|too|btw|the|we)\b)"
)
_GENDERED = (
    r"(?:wom[ae]n|m[ae]n|girls?|guys?|boys?|lad(?:y|ies)|females?|males?|gal|dude|bloke|chick"
    r"|non-?binary|trans(?:gender)?|mother|father|m[ou]m(?:my)?|dad(?:dy)?|(?:house)?wife|husband"
    r"|grand(?:mother|father|ma|pa)|widow(?:er)?|bride|waitress|actress|lesbian)\b"
)
# "As a woman, I…" opens its clause; "dressed as a woman" does not.
_SPEAKING_AS = r"(?:(?<!\w\ )|(?:speaking|but|and|so|because|me|that)\ )as\ "
_NOT_POSSESSIVE = r"(?!\ ?['’]\ ?s\b)"
_MODIFIERS = (
    r"(?:(?!(?:of|for|to|with|and|or|in|on|the|an?|my|that|is|was|by|from)\b)[\w-]{1,20},?\ )"
)
_PARTNER = r"(?:ex[\ -])?(?:husband|wife|hubby|hubs|wifey|boyfriend|girlfriend|bf|gf|fianc[eé]e?)\b"
_KIN = (
    r"(?:step-?|grand-?|great-grand)?(?:sons?|daughters?|kids?|child(?:ren)?|bab(?:y|ies)"
    r"|toddlers?|m[ou]m|mother|dad|father|parents|sisters?|brothers?|nieces?|nephews?|aunt|uncle"
    r"|grand(?:ma|pa)|in-laws)(?:-in-law)?\b"
)
_FAMILY_MODIFIERS = (
    r"(?:(?:late|ex|dear|lovely|wonderful|beautiful|new|old|older|oldest|eldest|young|younger"
    r"|youngest|little|big|baby|teenage|twin|own|first|two|three|four|then|current"
    r"|\w{1,9}[\ -](?:year|yr|month)[\ -]old)\ ){0,2}"
)

_PATTERNS = {
    "pregnancy": rf"(?:{_I_AM}|i\ was|i\ got|i\ became|{_I_HAVE}\ been)\ {_HEDGE}"
    r"(?:\w{1,6}\ (?:weeks|months)\ |very\ |heavily\ )?(?:pregnant|breast-?feeding)\b"
    r"|my\ (?:(?:first|second|third|last)\ )?(?:pregnancy|maternity\ leave|miscarriage|c-section)\b"
    r"|i\ (?:just\ )?gave\ birth\b",
    "age": rf"(?:{_I_AM}|i\ (?:just\ )?turn(?:ed)?|{_I_AM}\ turning)\ {_HEDGE}"
    rf"(?:an?\ )?{_AGE}(?:{_YEARS_OLD}|{_CLAUSE_ENDS})"
    rf"|(?:{_I_AM}\ {_HEDGE}an?\ )[1-9]\d(?:y/?o|yrs?)\b|as\ an?\ {_AGE}{_YEARS_OLD}"
    r"|in\ my\ (?:(?:early|mid|late)[\ -])?(?:[2-9]0\ ?['’]?s|teens|(?:twen|thir|for|fif|six"
    r"|seven|eigh)ties)\b|my\ [1-9]\d(?:st|nd|rd|th)\ (?:birthday|bday)\b"
    r"|i\ was\ born\ in\ (?:19|20)\d\d\b"
    rf"|{_I_AM}\ {_HEDGE}(?:retired|a\ (?:teen(?:ager)?|pensioner|senior\ citizen|freshman"
    r"|sophomore)|in\ (?:high|middle)\ school|in\ (?:the\ )?\d{1,2}th\ grade)\b",
    "gender": rf"(?:{_I_AM}\ {_HEDGE}|{_SPEAKING_AS}|being\ )an?\ {_MODIFIERS}{{0,3}}?"
    rf"{_GENDERED}{_NOT_POSSESSIVE}"
    rf"|{_I_AM}\ {_HEDGE}(?:female|male|non-?binary|trans(?:gender)?)\b"
    r"|(?:us|we)\ (?:women|men|girls|guys|ladies|boys|moms|mums|dads)\b"
    r"|(?:woman|female|male|girl|guy|mom|dad)\ here(?=\ ?[.,!:;-])"
    r"|my\ (?:beard|bra|period|gyn(?:a?ecologist|o)|ob-?gyn|prostate|wedding\ dress)\b(?!\ of\b)",
    "partner": rf"my\ {_FAMILY_MODIFIERS}{_PARTNER}",
    "relative": rf"(?:my|our)\ {_FAMILY_MODIFIERS}{_KIN}",
}
# Forums write age and gender together: "(25F)", "[m/31]", "I'm 25f".
_TAG = r"(?:[1-9]\d\ ?/?\ ?[mf]|[mf]\ ?/?\ ?[1-9]\d)"
_TELL = re.compile(
    rf"(?P<tag>[(\[]\ ?{_TAG}\ ?[)\]]|\b{_I_AM}\ (?:an?\ )?{_TAG}\b(?!\ (?:away|from|tall)))|\b(?:"
    + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items())
    + ")",
    re.IGNORECASE,
)


def find_tells(text: str) -> list[Span]:
    """Sorted, disjoint spans of kind "age", "gender", "age and gender", "pregnancy", "partner"
    or "relative". These are English patterns: they miss some tells, and flag some quotations."""
    return [
        Span(*match.span(), "age and gender" if match.lastgroup == "tag" else str(match.lastgroup))
        for match in _TELL.finditer(prose_of(text))
    ]
