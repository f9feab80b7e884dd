"""The fetch command, against a git server on 127.0.0.1 that holds made-up files."""

import json
import socket
import subprocess
import time
import zlib
from pathlib import Path

import pytest

from benchmarks.fetch import GENDER, PAPER, SENTIMENT, fetch
from unprofile import UnprofileError

FILES = {
    PAPER: {
        "data/yelp/gender/test.tsv": "text\tgender\nbad soup .\tmale\ngood tea !\tfemale\n",
        "data/yelp/sentiment/test.tsv": "text\tsentiment\nbad soup .\t0\ngood tea !\t1\n",
        "data/yelp/gender/dev.tsv": "text\tgender\nit was n't warm .\tmale\n",
        "data/yelp/sentiment/dev.tsv": "text\tsentiment\nit was n't warm .\t0\n",
    },
    GENDER: {
        "female_only.train.en": "".join(f"tea {n} .\n" for n in range(50)) + "it wasn't warm .\n",
        "male_only.train.en": "".join(f'"ale , {n % 50} ."\n' for n in range(60)),
    },
    SENTIMENT: {
        "data/yelp/sentiment.dev.0": "bad soup .\ncold fries .\n",
        "data/yelp/sentiment.dev.1": "fine fries .\n",
    },
}


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()


@pytest.fixture
def source(tmp_path):
    """The server's address, each repository's pinned commit, and the folder that it serves."""
    root, commits = tmp_path / "served", {}
    for name, files in FILES.items():
        for path, text in files.items():
            (root / name / path).parent.mkdir(parents=True, exist_ok=True)
            (root / name / path).write_text(text)
        git(root / name, "init", "-q")
        git(root / name, "config", "uploadpack.allowFilter", "true")
        git(root / name, "config", "uploadpack.allowAnySHA1InWant", "true")
        git(root / name, "add", ".")
        git(root / name, "commit", "-qm", "Pinned")
        commits[name] = git(root / name, "rev-parse", "HEAD")
        git(root / name, "rm", "-qr", ".")
        git(root / name, "commit", "-qm", "A later change")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    daemon = Path(git(root, "--exec-path"), "git-daemon")
    options = ["--listen=127.0.0.1", f"--port={port}", "--export-all", f"--base-path={root}"]
    with subprocess.Popen([daemon, "--reuseaddr", *options]) as server:
        for _ in range(100):
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield f"git://127.0.0.1:{port}", commits, root
        server.terminate()


def test_the_pinned_files_become_disjoint_splits(source, tmp_path):
    sizes = fetch(tmp_path / "data", *source[:2])
    assert sizes == {"test": 2, "dev": 1, "fit": 48, "attack": 11, "extra": 41, "task": 2}
    rows = {
        name: list(map(json.loads, (tmp_path / f"data/yelp/{name}.jsonl").read_text().splitlines()))
        for name in sizes
    }
    assert {"text": "good tea !", "gender": "female", "sentiment": "positive"} in rows["test"]
    assert {"text": "cold fries .", "sentiment": "negative"} in rows["task"]
    texts = [row["text"] for part in rows.values() for row in part]
    assert len(set(texts)) == len(texts) and "ale , 7 ." in texts
    with pytest.raises(UnprofileError, match="exists already"):
        fetch(tmp_path / "data", *source[:2])


def test_a_file_that_does_not_match_its_checksum_is_refused(source, tmp_path):
    server, commits, root = source
    blob = git(root / SENTIMENT, "rev-parse", f"{commits[SENTIMENT]}:data/yelp/sentiment.dev.1")
    stored = root / SENTIMENT / ".git/objects" / blob[:2] / blob[2:]
    altered = zlib.compress(zlib.decompress(stored.read_bytes()).replace(b"fine", b"vile"))
    stored.unlink()
    stored.write_bytes(altered)
    with pytest.raises(UnprofileError, match="could not be fetched intact"):
        fetch(tmp_path / "data", server, commits)
    assert list((tmp_path / "data").iterdir()) == []
