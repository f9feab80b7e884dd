"""Build a new Word document from the parts of an old one that are understood."""

import posixpath
import zipfile
import zlib
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.archives import Archive, require_small
from unprofile.tables.files import InputFile
from unprofile.tables.formats.word import losses
from unprofile.tables.formats.word.copying import Copier
from unprofile.tables.formats.word.fields import settle_fields
from unprofile.tables.formats.word.history import accept_deletions, remove, show_answers
from unprofile.tables.formats.word.references import number_bookmarks, pair_notes
from unprofile.tables.formats.word.styles import remove_hidden_text, rename_styles
from unprofile.tables.formats.word.vocabulary import NAMESPACES, name_of, tag
from unprofile.tables.pictures import Crop, without_metadata

#: The parts that are copied, each with its root, in the order in which their paragraphs are read.
_ROOTS = {
    "document": "w:document",
    "footnotes": "w:footnotes",
    "endnotes": "w:endnotes",
    "header": "w:hdr",
    "footer": "w:ftr",
    "comments": "w:comments",
    "numbering": "w:numbering",
    "styles": "w:styles",
    "settings": "w:settings",
    "theme": "a:theme",
}
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument"
_PICTURE_TYPES = {
    b"\x89P": "png",
    b"\xff\xd8": "jpeg",
    b"GI": "gif",
    b"BM": "bmp",
    b"II": "tiff",
    b"MM": "tiff",
    b"RI": "webp",
}
_FILL = '<solidFill><schemeClr val="phClr"/></solidFill>'
# A theme must have three of each kind of effect. Its own may hold pictures.
_PLAIN_EFFECTS = (
    f'<fmtScheme xmlns="{NAMESPACES["a"]}"><fillStyleLst>{_FILL * 3}</fillStyleLst>'
    f"<lnStyleLst>{f'<ln>{_FILL}</ln>' * 3}</lnStyleLst>"
    f"<effectStyleLst>{'<effectStyle><effectLst/></effectStyle>' * 3}</effectStyleLst>"
    f"<bgFillStyleLst>{_FILL * 3}</bgFillStyleLst></fmtScheme>"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, KeyError, ValueError, EOFError)


class PackagePart(NamedTuple):
    kind: str
    root: Any


class _Link(NamedTuple):
    kind: str
    #: The name of a member of the zip file, or "" for anything else.
    member: str


class WordPackage:
    def __init__(self, file: InputFile, keep_pictures: bool) -> None:
        #: By their new names, below `word/`.
        self.parts: dict[str, PackagePart] = {}
        #: What the copy lacks, in words.
        self.lost: dict[str, None] = {}
        self._keep_pictures = keep_pictures
        self._pictures: dict[str, bytes] = {}
        self._picture_names: dict[tuple[str, Crop], str | None] = {}
        try:
            with file.open_packed() as stream, zipfile.ZipFile(stream) as self._zip:
                fix = "Remove its pictures, or save it as txt."
                require_small(self._zip, file, limits.MAX_DOCUMENT_BYTES, fix)
                self._members = {unquote(name).lower(): name for name in self._zip.namelist()}
                self._copy_parts()
        except InputError:
            raise
        except (*_DAMAGE, RuntimeError, OSError):
            cause = f"{file.name} is not a Word document in the usual form, or is damaged."
            raise InputError(cause, "Save it again as docx.") from None
        roots = [part.root for part in self.parts.values()]
        self._lose("the names of custom styles", rename_styles(roots))
        self._lose("hidden text", remove_hidden_text(roots))
        for kind in ("footnote", "endnote", "comment"):
            pair_notes(roots, kind)
        bookmarks = number_bookmarks(roots)
        self._lose("the names of bookmarks", "Bookmark" in "".join(bookmarks.values()))
        for root in roots:
            self._lose("the codes of fields", settle_fields(root, bookmarks))

    def save(self, stream: IO[bytes]) -> None:
        files = {"_rels/.rels": _relationships({"rId1": ("officeDocument", "word/document.xml")})}
        for name, (kind, root) in self.parts.items():
            links = self._number_links(kind, root)
            etree.cleanup_namespaces(root)
            files[f"word/{name}"] = _spelt(root)
            if links:
                files[f"word/_rels/{name}.rels"] = _relationships(links)
            files |= {f"word/{to}": self._pictures[to] for k, to in links.values() if k == "image"}
        with Archive(stream, "w") as archive:
            for name, content in {"[Content_Types].xml": self._content_types(), **files}.items():
                archive.writestr(name, content)

    def _copy_parts(self) -> None:
        outer = self._links("")
        main = {link.kind: link.member for link in outer.values()}["officeDocument"]
        links = self._links(main)
        body = self._copy("document", main, "document.xml")
        for kind in list(_ROOTS)[1:]:
            members = {key: to.member for key, to in links.items() if to.kind == kind and to.member}
            if kind not in ("header", "footer"):
                for member in list(members.values())[:1]:
                    self._copy(
                        kind, member, "theme/theme1.xml" if kind == "theme" else f"{kind}.xml"
                    )
                continue
            names: dict[str, str] = {}
            for reference in list(body.iter(tag(f"w:{kind}Reference"))):
                if (member := members.get(reference.get(tag("r:id")), "")) and member not in names:
                    names[member] = f"{kind}{len(names) + 1}.xml"
                    self._copy(kind, member, names[member])
                if member:
                    reference.set(tag("r:id"), names[member])
                else:
                    remove(reference)
        self.lost |= dict.fromkeys(losses.of_parts(self._zip.namelist()))

    def _copy(self, kind: str, member: str, name: str) -> Any:
        old, links = self._xml(member), self._links(member)
        if name_of(old.tag) != _ROOTS[kind]:
            raise ValueError("Strict Open XML has other namespaces")
        self.lost |= dict.fromkeys(losses.of_elements(old))
        accept_deletions(old)
        show_answers(old)
        copier = Copier(lambda key, crop: self._picture(links.get(key, _Link("", "")), crop))
        root = copier.copy(old)
        self._lose("uncommon fonts", copier.lost_fonts)
        for elements in root.iter(tag("a:themeElements")):
            elements.append(etree.fromstring(_PLAIN_EFFECTS))
        self.parts[name] = PackagePart(kind, root)
        return root

    def _picture(self, link: _Link, crop: Crop) -> str | None:
        if (link.member, crop) not in self._picture_names:
            name, is_wanted = None, self._keep_pictures and link.member
            if is_wanted and (clean := without_metadata(self._zip.read(link.member), crop)):
                name = f"media/image{len(self._pictures) + 1}.{_PICTURE_TYPES[clean[:2]]}"
                self._pictures[name] = clean
            what = "linked or drawn pictures" if self._keep_pictures else "pictures"
            self._lose(what, name is None)
            self._picture_names[link.member, crop] = name
        return self._picture_names[link.member, crop]

    def _xml(self, member: str) -> Any:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self._zip.read(member), parser)

    def _links(self, member: str) -> dict[str, _Link]:
        folder, name = posixpath.split(member)
        listed = self._members.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
        links = {}
        for link in self._xml(listed) if listed else ():
            path = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))
            found = self._members.get(path.lstrip("/").lower(), "")
            links[link.get("Id")] = _Link(link.get("Type", "").rpartition("/")[2], found)
        return links

    def _lose(self, what: str, is_lost: bool) -> None:
        if is_lost:
            self.lost[what] = None

    def _number_links(self, kind: str, root: Any) -> dict[str, tuple[str, str]]:
        """Until now, an element has held the name of the part that it points to."""
        targets = [name for name in self.parts if name != "document.xml"] * (kind == "document")
        keys = {name: f"rId{number}" for number, name in enumerate(targets, 1)}
        for value in root.xpath("//@r:*", namespaces=NAMESPACES):
            value.getparent().set(value.attrname, keys.setdefault(value, f"rId{len(keys) + 1}"))
        return {
            key: (self.parts[name].kind if name in self.parts else "image", str(name))
            for name, key in keys.items()
        }

    def _content_types(self) -> bytes:
        types = etree.Element("Types", xmlns=f"{_PACKAGE}/content-types")
        defaults = {kind: f"image/{kind}" for kind in (n.split(".")[1] for n in self._pictures)}
        defaults["rels"] = "application/vnd.openxmlformats-package.relationships+xml"
        for extension, type in {**defaults, "xml": "application/xml"}.items():
            etree.SubElement(types, "Default", Extension=extension, ContentType=type)
        for name, (kind, _) in self.parts.items():
            own = {"theme": "theme", "document": "wordprocessingml.document.main"}
            type = f"{_TYPE}.{own.get(kind, f'wordprocessingml.{kind}')}+xml"
            etree.SubElement(types, "Override", PartName=f"/word/{name}", ContentType=type)
        return _spelt(types)


def _relationships(links: dict[str, tuple[str, str]]) -> bytes:
    root = etree.Element("Relationships", xmlns=f"{_PACKAGE}/relationships")
    for key, (kind, target) in links.items():
        type = f"{NAMESPACES['r']}/{kind}"
        etree.SubElement(root, "Relationship", Id=key, Type=type, Target=target)
    return _spelt(root)


def _spelt(root: Any) -> bytes:
    return bytes(etree.tostring(root, encoding="UTF-8", standalone=True))
