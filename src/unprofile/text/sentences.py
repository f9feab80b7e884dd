"""Cut a text into sentences, leaving line breaks and list markers between them."""

import re
from collections.abc import Iterator

from unprofile.text.clauses import ends_sentence
from unprofile.text.doc import Doc
from unprofile.text.spans import find_spans

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029\t]+")
# Bullets, numbers, check boxes, headings and quotation marks at the start of a line.
_MARKERS = re.compile(
    r"\s*(?:>\s*|(?:[-*+•◦▪‣–—]|\#{1,6}|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|\d{1,3}\.|\[[ xX]\])\s+)*"
)
_CLOSERS = frozenset("\"'”’»)]*")
_WIDE_ENDS = frozenset("。！？")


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


def _ends(text: str, start: int, end: int) -> Iterator[int]:
    """Where sentences end inside one line."""
    for mark in Doc(text[start:end]):
        if not (ends_sentence(mark) or mark.text in _WIDE_ENDS):
            continue
        after = mark.next
        while after.text[:1] in _CLOSERS and not after.space:
            after = after.next
        # A sentence may go on in lower case after an ellipsis or a quotation: "Stop!" he said.
        may_go_on = after is not mark.next or mark.text.startswith(("..", "…"))
        # A sentence ends only at a space, or else "wait...what" and "5.Then" would be split.
        is_apart = after.space or mark.text in _WIDE_ENDS
        # Marks that were typed apart, as in ". . .", are no sentence.
        is_stray = ends_sentence(after) or (after.text in _CLOSERS and not after.next.text)
        if is_apart and not (is_stray or (may_go_on and after.text[:1].islower())):
            yield start + after.start
