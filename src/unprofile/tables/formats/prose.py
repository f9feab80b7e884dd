"""Text files, read as a table of one column called `text`. Markdown has a reader of its own."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.formats.csv_syntax import line_end
from unprofile.tables.formats.markdown import MarkdownSource, paragraphs
from unprofile.tables.paths import as_text
from unprofile.tables.pieces import Piece, Role
from unprofile.tables.source import NewTable, Reading, Record, Revision, Source, Values, Writer

_LINE_END = re.compile(r"\r\n?|\n")


class ProseSource(Source):
    """A row is a paragraph in text that has paragraphs, and else a line."""

    is_document = True

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "txt")
        self.set_columns({"text": 0})
        head = [line.strip()[:200] for line in islice(file.lines(), 300)]
        gaps = "\n".join(head).strip().count("\n\n")
        has_fence = sum(line.startswith("```") for line in head) >= 2
        self.by_line = not (has_fence or file.is_one_text or gaps > len(head) // 20)
        self.refers_back = not self.by_line

    def pieces(self, record: Record) -> list[Piece]:
        return [Piece(0, record.raw, Role.CODE)] if record.row is None else []

    def left_out(self) -> list[str]:
        return []

    def scan(self) -> Iterator[Record]:
        number = 1
        for block, is_prose in self._blocks(self.file.lines()):
            raw = "".join(block)
            if fault := self.file.fault(raw):
                yield Record(number, raw, problem=fault)
            elif not is_prose:
                yield Record(number, raw)
            else:
                yield Record(number, raw, [_LINE_END.sub("\n", raw.removesuffix(line_end(raw)))])
            number += len(block)

    def _blocks(self, lines: Iterator[str]) -> Iterator[tuple[list[str], bool]]:
        if self.file.is_one_text:
            yield list(lines), True
        elif self.by_line:
            yield from (([line], True) for line in lines)
        else:
            for block, is_fenced in paragraphs(lines):
                yield block, not (is_fenced or block[0].isspace())

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        stream.write(self.file.mark)
        while revision := (yield):
            raw, changes = revision[0].raw, revision[1]
            if changes and revision[0].row is None:
                raw = changes[0]
            elif changes:
                first_end = _LINE_END.search(raw)
                joint = " " if self.by_line else first_end[0] if first_end else "\n"
                raw = _LINE_END.sub(joint, changes[0]) + line_end(raw)
            stream.write(self.file.encode(raw))


def read(file: InputFile, reading: Reading) -> Source:
    return (MarkdownSource if reading.format == "md" else ProseSource)(file, reading)


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    if (count := len(table.columns)) != 1:
        cause = f"A .{table.format} file holds one column, and this table has {count}."
        fix = "Write a .csv or .jsonl file, or leave the others out with {}."
        raise InputError(cause, Phrase(fix, Setting("drop")))
    while (row := (yield)) is not None:
        text = as_text(row.get(table.columns[0]))
        is_line = table.format == "txt"
        stream.write(utf8(" ".join(text.splitlines()) + "\n" if is_line else text + "\n\n"))
