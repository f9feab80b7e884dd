"""Open a Word document without its history and its authors, and save it again."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from docx.opc.part import XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.package import Package
from lxml import etree

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.archives import Archive, require_small
from unprofile.tables.files import InputFile

#: The parts that hold paragraphs, in the order in which they are read.
_STORIES = (
    "document.main",
    "footnotes",
    "endnotes",
    "header",
    "footer",
    "comments",
    "document.glossary",
)
# Parts that name people, date their work, or keep a copy of the text.
_PRIVATE_PARTS = re.compile(
    r".*/(?:(?:core|extended|custom)-properties|thumbnail|people|commentsExtensible|customXml"
    r"|attachedTemplate|mailMerge\w+|recipientData|printerSettings|documenttasks|intelligence)"
)
_REMOVED = (
    "del moveFrom moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd rPrChange "
    "pPrChange sectPrChange tblPrChange tblPrExChange tblGridChange trPrChange tcPrChange "
    "numberingChange cellIns cellDel cellMerge dataBinding printerSettings smartTagPr "
    "trackRevisions rsids docVars attachedTemplate mailMerge"
)
_TELLING_PARTS = {
    "images": "/image",
    "charts or diagrams": "/(?:chart|diagramData)",
    "embedded files": "/(?:oleObject|package|aFChunk)",
    "the addresses behind links": "/hyperlink",
    "macros": "/vbaProject",
}


class WordPackage:
    def __init__(self, file: InputFile) -> None:
        try:
            with file.open_packed() as stream:
                fix = "Remove its pictures, or save it as txt."
                require_small(zipfile.ZipFile(stream), file, limits.MAX_DOCUMENT_BYTES, fix)
                self._package = Package.open(stream)
            self._forget_private_parts()
            parts: dict[str, list[Any]] = {}
            for part in self._package.iter_parts():
                parts.setdefault(_kind(part), []).append(part)
            wanted = [part for kind in (*_STORIES, "settings") for part in parts.get(kind, ())]
            #: Each part that may hold text, with its XML.
            self.roots = {
                p: p.element if isinstance(p, XmlPart) else parse_xml(p.blob) for p in wanted
            }
            if self.roots[self._package.main_document_part].tag != qn("w:document"):
                raise ValueError("Strict Open XML has other namespaces")
        except InputError:
            raise
        # A damaged document fails in python-docx with whatever its parser met first.
        except Exception:
            cause = f"{file.name} is not a Word document in the usual form, or is damaged."
            raise InputError(cause, "Save it again as docx.") from None
        for root in self.roots.values():
            _accept_changes(root)

    def paragraphs(self) -> Iterator[tuple[Any, Any]]:
        """Each with its part, in tables and text boxes too."""
        return ((part, p) for part, root in self.roots.items() for p in root.iter(qn("w:p")))

    def leftovers(self) -> list[str]:
        kinds = [relation.reltype for relation in self._package.iter_rels()]
        found = [
            what
            for what, pattern in _TELLING_PARTS.items()
            if any(re.search(f"{pattern}$", kind) for kind in kinds)
        ]
        for root in self.roots.values():
            codes = [node.text or "" for node in root.iter(qn("w:instrText"))]
            codes += [node.get(qn("w:instr"), "") for node in root.iter(qn("w:fldSimple"))]
            if re.search('HYPERLINK "|AUTHOR|LASTSAVEDBY|USERNAME|FILENAME|ADDIN', " ".join(codes)):
                found.append("fields that hold a link, a citation or a name")
            if next(root.iter(qn("w:listItem"), qn("w:listEntry"), qn("m:t")), None) is not None:
                found.append("equations or the choices of a form")
        return list(dict.fromkeys(found))

    def save(self, stream: IO[bytes]) -> None:
        for part, root in self.roots.items():
            if not isinstance(part, XmlPart):
                part._blob = etree.tostring(root, encoding="UTF-8", standalone=True)
        self._package.save(saved := io.BytesIO())
        with zipfile.ZipFile(saved) as dated, Archive(stream, "w") as undated:
            for name in dated.namelist():
                undated.writestr(name, dated.read(name))

    def _forget_private_parts(self) -> None:
        owners: list[Any] = [self._package, *self._package.iter_parts()]
        for owner in owners:
            for key, relation in list(owner.rels.items()):
                if _PRIVATE_PARTS.fullmatch(relation.reltype):
                    del owner.rels[key]


def unlink(part: Any, link: Any) -> None:
    """Keep a link's words, and forget where it led."""
    key = link.attrib.pop(qn("r:id"))
    link.attrib.pop(qn("w:anchor"), None)
    if key in part.rels:
        # Another link may share the address, so the relationship stays and leads nowhere.
        part.rels[key]._target = "about:blank"


def _kind(part: Any) -> str:
    return str(part.content_type).partition("wordprocessingml.")[2].removesuffix("+xml")


def _accept_changes(root: Any) -> None:
    emptied = []
    for mark in list(root.iter(qn("w:del"), qn("w:moveFrom"), qn("w:cellDel"))):
        owner = mark.getparent()
        if owner.tag == qn("w:rPr") and owner.getparent().tag == qn("w:pPr"):
            emptied.append(owner.getparent().getparent())
        elif owner.tag in (qn("w:trPr"), qn("w:tcPr")):
            _remove(owner.getparent())
    etree.strip_elements(root, *(qn(f"w:{tag}") for tag in _REMOVED.split()), with_tail=False)
    etree.strip_tags(root, qn("w:ins"), qn("w:moveTo"))
    for paragraph in emptied:
        # Its end was deleted, so what is left of it opens the next paragraph.
        if (following := paragraph.getnext()) is not None and following.tag == qn("w:p"):
            at = int(following.find(qn("w:pPr")) is not None)
            following[at:at] = [child for child in paragraph if child.tag != qn("w:pPr")]
            _remove(paragraph)
    for table in list(root.iter(qn("w:tbl"))):
        if next(table.iter(qn("w:tr")), None) is None:
            _remove(table)
    for node in root.iter(etree.Element):
        for name in node.attrib:
            if name == qn("w:author"):
                node.set(name, "Author")
            elif re.search(r"\}(?:initials|date|dateUtc|tooltip|rsid\w*|ed)$", name):
                del node.attrib[name]


def _remove(node: Any) -> None:
    if (parent := node.getparent()) is not None:
        parent.remove(node)
