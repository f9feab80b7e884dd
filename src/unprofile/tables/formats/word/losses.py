"""Words for what a copy lacks. They only inform: the vocabulary decides what is left out."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from unprofile.tables.formats.word.vocabulary import tag

_ELEMENTS = {
    "tracked changes (which are accepted)": "ins del moveFrom moveTo",
    "content controls and form fields (but for what they show)": "sdt ffData",
    "watermarks and WordArt": "textpath",
    "charts": "chart",
    "SmartArt": "relIds",
    "handwriting": "contentPart ink",
    "embedded files": "object control",
    "inserted documents (which Word merges when it saves the file)": "altChunk subDoc",
    "mail merge settings": "mailMerge",
    "document variables": "docVars",
    "the document's id": "docId",
    "protection against editing": "documentProtection writeProtection",
    "the authors and dates of comments": "commentReference",
}
# The first that fits holds. What has no words here is copied, named above or of no interest.
_PARTS = {
    "properties": "docProps/",
    "custom XML": "customXml/",
    "sensitivity labels": "docMetadata/",
    "macros": ".*vbaProject",
    "signatures": "_xmlsignatures/",
    "building blocks": "word/glossary/",
    "printer settings": "word/printerSettings/",
    "embedded fonts": "word/fonts/",
    "": r"\[Content_Types\]|.*_rels/|.*/$|word/(?:media|theme|charts|diagrams|embeddings|ink)/"
    r"|word/(?:document|footnotes|endnotes|header|footer|comments|numbering|styles|settings"
    r"|webSettings|fontTable|people)\w*\.xml",
    "parts of unknown kinds": "",
}


def of_elements(root: Any) -> Iterator[str]:
    present = {node.tag.rpartition("}")[2] for node in root.iter(etree.Element)}
    yield from (what for what, names in _ELEMENTS.items() if present.intersection(names.split()))
    if any(link.get(tag("r:id")) for link in root.iter(tag("w:hyperlink"))):
        yield "the addresses behind links"


def of_parts(members: Iterable[str]) -> Iterator[str]:
    for member in members:
        if what := next(what for what, pattern in _PARTS.items() if re.match(pattern, member)):
            yield what
