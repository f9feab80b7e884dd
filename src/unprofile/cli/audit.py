"""`unprofile audit`."""

import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Exit

from unprofile.cli.flags import (
    FINDER_FLAGS,
    LABEL_FLAGS,
    Original,
    Rewritten,
    as_flag,
    flag,
    option,
    option_flags,
    passes_on,
)
from unprofile.cli.rewrite import take_options
from unprofile.errors import InputError
from unprofile.facts.policy import Policy
from unprofile.notices import logger
from unprofile.options import CHAT_OPTIONS

EXCEEDED = 3
_ATTACKER_HELP = (
    "Beside n-grams: embeddings[:MODEL], transformer[:MODEL], hub:MODEL, llm or "
    "python:FILE.py:FUNCTION. Repeatable."
)
_NO_EVIDENCE = (
    "Failed: nothing measured the leak, since the finder that hides facts can't count those that "
    "it misses. For evidence, label some hundreds of rows and give --attribute, or give --author "
    "for a table whose authors can be linked by their original texts."
)


@passes_on(
    attribute=flag(list[str], "COL", "A label that should be hidden, such as gender. Repeatable."),
    **LABEL_FLAGS,
    rewritten_column=flag(str, "COL", "Its name in REWRITTEN, if another."),
    train=flag(tuple[Path, Path], "ORIGINAL REWRITTEN", "Train on these. Default: cross-validate."),
    task_data_rewritten=flag(Path, "FILE", "The rewrite of --task-data, for the retrained score."),
    id=flag(str, "COL", "Pair rows by this column. Default: by order, or an obvious id."),
    unbalanced=flag(Path, "FILE", "The whole rewrite, if REWRITTEN was balanced after it."),
    method=flag(str, "TEXT", "How the rewrite was made, for the report to state."),
    **FINDER_FLAGS,
    attackers=flag(list[str], "KIND", _ATTACKER_HELP, "--attacker"),
    neural=flag(bool, "", "Measure similarity, entailment and GAR. Default: yes."),
    sample=flag(int, "N", "Rows for those three. Default: a few seconds' worth."),
    similarity_model=flag(str, "NAME|DIR", "The sentence embedder."),
    entailment_model=flag(str, "NAME|DIR", "The entailment model."),
    grammar_model=flag(str, "NAME|DIR", "The CoLA classifier behind GAR."),
    **option_flags(*CHAT_OPTIONS),
)
def audit_command(
    original: Original,
    rewritten: Rewritten,
    json_file: Annotated[Path | None, option("FILE", "Write the report as JSON.", "--json")] = None,
    html_file: Annotated[Path | None, option("FILE", "Write it as one web page.", "--html")] = None,
    with_text: Annotated[
        bool,
        option("", "Quote rows and telling words. Default: none.", "--with-text/--no-text"),
    ] = False,
    fail_above: Annotated[
        float | None,
        option("PERCENT", "Exit with status 3 unless the leak is measured to be at most this."),
    ] = None,
    **keywords: Any,
) -> None:
    """Measure how much a rewrite still leaks, and what it cost."""
    _check_gate(fail_above)
    if json_file and html_file and json_file.resolve() == html_file.resolve():
        raise InputError("--json and --html name the same file. Give each its own.")
    from unprofile.audit import audit
    from unprofile.publish import atomic_output

    tasks = map(keywords.get, ("task_data", "task_data_rewritten", "unbalanced"))
    policy = Policy.of(take_options(keywords, FINDER_FLAGS))
    inputs = [original, rewritten, *keywords.get("train", ()), *tasks, policy.terms]
    claim = partial(atomic_output, force=True, inputs=inputs, private=with_text)
    # The outputs are opened first, so that a wrong path does not waste a long audit.
    with ExitStack() as outputs:
        json_draft, html_draft = (
            outputs.enter_context(claim(path)) if path else None for path in (json_file, html_file)
        )
        report = audit(original, rewritten, policy=policy, **keywords).worded(as_flag)
        if json_draft:
            json_draft.write_text(report.to_json(text=with_text), encoding="utf-8")
        if html_draft:
            html_draft.write_text(report.to_html(text=with_text), encoding="utf-8")
    show(report)
    if fail_above is not None and report.exceeds(fail_above):
        what = "an attacker may score" if report.results.attributes else "facts or linkage reach"
        above = f"Failed: {what} up to {report.upper_bound:g}%, above {fail_above:g}%."
        logger.info(above if report.has_evidence else _NO_EVIDENCE)
        raise Exit(EXCEEDED)


def show(result: object) -> None:
    """Labels may hold characters that the console can't print."""
    encoding = sys.stdout.encoding or "utf-8"
    print(str(result).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def _check_gate(fail_above: float | None) -> None:
    if fail_above is None:
        return
    if not 0 <= fail_above <= 100 or 0 < fail_above < 1:
        raise InputError(f"--fail-above is {fail_above:g}. Give a percentage, such as 60.")
