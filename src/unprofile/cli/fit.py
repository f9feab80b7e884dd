"""`unprofile fit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from unprofile.cli.progress import stage_progress
from unprofile.notices import logger

# Shared with `unprofile compare`.
Attributes = Annotated[
    list[str], Option(metavar="COL", help="A column to hide, such as gender. Repeatable.")
]
Task = Annotated[
    str | None, Option(metavar="COL", help="A column that the text should still predict.")
]
TaskData = Annotated[
    Path | None, Option(metavar="FILE", help="Learn the task from this table instead.")
]
Author = Annotated[
    str | None, Option(metavar="COL", help="Who wrote each row. Default: author or user.")
]
TextColumn = Annotated[
    str | None,
    Option("--column", "-c", metavar="COL", help="The text column, where it is not obvious."),
]


def fit_command(
    train: Annotated[Path, Argument(metavar="TRAIN", help="A table of labelled text.")],
    attribute: Attributes,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The profile's folder.")],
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
            help="Fit only for this method. Default: neutral and Deviyani's ten.",
        ),
    ] = None,
    train_vectors: Annotated[
        bool | None,
        Option(help="Train word vectors. Default: only for --method word2vec or --parses."),
    ] = None,
    parses: Annotated[
        str | None,
        Option(metavar="SOURCE", help="A spaCy pipeline or CoNLL-U file, for SynSem vectors."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Make the profile repeatable.")] = None,
    force: Annotated[bool, Option("--force", help="Replace an existing profile.")] = False,
    preset: Annotated[
        str | None,
        Option(metavar="P", help="A trained baseline's sizes: laptop (default) or paper."),
    ] = None,
    steps: Annotated[
        int | None, Option(metavar="N", help="Train a baseline for this many batches.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with a baseline's interrupted training.")
    ] = False,
) -> None:
    """Learn from labelled text which wordings give an attribute away."""
    from unprofile.fitting.fit import fit

    with stage_progress() as progress:
        fit(
            train,
            attribute,
            output=output,
            task=task,
            task_data=task_data,
            author=author,
            column=column,
            method=method or (),
            train_vectors=train_vectors,
            parses=parses,
            seed=seed,
            force=force,
            preset=preset,
            steps=steps,
            resume=resume,
            progress=progress,
        )
    logger.info(f"Wrote the profile to {output}. Pass it to `unprofile rewrite` with --profile.")
