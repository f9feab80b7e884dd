import multiprocessing
import time

import psutil
import pytest

from unprofile import InputError, UnprofileError
from unprofile.run import rewrite_file
from unprofile.run.executors import InProcess
from unprofile.tables.table import read_table


def test_workers_give_the_bytes_of_one_process(posts, drawing, tmp_path, caplog):
    (source := posts(200)).write_text(
        source.read_text().replace("w0", "a").replace("w1", "b").replace("w2", "")
    )
    keywords = {"chunk_size": 10, "label_column": "who"}
    two = rewrite_file(source, tmp_path / "two.csv", drawing(), workers=2, **keywords)
    assert caplog.text.count("raises the leak") == 1
    assert two == rewrite_file(source, tmp_path / "one.csv", drawing(), **keywords)
    assert (tmp_path / "two.csv").read_bytes() == (tmp_path / "one.csv").read_bytes()


def test_with_no_seed_workers_share_one_draw_an_author(drawing, tmp_path):
    (source := tmp_path / "in.csv").write_text(
        "who,text\n" + "".join(f"w{n % 20},Visit {n} was lovely and solid.\n" for n in range(200))
    )
    rewrite_file(
        source, tmp_path / "out.csv", drawing(None), author="who", workers=2, chunk_size=20
    )
    texts = read_table(tmp_path / "out.csv").column("text")
    draws = [text.endswith(("solid.", "decent.", "proper.", "sound.")) for text in texts]
    assert draws == draws[:20] * 10


def test_few_chunks_are_in_flight(posts, drawing, tmp_path, monkeypatch):
    submitted, ahead = [], []
    monkeypatch.setattr(InProcess, "window", 3)
    monkeypatch.setattr(InProcess, "submit", lambda _, batch: submitted.append(batch) or batch)

    def progress(done, _):
        ahead.append(len(submitted) - done // 10)

    rewrite_file(posts(200), tmp_path / "out.csv", drawing(), chunk_size=10, progress=progress)
    assert (len(submitted), max(ahead)) == (20, 2)


def test_a_workers_error_reaches_the_user(posts, drawing, tmp_path):
    with pytest.raises(InputError, match="none of the known classes"):
        rewrite_file(posts(), tmp_path / "out.csv", drawing(), label_column="who", workers=2)
    assert not multiprocessing.active_children()


def test_a_dead_worker_stops_the_run_and_it_resumes(posts, drawing, tmp_path):
    def kill_one(done, _):
        if done == 10:
            multiprocessing.active_children()[0].kill()

    source, output = posts(200), tmp_path / "out.csv"
    with pytest.raises(UnprofileError, match="worker process died"):
        rewrite_file(source, output, drawing(), workers=2, chunk_size=10, progress=kill_one)
    assert rewrite_file(source, output, drawing(), chunk_size=10, resume=True).resumed >= 10


def test_workers_do_not_outlive_a_killed_parent(posts, start, tmp_path):
    process = start(posts(5000), "-o", tmp_path / "out.csv", "--workers", 2, "--chunk-size", 10)
    while process.poll() is None and not (tmp_path / ".checkpoint.out.csv").exists():
        time.sleep(0.01)
    children = psutil.Process(process.pid).children()
    process.kill()
    # Standard error closes only when the last process that shares it has gone.
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert len(children) >= 2
