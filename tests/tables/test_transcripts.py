import io
import random
import re
from pathlib import Path

import pytest
import webvtt

from tests.tables.new_table import write_table
from unprofile import InputError, Rewriter
from unprofile.run.review import merge_review
from unprofile.tables import Reading, limits
from unprofile.tables.opening import open_sources
from unprofile.tables.questions import is_bare_answer
from unprofile.tables.source import writing
from unprofile.tables.speakers import is_role
from unprofile.tables.table import read_table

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
    "older teams.txt": "0:0:0.0 --> 0:0:3.4\nJoan Pike\n{0}\n0:0:3.4 --> 0:0:5.0\nJoan Pike\n{1}\n"
    "0:0:5.0 --> 0:0:7.0\nWill\n{2}\n",
    "cover.txt": "P1: Joan Pike\nAge: 43\n\nInterviewer: {0} {1}\nP1: {2} [she coughs]",
    "bold.md": "**Joan:** {0} {1}\n\n**Interviewer**: {2}\n",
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
        "Location: great, near the station\nStaff: friendly but slow\nloved the breakfast\n",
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


COVER = "Study: Heating\nParticipant: Imogen Thackeray\nAge: 43\tSex: female\nLength: 00:41:10\n\n"
TALK = "Interviewer: How was it?\n\nParticipant: It was cold.\n\nFaith: I agree with that.\n"


def test_a_cover_sheet_keeps_its_labels_and_gives_the_cast(saved, rewritten):
    (source,) = open_sources(path := saved("t.txt", COVER + TALK), Reading())
    assert source.cast == {"Participant": "Imogen Thackeray"}
    assert list(source.speakers) == ["Interviewer", "Participant", "Faith"] and source.rows == 3
    cover = "Study: Heating\nParticipant: [name]\nAge: [age]\tSex: [gender]\nLength: 00:41:10\n\n"
    assert rewritten(path)[0].read_text().startswith(cover + "Interviewer: How was it?")


@pytest.mark.parametrize("mask", ["[name {}]", "person-3fa2c9d{}", "Robin Ashby {}"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_any_mask_reads_back_as_the_same_turns(saved, name, mask):
    (source,) = open_sources(saved(name, LAYOUTS[name].format(*A, B)), Reading())
    named = [who for who in source.speakers if not is_role(who)]
    source.masks = {who: mask.format(number) for number, who in enumerate(named, 1)}
    with writing(source.writer(stream := io.BytesIO(), [])) as send:
        for record in source.scan():
            send((record, {}))
    (again,) = open_sources(saved("again-" + name, stream.getvalue()), Reading())
    assert list(again.speakers) == [source.masks.get(who, who) for who in source.speakers]
    assert again.rows == source.rows


def test_notes_are_masked_inside_and_marks_stay(saved, rewritten):
    notes = "[laughs] [DOOR SLAMS] [DESMOND OKONJO ENTERS] [gives her number, 07700 900412]"
    path = saved("t.txt", f"Interviewer: Go on.\nParticipant: It was cold. {notes}\n")
    masked = "It was cold. [laughs] [DOOR SLAMS] [SOMEONE ENTERS] [gives her number, [phone]]"
    assert rewritten(path)[0].read_text().endswith(masked + "\n")
    assert read_table(rewritten(path, ".csv")[0]).column("text")[1] == masked


@pytest.mark.parametrize(
    "name, layout",
    [
        ("t.txt", "Interviewer: {}\nP1: {}\n"),
        ("t.md", "**Interviewer:** {}\n\n**P1:** {} It is a nice town.\n"),
        ("chat.txt", "3/9/24, 8:15 PM - Joan: {}\n3/9/24, 8:16 PM - Sam: {}\n"),
        ("t.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n{}\n\n00:02.000 --> 00:03.000\n{}\n"),
        ("t.srt", "1\n00:00:01,000 --> 00:00:02,000\n- {}\n- {}\n"),
    ],
)
def test_a_short_answer_is_read_with_its_question(saved, rewritten, name, layout):
    question = "Thank you. And where do you live now?"
    output, _ = rewritten(saved(name, layout.format(question, "Reading.")))
    assert "[place]." in output.read_text() and "Reading" not in output.read_text()


@pytest.mark.parametrize(
    "question, answer, is_bare",
    [
        ("Can you tell me your age, please?", "Forty-two.", True),
        ("What do you do for a living, Joan?", "Erm, a midwife.", True),
        ("Where did you grow up?", "Near Bath", True),
        ("And your first name?", "Will.", True),
        ("What is your religion?", "I'd rather not.", False),
        ("Where do you live?", "Sorry?", False),
        ("Do you like your job?", "Mostly.", False),
        ("How is your health?", "Fine.", False),
        ("What did you think of the doctor?", "Lovely.", False),
        ("What do you like about your job?", "The people.", False),
        ("What is your view of the town?", "Lovely.", False),
        ("Where do you live? And is it warm?", "Freezing.", False),
        ("How many minutes did you wait?", "Seventeen.", False),
    ],
)
def test_only_a_question_for_one_thing_has_a_bare_answer(question, answer, is_bare):
    assert is_bare_answer(answer, question) is is_bare


def test_styles_and_regions_still_point_at_their_cues(saved, rewritten):
    text = (
        'WEBVTT\n\nSTYLE\n::cue(v[voice="Joan"]), ::cue(.okonjo), ::cue(#okonjo) {color:#fff}\n\n'
        "REGION\nid:okonjo\nwidth:40%\n\nokonjo\n00:01.000 --> 00:02.000 region:okonjo line:0\n"
        "<v Joan><c.okonjo.loud>It was cold.</c>\n"
    )
    output, summary = rewritten(saved("t.vtt", text))
    assert output.read_text() == text.replace("okonjo", "id-1").replace("Joan", "[name 1]")
    assert webvtt.read(output)[0].identifier == "id-1" and summary.left_out


@pytest.mark.parametrize("seed", range(8))
def test_rolling_captions_repeat_their_new_words_and_keep_their_rows(saved, copy, seed):
    draws = random.Random(seed)
    pool = ["the", "soup", "was", "cold", "and", "Imogen", "07700", "late."]
    text, shown, second = "WEBVTT\n", " ", 0
    for number in range(80):
        words = [f"w{number}", *draws.choices(pool, k=4)]
        at = f"{(second := second + draws.choice([1, 1, 1, 1, 1, 5])) // 60:02}:{second % 60:02}"
        timed = "".join(f"<{at}.{n}00><c> {word}</c>" for n, word in enumerate(words[1:], 1))
        text += f"\n{at}.000 --> {at}.900\n{shown}\n{words[0]}{timed}\n"
        text += f"\n{at}.900 --> {at}.990\n{(shown := ' '.join(words))}\n \n"

    def change(said):
        own = random.Random(said)
        return " ".join(own.choice([word, word, "", *pool]) for word in said.split())

    output = copy(path := saved("t.vtt", text), change=change)
    cues = [cue.text.strip().splitlines() for cue in webvtt.read(output)]
    for new, alone, above in zip(cues[2::2], cues[3::2], cues[4::2], strict=False):
        assert new[-1].split() == alone[0].split() == above[0].split()
    timings = re.compile(r"<\d[^>]*>|</?c>|.*-->.*")
    assert timings.findall(output.read_text()) == timings.findall(text)
    assert read_table(output).column("time") == read_table(path).column("time")


def test_a_number_is_hidden_whole_across_a_pause(saved, rewritten):
    cues = "1\n00:00:01,000 --> 00:00:02,000\nCall me on {}\n\n2\n00:00:30,000 --> 00:00:31,000\n{}"
    output, _ = rewritten(saved("t.srt", cues.format("07700", "900412 about it.\n")))
    assert [cue.text for cue in webvtt.from_srt(output)] == ["Call me on [phone]", "about it."]


# A line of an export, with what is personal in it and the mask that takes its place.
NOTICES = [
    ("09.03.24, 10:42 - {} hat {} hinzugefügt.", "Sam|Wiebke Sauerland", "[name 1]|[name]"),
    ("9/3/24, 8:15 p. m. - Se añadió a {}", "pepe fontanero", "[name]"),
    ("09/03/2024 à 10:41 - {} a quitté le groupe", "Élodie Marchand", "[name]"),
    ("9.3.2024 klo 10.41 - {}: <Media jätetty pois>", "Sam", "[name 1]"),
    (
        "2024/3/9 下午8:15 - {}: Standort: {}",
        "Sam|https://maps.google.com/?q=5,2",
        "[name 1]|[place]",
    ),
    ("[09.03.24, 10:41:00] {}: \u200eDu hast diese Gruppe erstellt.", "Ludlow Midwives", "[name]"),
    (
        "\u200e[09.03.24, 10:41:00] {}: \u200e<Anhang: 00000012-{}.vcf>",
        "Sam|Dawn Baker",
        "[name 1]|[name]",
    ),
    ("09.03.24, 10:42 - {}: Diese Nachricht wurde gelöscht", "Sam", "[name 1]"),
]


def test_a_chat_keeps_the_apps_wording_in_any_locale(saved, rewritten):
    before, after = (
        "\n".join(notice[0].format(*notice[side].split("|")) for notice in NOTICES)
        for side in (1, 2)
    )
    assert rewritten(saved("t.txt", before))[0].read_text() == after


def test_speakers_stay_apart_and_are_hidden_where_they_are_addressed(saved, rewritten):
    said = (
        "Will: Hope, can you start?\nHope: Will, what do you think? Will you come?\n"
        "Sam: Will said so.\nSam Osei: hi will\nTom 1: Hope you are well.\nTom 2: I will go.\n"
    )
    table = read_table(rewritten(saved("t.txt", said))[0])
    assert table.column("speaker") == [f"[name {number}]" for number in range(1, 7)]
    words = re.findall(r"(?i)(?:will|hope)\b ?\w*", " ".join(table.column("text")))
    assert words == ["Will you", "Hope you", "will go"]
