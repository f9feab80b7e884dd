"""Read the Corpus of Linguistic Acceptability, or any table like it."""

import re
from pathlib import Path

from unprofile.errors import InputError
from unprofile.tables.table import as_table

# CoLA as published has no header: a source, the label, the author's own mark, the sentence.
# A spreadsheet that saves the file again quotes the sentence.
_PUBLISHED_ROW = re.compile(r'[^\t]*\t([01])\t[^\t]*\t(?:"((?:[^"]|"")+)"|(.+?))\s*')
_LABEL_COLUMNS = ("acceptable", "label", "acceptability")
_VALUES = {"1": True, "true": True, "acceptable": True}
_VALUES |= {"0": False, "false": False, "unacceptable": False}


def read_cola(path: Path) -> tuple[list[str], list[bool]]:
    """The sentences, and whether each is acceptable."""
    if path.suffix.lower() in (".tsv", ".txt") and path.is_file():
        lines = path.read_text("utf-8-sig", "replace").splitlines()
        rows = [match for line in lines if (match := _PUBLISHED_ROW.fullmatch(line))]
        if rows and len(rows) == sum(1 for line in lines if line.strip()):
            return _checked(path, [(row[3] or row[2].replace('""', '"'), row[1]) for row in rows])
    table = as_table(path, "the CoLA table")
    if (column := next(filter(table.match, _LABEL_COLUMNS), None)) is None:
        raise InputError(
            f"{path} has no column 'acceptable'.",
            "Give a table with that header, or CoLA's .tsv as published: no header, and on every "
            "line a source, 1 or 0, a mark and a sentence.",
        )
    both = zip(table.texts(table.likely_text_column("sentence")), table.labels(column), strict=True)
    return _checked(path, [(text, label) for text, label in both if text and label])


def _checked(path: Path, rows: list[tuple[str, str]]) -> tuple[list[str], list[bool]]:
    labels = {label for _, label in rows}
    if {_VALUES.get(label) for label in labels} != {True, False}:
        raise InputError(
            f"The labels of {path} must be 1 (acceptable) and 0 (not), and both must occur. "
            f"It has: {', '.join(sorted(labels)[:5]) or 'none'}."
        )
    return [text for text, _ in rows], [_VALUES[label] for _, label in rows]
