"""Tell text that is clearly not English from short, misspelt or dialect English."""

import re

from unprofile.text.spans import prose_of

_WORD = re.compile(r"[^\W\d_]+")


def is_clearly_foreign(text: str) -> bool:
    letters = "".join(_WORD.findall(prose_of(text)))
    return sum(ord(letter) > 0x24F for letter in letters) > len(letters) / 2
