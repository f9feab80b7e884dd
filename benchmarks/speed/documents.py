"""Time and memory of the readers of transcripts, at ten times a two-hour one.

Each file is read and written back with every turn changed. No method runs.
"""

import argparse
import io
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

import docx

from benchmarks.common.figures import report
from benchmarks.common.saving import TRIAL
from benchmarks.speed.scale import LINEAR_SLACK, SENTENCES, distinct_texts
from unprofile.tables import Reading
from unprofile.tables.opening import open_sources
from unprofile.tables.source import writing

#: Two hours, at a cue of about ten words every four seconds.
CUES = 60 if TRIAL else 1800
SPEAKERS = ["Interviewer", *["Joan Pike"] * 7]


def clock(seconds: int, point: str = ".") -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}000"


SPELLINGS: dict[str, Callable[[int, str, str], str]] = {
    "teams.vtt": lambda at, who, said: f"\n{clock(at)} --> {clock(at + 3)}\n<v {who}>{said}</v>\n",
    "film.srt": lambda at, _, said: f"{at}\n{clock(at, ',')} --> {clock(at + 3, ',')}\n{said}\n\n",
    "chat.txt": lambda at, who, said: f"3/9/24, {clock(at)[:5]} - {who}: {said}\n",
    "interview.txt": lambda _, who, said: f"{who}: {said}\n\n",
    "interview.docx": lambda _, who, said: f"{who}: {said}",
}


def save(path: Path, cues: int) -> Path:
    said = islice(zip(cycle(SPEAKERS), distinct_texts(SENTENCES)), cues)
    turns: Iterator[str] = (SPELLINGS[path.name](4 * n, *each) for n, each in enumerate(said))
    if path.suffix == ".docx":
        document = docx.Document()
        end = document.add_paragraph()
        for turn in turns:
            end.insert_paragraph_before(turn[:30]).add_run(turn[30:])
        document.save(str(path))
    else:
        path.write_text("WEBVTT\n" * (path.suffix == ".vtt") + "".join(turns), "utf-8")
    return path


def copy(path: Path) -> float:
    started = time.process_time()
    (source,) = open_sources(path, Reading())
    with writing(source.writer(io.BytesIO(), ())) as write:
        for record in source.scan():
            texts = source.texts(record, "text") if record.row else []
            write((record, {place: text.replace("Visit", "On a stay") for place, text in texts}))
    return time.process_time() - started


def peak_megabytes(path: Path) -> float:
    """Python's own allocations. Those of the XML parser are not seen."""
    tracemalloc.start()
    copy(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main(arguments: argparse.Namespace) -> None:
    for name in SPELLINGS:
        figures = []
        for cues in (CUES, 10 * CUES):
            with tempfile.TemporaryDirectory() as folder:
                path = save(Path(folder, name), cues)
                figures.append((min(copy(path) for _ in range(3)), peak_megabytes(path)))
        (seconds, memory), (long_seconds, long_memory) = figures
        report(f"{name}, twenty hours: CPU seconds", long_seconds)
        report(f"{name}, twenty hours: peak MB", long_memory)
        report(f"{name}: time a cue, times", long_seconds / seconds / 10, high=LINEAR_SLACK)
        report(f"{name}: memory a cue, times", long_memory / memory / 10, high=LINEAR_SLACK)
