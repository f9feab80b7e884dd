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
from tests.tables.test_no_original import FILES, PLACES, marker, plant
from unprofile import InputError, Rewriter
from unprofile.run import rewrite_file

FLAT = {".docx": "fodt", ".xlsx": "fods"}


def convert(paths: list[Path], kind: str, folder: Path) -> list[Path]:
    """The files that LibreOffice could open, saved as `kind`."""
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", str(folder)]
    subprocess.run([*command, *paths], check=True, capture_output=True)
    return list(folder.glob(f"*.{kind}"))


def main(arguments: argparse.Namespace) -> None:
    if not shutil.which("soffice"):
        raise InputError("LibreOffice is not installed.", "Install its Writer and its Calc.")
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
                        if rewrite_file(path, output, rewriter=rewriter, **settings).warnings:
                            warned.add(output.stem)
                        outputs.append(output)
            opened = convert(outputs, flat, folder / "opened")
            left = [path for path in opened if b"husband" in path.read_bytes()]
            report(f"{suffix}: outputs that open", len(opened), low=len(outputs))
            unwarned = sum(path.stem not in warned for path in left)
            report(f"{suffix}: outputs with an original and no warning", unwarned, high=0)
