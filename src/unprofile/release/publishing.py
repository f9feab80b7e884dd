"""The two halves of a release: the table and its statement, and the key and the full report."""

import random
from pathlib import Path
from typing import Any

from unprofile.audit.provenance import describe_file
from unprofile.audit.report.sentences import CAVEAT, NAMED_ROWS, NOT_A_SAMPLE
from unprofile.errors import InputError, Phrase, Setting
from unprofile.publish import atomic_output
from unprofile.release.plan import REPORT, STATEMENT, Plan, Texts
from unprofile.release.target import Choice
from unprofile.release.workspace import Workspace
from unprofile.run.chunks import cells_of
from unprofile.run.destination import Output
from unprofile.run.last_check import Originals, find_survivor
from unprofile.run.plan import Part
from unprofile.run.review import MergeSummary
from unprofile.tables.convert import write_rows
from unprofile.tables.files import InputFile
from unprofile.withholding.units import GAP

# 64 bits, so that no two of a million ids are likely to share one.
_PSEUDONYM_DIGITS = 16


def public_cells(plan: Plan, workspace: Workspace, texts: Texts) -> Texts:
    """The cells that differ from the input's, one for each input row."""
    cells = dict(texts)
    for name in plan.columns.pseudonymised:
        # All ids share one space, so that a reply still points at its parent.
        kind = "author" if name == plan.author else "id"
        cells[name] = [
            cell and f"{kind}-{workspace.secret(kind, cell.strip())[:_PSEUDONYM_DIGITS]}"
            for cell in plan.table.column(name)
        ]
    return cells


def write_halves(
    plan: Plan, workspace: Workspace, choice: Choice, review: MergeSummary, with_text: bool
) -> None:
    """With a missed target, there is no public half."""
    made, order = choice.report.results.provenance, []
    assert made is not None
    made.original = describe_file(plan.input, plan.input.name, plan.text)
    made.settings.pop("id", None)
    if choice.target is not None:
        made.settings["target"] = f"{choice.target:g}%"
    workspace.withdraw()
    if not choice.shortfall:
        with atomic_output(workspace.public) as draft:
            draft.mkdir()
            order = _write_table(plan, workspace, choice.cells, table := draft / plan.input.name)
            _require_no_original(plan, choice.cells, table)
            made.rewritten = describe_file(table, f"the published {table.name}", plan.text)
            (draft / REPORT).write_text(choice.report.to_html(), encoding="utf-8")
            words = _statement(plan, choice, len(order), review)
            (draft / STATEMENT).write_text(words, encoding="utf-8", errors="replace")
    with atomic_output(workspace.private / "rows.csv", force=True, private=True) as draft:
        _write_key(plan, choice.cells, order, draft)
    _write_reports(workspace.private, choice, with_text)
    workspace.seal()


def _write_reports(folder: Path, choice: Choice, text: bool) -> None:
    report = choice.report
    files = {REPORT: report.to_html(text=text), "report.json": report.to_json(text=text)}
    for name in ("withheld.txt", "curve.svg"):
        (folder / name).unlink(missing_ok=True)
    if choice.balance:
        files["withheld.txt"] = f"{choice.balance}\n"
        choice.balance.save_plot(folder / "curve.svg")
    for name, content in files.items():
        with atomic_output(folder / name, force=True, private=True) as draft:
            draft.write_text(content, encoding="utf-8", errors="replace")


def _write_table(plan: Plan, workspace: Workspace, cells: Texts, path: Path) -> list[int]:
    """A new file, so that no title, comment or other sheet comes along. Gives its rows' order."""
    source, columns = plan.source, plan.columns
    records = [record for record in source.scan() if record.row is not None]
    order = [row for row, text in enumerate(plan.joined(cells)) if text is not None]
    random.Random(workspace.seed("order")).shuffle(order)
    removed = [*columns.dropped, *columns.pseudonymised]
    names = list(dict.fromkeys([*source.top_columns([*columns.dropped]), *columns.pseudonymised]))
    rows = []
    for row in order:
        changes: dict[Any, str] = {}
        replaced = {name: cells[name][row] for name in columns.pseudonymised}
        for name in columns.rewritten:
            if found := source.texts(records[row], name):
                changes[found[0][0]] = cells[name][row] or ""
            elif name in names and source.cell(records[row], name):  # Stored as a number.
                replaced[name] = cells[name][row]
        values = {**source.values(records[row], changes, removed), **replaced}
        rows.append({name: values[name] for name in names if name in values})
    write_rows(path, plan.format, names, rows)
    return order


def _require_no_original(plan: Plan, cells: Texts, table: Path) -> None:
    part = Part(plan.source, plan.columns.rewritten, [*plan.columns.dropped])
    originals, published = Originals(len(plan.table)), plan.joined(cells)
    for row, record in enumerate(r for r in plan.source.scan() if r.row is not None):
        own = cells_of(part, record)
        changes = {cell.address: cells[cell.column][row] or "" for cell in own}
        originals.add_row(row + 1, part, record, own, None if published[row] is None else changes)
    output = Output(part, InputFile("The public table", table), plan.format)
    if survivor := find_survivor(originals, [output]):
        fix = Phrase("Nothing is published. Remove that column with {}.", Setting("drop"))
        raise InputError(survivor, fix)


def _write_key(plan: Plan, cells: Texts, order: list[int], path: Path) -> None:
    """Each input row's place in the release, and its pseudonyms beside what they stand for."""
    place = {row: number for number, row in enumerate(order, 1)}
    columns: dict[str, Any] = {
        "input row": list(range(1, len(plan.table) + 1)),
        "public row": [place.get(row) for row in range(len(plan.table))],
    }
    for name in plan.columns.pseudonymised:
        columns |= {name: plan.table.column(name), f"{name} pseudonym": cells[name]}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    write_rows(path, "csv", list(columns), rows)


def _statement(plan: Plan, choice: Choice, rows: int, review: MergeSummary) -> str:
    results, balance = choice.report.results, choice.balance
    columns, made = plan.columns, results.provenance
    assert made is not None
    method = [f"Text ({', '.join(columns.rewritten)}): {plan.method}."]
    if review.corrected or review.blanked or review.dropped:
        method.append(
            f"In review, texts were corrected ({review.corrected:,}) or emptied "
            f"({review.blanked:,}), and rows were removed ({review.dropped:,})."
        )
    if columns.dropped:
        method.append(f"Columns removed: {', '.join(columns.dropped)}.")
    if columns.pseudonymised:
        method.append(f"Replaced by keyed pseudonyms: {', '.join(columns.pseudonymised)}.")
    limits = [
        CAVEAT,
        "Masking misses some facts, and rewriting can change a meaning. The words are no longer "
        "the authors' own, so don't quote them as such or study their style.",
    ]
    if balance:
        aim = f", to bring the strongest attacker tried to {choice.target or 0:g}%"
        method.append(
            f"The {balance.unit}s that told most about {' and '.join(plan.attributes)} were "
            f"withheld{aim if choice.target else ''}."
        )
        if balance.unit == "sentence":
            method.append(
                f"{balance.words_kept:.0f}% of the words are left. {GAP} stands at every gap, and "
                "at some other places."
            )
        method += [
            f"Kept of {name}: "
            + "; ".join(
                f"{label}, {n.rows_kept:,} of {n.rows:,} rows"
                for label, n in kept.items()
                if n.rows >= NAMED_ROWS
            )
            + "."
            for name, kept in balance.classes.items()
            if name in plan.attributes
        ]
        limits.insert(0, NOT_A_SAMPLE)
    sections = [
        f"# About {plan.input.name}",
        f"It holds {rows:,} of {len(plan.table):,} rows, in random order. It was made with "
        f"unprofile {results.version} on {made.date}. Its SHA-256 is {made.rewritten.sha256}.",
        "## Method",
        "\n".join(f"- {line}" for line in method),
        "## What remains",
        *([found.headline for found in results.attributes] or [results.headline]),
        f"{REPORT} has the full audit.",
        "## Limits",
        "\n".join(f"- {line}" for line in limits),
    ]
    return "\n\n".join(sections) + "\n"
