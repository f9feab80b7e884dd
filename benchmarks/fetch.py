"""Fetch the Yelp files of Adelani et al. from GitHub, and lay them out as the benchmarks expect.

Each file is named by its commit, which is a checksum of its content: git refuses any object that
does not hash to its name. `dev` and `test` are the paper's own. Its repository has no training
files, so the others are smaller samples of the same sources. Yelp's terms apply: research only.
"""

import argparse
import csv
import os
import random
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from benchmarks.common.rows import Rows, write_rows
from unprofile.errors import InputError, UnprofileError
from unprofile.profiles.ngrams import normalise
from unprofile.publish import atomic_output

SERVER = "https://github.com"
PAPER, GENDER = "uds-lsv/author-profiling-prevention-BT", "osamask/mlm"
SENTIMENT = "shentianxiao/language-style-transfer"
COMMITS = {
    PAPER: "887627eb1ff092c00d98e09fcbbac544066e4869",
    GENDER: "62580961803339d9a3e2c621e6caf4d46b242fe0",
    SENTIMENT: "a05ca1400fbabb90e48ea111912641db797842ba",
}
#: Shares of the gender rows: for methods to learn from, for attackers, and the rest to `extra`.
FIT_SHARE, ATTACK_SHARE = 0.48, 0.107
_POLARITY = {"0": "negative", "1": "positive"}


class Repository:
    """One commit, of which only the files that are read are downloaded."""

    def __init__(self, url: str, commit: str, folder: Path) -> None:
        self._url, self._commit, self._folder = url, commit, folder
        folder.mkdir(parents=True)
        self._git("init", "--bare")
        self._git("remote", "add", "origin", url)
        self._git("fetch", "--depth=1", "--filter=blob:none", "origin", commit)

    def table(self, path: str) -> list[list[str]]:
        """Tab-separated lines. Some sentences are quoted as a spreadsheet would."""
        text = self._git("cat-file", "blob", f"{self._commit}:{path}").decode(errors="replace")
        return [next(csv.reader([line], "excel-tab")) for line in text.splitlines() if line.strip()]

    def _git(self, *arguments: str) -> bytes:
        command = ["git", "-C", str(self._folder), "-c", "safe.bareRepository=all", *arguments]
        try:
            environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
            done = subprocess.run(command, capture_output=True, env=environment)
        except FileNotFoundError:
            raise UnprofileError("git is not installed. Install it, and run again.") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().split("\n")[-1]
            raise UnprofileError(
                f"Commit {self._commit} of {self._url} could not be fetched intact ({cause}). "
                "Check the connection, or name a mirror with --server."
            )
        return done.stdout


def fetch(data: Path, server: str = SERVER, commits: Mapping[str, str] = COMMITS) -> dict[str, int]:
    """Write DATA/yelp whole or not at all, and give each file's number of rows."""
    if (data / "yelp").exists():
        raise InputError(f"{data / 'yelp'} exists already. Use it, or name another folder.")
    with tempfile.TemporaryDirectory() as scratch, atomic_output(data / "yelp") as folder:
        paper, gender, sentiment = (
            Repository(f"{server}/{name}", commits[name], Path(scratch, name))
            for name in (PAPER, GENDER, SENTIMENT)
        )
        files = {split: _held_out(paper, split) for split in ("test", "dev")}
        held_out = {normalise(row["text"]) for rows in files.values() for row in rows}
        by_gender = {name: gender.table(f"{name}_only.train.en") for name in ("female", "male")}
        rows = _training_rows(by_gender, "gender", held_out)
        fit, attack = (round(len(rows) * share) for share in (FIT_SHARE, FIT_SHARE + ATTACK_SHARE))
        files |= {"fit": rows[:fit], "attack": rows[fit:attack], "extra": rows[attack:]}
        by_polarity = {
            name: sentiment.table(f"data/yelp/sentiment.dev.{code}")
            for code, name in _POLARITY.items()
        }
        files["task"] = _training_rows(by_polarity, "sentiment", held_out)
        folder.mkdir()
        for name, rows in files.items():
            write_rows(folder / f"{name}.jsonl", rows)
    return {name: len(rows) for name, rows in files.items()}


def _held_out(paper: Repository, split: str) -> Rows:
    """The paper keeps each label in its own file, row for row."""
    genders, sentiments = (
        paper.table(f"data/yelp/{label}/{split}.tsv")[1:] for label in ("gender", "sentiment")
    )
    rows = [
        {"text": text, "gender": gender, "sentiment": _POLARITY[code]}
        for (text, gender), (_, code) in zip(genders, sentiments, strict=True)
    ]
    # Some figures are taken on the first rows, and the paper's files are sorted by class.
    return random.Random(0).sample(rows, len(rows))


def _training_rows(texts: dict[str, list[list[str]]], label: str, held_out: set[str]) -> Rows:
    """Each text once, and none that is tested on."""
    rows = [{"text": text, label: name} for name, lines in texts.items() for text, *_ in lines]
    distinct = {normalise(row["text"]): row for row in random.Random(0).sample(rows, len(rows))}
    return [row for key, row in distinct.items() if key not in held_out]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--server", default=SERVER, help="a mirror of GitHub")


def main(arguments: argparse.Namespace) -> None:
    if not arguments.data:
        raise InputError("No folder was named.", "Give DATA, the folder to put yelp/ in.")
    for name, rows in fetch(arguments.data, arguments.server.rstrip("/")).items():
        print(f"yelp/{name}.jsonl: {rows:,} rows")
