"""Cut a text into sentences, leaving line breaks and list markers between them."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from unprofile.text.spans import find_spans

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029\t]+")
# Bullets, numbers, check boxes, headings and quotation marks at the start of a line.
_MARKERS = re.compile(
    r"\s*(?:>\s*|(?:[-*+•◦▪‣–—]|\#{1,6}|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|\d{1,3}\.|\[[ xX]\])\s+)*"
)
_MAY_END = re.compile(r"[.!?…。！？]\S*\s|[。！？]")
# sentencex waits for a capital, which pre-tokenised and lower-case text never brings.
_LOWER_CASE_END = re.compile(r"(?:(?<= )\.|(?<=[a-z]{2})[.!?]|(?<=[!? ])[!?]) +(?=[a-z])")
_LAST_WORD = re.compile(r"[\w.]*\Z")
_ABBREVIATIONS = frozenset(
    re.findall(r"\w+", "mr mrs ms dr prof st vs etc inc ltd co jr sr approx no ave blvd rd oz lb")
) | {"lbs", "ft", "min", "mins", "hr", "hrs", "dept", "est", "al", "cf", "incl", "esp", "mt"}
# sentencex slows down on very long lines.
_MAX_STRETCH = 20_000


def split_sentences(text: str) -> list[tuple[int, int]]:
    """(start, end) of each sentence, without the space or list marker around it.

    A line break or tab always ends a sentence, unless it is inside a protected span such as a
    code block. No span is ever cut.
    """
    covered = cover_spans(text)
    sentences = []
    for line in _LINE.finditer(covered):
        markers = _MARKERS.match(covered, line.start(), line.end())
        start = markers.end() if markers else line.start()
        for end in [*_ends(covered, start, line.end()), line.end()]:
            stretch = covered[start:end]
            if stripped := stretch.strip():
                first = start + len(stretch) - len(stretch.lstrip())
                sentences.append((first, first + len(stripped)))
            start = end
    return sentences


def cover_spans(text: str) -> str:
    """The text with each protected span turned into one word of its length."""
    parts, position = [], 0
    for start, end, _ in find_spans(text):
        parts += [text[position:start], "X" + "x" * (end - start - 1)]
        position = end
    return "".join([*parts, text[position:]])


def _ends(text: str, start: int, end: int) -> list[int]:
    """Where sentences end inside one line."""
    if not _MAY_END.search(text, start, end):
        return []
    ends = set(_library_ends(text, start, end))
    for match in _LOWER_CASE_END.finditer(text, start, end):
        before = text[max(start, match.start() - 12) : match.start()].rstrip()
        word = _LAST_WORD.findall(before)[0].lower()
        if match[0][0] != "." or (word not in _ABBREVIATIONS and "." not in word):
            ends.add(match.end())
    return sorted(ends)


def _library_ends(text: str, start: int, end: int) -> Iterator[int]:
    from sentencex import get_sentence_boundaries

    while start < end:
        stretch = text[start : min(end, start + _MAX_STRETCH)]
        # Lone surrogates cannot cross into Rust; "?" would end a sentence, so use a letter.
        stretch = re.sub("[\ud800-\udfff]", "x", stretch)
        starts = [start + found["start_index"] for found in get_sentence_boundaries("en", stretch)]
        starts = starts[bisect_right(starts, start) :]
        # A cut with no space at it would part "wait...what" or "5.Then" for good.
        yield from (cut for cut in starts if text[cut - 1].isspace() or text[cut - 1] in "。！？")
        if start + len(stretch) == end:
            return
        start = starts[-1] if starts else start + len(stretch)
