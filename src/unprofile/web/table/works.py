"""The two things that the page makes of a file: a release, or a rewritten copy."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from unprofile.audit import audit
from unprofile.audit.pairs import ROW_NUMBER
from unprofile.audit.report import Report
from unprofile.audit.stated import rows_with_facts
from unprofile.errors import Phrase, UnprofileError
from unprofile.notices import Progress, logger
from unprofile.release import Draft
from unprofile.release.plan import REPORT, STATEMENT
from unprofile.run import rewrite_file
from unprofile.run.executors import Executor
from unprofile.run.review import merge_review
from unprofile.run.review_sheet import Line, read_lines, write_lines
from unprofile.run.summary import Summary
from unprofile.tables.table import Table, as_table
from unprofile.web.engine import turn_size
from unprofile.web.problems import as_control
from unprofile.web.table.choices import Wish
from unprofile.web.table.preview import read_upload

REWRITING, AUDITING = "Rewriting", "Auditing"


class Download(NamedTuple):
    name: str
    path: Path


@dataclass(frozen=True)
class Result:
    downloads: dict[str, Download]
    #: Counts of rows, by their titles. Where there is a report, they are its own.
    figures: dict[str, int]
    curve: list[dict[str, Any]] = field(default_factory=list)


class ReleaseWork:
    def __init__(self, wish: Wish, folder: Path, progress: Progress) -> None:
        self._plan, self._folder, self._progress = wish.release_plan(), folder, progress
        self._draft = Draft(self._plan, folder, progress=progress, word=as_control)
        self._corrected: list[Line] = []
        for caution in self._plan.cautions:
            logger.warning(caution)

    def rewrite(self, executor: Executor) -> tuple[Summary, list[Line]]:
        running = {"executor": executor, "chunk_size": turn_size(self._plan.options)}
        summary = self._draft.rewrite(sheet_format="jsonl", review_all=True, **running)
        assert summary is not None
        return summary, self._draft.flagged()

    def finish(self, changes: list[Line], withhold: float) -> Result:
        plan, draft = self._plan, self._draft
        if changes != self._corrected:
            draft.correct(changes)
            self._corrected = changes
        self._progress(AUDITING, 0, 0)
        curve = draft.curve() if plan.can_withhold else []
        self._progress(AUDITING, 0, 0)
        done = draft.publish(withhold if curve else 0)
        assert done.table is not None
        stem, suffix = _split(plan.input.name)
        private = shutil.make_archive(str(self._folder / "private"), "zip", done.private)
        downloads = {
            "table": Download(f"{stem}-public{suffix}", done.table),
            "public-report": Download(f"{stem}-report-public.html", done.table.with_name(REPORT)),
            "statement": Download(f"{stem}-{STATEMENT}", done.table.with_name(STATEMENT)),
            "report": Download(f"{stem}-report-PRIVATE.html", done.private / REPORT),
            "records": Download(f"{stem}-records-PRIVATE.zip", Path(private)),
        }
        points = [
            asdict(point) | {"attacker": point.highest, "chance": leak.chance}
            for point in curve
            for leak in point.leaks.values()
        ]
        return Result(downloads, _figures_of(done.report), points)


class CopyWork:
    def __init__(self, wish: Wish, folder: Path, progress: Progress) -> None:
        self._wish, self._folder, self._progress = wish, folder, progress
        self._stem, self._suffix = _split(wish.upload.name)
        self._rewritten = folder / f"rewritten{self._suffix}"
        self._summary = Summary()
        folder.mkdir()

    def rewrite(self, executor: Executor) -> tuple[Summary, list[Line]]:
        order, sheet = self._wish.order(), self._folder / "review.jsonl"
        self._summary = rewrite_file(
            self._wish.upload,
            self._rewritten,
            order.options,
            columns=order.columns,
            drop=order.drop,
            author=order.author,
            speakers=order.speakers,
            reading=order.reading,
            review=sheet,
            review_all=True,
            chunk_size=turn_size(order.options),
            executor=executor,
            progress=partial(self._progress, REWRITING),
        )
        return self._summary, read_lines(sheet)

    def finish(self, changes: list[Line], withhold: float) -> Result:
        """A copy keeps its order, which would show what was withheld, so nothing is."""
        output, summary = self._rewritten, self._summary
        if changes:
            output, sheet = self._folder / f"merged{self._suffix}", self._folder / "changes.jsonl"
            write_lines(sheet, changes)
            reading = self._wish.choices.reading
            merge_review(self._rewritten, sheet, output, reading=reading, force=True)
        downloads = {"table": Download(f"{self._stem}-rewritten{self._suffix}", output)}
        dropped = {line.row for line in changes if line.action == "drop"}
        figures = {"Rows": summary.rows, "In the output": summary.rows - len(dropped)}
        if report := self._audit(output, dropped):
            figures = _figures_of(report)
            for key, kind in (("report", "PRIVATE"), ("public-report", "public")):
                path = self._folder / f"{key}.html"
                path.write_text(report.to_html(text=key == "report"), "utf-8", errors="replace")
                downloads[key] = Download(f"{self._stem}-report-{kind}.html", path)
        return Result(downloads, figures)

    def _audit(self, output: Path, dropped: set[int]) -> Report | None:
        wish, chosen = self._wish, self._wish.choices
        if not chosen.attribute:
            return None
        self._progress(AUDITING, 0, 0)
        try:
            before, after = (read_upload(p, chosen.reading)[1] for p in (wish.upload, output))
            rows = range(1, len(before) + 1)
            report = audit(
                _numbered(before, list(rows), before.name),
                _numbered(after, [row for row in rows if row not in dropped], "the rewrite"),
                column=chosen.columns[0],
                attribute=chosen.attribute,
                author=chosen.author,
                task=chosen.task,
                neural=wish.neural,
                id=ROW_NUMBER,
                method=",".join(wish.options.method),
            )
        except UnprofileError as error:
            # The rewritten table is still good.
            logger.warning(Phrase("There is no audit. {}", error))
            return None
        if len(chosen.columns) > 1:
            logger.warning(f"The report is about the column {chosen.columns[0]!r} only.")
        return report.worded(as_control)


Work = ReleaseWork | CopyWork
WORKS: Mapping[str, type[Work]] = {"release": ReleaseWork, "copy": CopyWork}


def _numbered(table: Table, numbers: list[int], name: str) -> Table:
    return as_table({c: table.column(c) for c in table.columns} | {ROW_NUMBER: numbers}, name)


def _figures_of(report: Report) -> dict[str, int]:
    results = report.results
    return {
        "Rows": results.rows,
        "In the output": results.rows - (results.withheld.rows if results.withheld else 0),
        "Unchanged": results.cost["unchanged"].count or 0,
        "Still state a fact": len(rows_with_facts(results.remaining)),
    }


def _split(name: str) -> tuple[str, str]:
    """Before and from its extension, of which `.gz` is only a part."""
    suffix = "".join(Path(name).suffixes[-2 if name.lower().endswith(".gz") else -1 :])
    return name.removesuffix(suffix), suffix
