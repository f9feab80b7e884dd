"""`unprofile compare`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from unprofile.cli.fit import Attributes, Author, Task, TaskData, TextColumn
from unprofile.errors import InputError, UnprofileError


def compare_command(
    data: Annotated[Path, Argument(metavar="DATA", help="A table of labelled text.")],
    attribute: Attributes,
    task: Task = None,
    task_data: TaskData = None,
    author: Author = None,
    column: TextColumn = None,
    method: Annotated[
        list[str] | None,
        Option(
            "--method",
            "-m",
            metavar="M",
            help="A method, a chain such as plain,backtranslate, or all. Repeatable. "
            "Default: plain, and neutral at every strength.",
        ),
    ] = None,
    pivot: Annotated[
        list[str] | None, Option(metavar="L[,L...]", help="Try backtranslate through each.")
    ] = None,
    strength: Annotated[
        list[str] | None, Option(metavar="S[,S...]", help="Try neutral at each.")
    ] = None,
    translator: Annotated[
        str | None, Option(metavar="NAME|DIR", help="The model for backtranslate.")
    ] = None,
    vectors: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Word vectors for Deviyani's methods.")
    ] = None,
    label_reading: Annotated[
        bool,
        Option("--label-reading", help="Also run Deviyani's methods on each row's true label."),
    ] = False,
    sample: Annotated[
        int | None, Option(metavar="N", help="Rows to rewrite. Default: about 30,000 words.")
    ] = None,
    neural: Annotated[bool, Option(help="Measure similarity, entailment and grammar.")] = True,
    seed: Annotated[int | None, Option(metavar="N", help="Makes the scores repeatable.")] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the trade-off as PNG, SVG or PDF.")
    ] = None,
    json: Annotated[Path | None, Option(metavar="FILE", help="Write every score as JSON.")] = None,
    force: Annotated[bool, Option("--force", help="Replace files that already exist.")] = False,
) -> None:
    """Try methods on a sample of labelled text, and name the one to use."""
    from unprofile.compare import compare
    from unprofile.compare.comparison import check_plot_name
    from unprofile.publish import atomic_output

    if plot:
        check_plot_name(plot)
        if json and json.resolve() == plot.resolve():
            raise InputError("--plot and --json name the same file. Give each its own.")
    with ExitStack() as stack:
        # Opened first, so that a bad place is refused before minutes of work.
        json_draft, plot_draft = (
            stack.enter_context(atomic_output(path, force=force, inputs=[data, task_data]))
            if path
            else None
            for path in (json, plot)
        )
        comparison = compare(
            data,
            attribute,
            task=task,
            task_data=task_data,
            author=author,
            column=column,
            method=method or (),
            pivot=pivot or (),
            strength=strength or (),
            translator=translator,
            vectors=vectors,
            label_reading=label_reading,
            sample=sample,
            neural=neural,
            seed=seed,
        )
        print(comparison)
        if not comparison.anything_ran:
            raise UnprofileError("No method could run. The reasons are above.")
        if json_draft:
            json_draft.write_text(comparison.to_json(), encoding="utf-8")
        if plot_draft:
            comparison.save_plot(plot_draft)
