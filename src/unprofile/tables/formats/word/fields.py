"""Keep the fields that count pages or point into the document. Others become what they show."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from unprofile.facts.headings import holds_by_heading
from unprofile.tables.formats.word.history import SHOWN, remove, text_node
from unprofile.tables.formats.word.vocabulary import tag

_MARK, _CODE, _SIMPLE = tag("w:fldChar"), tag("w:instrText"), tag("w:fldSimple")
_SERIES = "(?:Figure|Table|Equation|Illustration)"
_KEPT = re.compile(
    rf"(?i)\s*(?:(?P<count>PAGE|NUMPAGES|SECTION|SECTIONPAGES|TOC|SEQ {_SERIES})"
    r'|(?P<pointer>REF|PAGEREF|NOTEREF|HYPERLINK\s+\\l)\s+"?(?P<bookmark>[^\s"\\]+)"?)(?=[\s\\]|$)'
)
_SWITCH = re.compile(
    r"(?i)\\\* ?(?:MERGEFORMAT|ARABIC|ROMAN|ALPHABETIC)\b"
    rf'|\\[acors] +"?(?:\d{{1,3}}(?:-\d)?|{_SERIES})\b"?|\\[fhnpruwxz]\b'
)
# What these show is an account's name or a path, which does not read as a name.
_PERSONAL = re.compile(r"(?i)\s*(?:AUTHOR|LASTSAVEDBY|USER[A-Z]+|FILENAME|TEMPLATE)\b")
_MERGED = re.compile(r'(?i)\s*MERGEFIELD\s+"?([^"\\]+)')
_REMOVED = "[removed]"


@dataclass
class _Field:
    """A field that is spelt as marks among the runs: its start, its code, a divider, its result."""

    marks: list[Any]
    codes: list[Any] = field(default_factory=list)
    shown: list[Any] = field(default_factory=list)
    #: Words among its code, or among that of a field around it.
    unseen: list[Any] = field(default_factory=list)

    @property
    def is_in_code(self) -> bool:
        return len(self.marks) == 1


def settle_fields(root: Any, bookmarks: Mapping[str, str]) -> bool:
    """`bookmarks` has the new names by the old, in lower case. Says whether a code was left out."""
    loose: list[Any] = []
    started: list[_Field] = []
    in_code = 0
    for node in list(root.iter(_MARK, _CODE, *SHOWN)):
        kind = node.get(tag("w:fldCharType"))
        if kind == "begin":
            started.append(_Field([node]))
            in_code += 1
        elif not started:
            loose += [node] if node.tag in (_MARK, _CODE) else []
        elif node.tag == _MARK:
            in_code -= started[-1].is_in_code
            started[-1].marks.append(node)
            if kind == "end":
                # A field inside another's code is never shown.
                loose += _settle(started.pop(), bookmarks, is_shown=not in_code)
        elif node.tag == _CODE:
            (started[-1].codes if started[-1].is_in_code else loose).append(node)
        else:
            (started[-1].unseen if in_code else started[-1].shown).append(node)
    loose += [node for each in started for node in (*each.marks, *each.codes)]
    for node in loose:
        remove(node)
    is_lost = bool(loose)
    for simple in list(root.iter(_SIMPLE)):
        old = simple.get(tag("w:instr"), "")
        if code := _kept_code(old, bookmarks):
            simple.set(tag("w:instr"), code)
        else:
            _blank(old, list(simple.iter(*SHOWN)))
            simple.tag, is_lost = "gone", True
    etree.strip_tags(root, "gone")
    return is_lost


def _settle(field: _Field, bookmarks: Mapping[str, str], is_shown: bool) -> list[Any]:
    """Gives the nodes that must go."""
    old = "".join(node.text or "" for node in field.codes)
    if is_shown and (code := _kept_code(old, bookmarks)):
        field.codes[0].text = code
        for node in field.codes[1:]:
            remove(node)
        return field.unseen
    _blank(old, field.shown)
    return [*field.marks, *field.codes, *field.unseen]


def _kept_code(code: str, bookmarks: Mapping[str, str]) -> str | None:
    """The code spelt anew, from the words of it that are known."""
    if not (found := _KEPT.match(code)):
        return None
    start = found["count"]
    if found["pointer"]:
        if (bookmark := bookmarks.get(found["bookmark"].lower())) is None:
            return None
        is_link = found["pointer"].upper().startswith("H")
        start = f'HYPERLINK \\l "{bookmark}"' if is_link else f"{found['pointer']} {bookmark}"
    return " ".join(["", start, *_SWITCH.findall(code, found.end()), ""])


def _blank(code: str, shown: list[Any]) -> None:
    merged = _MERGED.match(code)
    holds = merged and holds_by_heading(merged[1].strip())
    # Until it is merged, a field shows its own name in angle quotes.
    is_merged = holds and holds.identifies and not any("«" in (node.text or "") for node in shown)
    if shown and (is_merged or _PERSONAL.match(code)):
        shown[0].addprevious(text_node(_REMOVED))
        for node in shown:
            remove(node)
