"""`release` from start to end."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import Progress, logger
from unprofile.options import PathName
from unprofile.publish import locked
from unprofile.release.draft import Draft, Release
from unprofile.release.first_format import read_state
from unprofile.release.plan import Inputs, Plan, as_list, as_paths, plan_release
from unprofile.release.workspace import Workspace
from unprofile.run.executors import Placement
from unprofile.tables import Reading
from unprofile.text.folding import fold

#: A new value for one of these replaces all three.
_WITHHOLDING = ("target", "withhold", "max_withheld")


def release(
    input: Inputs,
    output: PathName,
    *,
    column: str | None = None,
    key: PathName | None = None,
    review: PathName | None = None,
    with_text: bool = False,
    workers: int = 1,
    resume: bool = False,
    force: bool = False,
    progress: Progress | None = None,
    **keywords: Any,
) -> Release:
    """Take a study to a public and a private folder.

    Args:
        input: A file, a folder, or several of either.
        output: The folder that gets `public/` and `private/`.
        column: The one column that holds text, as in `balance`. `columns` names several.
        key: The `private/key.json` of an earlier wave, whose pseudonyms are then used again.
        review: A corrected review sheet. Its changes are added to any earlier ones.
        with_text: Let the private reports quote rows and telling words.
        workers: How many processes rewrite.
        resume: Go on with the release in `output`, with the settings that it was made with.
        force: Start again, though `output` holds a release.
        progress: Called with a stage's name, and how much of how much is done.
        **keywords: Those of `plan_release`, whose plan is logged before anything is written.
    """
    keywords["columns"] = [*as_list(column), *as_list(keywords.get("columns"))] or None
    order = ReleaseOrder(input, Path(output), keywords, key, review, resume, force)
    logger.info(str(order.plan))
    return order.carry_out(with_text, workers, progress)


class ReleaseOrder:
    """The plan of a call, with the settings that its folder remembers. Nothing is written yet."""

    def __init__(
        self,
        input: Inputs,
        output: Path,
        keywords: dict[str, Any],
        key: PathName | None = None,
        review: PathName | None = None,
        resume: bool = False,
        force: bool = False,
    ) -> None:
        self._workspace = workspace = Workspace(output)
        self._key, self._review, inputs = key, review, as_paths(input)
        if review is not None and (force or not workspace.holds_release):
            raise InputError(
                "A review sheet fits only the release that made it.",
                Phrase("Name that release's folder, and leave out {}.", Setting("force")),
            )
        self._resume = (resume or review is not None) and not force
        workspace.check(self._resume, force)
        earlier: dict[str, Any] = {}
        if self._resume and workspace.holds_release:
            with locked(workspace.private):
                workspace.open(resume=True)
                earlier = read_state(workspace, workspace.work, inputs).settings
        self._settings = _merged(earlier, keywords)
        reading = Reading(**self._settings.get("reading", {}))
        given: dict[str, Any] = self._settings | {"reading": reading, "seed": keywords.get("seed")}
        self.plan: Plan = plan_release(inputs, **given)

    def carry_out(
        self,
        with_text: bool = False,
        workers: int = 1,
        progress: Progress | None = None,
        word: Callable[[Setting], str] = str,
    ) -> Release:
        placement, workspace = Placement(workers), self._workspace
        for caution in self.plan.cautions:
            logger.warning(caution)
        with locked(workspace.private):
            resume = workspace.open(self._resume)
            draft = Draft(self.plan, workspace, resume, self._key, self._settings, progress)
            draft.rewrite(placement.start)
            if self._review is not None:
                draft.correct(self._review)
            return draft.publish(with_text=with_text, word=word)


def _merged(earlier: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """What a call leaves out stays as it was, so that going on never publishes more."""
    given = {name: value for name, value in given.items() if value is not None and name != "seed"}
    if given.keys() & {"target", "withhold"}:
        earlier = {name: value for name, value in earlier.items() if name not in _WITHHOLDING}
    usual, stated = Reading(), asdict(given.get("reading", Reading()))
    reading = {name: value for name, value in stated.items() if value != getattr(usual, name)}
    merged = earlier | given | {"reading": earlier.get("reading", {}) | reading}
    for name in merged.keys() & {"terms", "profile"}:
        merged[name] = str(Path(merged[name]).expanduser().absolute())
    for name, opposites in (
        ("drop", ("keep_columns", "columns", "task")),
        ("keep_columns", ("drop", "columns", "attribute")),
    ):
        undone = {fold(column) for other in opposites for column in as_list(given.get(other))}
        kept = [column for column in as_list(earlier.get(name)) if fold(column) not in undone]
        merged[name] = as_list([*kept, *as_list(given.get(name))])
    return merged
