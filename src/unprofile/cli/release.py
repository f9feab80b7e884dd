"""`unprofile balance` and `unprofile release`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Exit

from unprofile.cli.audit import EXCEEDED, show
from unprofile.cli.flags import (
    FORCE,
    LABEL_FLAGS,
    Attributes,
    Labelled,
    argument,
    as_flag,
    flag,
    option,
    option_flags,
    passes_on,
    switch,
)
from unprofile.cli.progress import stage_progress
from unprofile.cli.rewrite import KEEP_PICTURES, SHEET_FLAGS, TEXT_FLAGS, take_reading
from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.options import SPECS

_METHOD_HELP = "How to reword: neutral (default), plain, none, or another that `rewrite` has."
_SHOWN_OPTIONS = (
    "method",
    "strength",
    "profile",
    "seed",
    "keep",
    "mask_as",
    "terms",
    "mask",
    "find_names",
)
_WITHHOLDING_FLAGS = {
    **{name: LABEL_FLAGS[name] for name in ("author", "task")},
    "unit": flag(str, "row|sentence", "What to withhold. Default: row."),
    "max_withheld": flag(float, "PERCENT", "The most to withhold, of rows or else of words."),
}


@passes_on(
    **_WITHHOLDING_FLAGS,
    column=LABEL_FLAGS["column"],
    withhold=flag(float, "PERCENT", "Withhold this much. Default: what makes the classes alike."),
    neural=flag(bool, "", "Guide rows with sentence embeddings too. Default: yes."),
    curve=flag(bool, "", "Measure attackers at several shares. Default: yes."),
    seed=flag(int, "N", "Makes the choice repeatable. Keep it secret."),
    force=FORCE,
)
def balance_command(
    data: Labelled,
    attribute: Attributes,
    output: Annotated[Path, option("FILE", "The table, less what is withheld.", "--output", "-o")],
    plot: Annotated[Path | None, option("FILE", "Draw the curve as PNG, SVG or PDF.")] = None,
    json: Annotated[Path | None, option("FILE", "Write the curve and the cost as JSON.")] = None,
    **keywords: Any,
) -> None:
    """Withhold the rows or sentences that give an attribute away most."""
    from unprofile.audit.report.plot import check_plot_name
    from unprofile.publish import atomic_output
    from unprofile.release import balance
    from unprofile.run.outputs import require_distinct

    require_distinct([path for path in (output, plot, json) if path])
    if plot:
        check_plot_name(plot)
        if keywords.get("curve") is False:
            raise InputError("--plot draws the curve.", "Leave out --no-curve.")
    force = keywords.get("force", False)
    with ExitStack() as stack:
        # Opened first, so that a bad place is refused before minutes of work.
        json_draft, plot_draft = (
            path and stack.enter_context(atomic_output(path, force=force, inputs=[data]))
            for path in (json, plot)
        )
        progress = stack.enter_context(stage_progress())
        result = balance(data, attribute, output=output, progress=progress, **keywords)
        if json_draft:
            json_draft.write_text(result.to_json(), encoding="utf-8")
        if plot_draft:
            result.save_plot(plot_draft)
    show(result)


@passes_on(
    attribute=flag(list[str], "COL", "A column to hide, such as gender. Repeatable."),
    target=flag(float, "PERCENT", "Withhold until the strongest attacker scores no more."),
    **_WITHHOLDING_FLAGS,
    withhold=flag(float, "PERCENT", "Withhold this much instead."),
    columns=flag(list[str], "COL", "Rewrite this as text too. Repeatable.", "--column", "-c"),
    drop=flag(list[str], "COL", "Also leave out this column. Repeatable."),
    keep_columns=flag(
        list[str], "COL", "Publish this column as it is. Repeatable.", "--keep-column"
    ),
    min_group=flag(int, "K", "People who must share each age, place and job. Default: 5."),
    key=flag(Path, "FILE", "Use the pseudonyms of an earlier wave, from its private/key.json."),
    pseudonyms=flag(str, "codes|names", "Codes, or readable substitute names. Default: codes."),
    review=flag(Path, "FILE", "Make the release again, adding this review sheet's changes."),
    flag=TEXT_FLAGS["flag"],
    with_text=switch("--with-text", "Quote rows and telling words in the private reports."),
    method=flag(list[str], "NAME", _METHOD_HELP, "--method", "-m"),
    **option_flags("strength", "profile", "seed", "keep", "mask_as", "terms"),
    # Those of single methods work here too, and `rewrite --help` explains them.
    **option_flags(*(name for name in SPECS if name not in _SHOWN_OPTIONS), hidden=True),
    neural=flag(bool, "", "Audit and balance with neural models too. Default: yes."),
    encoding=flag(str, "NAME", "The input's encoding. Default: found."),
    separator=flag(str, "CHAR", "The CSV separator. Default: found."),
    **SHEET_FLAGS,
    keep_pictures=KEEP_PICTURES,
    workers=flag(int, "N", "Processes that rewrite. Default: 1."),
    resume=switch("--resume", "Go on with the release in FOLDER, and with its settings."),
    force=switch("--force", "Start again in a folder that holds a release."),
)
def release_command(
    input: Annotated[list[Path], argument("FILE|FOLDER...", "The files of the study.")],
    output: Annotated[Path, option("FOLDER", "Gets public/ and private/.", "--output", "-o")],
    dry_run: Annotated[bool, option("", "Print the plan, and stop.", "--dry-run")] = False,
    **keywords: Any,
) -> None:
    """Make the tables, interviews and chats of a study ready to publish, and audit them."""
    from unprofile.audit.report.terminal import render
    from unprofile.release.releasing import ReleaseOrder

    def taken(*names: str) -> dict[str, Any]:
        return {name: keywords.pop(name) for name in names if name in keywords}

    running, going_on = taken("with_text", "workers"), taken("key", "review", "resume", "force")
    keywords["reading"] = take_reading(keywords)
    order = ReleaseOrder(input, output, keywords, **going_on)
    show(render([str(order.plan)]) + "\n")
    if dry_run:
        return
    with stage_progress() as progress:
        done = order.carry_out(progress=progress, word=as_flag, **running)
    show(done)
    if done.shortfall:
        logger.info(done.shortfall)
        raise Exit(EXCEEDED)
