"""Numbers as they are written in words."""

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_FIRST_NINE = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"

#: Patterns for a digit as it is read out, a number below 100, and a day of the month.
DIGIT_WORD = rf"(?:(?:double|triple) )?(?:zero|oh|{_UNITS})(?: hundred)?"
NUMBER_WORD = rf"(?:(?:{_TENS})(?:[ -](?:{_UNITS})\b)?|{_TEENS}|{_UNITS})"
ORDINAL_WORD = (
    rf"(?:(?:(?:twenty|thirty)[ -])?(?:{_FIRST_NINE})|twelfth|twentieth|thirtieth|(?:{_TEENS})th)"
)
DECADES = {10 * tens: f"{word[:-1]}ies" for tens, word in enumerate(_TENS.split("|"), 2)}
VALUES = {word: value for value, word in enumerate(f"{_UNITS}|{_TEENS}".split("|"), 1)}
VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split("|"), 2)}
ORDINALS = {word: value for value, word in enumerate(f"{_FIRST_NINE}|tenth".split("|"), 1)}


def is_number(word: str) -> bool:
    return word.isdecimal() or word in VALUES
