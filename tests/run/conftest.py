import csv
import json
import subprocess
import sys

import pytest

from unprofile import Options

WORDS = {"a": ["lovely", "sweet", "darling", "cute"], "b": ["solid", "decent", "proper", "sound"]}


@pytest.fixture
def word_lists(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    for name, words in WORDS.items():
        (folder / name).write_text("\n".join(words))
    return tuple(f"{name}={folder / name}" for name in WORDS)


@pytest.fixture
def drawing(word_lists):
    """Options of a method that is random, and quick to load."""
    return lambda seed=918273645: Options(method="random", word_lists=word_lists, seed=seed)


@pytest.fixture
def posts(tmp_path):
    """Write a table whose every row has a word of each list."""

    def write(rows=60, name="in.csv"):
        path = tmp_path / name
        records = [
            {"id": f"{n:04}", "who": f"w{n % 3}", "text": f"Visit {n} was lovely and solid."}
            for n in range(rows)
        ]
        with path.open("w", newline="") as stream:
            if path.suffix == ".jsonl":
                stream.writelines(json.dumps(record) + "\n" for record in records)
            else:
                writer = csv.DictWriter(stream, ["id", "who", "text"])
                writer.writeheader()
                writer.writerows(records)
        return path

    return write


@pytest.fixture
def start(word_lists):
    """Start `unprofile rewrite`, with `drawing`'s settings, as a process of its own."""
    processes = []

    def run(*arguments, **keywords):
        lists = [part for entry in word_lists for part in ("--word-list", entry)]
        command = [sys.executable, "-m", "unprofile", "rewrite", "-m", "random", *lists]
        command += ["--seed", "918273645", *map(str, arguments)]
        processes.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **keywords))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.wait()
        process.stderr.close()
