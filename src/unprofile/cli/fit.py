"""`unprofile fit`."""

from pathlib import Path
from typing import Annotated, Any

from unprofile.cli.flags import LABEL_FLAGS, Attributes, Labelled, flag, option, passes_on, switch
from unprofile.cli.progress import stage_progress
from unprofile.notices import logger


@passes_on(
    **LABEL_FLAGS,
    method=flag(
        list[str], "M", "Fit only for this. Default: all but trained baselines.", "--method", "-m"
    ),
    train_vectors=flag(bool, "", "Train word vectors. Default: if a method or --parses needs it."),
    parses=flag(str, "SOURCE", "A spaCy pipeline or CoNLL-U file, for SynSem vectors."),
    seed=flag(int, "N", "Make the profile repeatable."),
    force=switch("--force", "Replace an existing profile."),
    preset=flag(str, "P", "A trained baseline's sizes: laptop (default) or paper."),
    steps=flag(int, "N", "Train a baseline for this many batches."),
    resume=switch("--resume", "Go on with a baseline's interrupted training."),
)
def fit_command(
    train: Labelled,
    attribute: Attributes,
    output: Annotated[Path, option("DIR", "The profile's folder.", "--output", "-o")],
    **keywords: Any,
) -> None:
    """Learn from labelled text which wordings give an attribute away."""
    from unprofile.fitting.fit import fit

    with stage_progress() as progress:
        fit(train, attribute, output=output, progress=progress, **keywords)
    logger.info(f"Wrote the profile to {output}. Pass it to `unprofile rewrite` with --profile.")
