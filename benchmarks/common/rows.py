"""The corpora, which are files of JSON Lines."""

import json
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.common.saving import TRIAL
from unprofile.errors import InputError

Rows = list[dict[str, Any]]

TRIAL_ROWS = 300


def read_rows(path: Path) -> Rows:
    """A trial gets evenly spaced rows, so files that match row for row still do."""
    if not path.is_file():
        raise InputError(f"{path} is missing.", "docs/results.md says what DATA holds.")
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return rows[:: max(1, len(rows) // TRIAL_ROWS)] if TRIAL else rows


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def column(rows: Sequence[dict[str, Any]], name: str = "text") -> list[str]:
    return [row[name] for row in rows]


def splits(data: Path, corpus: str, split: str) -> list[tuple[Rows, Rows]]:
    """Pairs of rows to learn from and rows to rewrite and attack.

    A corpus with no dev file is halved by author, and each half learns from the other.
    """
    folder = data / corpus
    if (folder / "dev.jsonl").exists():
        return [(read_rows(folder / "train.jsonl"), read_rows(folder / f"{split}.jsonl"))]
    names = ["posts"] if corpus == "reddit" else ["train", "test"][: 1 + (split == "test")]
    halves: tuple[Rows, Rows] = ([], [])
    for row in (row for name in names for row in read_rows(folder / f"{name}.jsonl")):
        halves[zlib.crc32(row.get("author", row["text"]).encode()) % 2].append(row)
    return [halves, halves[::-1]]
