import random
import re

import docx
import pytest

from tests.tables.builders import (
    BY,
    WORD_PLACES,
    add_link,
    add_xml,
    run_xml,
    unzipped,
    word_document,
)
from unprofile import InputError
from unprofile.tables import read_table
from unprofile.tables.spreading import spread

SAID = "my husband and I think the buses are sooo slow"


def test_styles_hold_where_an_edit_crosses_runs(tmp_path, rewritten):
    document = word_document()
    paragraph = document.add_paragraph("my hus")
    paragraph.add_run("band thinks the ").italic = True
    paragraph.add_run("buses").bold = True
    paragraph.add_run(" are slow\tand we don't\nlike the trams at all.")
    document.add_heading("Getting around")
    document.save(path := tmp_path / "t.docx")
    first, heading = docx.Document(rewritten(path)[0]).paragraphs
    assert [(run.text, run.italic, run.bold) for run in first.runs[:3]] == [
        ("My partner", None, None),
        (" thinks the ", True, None),
        ("buses", None, True),
    ]
    assert first.runs[3].text.startswith(" are slow\tand we do not\n")
    assert (heading.text, heading.style.name) == ("Getting around", "Heading 1")


def test_every_story_is_rewritten_and_no_author_is_left(tmp_path, rewritten):
    document = word_document(SAID)
    for name, add in WORD_PLACES.items():
        if name != "control's name":
            add(document, SAID)
    document.save(path := tmp_path / "t.docx")
    output, summary = rewritten(path)
    assert not re.search("husband|Greta|GH|2024-03|<w:(?:ins|del) ", unzipped(output))
    assert [c.text for c in docx.Document(output).comments] == [read_table(output).texts("text")[0]]
    assert summary.rewritten == 15
    first = output.read_bytes()
    assert rewritten(path)[0].read_bytes() == first


def test_tracked_changes_are_accepted(tmp_path):
    document = word_document()
    end = f"<w:pPr><w:rPr><w:del {BY}/></w:rPr></w:pPr>"
    old, new = run_xml("in Leeds ", "delText"), run_xml("here ")
    add_xml(document, f"<w:p>{end}{run_xml('I work ')}<w:del {BY}>{old}</w:del></w:p>")
    add_xml(document, f"<w:p><w:ins {BY}>{new}</w:ins>{run_xml('now.')}</w:p>")
    document.save(path := tmp_path / "t.docx")
    assert read_table(path).texts("text") == ["I work here now."]


def test_a_masked_link_loses_its_address(tmp_path, rewritten):
    document = word_document("Write to me.")
    add_link(document, "greta@example.org", "mailto:greta@example.org")
    document.save(path := tmp_path / "t.docx")
    assert "greta" not in unzipped(rewritten(path)[0]).lower()


@pytest.mark.parametrize("turn", ["{}: {}", "\n{}   0:03\n{}", "[00:01:02] {}:\t{}"])
def test_a_transcript_keeps_its_labels(tmp_path, rewritten, wording, turn):
    said = [("Interviewer", "who's at home?"), ("Joan Pike", f"{SAID} [laughs]")] * 2
    word_document(*(turn.format(*each) for each in said)).save(path := tmp_path / "t.docx")
    output, summary = rewritten(path, rewriter=wording, speakers=["Joan Pike"])
    asked, answered = (p.text for p in docx.Document(output).paragraphs[:2])
    assert asked == turn.format(*said[0])
    assert answered.startswith(turn.format("Joan Pike", "My partner"))
    assert answered.endswith(". [laughs]")
    assert "1 speaker: 'Joan Pike'" in summary.warnings[0]


def test_a_dropped_paragraph_is_emptied(tmp_path, rewritten):
    foreign = "Das Essen war sehr gut und wir kommen gerne wieder."
    word_document(SAID, foreign).save(path := tmp_path / "t.docx")
    output, _ = rewritten(path, flagged="drop", flag="not-english")
    assert [bool(p.text) for p in docx.Document(output).paragraphs] == [True, False]


def test_a_damaged_document_is_named(tmp_path, saved):
    word_document(SAID).save(path := tmp_path / "t.docx")
    with pytest.raises(InputError, match="not a Word document"):
        read_table(saved("cut.docx", path.read_bytes()[:5000]))


@pytest.mark.parametrize("seed", range(200))
def test_spreading_loses_and_adds_nothing(seed):
    draws = random.Random(seed)

    def text():
        return "".join(
            draws.choices(["so", "a", "don't", " ", " ", ", ", ".", "👍"], k=draws.randrange(12))
        )

    old, new = text(), text()
    cuts = [0, *sorted(draws.choices(range(len(old) + 1), k=3)), len(old)]
    pieces = [old[cuts[n] : cuts[n + 1]] for n in range(4)]
    assert "".join(spread(pieces, new)) == new
    assert len(spread(pieces, new)) == 4
