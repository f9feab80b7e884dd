"""Whether LibreOffice opens every kind of docx and xlsx output, and shows no original in it.

The inputs are those of the tests, as built and as LibreOffice saves them. It needs `soffice`.
"""

import argparse
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.common.figures import report
from benchmarks.common.saving import TRIAL
from tests.tables.planting import word
from tests.tables.test_no_original import FILES, PLACES, marker, plant
from unprofile import InputError, Options, Rewriter
from unprofile.run import rewrite_file
from unprofile.tables.source import Reading

FLAT = {".xlsx": "fods"}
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


def main(arguments: argparse.Namespace) -> None:
    if not shutil.which("soffice"):
        raise InputError("LibreOffice is not installed.", "Install its Writer and its Calc.")
    with tempfile.TemporaryDirectory() as name:
        check_documents(Path(name))
    rewriter = Rewriter(method="plain")
    for suffix, flat in FLAT.items():
        with tempfile.TemporaryDirectory() as name:
            folder, outputs, warned = Path(name), [], set()
            places = [place for place in PLACES if place.endswith(suffix)][: 2 if TRIAL else None]
            for place in places:
                plant(folder / place, marker(place))
            inputs = [folder / place for place in places]
            inputs += convert(inputs, suffix[1:], folder / "saved")
            runs = [{}, {"flagged": "drop", "flag": "fact"}]
            if suffix == ".xlsx":
                inputs += [*FILES.glob("*.xlsx"), FILES / "qualtrics.csv", FILES / "teams.vtt"]
                runs.append({"drop": ["id"]})
            for path in inputs:
                for settings in runs:
                    output = folder / f"out{len(outputs)}{suffix}"
                    # The last check refuses some, and not every input has the column to drop.
                    with suppress(InputError):
                        if rewrite_file(path, output, rewriter.options, **settings).warnings:
                            warned.add(output.stem)
                        outputs.append(output)
            opened = convert(outputs, flat, folder / "opened")
            left = [path for path in opened if b"husband" in path.read_bytes()]
            report(f"{suffix}: outputs that open", len(opened), low=len(outputs))
            unwarned = sum(path.stem not in warned for path in left)
            report(f"{suffix}: outputs with an original and no warning", unwarned, high=0)
