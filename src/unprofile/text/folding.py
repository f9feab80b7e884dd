"""Compare column names and labels as people type them."""

import re
import unicodedata

_INVISIBLE = re.compile("[\x00\u200b\u2060\ufeff]")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def fold(name: str) -> str:
    """Return the name without case, stray spaces or differences of Unicode form."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", name)).casefold().split())


def fold_label(cell: str | None) -> str | None:
    """Fold a label as `fold` does, and also read "Female." as "female" and "1.0" as "1"."""
    label = fold(cell or "")
    if whole := _WHOLE_NUMBER.fullmatch(label):
        return whole[1]
    return label.removesuffix(".") or label or None


def words_of(name: str) -> list[str]:
    """In lower case: "userID" and "user_id" are both "user" and "id"."""
    return [word.lower() for word in _WORD.findall(name)]
