import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from unprofile import Options, UnprofileError
from unprofile.fitting.fit import fit
from unprofile.run import rewrite_file

distributed = pytest.importorskip("distributed")
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two worker processes, which can't see the client's relative paths."""
    (folder := tmp_path / "cluster").mkdir()
    processes = []

    def dask(*arguments):
        with (folder / "log").open("a") as log:
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *LOCAL,
                "--scheduler-file",
                "where",
            ]
            processes.append(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))

    try:
        dask("scheduler", "--port", "0")
        for _ in range(2):
            dask("worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".")
        with distributed.Client(scheduler_file=folder / "where", timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads((folder / "where").read_text())["address"], processes[1:], folder
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_output_equals_the_local_one_though_a_worker_is_killed(
    cluster, posts, tmp_path, monkeypatch
):
    address, workers, folder = cluster
    monkeypatch.chdir(tmp_path)
    rows = [
        f"a,w{n},It was lovely and sweet.\nb,v{n},It was solid and decent.\n" for n in range(60)
    ]
    (tmp_path / "train.csv").write_text("group,who,text\n" + "".join(rows))
    fit("train.csv", "group", author="who", method="random", output="profile")
    options = Options(method="random", profile="profile", seed=5)
    source = posts(400)

    def kill_one(done, _):
        if done == 100:
            assert len(list(folder.rglob("profile.json"))) == 2
            workers[0].kill()

    remote = rewrite_file(
        source, "dask.csv", options, scheduler=address, chunk_size=10, progress=kill_one
    )
    assert workers[0].wait() != 0
    assert remote == rewrite_file(source, "local.csv", options, chunk_size=10)
    assert remote.rewritten == 400
    assert (tmp_path / "dask.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()
    assert len(list(folder.rglob("profile.json"))) == 1
    assert "Visit" not in (folder / "log").read_text()


def test_an_absent_scheduler_is_named(posts, tmp_path, monkeypatch):
    monkeypatch.setattr("unprofile.run.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(UnprofileError, match="No Dask scheduler answers"):
            rewrite_file(posts(), tmp_path / "out.csv", scheduler=address)


def test_workers_get_the_users_own_methods_and_prompt(cluster, posts, chat_server, monkeypatch):
    source = posts(4)
    monkeypatch.chdir(source.parent)
    Path("mine.py").write_text(
        "def tidy(texts): return [t.replace('solid', 'good') for t in texts]"
    )
    Path("prompt.txt").write_text("Be brief.")
    chain = [
        "python:mine.py:tidy",
        lambda texts: [t.replace("lovely", "nice") for t in texts],
        "llm",
    ]
    options = Options(method=chain, llm_prompt="prompt.txt", **chat_server.settings)
    rewrite_file(source, "out.csv", options, scheduler=cluster[0])
    assert Path("out.csv").read_text().count("was nice and good.") == 4
    assert chat_server.requests[0]["messages"][0]["content"] == "Be brief."
