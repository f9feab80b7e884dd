"""Take over a release folder of version 1, which kept no record of its settings."""

import json
from contextlib import suppress
from pathlib import Path

from unprofile.errors import InputError
from unprofile.release.wording import REPORT, STATEMENT
from unprofile.release.workspace import KEY, STATE, State, Workspace, digest_of
from unprofile.tables.table import read_table


def read_state(workspace: Workspace, folder: Path, inputs: list[Path]) -> State:
    """The state that is stored in a private folder, or what can be told of a first version's."""
    if (folder / STATE).exists():
        return State.read(folder / STATE)
    state, table = State(), workspace.public / inputs[0].name
    for path in filter(Path.is_file, (table, table.with_name(REPORT), table.with_name(STATEMENT))):
        state.written[f"public/{path.name}"] = digest_of([path]).hex()
    with suppress(OSError, ValueError, KeyError):
        report = json.loads((folder / "report.json").read_text("utf-8"))
        state.settings["attribute"] = [found["name"] for found in report["attributes"]]
        state.settings["target"] = float(report["provenance"]["settings"]["target"].rstrip("%"))
    with suppress(InputError):
        published = read_table(table).columns
        state.settings["drop"] = [c for c in read_table(inputs[0]).columns if c not in published]
    return state


def corrected_sheet(folder: Path) -> list[Path]:
    """The copy of a review sheet that a key of version 1 keeps in force."""
    name = json.loads((folder / KEY).read_text("utf-8-sig")).get("corrections")
    return [folder / Path(name).name] if name else []
