"""Word documents with every part that can hold text, for tests and benchmarks."""

import io
import re
import zipfile
from functools import cache

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

W = nsdecls("w", "r", "m", "a", "wp", "pic", "c", "dgm", "w14") + (
    ' xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
    ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    ' xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)
BY = 'w:id="9" w:author="Greta Holm" w:date="2024-03-09T20:15:00Z"'


def run_xml(text, tag="t"):
    return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def element(xml):
    return parse_xml(re.sub(r"^<([\w:]+)", rf"<\1 {W}", xml))


def add_xml(document, xml):
    document.element.body.insert(-1, element(xml))


def field_xml(code, shown, settings=""):
    """A field as Word writes it, with its code cut over two runs."""
    start = f'<w:r><w:fldChar w:fldCharType="begin">{settings}</w:fldChar></w:r>'
    divider, end = (f'<w:r><w:fldChar w:fldCharType="{k}"/></w:r>' for k in ("separate", "end"))
    if "<w:r>" not in code:
        code = run_xml(code[:9], "instrText") + run_xml(code[9:], "instrText")
    return start + code + divider + run_xml(shown) + end


def add_note(document, text, kind="footnote"):
    xml = f'<w:{kind}s {W}><w:{kind} w:id="2"><w:p>{run_xml(text)}</w:p></w:{kind}></w:{kind}s>'
    type = getattr(CONTENT_TYPE, f"WML_{kind.upper()}S")
    part = Part(PackURI(f"/word/{kind}s.xml"), type, xml.encode(), document.part.package)
    document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, f"{kind.upper()}S"))
    add_xml(document, f'<w:p><w:r><w:{kind}Reference w:id="2"/></w:r></w:p>')


def add_link(document, text, address, tip=""):
    key = document.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = f'<w:hyperlink r:id="{key}" w:tooltip="{tip}">{run_xml(text)}</w:hyperlink>'
    add_xml(document, f"<w:p>{link}</w:p>")


def _in_runs(document, text):
    paragraph = document.add_paragraph()
    for start in range(0, len(text), 7):
        paragraph.add_run(text[start : start + 7]).bold = start % 2 == 0


def _text_box(document, text):
    box = f"<w:txbxContent><w:p>{run_xml(text)}</w:p></w:txbxContent>"
    shape = f'<v:shape alt="{text}"><v:textbox>{box}'
    add_xml(document, f"<w:p><w:r><w:pict>{shape}</v:textbox></v:shape></w:pict></w:r></w:p>")


def _deleted_row(document, text):
    row = document.add_table(2, 1).rows[1]
    row.cells[0].text = text
    row._tr.insert(0, parse_xml(f"<w:trPr {W}><w:del {BY}/></w:trPr>"))


def _variable(document, text):
    xml = f'<w:docVars {W}><w:docVar w:name="draft" w:val="{text}"/></w:docVars>'
    document.settings.element.append(parse_xml(xml))


def _paragraph(template, tag="t"):
    return lambda d, text: add_xml(
        d, f"<w:p>{template.format(run_xml(text, tag), text=text)}</w:p>"
    )


WORD_PLACES = {
    "runs": _in_runs,
    "heading": lambda d, text: d.add_heading(text),
    "table": lambda d, text: (
        d.add_table(1, 1).cell(0, 0).add_table(1, 1).cell(0, 0).add_paragraph(text)
    ),
    "header": lambda d, text: d.sections[0].header.add_paragraph(text),
    "first footer": lambda d, text: d.sections[0].first_page_footer.add_paragraph(text),
    "footnote": add_note,
    "endnote": lambda d, text: add_note(d, text, "endnote"),
    "comment": lambda d, text: d.add_comment(
        d.add_paragraph().add_run("x"), text, "Greta Holm", "GH"
    ),
    "text box": _text_box,
    "inserted": _paragraph(f"<w:ins {BY}>{{}}</w:ins>"),
    "deleted": _paragraph(f"<w:del {BY}>{{}}</w:del>", "delText"),
    "moved": _paragraph(f"<w:moveFrom {BY}>{{}}</w:moveFrom>"),
    "deleted row": _deleted_row,
    "control": _paragraph("<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>"),
    "control's name": _paragraph('<w:sdt><w:sdtPr><w:alias w:val="{text}"/></w:sdtPr></w:sdt>'),
    "link": lambda d, text: add_link(d, text, "https://example.org/", tip=text),
    "title": lambda d, text: setattr(d.core_properties, "title", text),
    "description": lambda d, text: setattr(d.core_properties, "comments", text),
    "variable": _variable,
}


@cache
def _small_template():
    """Most of python-docx's template is styles for tables, which take long to copy."""
    document, stream = docx.Document(), io.BytesIO()
    for style in document.styles.element.xpath('w:style[@w:type="table"][w:tblStylePr]'):
        style.getparent().remove(style)
    document.save(stream)
    return stream.getvalue()


def word_document(*paragraphs):
    document = docx.Document(io.BytesIO(_small_template()))
    document.core_properties.author = document.core_properties.last_modified_by = "Greta Holm"
    for text in paragraphs:
        document.add_paragraph(text)
    return document


def unzipped(path):
    """Every part as one text, with and without its tags."""
    with zipfile.ZipFile(path) as archive:
        xml = " ".join(archive.read(name).decode(errors="replace") for name in archive.namelist())
    return xml + re.sub("<[^>]*>", "", xml)
