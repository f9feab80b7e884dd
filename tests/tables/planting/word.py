"""Word documents that hold a name in one place each."""

import io

from docx.opc.packuri import PackURI
from docx.opc.part import Part
from PIL import ExifTags, Image

from tests.tables.builders import (
    WORD_PLACES,
    W,
    add_link,
    add_xml,
    element,
    field_xml,
    run_xml,
    word_document,
)
from unprofile.tables.formats.word.vocabulary import NAMESPACES

OFFICE = NAMESPACES["r"]
SAID = "The radiator in the waiting room was cold all morning."
SHOWN = run_xml("the carpet")


def photograph(artist, size=(40, 20)):
    exif, stream = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Artist] = artist
    Image.new("RGB", size, "red").save(stream, "JPEG", exif=exif, comment=artist)
    return stream


def drawing(content, uri, names=""):
    return (
        '<w:drawing><wp:inline><wp:extent cx="1800000" cy="900000"/>'
        f'<wp:docPr id="7" {names or "name=" + repr("Shape")}/>'
        f'<a:graphic><a:graphicData uri="{uri}">{content}</a:graphicData></a:graphic>'
        "</wp:inline></w:drawing>"
    )


def text_box(text, name="Text Box"):
    """In both of the forms that Word stores."""
    box = f"<w:txbxContent><w:p>{run_xml(text)}</w:p></w:txbxContent>"
    outline = '<wps:spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></wps:spPr>'
    shape = f'<wps:wsp><wps:cNvSpPr txBox="1"/>{outline}<wps:txbx>{box}</wps:txbx><wps:bodyPr/>'
    new = drawing(f"{shape}</wps:wsp>", NAMESPACES["wps"], f'name="{name}"')
    old = f'<w:pict><v:shape id="{name}"><v:textbox>{box}</v:textbox></v:shape></w:pict>'
    forms = f'<mc:Choice Requires="wps">{new}</mc:Choice><mc:Fallback>{old}</mc:Fallback>'
    return f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"


def control(settings, shown=SHOWN):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{shown}</w:sdtContent></w:sdt>"


def form_field(code, settings):
    return field_xml(code, "", f"<w:ffData>{settings}</w:ffData>")


def bookmark(name):
    return f'<w:bookmarkStart w:id="1" w:name="{name}"/>{SHOWN}<w:bookmarkEnd w:id="1"/>'


def _spelt(template, text):
    return template.replace("{name}", text).replace("{a_b}", text.replace(" ", "_"))


def _inline(template):
    return lambda d, text: add_xml(d, f"<w:p>{_spelt(template, text)}</w:p>")


def _setting(template):
    return lambda d, text: d.settings.element.append(element(_spelt(template, text)))


def _part(name, relation, content="<a>{name}</a>", use=""):
    def add(document, text):
        blob = _spelt(content, text).encode()
        part = Part(PackURI(_spelt(name, text)), "application/xml", blob, document.part.package)
        key = document.part.relate_to(part, f"{OFFICE}/{relation}")
        if use:
            add_xml(document, use.replace("{key}", key))

    return add


def _graphic(content, kind):
    uri = f"http://schemas.openxmlformats.org/drawingml/2006/{kind}"
    return f"<w:p><w:r>{drawing(content, uri)}</w:r></w:p>"


def _picture(document, text):
    picture = document.add_picture(photograph(text))._inline
    picture.docPr.set("descr", f"{text} standing by the damp wall")
    picture.docPr.set("title", f"C:\\Users\\{text.replace(' ', '.').lower()}\\wall.jpg")
    picture.graphic.graphicData.pic.nvPicPr.cNvPr.set("name", f"{text}.jpg")


def _watermark(document, text):
    shape = f'<v:shape type="#_x0000_t136"><v:textpath string="Copy for {text}"/></v:shape>'
    header = document.sections[0].header.paragraphs[0]
    header._p.append(element(f"<w:r><w:pict>{shape}</w:pict></w:r>"))


def _style(document, text):
    document.add_paragraph(SAID, document.styles.add_style(f"{text} Heading", 1))


def _numbering(document, text):
    level = document.part.numbering_part.element.xpath("//w:lvlText")[0]
    level.set(level.keys()[0], f"Question %1 from {text}:")


def _font(document, text):
    document.add_paragraph().add_run(SAID).font.name = f"{text} Hand"


def _theme(document, text):
    theme = document.part.part_related_by(f"{OFFICE}/theme")
    theme._blob = theme.blob.replace(b'name="Office', f'name="{text}'.encode())


def _table_caption(document, text):
    caption = element(f'<w:tblCaption w:val="Answers given by {text}"/>')
    document.add_table(1, 1)._tbl.tblPr.append(caption)


def _cover_table(document, text):
    rows = [("Study", "Waiting rooms"), ("Participant name", text), ("Age", "43")]
    for row, said in zip(document.add_table(3, 2).rows, rows, strict=True):
        row.cells[0].text, row.cells[1].text = said


def _teams(document, text):
    for line in (f"Call with {text}-20240309_104107-Meeting Recording", "12m 4s"):
        document.add_paragraph(line)
    for time in ("0:03", "0:11"):
        document.add_paragraph(f"\nSpeaker 1   {time}\n{SAID}")


_PLACES = {
    **WORD_PLACES,
    "bookmark": _inline(
        bookmark("{a_b}")
        + field_xml("<w:r><w:instrText> REF {a_b} \\h</w:instrText></w:r>", "this")
        + f'<w:hyperlink w:anchor="{{a_b}}">{SHOWN}</w:hyperlink>'
    ),
    "link's address": lambda d, t: add_link(d, "here", f"https://a.org/{t.replace(' ', '-')}"),
    "link field": lambda d, t: add_xml(d, f"<w:p>{field_xml(f'HYPERLINK {t!r}', 'here')}</w:p>"),
    "simple field": _inline(f'<w:fldSimple w:instr="FILLIN \\d {{a_b}}">{SHOWN}</w:fldSimple>'),
    "author field": _inline(f'<w:fldSimple w:instr="AUTHOR">{run_xml("{a_b}")}</w:fldSimple>'),
    "contents field": _inline(
        field_xml(run_xml('TOC \\o "1-3" \\t "{name},1"', "instrText"), "Contents")
    ),
    "inner field": _inline(
        field_xml(run_xml("IF ", "instrText") + field_xml("MERGEFIELD who", "{name}"), "yes")
    ),
    "control's tag": _inline(control('<w:tag w:val="{a_b}"/>')),
    "control's list": _inline(
        control('<w:comboBox w:lastValue="{name}"><w:listItem w:value="{name}"/></w:comboBox>')
    ),
    "placeholder": _part(
        "/word/glossary/document.xml",
        "glossaryDocument",
        f"<w:glossaryDocument {W}><w:docParts><w:docPart><w:docPartBody><w:p>{run_xml('{name}')}"
        "</w:p></w:docPartBody></w:docPart></w:docParts></w:glossaryDocument>",
    ),
    "form's default": _inline(
        form_field("FORMTEXT", '<w:textInput><w:default w:val="{name}"/></w:textInput>')
    ),
    "form's list": _inline(
        form_field("FORMDROPDOWN", '<w:ddList><w:listEntry w:val="{name}"/></w:ddList>')
    ),
    "mail merge": _setting('<w:mailMerge><w:query w:val="SELECT * FROM {a_b}"/></w:mailMerge>'),
    "protection": _setting('<w:writeProtection w:cryptProvider="{name}"/>'),
    "permission": _inline('<w:permStart w:id="3" w:ed="{a_b}@a.org"/><w:permEnd w:id="3"/>'),
    "smart tag": _inline(
        '<w:smartTag w:element="PersonName"><w:smartTagPr><w:attr w:name="ProductID" '
        f'w:val="{{name}}"/></w:smartTagPr>{SHOWN}</w:smartTag>'
    ),
    "watermark": _watermark,
    "picture": _picture,
    "shape's name": _inline(text_box(SAID, "{name}")),
    "shape's text": _inline(text_box("I spoke to {name}.")),
    "signature line": _inline(
        '<w:r><w:pict><v:shape><o:signatureline o:suggestedsigner="{name}"/>'
        "</v:shape></w:pict></w:r>"
    ),
    "chart": _part("/word/charts/c.xml", "chart", use=_graphic('<c:chart r:id="{key}"/>', "chart")),
    "SmartArt": _part(
        "/word/diagrams/data1.xml",
        "diagramData",
        use=_graphic('<dgm:relIds r:dm="{key}"/>', "diagram"),
    ),
    "embedded file": _part(
        "/word/embeddings/{a_b}.bin",
        "oleObject",
        use='<w:p><w:r><w:object><o:OLEObject r:id="{key}"/></w:object></w:r></w:p>',
    ),
    "inserted document": _part("/word/chunk.xml", "aFChunk", use='<w:altChunk r:id="{key}"/>'),
    "equation": _inline("<m:oMath><m:r><m:t>x = {name}</m:t></m:r></m:oMath>"),
    "hidden text": _inline("<w:r><w:rPr><w:vanish/></w:rPr><w:t>{a_b}</w:t></w:r>"),
    "comment's author": lambda d, t: d.add_comment(d.paragraphs[0].runs, "Check this.", t),
    "unused header": _part(
        "/word/header9.xml", "header", f"<w:hdr {W}><w:p>{run_xml('{a_b}')}</w:p></w:hdr>"
    ),
    "sensitivity label": _part("/docMetadata/LabelInfo.xml", "classificationlabels"),
    "custom XML": _part("/customXml/item9.xml", "customXml"),
    "style": _style,
    "numbering": _numbering,
    "font": _font,
    "theme": _theme,
    "table's caption": _table_caption,
    "cover sheet": lambda d, t: d.paragraphs[0].insert_paragraph_before(f"Name: {t}"),
    "cover table": _cover_table,
    "recording's title": _teams,
    "unknown part": _part("/{a_b}/notes.xml", "notes"),
    "unknown element": _inline('<x:note xmlns:x="urn:{a_b}" by="{name}">{name}</x:note>'),
    "unknown attribute": _inline('<w:r w:by="{name}"><!-- {name} --><w:t>Yes.</w:t>{name}</w:r>'),
}


def _writer(add):
    def write(path, text):
        add(document := word_document(SAID), text)
        document.save(path)

    return write


def plant_all(path, text, but=()):
    document = word_document(SAID)
    for place, add in _PLACES.items():
        if place not in but:
            add(document, text)
    document.save(path)


PLACES = {f"{place}.docx": _writer(add) for place, add in _PLACES.items()}
