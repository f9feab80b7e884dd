"""What makes the benchmarks resumable: each result is kept in benchmarks/out/ as it comes.

Nothing here notices a change to the code or the data. After one, delete what it touches.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from benchmarks import TRIAL_VARIABLE

#: Whether to run at a tiny size. A trial's results are kept apart from the real ones.
TRIAL = bool(os.environ.get(TRIAL_VARIABLE))
OUT = Path(__file__).parents[1] / ("out/trial" if TRIAL else "out")


def saved(name: str, compute: Callable[[], Any]) -> Any:
    """The result, computed once however many processes ask for it."""
    path = OUT / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            print(f"Working on {name}", flush=True)
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(compute()), encoding="utf-8")
            partial.replace(path)
    return json.loads(path.read_text(encoding="utf-8"))


def remembered(
    kind: str, items: Sequence[Any], compute: Callable[[list[Any]], list[Any]], batch: int
) -> list[Any]:
    """One result an item. Missing ones are computed in batches, the shortest first."""
    OUT.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(OUT / "remembered.sqlite", timeout=60)
    database.execute("CREATE TABLE IF NOT EXISTS results (kind, key, value, UNIQUE (kind, key))")
    keys = [json.dumps(item) for item in items]
    known = dict(database.execute("SELECT key, value FROM results WHERE kind = ?", [kind]))
    missing = sorted(set(keys) - known.keys(), key=lambda key: (len(key), key))
    for start in range(0, len(missing), batch):
        part = missing[start : start + batch]
        values = map(json.dumps, compute([json.loads(key) for key in part]))
        known.update(zip(part, values, strict=True))
        with database:
            rows = [(kind, key, known[key]) for key in part]
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)
    database.close()
    return [json.loads(known[key]) for key in keys]
