"""The form in which texts are compared: what is left once case and spacing are set aside."""

import html
import re
import unicodedata

import regex

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}]")
_QUOTES = str.maketrans("‘’ʼ´`“”", "'''''\"\"")
_NEGATION = re.compile(r"(?<=\w) ?(n) ?' ?(t)\b", re.IGNORECASE)
_CLITIC = re.compile(r"(?<=\w) ?' ?(s|d|m|ll|re|ve)\b", re.IGNORECASE)
# Treebank tokenisers also split these.
_SPLIT_WORD = re.compile(r"\b(can(?= not\b)|(?:gon|wan)(?= na\b)|got(?= ta\b)) ", re.IGNORECASE)
_TOKEN = regex.compile(r"\w+(?:'(?i:t|s|d|m|ll|re|ve)\b)*|\S")


def normalise(text: str, *, lower: bool = True) -> str:
    """Put a text in lower case, with single spaces around its marks and contractions joined."""
    text = html.unescape(text).translate(_QUOTES)
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    text = re.sub(r"' ?'", '"', " ".join((text.lower() if lower else text).split()))
    text = _CLITIC.sub(r"'\1", _NEGATION.sub(r"\1'\2", _SPLIT_WORD.sub(r"\1", text)))
    return " ".join(_TOKEN.findall(text))
