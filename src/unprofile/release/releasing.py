"""`release` from start to end."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import Progress, logger
from unprofile.options import Names, PathName
from unprofile.publish import locked
from unprofile.release.draft import Draft, Release
from unprofile.release.plan import Plan, plan_release
from unprofile.release.workspace import Workspace
from unprofile.run.flags import chosen_flags


def release(
    input: PathName,
    output: PathName,
    *,
    review: PathName | None = None,
    flag: Names = (),
    with_text: bool = False,
    workers: int = 1,
    resume: bool = False,
    force: bool = False,
    on_plan: Callable[[Plan], None] | None = None,
    progress: Progress | None = None,
    word: Callable[[Setting], str] = str,
    **keywords: Any,
) -> Release:
    """Mask, rewrite, pseudonymise, shuffle and audit a table, into a public and a private folder.

    The other keywords are those of `plan_release`. `on_plan` is called before anything is written.
    By default the plan is logged. `flag` names what puts a row on the review sheet, and `with_text`
    lets the private reports quote rows and telling words.
    """
    workspace, flags = Workspace(Path(output)), chosen_flags(flag)
    if review is not None and (force or not workspace.rewritten.exists()):
        raise InputError(
            "A review sheet fits only the release that made it.",
            Phrase("Name that release's folder, and leave out {}.", Setting("force")),
        )
    resume = resume or review is not None
    workspace.check(resume, force)
    plan = plan_release(input, **keywords)
    on_plan(plan) if on_plan else logger.info(str(plan))
    for caution in plan.cautions:
        logger.warning(caution)
    with locked(workspace.private):
        draft = Draft(plan, output, resume=resume, force=force, progress=progress, word=word)
        if (summary := draft.rewrite(workers=workers, flag=flags)) and summary.flagged_rows:
            logger.info(f"{summary.flagged_rows:,} rows are flagged in {workspace.review}.")
        if review is not None:
            draft.correct(review)
        return draft.publish(with_text=with_text)
