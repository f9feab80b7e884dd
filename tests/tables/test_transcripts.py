import random
import re
from pathlib import Path

import pytest
import webvtt

from unprofile import InputError, Rewriter
from unprofile.run.review import merge_review
from unprofile.tables import Reading, limits, read_table, write_table

FILES = Path(__file__).parents[1] / "data" / "files"
A, B = ("the soup was", "much too cold"), "we would go again"
# {0} and {1} are the halves of one sentence. All but the words must come back byte for byte.
LAYOUTS = {
    "zoom.vtt": "WEBVTT\r\n\r\n1\r\n00:00:01.000 --> 00:00:02.000\r\njoan’s iPhone: {0}\r\n\r\n"
    "2\r\n00:00:09.000 --> 00:00:10.000\r\njoan’s iPhone: {1}\r\n\r\n"
    "3\r\n00:00:10.000 --> 00:00:11.000\r\nSam Osei (he/him): {2}\r\n",
    "teams.vtt": "WEBVTT\n\na/1-0\n00:01.000 --> 00:02.000\n<v Pike, Joan>{0}\n{1}</v>\n\n"
    "NOTE Confidence: 0.9\n\n00:02.000 --> 00:03.000 line:0\n<v.loud Sam><i>{2}</i> [laughs]</v>",
    "youtube.vtt": "WEBVTT\nKind: captions\n\nSTYLE\n::cue {{ color: red }}\n\n"
    "00:01.000 --> 00:02.000\n \n{0}<00:01.500><c> {1}</c>\n\n"
    "00:08.000 --> 00:09.000\n[Music] {2}\n",
    "film.srt": "1\n00:00:01,000 --> 00:00:02,000\n{{\\an8}}{0}\n\n"
    "2\n00:00:02,100 --> 00:00:03,000\n"
    "{1}\n\n3\n00:00:03,000 --> 00:00:04,000\n- {2}\n\n",
    "labels.txt": "INTERVIEWER: {0} (long pause)\n  {1}\n\nP1 [00:01:02]: {2}\n",
    "otter.txt": "Joan Pike  0:03\n{0}\n{1}\n\nSam Osei  0:09\n{2}\n\nJoan Pike  0:12\n[laughs]\n",
    "ios.txt": "[09/03/2024, 20:15:02] Joan: {0} {1}\r\n[09/03/2024, 20:16:00] ~\u202fSam: {2}\r\n"
    "\u200e[09/03/2024, 20:17:00] Joan: \u200eimage omitted\r\n",
    "android.txt": "09.03.24, 20:15 - Joan: {0} {1} <This message was edited>\n"
    "3/9/24, 8:16\u202fPM - Sam: {2}",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_only_what_was_said_changes(saved, copy, name):
    path = saved(name, LAYOUTS[name].format(*A, B))
    assert read_table(path).texts("text")[:2] == [" ".join(A), B]
    assert copy(path).read_bytes() == LAYOUTS[name].format(*map(str.upper, (*A, B))).encode()


@pytest.mark.parametrize("name", [name for name in LAYOUTS if name.endswith((".vtt", ".srt"))])
@pytest.mark.parametrize("seed", range(20))
def test_any_rewrite_leaves_valid_cues(saved, copy, name, seed):
    draws, said = random.Random(seed), []

    def change(text):
        pool = [*text.split(), "a --> b", "R&D", "x < y", "\n\n", ","]
        new = " ".join(random.Random(f"{seed}{text}").choices(pool, k=size))
        said.append(new)
        return new

    size, path = draws.randrange(7), saved(name, LAYOUTS[name].format(*A, B))
    output, read = copy(path, change=change), webvtt.from_srt if ".srt" in name else webvtt.read
    before, after = read(path), read(output)
    assert [(c.start, c.end) for c in after] == [(c.start, c.end) for c in before]
    assert all(cue.text.strip() for cue in after)
    letters = [re.sub(r"\W", "", text) for text in read_table(output).texts("text")]
    assert "".join(letters) == "".join(re.sub(r"\W", "", text) for text in said[::2])


def test_a_pronoun_holds_across_speakers_and_chunks(rewritten, wording):
    output, summary = rewritten(FILES / "teams.vtt", rewriter=wording, chunk_size=1)
    first, _, last = (cue.text for cue in webvtt.read(output))
    assert "partner" in first and last.startswith("They say")
    assert "'Joan Pike', 'Sam Osei'" in summary.warnings[0]


def test_speakers_are_masked_as_they_are_in_the_words(saved, rewritten):
    said = (
        "Tamsin Okoro: I asked Ben Hall.\nBen Hall: thanks tamsin\nInterviewer: Is Tamsin here?\n"
    )
    rewriter = Rewriter(method="plain", mask="name", mask_as="numbered")
    settings = {"speakers": ["tamsin okoro", "Ben Hall"], "chunk_size": 1}
    output, _ = rewritten(saved("t.txt", said), rewriter=rewriter, **settings)
    numbers = [re.findall(r"\[name (\d)\]", line) for line in output.read_text().splitlines()]
    assert numbers == [["1", "2"], ["2", "1"], ["1"]]
    assert read_table(output).column("speaker") == ["[name 1]", "[name 2]", "Interviewer"]


def test_a_chat_keeps_its_times_and_no_message_is_empty(rewritten):
    path = FILES / "whatsapp_android.txt"
    output, _ = rewritten(path)
    before, after = (re.findall(r"(?m)^(.*M) - (.*?): (.*)", p.read_text()) for p in (path, output))
    assert [each[0] for each in after] == [each[0] for each in before]
    assert after[1][2] == "<Media omitted>" and after[2][1] == "[phone]"
    assert all(each[2].strip() for each in after)


def test_a_chats_notices_are_masked_and_not_reworded(saved, rewritten):
    path = saved("t.txt", "3/9/24, 8:15 PM - +44 7700 900123 joined using this group's link\n")
    assert rewritten(path)[0].read_text().endswith("- [phone] joined using this group's link\n")


def test_a_reviewed_transcript_is_merged(tmp_path, rewritten):
    sheet = tmp_path / "sheet.csv"
    keeping = Rewriter(method="plain", keep="family")
    output, _ = rewritten(
        FILES / "teams.vtt", rewriter=keeping, flagged="blank", flag="fact", review=sheet
    )
    assert webvtt.read(output)[0].text == "[removed]"
    table = read_table(sheet)
    row = {name: table.column(name)[0] for name in table.columns} | {"text": "We moved here."}
    write_table(sheet, table.columns, [row], force=True)
    merge_review(output, sheet, merged := tmp_path / "merged.vtt")
    assert webvtt.read(merged)[0].text == "We moved here."


@pytest.mark.parametrize(
    "text",
    [
        "Note: it rained\nEdit: it stopped\n",
        "Great place: we ate well\nthe rest was fine\nHonestly: never again\n",
        "10:30 is too late\n11:00 is worse\n",
    ],
)
def test_a_colon_makes_no_transcript(saved, text):
    assert read_table(saved("t.txt", text)).texts("text") == text.splitlines()


def test_mistakes_are_explained(saved, rewritten, monkeypatch):
    teams = FILES / "teams.vtt"
    with pytest.raises(InputError, match="The speakers are: 'Joan Pike', 'Sam Osei'"):
        rewritten(teams, speakers=["Jo"])
    with pytest.raises(InputError, match="only as a copy"):
        rewritten(teams, ".srt")
    with pytest.raises(InputError, match="doesn't start with WEBVTT"):
        rewritten(saved("t.vtt", "just words\n"))
    with pytest.raises(InputError, match="line 6: it has no line of times"):
        rewritten(saved("t.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nwords\n\nstray words\n"))
    monkeypatch.setattr(limits, "MAX_TRANSCRIPT_BYTES", 100)
    with pytest.raises(InputError, match="the limit for a transcript"):
        rewritten(teams)


def test_a_transcript_can_be_read_as_plain_text(saved, rewritten):
    path = saved("t.txt", "Joan: hi there\nSam: hello\n")
    assert rewritten(path, ".csv")[0].read_text().startswith("speaker,text\n[name 1],Hi")
    assert (
        rewritten(path, ".csv", reading=Reading(format="txt"))[0].read_text().startswith("text\n")
    )
