"""Whether LibreOffice opens every kind of docx and xlsx output, and shows no original in it.

The inputs are those of the tests, as built and as LibreOffice saves them. It needs `soffice`.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.common.figures import report
from benchmarks.common.saving import TRIAL
from tests.tables.planting import word, workbooks
from unprofile import InputError, Options
from unprofile.run import rewrite_file
from unprofile.tables.source import Reading

FILES = Path(__file__).parents[2] / "tests" / "data" / "files"
NAME = "Imogen Thackeray"


def convert(paths: list[Path], kind: str, folder: Path) -> list[Path]:
    """The files that LibreOffice could open, saved as `kind`."""
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", str(folder)]
    subprocess.run([*command, *paths], check=True, capture_output=True)
    return list(folder.glob(f"*.{kind}"))


def check_documents(folder: Path) -> None:
    whole, readable = folder / "whole.docx", folder / "readable.docx"
    word.plant_all(whole, NAME)
    # LibreOffice can't read the parts that only stand in for these.
    word.plant_all(readable, NAME, but=("chart", "SmartArt", "embedded file", "inserted document"))
    [saved] = convert([readable], "docx", folder / "saved")
    outputs: list[Path] = []
    for path in (whole, saved):
        for settings in (
            {},
            {"reading": Reading(keep_pictures=True)},
            {"flagged": "drop", "flag": "fact"},
        ):
            outputs.append(folder / f"out{len(outputs)}.docx")
            rewrite_file(path, outputs[-1], Options(method="plain"), **settings)
    opened = [path.read_text("utf-8") for path in convert(outputs, "fodt", folder / "opened")]
    report(".docx: outputs that open", len(opened), low=len(outputs))
    named = sum(any(part in text for part in NAME.split()) for text in opened)
    report(".docx: outputs that show the planted name", named, high=0)


def check_workbooks(folder: Path) -> None:
    places = list(workbooks.PLACES)[: 2 if TRIAL else None]
    for place in places:
        workbooks.PLACES[place](folder / place, NAME)
    inputs = [folder / place for place in places]
    inputs += convert(inputs, "xlsx", folder / "saved")
    dropping = {"drop": ["id"], "reading": Reading(sheet="Data", keep_pictures=True)}
    runs = [(path, settings) for path in inputs for settings in ({}, dropping)]
    runs += [(path, {}) for path in [*FILES.glob("*.xlsx"), FILES / "qualtrics.csv"]]
    outputs = [folder / f"out{number}.xlsx" for number in range(len(runs))]
    for (path, settings), output in zip(runs, outputs, strict=True):
        rewrite_file(path, output, Options(method="plain"), **settings)
    opened = [path.read_text("utf-8") for path in convert(outputs, "fods", folder / "opened")]
    report(".xlsx: outputs that open", len(opened), low=len(outputs))
    named = sum(any(part in text for part in NAME.split()) for text in opened)
    report(".xlsx: outputs that show the planted name", named, high=0)


def main(arguments: argparse.Namespace) -> None:
    if not shutil.which("soffice"):
        raise InputError("LibreOffice is not installed.", "Install its Writer and its Calc.")
    for check in (check_documents, check_workbooks):
        with tempfile.TemporaryDirectory() as name:
            check(Path(name))
