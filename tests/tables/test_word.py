import io
import posixpath
import random
import re
import zipfile

import docx
import pytest
from lxml import etree
from PIL import Image

from tests.tables.builders import (
    BY,
    WORD_PLACES,
    add_link,
    add_note,
    add_xml,
    element,
    field_xml,
    run_xml,
    unzipped,
    word_document,
)
from tests.tables.planting import word as planting
from unprofile import InputError
from unprofile.tables.pictures import without_metadata
from unprofile.tables.source import Reading
from unprofile.tables.spreading import spread
from unprofile.tables.table import read_table

SAID = "my husband and I think the buses are sooo slow"
TIMES = ("0:03", "1:02:11")


def texts_of(path):
    return [paragraph.text for paragraph in docx.Document(path).paragraphs]


def body_of(path):
    return zipfile.ZipFile(path).read("word/document.xml").decode()


def saved_with(tmp_path, *paragraphs):
    document = word_document()
    for xml in paragraphs:
        add_xml(document, f"<w:p>{xml}</w:p>")
    document.save(path := tmp_path / "t.docx")
    return path


def assert_nothing_dangles(path):
    archive = zipfile.ZipFile(path)
    parts = {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    reached = set()
    for name, xml in parts.items():
        folder, file = posixpath.split(name)
        if name.endswith(".rels"):
            targets = re.findall('Target="(.*?)"', xml)
            reached |= {posixpath.join(posixpath.dirname(folder), each) for each in targets}
        elif name.endswith(".xml"):
            etree.fromstring(archive.read(name))
            keys = re.findall('Id="(.*?)"', parts.get(f"{folder}/_rels/{file}.rels", ""))
            assert set(re.findall(r' r:\w+="(.*?)"', xml)) <= set(keys)
    assert reached == {name for name in parts if name.startswith("word/") and "_rels" not in name}
    typed = set(re.findall('PartName="/(.*?)"', parts["[Content_Types].xml"]))
    assert typed == {name for name in reached if name.endswith(".xml")}
    xml = "".join(parts.values())

    def ids(pattern):
        return set(re.findall(f'<w:{pattern} [^>]*?w:id="(.*?)"(?! w:type)', xml))

    for kind in ("footnote", "endnote", "comment"):
        assert ids(f"{kind}Reference") == ids(kind)
    assert ids("commentRangeStart") == ids("commentRangeEnd") <= ids("comment")
    assert ids("bookmarkStart") == ids("bookmarkEnd")
    wanted = re.findall(r'(?:w:anchor="|REF )(\w+)', xml)
    assert set(wanted) <= set(re.findall('<w:bookmarkStart [^>]*w:name="(.*?)"', xml))
    assert xml.count('"begin"') == xml.count('fldCharType="end"')
    styles = re.findall('<w:(?:[pr]Style|tblStyle|basedOn) w:val="(.*?)"', xml)
    assert set(styles) <= set(re.findall('w:styleId="(.*?)"', xml))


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
    for add in WORD_PLACES.values():
        add(document, SAID)
    document.save(path := tmp_path / "t.docx")
    output, summary = rewritten(path)
    assert not re.search("husband|Greta|GH|2024-03|<w:(?:ins|del) ", unzipped(output))
    assert [c.text for c in docx.Document(output).comments] == [read_table(output).texts("text")[0]]
    assert summary.rewritten == 14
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


@pytest.mark.parametrize("keep_pictures", [False, True])
def test_a_copy_is_whole_and_says_what_it_lacks(tmp_path, rewritten, keep_pictures):
    planting.plant_all(path := tmp_path / "t.docx", "Imogen Thackeray")
    output, summary = rewritten(path, reading=Reading(keep_pictures=keep_pictures))
    assert not re.search("(?i)imogen|thackeray", unzipped(output))
    assert_nothing_dangles(output)
    assert len(docx.Document(output).inline_shapes) == 2 + keep_pictures
    assert ("pictures" in summary.left_out) != keep_pictures
    assert {"charts", "SmartArt", "hidden text", "parts of unknown kinds"} < set(summary.left_out)
    assert len(read_table(output).texts("text")) == len(read_table(path).texts("text"))


def test_what_has_lost_its_other_half_goes(tmp_path, rewritten):
    document = word_document(SAID)
    add_note(document, "A note on the tram.")
    document.add_comment(document.add_paragraph("x").runs, "A remark on the tram.")
    for reference in document.element.xpath("//w:footnoteReference | //w:commentReference"):
        (run := reference.getparent()).addprevious(deletion := element(f"<w:del {BY}/>"))
        deletion.append(run)
    for xml in (
        '<w:r><w:endnoteReference w:id="5"/></w:r><w:bookmarkStart w:id="1" w:name="a"/>',
        field_xml(" PAGEREF a ", "3") + '<w:r><w:fldChar w:fldCharType="begin"/></w:r>',
        f'<w:hyperlink w:anchor="a">{run_xml("Above")}</w:hyperlink>',
    ):
        add_xml(document, f"<w:p>{xml}</w:p>")
    document.save(path := tmp_path / "t.docx")
    assert_nothing_dangles(output := rewritten(path)[0])
    assert "tram" not in unzipped(output)
    assert texts_of(output)[-2:] == ["3", "Above"]


def test_fields_that_point_into_the_document_still_work(tmp_path, rewritten):
    codes = ['TOC \\o "1-3" \\h', "PAGE \\* roman", "SEQ Figure \\* ARABIC", "PAGEREF pIKE \\h"]
    fields = (field_xml(code, "1") for code in [*codes, 'HYPERLINK \\l "Pike"', "DATE"])
    xml = body_of(rewritten(saved_with(tmp_path, planting.bookmark("Pike"), *fields))[0])
    kept = [*codes[:3], "PAGEREF Bookmark1 \\h", 'HYPERLINK \\l "Bookmark1"']
    assert re.findall("<w:instrText[^>]*> (.*?) <", xml) == kept
    assert 'w:name="Bookmark1"' in xml


def test_a_form_keeps_its_answers(tmp_path):
    entries = '<w:listEntry w:val="Bus"/><w:listEntry w:val="Tram"/>'
    path = saved_with(
        tmp_path,
        planting.form_field("FORMDROPDOWN", f'<w:ddList><w:result w:val="1"/>{entries}</w:ddList>'),
        planting.form_field("FORMCHECKBOX", "<w:checkBox><w:checked/></w:checkBox>"),
        planting.form_field("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/></w:checkBox>'),
        planting.control('<w:alias w:val="Floor"/>'),
        planting.text_box("Said once"),
    )
    assert read_table(path).texts("text") == ["Tram", "☒", "☐", "the carpet", "Said once"]


def test_a_link_keeps_its_words_and_a_style_its_look(tmp_path, rewritten):
    document = word_document()
    (hidden := document.styles.add_style("Aside", 2)).font.hidden = True
    (own := document.styles.add_style("Pike Quote", 1)).font.name = "Times New Roman"
    document.add_paragraph("Shown", own).add_run(" and not", hidden)
    add_link(document, "Our page", "https://example.org/pike")
    document.save(path := tmp_path / "t.docx")
    styled, link = docx.Document(rewritten(path)[0]).paragraphs
    assert (styled.text, link.text, link.hyperlinks) == ("Shown", "Our page", [])
    assert (styled.style.name, styled.style.font.name) == ("Quote Style 2", "Times New Roman")


def test_measures_stay_as_google_docs_writes_them(tmp_path, rewritten):
    spacing = '<w:spacing w:line="275.9999942779541" w:lineRule="auto"/>'
    path = saved_with(tmp_path, f"<w:pPr>{spacing}</w:pPr>{run_xml(SAID)}")
    assert spacing in body_of(rewritten(path)[0])


def test_a_kept_picture_is_only_the_pixels_that_show(tmp_path, rewritten):
    document = word_document(SAID)
    picture = document.add_picture(planting.photograph("Greta Holm"))._inline
    picture.xpath(".//a:blip")[0].addnext(element('<a:srcRect l="25000" b="50000"/>'))
    document.save(path := tmp_path / "t.docx")
    kept = zipfile.ZipFile(rewritten(path, reading=Reading(keep_pictures=True))[0]).read(
        "word/media/image1.jpeg"
    )
    assert b"Greta" not in kept
    assert Image.open(io.BytesIO(kept)).size == (30, 10)
    assert without_metadata(kept[:300]) is without_metadata(b"<svg/>") is None


def test_a_name_that_is_also_a_word_of_the_markup_stops_nothing(tmp_path, rewritten):
    turns = [f"{name}: {SAID}" for name in ("Val Lang", "Georgia Kern")]
    word_document(*turns * 2).save(path := tmp_path / "t.docx")
    assert [text[:9] for text in texts_of(rewritten(path)[0])[:2]] == ["[name 1]:", "[name 2]:"]


@pytest.mark.parametrize("columns", [0, 2, 4])
def test_a_cover_sheet_keeps_its_labels(tmp_path, rewritten, columns):
    sheet = {"Name": "Will Hope", "Date of birth": "3 May 81", "Employer": "Acme", "Mode": "online"}
    document = word_document(*(f"{k}: {v}" for k, v in sheet.items() if not columns))
    table = document.add_table(8 // columns if columns else 0, columns)
    for cell, text in zip(table._cells, sum(sheet.items(), ()), strict=False):
        cell.text = text
    for turn in ("Interviewer: who's at home?", f"Respondent: {SAID}"):
        document.add_paragraph(turn)
    document.save(path := tmp_path / "t.docx")
    output = rewritten(path)[0]
    cells = [cell.text for table in docx.Document(output).tables for cell in table._cells]
    assert (cells or ": ".join(texts_of(output)[:4]).split(": ")) == [
        *("Name", "[name]", "Date of birth", "[date]"),
        *("Employer", "[organisation]", "Mode", "online"),
    ]


@pytest.mark.parametrize("length", ["12m 4s", "1h 2m 14s", "48s"])
def test_a_teams_transcript_keeps_its_length_and_times(tmp_path, rewritten, length):
    turns = [f"\n{name}   {time}\nYes." for name in ("Pike, Joan", "Tom Holm") for time in TIMES]
    word_document(length, "Pike, Joan started transcription", *turns).save(tmp_path / "t.docx")
    assert texts_of(rewritten(tmp_path / "t.docx")[0]) == [
        length,
        "[name 1] started transcription",
        *(f"\n[name {n}]   {time}\nYes." for n in (1, 2) for time in TIMES),
    ]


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
