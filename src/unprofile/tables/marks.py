"""What a transcriber adds to the words: marks, which stay, and notes, which may tell of someone."""

import re

from unprofile.tables.speakers import TIME, TIME_RANGE
from unprofile.text import english
from unprofile.text.identifiers import MASK

#: Stand for a turn, and for one cue or note, of which no word is left.
REMOVED, SHORTENED = "[removed]", "[...]"

_SOUND = (
    "(?:laugh|chuckl|giggl|sigh|cough|paus|silenc|overlap|applau[sd]|nois|cri|cry|sobb?|sniff"
    "|breath|exhal|inhal|whisper|interrupt|nodd?|groan|gasp|smil|shrugg?)(?:e|e?s|ed|ing|ter|ion)?"
    "|inaudible|unintelligible|indistinct|unclear|music|cross-? ?talk|clears throat|phone rings?"
    "|phone ringing|end of (?:recording|interview|tape)|recording (?:ends|stops|starts|paused)"
    "|foreign(?: language)?|blank_audio|sic"
)
_MANNER = "all|both|long|short|soft|loud|background|nervous"
#: [laughs], (long pause), [inaudible 00:12], (0.5), [00:01:02], and the length that Teams gives.
MARKS = (
    rf"[\[(*{{]{{1,2}} ?(?i:(?:(?:{_MANNER}) )?(?:{_SOUND})(?: (?:{_MANNER})ly| quietly)?)"
    rf"(?:,? {TIME})? ?[\])*}}]{{1,2}}"
    rf"|[\[(#]{TIME}[\])#]|\((?:\.{{1,3}}|\d\.\d)\)|[♪♫]+"
    rf"|^(?:{TIME_RANGE}|{TIME}|(?:\d+h )?(?:\d+m )?\d+s|(?:\d+h )?\d+m)(?=\s*$)"
)
_INSIDE = rf"(?:[^\[\]()<>\t\r\n]|{MASK}|\([^()\t\r\n]{{0,80}}\)){{1,400}}"
# A word or three in the middle of a sentence, as in "and [the nurse] said", are a part of it.
_INSERTED = r"(?<=[a-z] )\[[^\W\d_][a-z'’]*(?: [\w'’]+){0,2}\](?: [a-z]|[,.?!])"
#: Its group `note` is what stands inside the brackets. Round ones count if double or in capitals.
NOTES = (
    rf"(?!{MASK}|{re.escape(REMOVED)}|{re.escape(SHORTENED)}|{_INSERTED})"
    rf"(?:\[|\(\(|\((?=(?:[^a-z()]|{MASK}){{4,400}}\))(?<!\w\())"
    rf"(?P<note>{_INSIDE})(?:\]|\)\)?)"
)
_WORD = re.compile(rf"({MASK}|\b[a-z]+-[0-9a-f]{{8,}})|[^\W\d_]+")


def in_lower_case(note: str) -> str:
    """A note in capitals as a sentence would spell it, since capitals tell the finder nothing."""

    def spelt(word: re.Match[str]) -> str:
        lower = word[0].lower()
        is_name = lower in english.proper_names() or not english.is_common_word(lower)
        return lower.title() if is_name and not word[1] else lower

    return _WORD.sub(spelt, note)


def in_capitals(note: str) -> str:
    return _WORD.sub(lambda word: word[1] or word[0].upper(), note)
