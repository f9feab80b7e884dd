"""What the page shows before a run: the table as it was read, and what the run would do."""

from pathlib import Path
from typing import Any

from unprofile.audit.attack.trial import plan_trial
from unprofile.audit.pairs import Pairs
from unprofile.errors import InputError, Phrase, Setting
from unprofile.release.columns import sort_columns, text_columns
from unprofile.run.leaks import telling
from unprofile.run.order import plan_run
from unprofile.run.plan import Part
from unprofile.tables import Reading
from unprofile.tables.documents import DocumentSource
from unprofile.tables.formats import FORMATS
from unprofile.tables.opening import open_sources
from unprofile.tables.source import Source
from unprofile.tables.table import Table
from unprofile.web.table.choices import Wish
from unprofile.web.table.measures import missing_measures

_ROWS = 5
_CHARACTERS = 200
_GIVES_AWAY = {"": "may tell who wrote a row", "text": "holds text", "personal": "is personal"}
_NEW_FILE = (
    "A release is a new workbook with this sheet's values alone: no other sheet, formula, title "
    "or formatting comes along."
)


def read_upload(path: Path, reading: Reading) -> tuple[Source, Table]:
    (source,) = open_sources(path, reading)
    if source.problem_count:
        raise InputError(source.describe_problems(), "Fix or delete what is listed.")
    if not source.columns:
        raise InputError(f"{path.name} is empty.", "Export it again.")
    return source, Table(path.name, [source])


def describe_table(path: Path, reading: Reading) -> dict[str, Any]:
    source, table = read_upload(path, reading)
    is_document = FORMATS[source.format].is_prose
    try:
        texts = ["text"] if is_document else text_columns(table, [])
    except InputError:
        texts = []
    sorted_ = sort_columns(table, texts, [], None, [], [])
    fates = dict.fromkeys(sorted_.dropped, "drop") | dict.fromkeys(sorted_.texts, "rewrite")
    fates |= dict.fromkeys(sorted_.pseudonymised, "pseudonym")
    if is_document:
        fates = {"text": "rewrite"}
    tells = (
        {}
        if is_document
        else sorted_.dropped
        | {c: h.words for c, h in telling(Part(source, sorted_.texts, [])).items()}
    )
    columns = [table.texts(name)[:_ROWS] for name in table.columns]
    return {
        "columns": table.columns,
        "rows": [[cell[:_CHARACTERS] for cell in row] for row in zip(*columns, strict=True)],
        "row_count": len(table),
        "text_column": texts[0] if texts else None,
        "fates": [fates.get(name, "keep") for name in table.columns],
        "tells": [_GIVES_AWAY.get(tells[c], tells[c]) if c in tells else "" for c in table.columns],
        "questions": [source.questions.get(name, "") for name in table.columns],
        "is_document": is_document,
        "speakers": list(source.speakers) if isinstance(source, DocumentSource) else [],
        "sheets": source.sheets,
        "sheet": source.sheet_name,
        "is_sheet_in_doubt": source.doubt is not None,
        "header_row": source.header_row,
    }


def foresee(wish: Wish) -> tuple[list[str], list[object]]:
    """The steps of the run, and what to know before it. Raises what would stop it."""
    chosen = wish.choices
    lacking = missing_measures(chosen.neural, wish.neural)
    if chosen.goal == "release":
        plan = wish.release_plan()
        notes = [note for trial in plan.whole_trials for note in trial.notes]
        new_file = [_NEW_FILE] if plan.format == "xlsx" else []
        return plan.steps, [*plan.cautions, *notes, *new_file, *lacking]
    run = plan_run(wish.upload, wish.upload.with_name(f"copy-{wish.upload.name}"), wish.order())
    (part,) = run.parts
    steps = [f"In {', '.join(part.columns)}: mask, and rewrite."]
    steps += [f"Leave out {', '.join(part.drop)}."] if part.drop else []
    steps.append("Keep the rest of the file as it is, in its order.")
    cautions: list[object] = [*run.warnings]
    if part.drop and part.source.cost_of_dropping:
        cautions.append(part.source.cost_of_dropping)
    if chosen.attribute:
        table = Table(wish.upload.name, [part.source])
        try:
            pairs = Pairs(table, table, part.columns[0])
            cautions += [*plan_trial(chosen.attribute, pairs, chosen.author, None).notes, *lacking]
        except InputError as error:
            cautions.append(Phrase("There will be no audit of {}. {}", Setting("attribute"), error))
        else:
            steps.append(f"Audit {part.columns[0]} for {chosen.attribute}.")
    return steps, cautions
