"""`unprofile audit`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from unprofile.errors import InputError
from unprofile.notices import logger

EXCEEDED = 3


def _column(help: str) -> Any:
    return Option(metavar="COL", help=help)


def _file(*names: str, help: str) -> Any:
    return Option(*names, metavar="FILE", help=help)


def _model(help: str) -> Any:
    return Option(metavar="NAME|DIR", help=help)


def audit_command(
    original: Annotated[Path, Argument(metavar="ORIGINAL", help="The table before the rewrite.")],
    rewritten: Annotated[Path, Argument(metavar="REWRITTEN", help="The same rows after it.")],
    attribute: Annotated[
        list[str] | None, _column("A label that should be hidden, such as gender. Repeatable.")
    ] = None,
    task: Annotated[str | None, _column("A label that the text should still predict.")] = None,
    author: Annotated[str | None, _column("Who wrote each row. Give it if you have it.")] = None,
    column: Annotated[str | None, _column("The text column, where it is not obvious.")] = None,
    rewritten_column: Annotated[str | None, _column("Its name in REWRITTEN, if another.")] = None,
    train: Annotated[
        tuple[Path, Path] | None,
        Option(metavar="ORIGINAL REWRITTEN", help="Train on these. [default: cross-validate]"),
    ] = None,
    task_data: Annotated[Path | None, _file(help="Learn the task from this table.")] = None,
    task_data_rewritten: Annotated[
        Path | None, _file(help="Its rewrite, for the retrained task score.")
    ] = None,
    attacker: Annotated[
        list[str] | None,
        Option(
            metavar="KIND",
            help="Beside n-grams: embeddings[:MODEL], transformer[:MODEL], hub:MODEL or "
            "python:FILE.py:FUNCTION. Repeatable.",
        ),
    ] = None,
    neural: Annotated[bool, Option(help="Measure similarity, entailment and GAR.")] = True,
    sample: Annotated[
        int | None,
        Option(metavar="N", help="Rows for those three. [default: a few seconds' worth]"),
    ] = None,
    similarity_model: Annotated[str | None, _model("The sentence embedder.")] = None,
    entailment_model: Annotated[str | None, _model("The entailment model.")] = None,
    grammar_model: Annotated[str | None, _model("The CoLA classifier behind GAR.")] = None,
    json_file: Annotated[Path | None, _file("--json", help="Write the report as JSON.")] = None,
    html_file: Annotated[Path | None, _file("--html", help="Write it as one web page.")] = None,
    no_text: Annotated[
        bool, Option("--no-text", help="Quote no row or word, so that the report can be shared.")
    ] = False,
    fail_above: Annotated[
        float | None,
        Option(
            metavar="PERCENT",
            help="Exit with status 3 if an attacker's balanced accuracy may be above this.",
        ),
    ] = None,
) -> None:
    """Measure how much a rewrite still leaks, and what it cost."""
    _check_gate(fail_above, attribute)
    if json_file and html_file and json_file.resolve() == html_file.resolve():
        raise InputError("--json and --html name the same file. Give each its own.")
    from unprofile.audit import audit
    from unprofile.publish import atomic_output

    inputs = [original, rewritten, *(train or ()), task_data, task_data_rewritten]
    # The outputs are opened first, so that a wrong path does not waste a long audit.
    with ExitStack() as outputs:
        json_draft, html_draft = (
            outputs.enter_context(atomic_output(path, force=True, inputs=inputs)) if path else None
            for path in (json_file, html_file)
        )
        report = audit(
            original,
            rewritten,
            attribute=attribute,
            task=task,
            author=author,
            column=column,
            rewritten_column=rewritten_column,
            train=train,
            task_data=task_data,
            task_data_rewritten=task_data_rewritten,
            attackers=attacker or (),
            neural=neural,
            sample=sample,
            similarity_model=similarity_model,
            entailment_model=entailment_model,
            grammar_model=grammar_model,
        )
        if json_draft:
            json_draft.write_text(report.to_json(text=not no_text), encoding="utf-8")
        if html_draft:
            html_draft.write_text(report.to_html(text=not no_text), encoding="utf-8")
    encoding = sys.stdout.encoding or "utf-8"
    print(str(report).encode(encoding, "backslashreplace").decode(encoding))
    if fail_above is not None and (bound := report.upper_bound or 0) > fail_above:
        logger.info(f"Failed: an attacker may score up to {bound:g}%, above {fail_above:g}%.")
        raise Exit(EXCEEDED)


def _check_gate(fail_above: float | None, attribute: list[str] | None) -> None:
    if fail_above is None:
        return
    if not attribute:
        raise InputError("--fail-above needs an attribute to attack. Add --attribute.")
    if not 0 <= fail_above <= 100 or 0 < fail_above < 1:
        raise InputError(f"--fail-above is {fail_above:g}. Give a percentage, such as 60.")
