import os
import resource
import signal
import time
from dataclasses import replace

import pytest

from unprofile import InputError, Options, Rewriter, UnprofileError
from unprofile.run import checkpoint, rewrite_file
from unprofile.tables.table import read_table


def interrupt(source, output, options, after=20, **keywords):
    def progress(done, _):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rewrite_file(source, output, options, chunk_size=10, progress=progress, **keywords)
    assert not output.exists()
    return output.with_name(f".checkpoint.{output.name}")


@pytest.mark.parametrize("format", ["csv", "jsonl.gz", "json", "parquet", "xlsx"])
def test_resuming_gives_the_bytes_of_an_unbroken_run(posts, drawing, tmp_path, format):
    source, whole, output = (tmp_path / f"{name}.{format}" for name in ("source", "whole", "out"))
    rewrite_file(posts(), source, Options(method="plain"))
    rewrite_file(source, whole, drawing(), chunk_size=10, log=tmp_path / "whole.log")
    interrupt(source, output, drawing(), log=tmp_path / "out.log")
    interrupt(source, output, drawing(), after=40, resume=True)
    summary = rewrite_file(
        source, output, drawing(), chunk_size=10, resume=True, log=tmp_path / "out.log"
    )
    assert (summary.resumed, summary.rows) == (40, 60)
    assert output.read_bytes() == whole.read_bytes()
    assert (tmp_path / "out.log").read_bytes() == (tmp_path / "whole.log").read_bytes()
    assert not [name for name in os.listdir(tmp_path) if name.startswith(".")]


def test_a_line_cut_short_is_done_again(posts, drawing, tmp_path):
    journal = interrupt(source := posts(), output := tmp_path / "out.csv", drawing(), after=30)
    journal.write_bytes(journal.read_bytes()[:-25])
    assert rewrite_file(source, output, drawing(), chunk_size=10, resume=True).resumed == 20
    rewrite_file(source, tmp_path / "whole.csv", drawing())
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_a_change_is_refused_and_named(posts, drawing, word_lists, tmp_path):
    journal = interrupt(source := posts(), output := tmp_path / "out.csv", drawing())
    saved = journal.read_bytes()

    def refused(named, options, **keywords):
        with pytest.raises(InputError, match=f"Can't resume.*: {named}"):
            rewrite_file(source, output, options, chunk_size=10, resume=True, **keywords)
        assert journal.read_bytes() == saved

    refused("seed", drawing(seed=1))
    refused("seed", drawing(seed=None))
    refused("method", replace(drawing(), method="removal"))
    refused("columns", drawing(), drop=["who"])
    with open(word_lists[0].partition("=")[2], "a") as stream:
        stream.write("\nnice")
    refused("the profile or word lists", drawing())
    source.write_bytes(source.read_bytes().replace(b"Visit 59", b"Visit 95"))
    refused("the input", drawing())


def test_a_resumed_run_keeps_the_translator_that_was_chosen(posts, tmp_path, monkeypatch):
    def choose(default):
        def details(self):
            return {"translator": self.options.translator or default, "pivots": "fr"}

        monkeypatch.setattr(Rewriter, "details", property(details))

    options = Options(method="plain")
    choose("weak")
    interrupt(source := posts(), output := tmp_path / "out.csv", options)
    choose("strong")
    with monkeypatch.context() as patch, pytest.raises(UnprofileError, match="rows had weak as"):
        patch.setattr(checkpoint.Checkpoint, "with_chosen_models", lambda self, options: options)
        rewrite_file(source, output, options, chunk_size=10, resume=True)
    summary = rewrite_file(source, output, options, chunk_size=10, resume=True)
    assert (summary.resumed, summary.details["translator"]) == (20, "weak")


def test_much_saved_work_is_not_thrown_away_unasked(posts, drawing, tmp_path, monkeypatch):
    interrupt(source := posts(), output := tmp_path / "out.csv", drawing())
    monkeypatch.setattr(checkpoint, "PRECIOUS_SECONDS", -1)
    with pytest.raises(InputError, match="`resume` to go on"):
        rewrite_file(source, output, drawing())
    assert rewrite_file(source, output, drawing(), force=True).resumed == 0


def test_the_journal_holds_no_seed_and_nothing_that_the_output_will_not(tmp_path):
    rows = "The soup was cold!!! Ask ana@example.org,It was a quiet secret.\n" * 30
    (source := tmp_path / "in.csv").write_text("a,b\n" + rows)
    options = Options(method="plain", seed=918273645)
    for flagged, absent in (("blank", []), ("drop", ["soup"])):
        output = tmp_path / f"{flagged}.csv"
        settings = {"columns": ["a", "b"], "flagged": flagged, "flag": "unchanged"}
        journal = interrupt(source, output, options, after=10, **settings)
        assert not any(
            word in journal.read_text() for word in ["ana@", "secret", "918273645", *absent]
        )
        assert journal.stat().st_mode & 0o777 == 0o600


def test_with_no_seed_an_author_keeps_one_draw_across_a_resume(posts, drawing, tmp_path):
    (source := tmp_path / "in.csv").write_text(
        "who,text\n" + "".join(f"w{n % 20},Visit {n} was lovely and solid.\n" for n in range(60))
    )
    interrupt(source, output := tmp_path / "out.csv", drawing(None), author="who")
    rewrite_file(source, output, drawing(None), author="who", chunk_size=10, resume=True)
    draws = [
        text.endswith(("solid.", "decent.", "proper.", "sound."))
        for text in read_table(output).column("text")
    ]
    assert draws[:20] == draws[20:40] == draws[40:]


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT, "full disk"])
def test_a_real_process_resumes(posts, drawing, start, tmp_path, blow):
    source, output, journal = posts(1000), tmp_path / "out.csv", tmp_path / ".checkpoint.out.csv"
    arguments = (source, "-o", output, "--chunk-size", 10)
    if blow == "full disk":
        limit = (20_000, 20_000)
        process = start(
            *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        )
    else:
        # A suite started in the background would hand down an ignored Ctrl-C.
        process = start(*arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 3000):
            time.sleep(0.001)
        process.send_signal(blow)
    message = process.communicate()[1]
    assert process.returncode != 0 and not output.exists()
    assert "Traceback" not in message
    assert ("--resume" in message) == (blow != signal.SIGKILL)

    assert rewrite_file(source, output, drawing(), chunk_size=10, resume=True).resumed > 0
    rewrite_file(source, tmp_path / "whole.csv", drawing())
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert sorted(os.listdir(tmp_path)) == ["in.csv", "out.csv", "whole.csv"]
