"""Facts in a run over a file: flags, counts, the review sheet and a document's numbers."""

import json

import pytest

from unprofile import Options
from unprofile.run import rewrite_file
from unprofile.tables.table import read_table

ANSWERS = "id,text\n1,Everything is fine.\n2,im a nurse in leeds\n3,my staff no. is 448210\n"


@pytest.fixture
def answers(tmp_path):
    (tmp_path / "in.csv").write_text(ANSWERS)
    return tmp_path / "in.csv"


def test_rows_with_facts_are_flagged_counted_and_withheld(command, answers, tmp_path):
    flags = ["--flag", "fact", "--flagged", "blank", "--log", "log.jsonl", "--review", "sheet.csv"]
    status, _, messages = command(
        "rewrite", answers, "-m", "plain", "--mask", "email", "-o", "out.csv", *flags
    )
    assert status == 0
    assert read_table(tmp_path / "out.csv").column("text") == ["Everything is fine.", None, None]
    log = (tmp_path / "log.jsonl").read_text().splitlines()
    assert [json.loads(line)["flags"] for line in log] == ["", "fact", "fact"]
    assert read_table(tmp_path / "sheet.csv").column("why") == ["fact (job, place)", "fact (id)"]
    assert "id 1, job 1, place 1" in messages and "never found" in messages


def test_a_row_is_flagged_for_being_unchanged_only_on_request(answers, tmp_path):
    options = Options(method="none", mask="id")
    summary = rewrite_file(answers, tmp_path / "a.csv", options)
    assert (summary.flagged, summary.facts) == ({"fact": 1}, {"job": 1, "place": 1})
    summary = rewrite_file(answers, tmp_path / "b.csv", options, flag="unchanged")
    assert summary.flagged == {"unchanged": 2}


def test_the_default_counts_what_it_hid_and_does_not_flag_its_own_words(command, answers, tmp_path):
    summary = rewrite_file(answers, tmp_path / "out.csv", Options(method="plain"))
    assert (summary.hidden, summary.flagged) == ({"job": 1, "place": 1, "id": 1}, {})
    command("review", "export", answers, "out.csv", "-o", "sheet.csv")
    assert len(read_table(tmp_path / "sheet.csv")) == 0


def test_the_sheet_can_take_every_row_during_or_after_the_run(command, answers, tmp_path):
    flags = ["--mask", "email", "--review-all"]
    command("rewrite", answers, "-m", "none", "-o", "out.csv", "--review", "a.csv", *flags)
    command("review", "export", answers, "out.csv", "-o", "b.csv", "--flag", "fact", *flags)
    for sheet in ("a.csv", "b.csv"):
        reasons = read_table(tmp_path / sheet).column("why")
        assert reasons == [None, "fact (job, place)", "fact (id)"]


def test_for_one_text_each_fact_is_named_with_the_option_that_hides_it(command):
    flags = ["-m", "none", "--mask", "family", "--mask-as", "general"]
    _, output, messages = command("rewrite", "--text", "My wife and I live in Leeds.", *flags)
    assert output == "My partner and I live in Leeds.\n"
    assert "partner" not in messages and "hidden: family 1" in messages
    assert 'place: "Leeds" (--mask place)' in messages


def test_a_document_keeps_its_numbers_across_chunks_and_an_interruption(tmp_path):
    story, output = tmp_path / "story.md", tmp_path / "out.md"
    story.write_text(
        "Write to @ann.\n\nWrite to @bob.\n\nWrite to @cat or @bob.\n\nWrite to @ann again.\n"
    )
    options = Options(method="none", mask_as="numbered")

    def interrupt(done, _):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rewrite_file(story, output, options, chunk_size=1, progress=interrupt)
    assert rewrite_file(story, output, options, chunk_size=1, resume=True).resumed == 2
    assert output.read_text().split("\n\n") == [
        "Write to [handle 1].",
        "Write to [handle 2].",
        "Write to [handle 3] or [handle 2].",
        "Write to [handle 1] again.\n",
    ]


def test_the_rows_of_a_table_are_numbered_apart(tmp_path):
    (tmp_path / "in.csv").write_text("text\nWrite to @ann now.\nWrite to @bob now.\n")
    options = Options(method="none", mask_as="numbered")
    rewrite_file(tmp_path / "in.csv", tmp_path / "out.csv", options)
    assert read_table(tmp_path / "out.csv").column("text") == ["Write to [handle 1] now."] * 2


@pytest.mark.parametrize("chunk_size", [1, 100])
def test_a_turn_knows_its_question_and_the_speakers_in_any_chunk(tmp_path, chunk_size):
    talk, output = tmp_path / "talk.txt", tmp_path / "out.txt"
    talk.write_text(
        "Interviewer: How old are you?\nPatience: Forty-two.\n"
        "Interviewer: How many chairs do we need?\nPatience: Forty-two.\n"
        "Interviewer: Patience is needed here.\n"
    )
    rewrite_file(talk, output, Options(method="none", mask="all"), chunk_size=chunk_size)
    turns = [line.partition(": ")[2] for line in output.read_text().splitlines()]
    assert (turns[1], turns[3], turns[4]) == ("[age].", "Forty-two.", "[name] is needed here.")
