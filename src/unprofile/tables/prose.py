"""Text and Markdown files, read as a table of one column called `text`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import IO, Any

from unprofile.tables import limits
from unprofile.tables.csv_syntax import line_end
from unprofile.tables.encoding import Encoding
from unprofile.tables.files import InputFile
from unprofile.tables.source import Address, Changes, Record, Source, Writer

_FENCE = re.compile(r"\s{0,8}(`{3,}(?=[^`]*$)|~{3,})")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_FIELD = re.compile(r"[\w-]+ ?[:=]")
_LINE_END = re.compile(r"\r\n?|\n")


class ProseSource(Source):
    """A row is a paragraph in Markdown and in text that has paragraphs, and else a line."""

    def __init__(self, file: InputFile, encoding: Encoding, format: str) -> None:
        super().__init__(file)
        self.format, self.encoding, self.columns = format, encoding, ["text"]
        with closing(encoding.lines(file)) as lines:  # type: ignore[type-var]
            head = [line.strip()[:200] for line in islice(lines, 300)]
        gaps = "\n".join(head).strip().count("\n\n")
        has_fence = sum(line.startswith("```") for line in head) >= 2
        self.by_line = not (
            format == "md" or has_fence or file.is_one_text or gaps > len(head) // 20
        )
        self._front_matter = 0
        if format == "md" and len(head) > 2 and head[0] in ("---", "+++") and _FIELD.match(head[1]):
            self._front_matter = head.index(head[0], 1) + 1 if head[0] in head[1:] else 0
        self._has_code = False

    def scan(self) -> Iterator[Record]:
        lines = self.encoding.lines(self.file)
        number = 1
        for block, is_prose in self._blocks(lines):
            raw = "".join(block)
            if not is_prose:
                yield Record(number, raw)
            elif fault := self.encoding.fault(raw):
                yield Record(number, raw, problem=fault)
            else:
                yield Record(number, raw, _LINE_END.sub("\n", raw.removesuffix(line_end(raw))))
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

    def texts(self, record: Record, column: str) -> list[tuple[Address, str]]:
        return [(0, record.row)]

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> dict[str, Any]:
        return {"text": changes.get(0, record.row)}

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer:
        return _ProseWriter(self, stream)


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


class _ProseWriter(Writer):
    def __init__(self, source: ProseSource, stream: IO[bytes]) -> None:
        self._source, self._stream = source, stream
        stream.write(source.encoding.mark)

    def write(self, record: Record, changes: Changes) -> None:
        raw = record.raw
        if changes:
            first_end = _LINE_END.search(raw)
            joint = " " if self._source.by_line else first_end[0] if first_end else "\n"
            raw = _LINE_END.sub(joint, changes[0]) + line_end(raw)
        self._stream.write(self._source.encoding.encode(raw))

    def finish(self) -> None:
        pass
