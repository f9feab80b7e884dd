"""`unprofile compare`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from unprofile.cli.flags import (
    LABEL_FLAGS,
    Attributes,
    Labelled,
    flag,
    option,
    option_flags,
    passes_on,
    switch,
)
from unprofile.errors import InputError, UnprofileError
from unprofile.options import CHAT_OPTIONS

_METHOD_HELP = (
    "A method, python:FILE.py:FUNCTION, a chain such as plain,backtranslate, or all. Repeatable. "
    "Default: plain, and neutral at every strength."
)


@passes_on(
    **LABEL_FLAGS,
    method=flag(list[str], "M", _METHOD_HELP, "--method", "-m"),
    pivot=flag(list[str], "L[,L...]", "Try each of these pivot languages."),
    strength=flag(list[str], "S[,S...]", "Try each of these strengths."),
    **option_flags(
        "mask",
        "keep",
        "mask_as",
        "translator",
        "vectors",
        "check_meaning",
        *CHAT_OPTIONS,
        "llm_prompt",
        "llm_tries",
    ),
    rewritten=flag(list[Path], "FILE", "Another tool's output for the whole table. Repeatable."),
    label_reading=switch("--label-reading", "Also run Deviyani's methods on each true label."),
    sample=flag(int, "N", "Rows to rewrite. Default: about 30,000 words."),
    neural=flag(bool, "", "Measure similarity, entailment and grammar. Default: yes."),
    seed=flag(int, "N", "Makes the scores repeatable."),
)
def compare_command(
    data: Labelled,
    attribute: Attributes,
    plot: Annotated[Path | None, option("FILE", "Draw the trade-off as PNG, SVG or PDF.")] = None,
    json: Annotated[Path | None, option("FILE", "Write every score as JSON.")] = None,
    force: Annotated[bool, option("", "Replace files that already exist.", "--force")] = False,
    **keywords: Any,
) -> None:
    """Try methods on a sample of labelled text, and name the one to use."""
    from unprofile.audit.report.plot import check_plot_name
    from unprofile.compare import compare
    from unprofile.publish import atomic_output

    if plot:
        check_plot_name(plot)
        if json and json.resolve() == plot.resolve():
            raise InputError("--plot and --json name the same file. Give each its own.")
    inputs = [data, keywords.get("task_data"), *keywords.get("rewritten", ())]
    with ExitStack() as stack:
        # Opened first, so that a bad place is refused before minutes of work.
        json_draft, plot_draft = (
            path and stack.enter_context(atomic_output(path, force=force, inputs=inputs))
            for path in (json, plot)
        )
        comparison = compare(data, attribute, **keywords)
        print(comparison)
        if not comparison.anything_ran:
            raise UnprofileError("No method could run. The reasons are above.")
        if json_draft:
            json_draft.write_text(comparison.to_json(), encoding="utf-8")
        if plot_draft:
            comparison.save_plot(plot_draft)
