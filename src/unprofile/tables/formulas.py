"""Keep a spreadsheet from running a text as a formula when it opens a CSV file."""

import re

_TRIGGERS = ("=", "+", "-", "@")
_FORMULA = re.compile(r"\s*(?:=|[-+@]\S*[(|])")


def looks_like_formula(text: str) -> bool:
    """Stricter than a first character: "- milk", "-12" and "@ana" run nothing."""
    return _FORMULA.match(text) is not None


def defuse(text: str, original: str | None = None) -> str:
    """Put an apostrophe before a text that would be a formula, unless the original was one too."""
    first = text.lstrip()[:1]
    if first not in _TRIGGERS or text == original:
        return text
    if original is None:
        return "'" + text if looks_like_formula(text) else text
    as_before = original[:1] == text[:1] and original.lstrip()[:1] == first
    if as_before and (looks_like_formula(original) or not looks_like_formula(text)):
        return text
    return "'" + text
