"""Bring a part to what its reader sees: changes are accepted, and a form shows its answers."""

from itertools import islice
from typing import Any

from lxml import etree

from unprofile.tables.formats.word.vocabulary import VAL, name_of, names, tag

#: What a run can show.
SHOWN = [*map(tag, names(w="t tab br cr sym noBreakHyphen drawing pict", m="t"))]


def accept_deletions(root: Any) -> None:
    """Those of rows, cells and paragraphs' ends. Deleted words are simply never copied."""
    joined = []
    for mark in list(root.iter(tag("w:del"), tag("w:moveFrom"), tag("w:cellDel"))):
        owner = mark.getparent()
        if name_of(owner.tag) in ("w:trPr", "w:tcPr"):
            remove(owner.getparent())
        elif owner.tag == tag("w:rPr") and owner.getparent().tag == tag("w:pPr"):
            joined.append(owner.getparent().getparent())
    # What is left of each opens the next paragraph. From the end, nothing is moved twice.
    for paragraph in reversed(joined):
        if (following := paragraph.getnext()) is not None and following.tag == tag("w:p"):
            at = sum(first.tag == tag("w:pPr") for first in islice(following, 1))
            for child in reversed([child for child in paragraph if child.tag != tag("w:pPr")]):
                following.insert(at, child)
            remove(paragraph)


def show_answers(root: Any) -> None:
    """An old form's boxes and lists keep their answers in their settings, which are left out."""
    for field in list(root.iter(tag("w:checkBox"), tag("w:ddList"))):
        said = {name_of(child.tag): child for child in field}
        chosen = next((said[n] for n in ("w:checked", "w:result", "w:default") if n in said), None)
        if field.tag == tag("w:checkBox"):
            answer = "☒" if is_on(chosen) else "☐"
        else:
            entries = enumerate(field.iter(tag("w:listEntry")))
            choices = {str(number): entry.get(VAL) for number, entry in entries}
            answer = choices.get("0" if chosen is None else chosen.get(VAL), "")
        for start in field.iterancestors(tag("w:fldChar")):
            start.addprevious(text_node(answer))


def text_node(text: str) -> Any:
    node = etree.Element(tag("w:t"), {"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
    node.text = text
    return node


def is_on(switch: Any) -> bool:
    return switch is not None and switch.get(VAL) not in ("0", "false", "off")


def remove(node: Any) -> None:
    if (parent := node.getparent()) is not None:
        parent.remove(node)
