"""Text and Markdown files, read as a table of one column called `text`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables import limits
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.formats.csv_syntax import line_end
from unprofile.tables.paths import as_text
from unprofile.tables.pieces import Piece
from unprofile.tables.source import NewTable, Reading, Record, Revision, Source, Values, Writer

_FENCE = re.compile(r"\s{0,8}(`{3,}(?=[^`]*$)|~{3,})")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_FIELD = re.compile(r"[\w-]+ ?[:=]")
_LINE_END = re.compile(r"\r\n?|\n")


class ProseSource(Source):
    """A row is a paragraph in Markdown and in text that has paragraphs, and else a line."""

    is_document = True

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, format := reading.format or "txt")
        self.set_columns({"text": 0})
        head = [line.strip()[:200] for line in islice(file.lines(), 300)]
        gaps = "\n".join(head).strip().count("\n\n")
        has_fence = sum(line.startswith("```") for line in head) >= 2
        self.by_line = not (
            format == "md" or has_fence or file.is_one_text or gaps > len(head) // 20
        )
        self.refers_back = not self.by_line
        self._front_matter = 0
        if format == "md" and len(head) > 2 and head[0] in ("---", "+++") and _FIELD.match(head[1]):
            self._front_matter = head.index(head[0], 1) + 1 if head[0] in head[1:] else 0
        self._has_code = False

    def pieces(self, record: Record) -> list[Piece]:
        return []

    def left_out(self) -> list[str]:
        return []

    def scan(self) -> Iterator[Record]:
        number = 1
        for block, is_prose in self._blocks(self.file.lines()):
            raw = "".join(block)
            if not is_prose:
                yield Record(number, raw)
            elif fault := self.file.fault(raw):
                yield Record(number, raw, problem=fault)
            else:
                yield Record(number, raw, [_LINE_END.sub("\n", raw.removesuffix(line_end(raw)))])
            number += len(block)

    def _blocks(self, lines: Iterator[str]) -> Iterator[tuple[list[str], bool]]:
        if self.file.is_one_text:
            yield list(lines), True
            return
        if self.by_line:
            yield from (([line], True) for line in lines)
            return
        if self._front_matter:
            yield list(islice(lines, self._front_matter)), False
        in_list = False
        for block, is_fenced in _paragraphs(lines):
            if not block[0].strip():
                yield block, False
                continue
            indented = all(line.startswith(("    ", "\t")) for line in block)
            is_code = is_fenced or (self.format == "md" and indented and not in_list)
            in_list = (in_list and block[0][0] in " \t") or any(map(_LIST_ITEM.match, block))
            self._has_code |= is_code
            yield block, not is_code

    def leftovers(self) -> list[str]:
        found = {"front matter": self._front_matter, "code blocks": self._has_code}
        return [what for what, present in found.items() if present]

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        stream.write(self.file.mark)
        while revision := (yield):
            raw, changes = revision[0].raw, revision[1]
            if changes:
                first_end = _LINE_END.search(raw)
                joint = " " if self.by_line else first_end[0] if first_end else "\n"
                raw = _LINE_END.sub(joint, changes[0]) + line_end(raw)
            stream.write(self.file.encode(raw))


read = ProseSource


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    if (count := len(table.columns)) != 1:
        cause = f"A .{table.format} file holds one column, and this table has {count}."
        fix = "Write a .csv or .jsonl file, or leave the others out with {}."
        raise InputError(cause, Phrase(fix, Setting("drop")))
    while (row := (yield)) is not None:
        text = as_text(row.get(table.columns[0]))
        is_line = table.format == "txt"
        stream.write(utf8(" ".join(text.splitlines()) + "\n" if is_line else text + "\n\n"))


def _paragraphs(lines: Iterable[str]) -> Iterator[tuple[list[str], bool]]:
    """Paragraphs, single blank lines and fenced code. A fence that never closes is prose."""
    block: list[str] = []
    fence, size = "", 0
    for line in lines:
        opening = None if fence else _FENCE.match(line)
        too_long = size + len(line) > limits.MAX_CELL_CHARACTERS
        if block and (too_long or (not fence and (opening or not line.strip()))):
            yield block, False
            block, size = [], 0
        block.append(line)
        size += len(line)
        if opening:
            fence = opening[1]
        elif (fence and line.strip().startswith(fence)) or not (fence or line.strip()):
            yield block, bool(fence)
            block, size, fence = [], 0, ""
    if block:
        yield block, False
