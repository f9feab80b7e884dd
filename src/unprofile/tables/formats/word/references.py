"""Leave no reference without its target, and no note or comment that nothing refers to."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from lxml import etree

from unprofile.tables.formats.word.history import remove
from unprofile.tables.formats.word.vocabulary import ID, tag

_NAME, _ANCHOR = tag("w:name"), tag("w:anchor")
_START, _END = tag("w:bookmarkStart"), tag("w:bookmarkEnd")


def number_bookmarks(roots: Collection[Any]) -> dict[str, str]:
    """Gives the new names by the old, in lower case, since Word ignores their case."""
    names: dict[str, str] = {}
    for root in roots:
        ends = {end.get(ID): end for end in root.iter(_END)}
        paired = set()
        for start in list(root.iter(_START)):
            old = start.get(_NAME, "").lower()
            if old in names or (end := ends.pop(start.get(ID), None)) is None:
                remove(start)
                continue
            # Word does not list a name that starts with an underscore.
            names[old] = f"{'_Ref' if old.startswith('_') else 'Bookmark'}{len(names) + 1}"
            start.set(_NAME, names[old])
            paired.add(end)
        for end in set(root.iter(_END)) - paired:
            remove(end)
    for root in roots:
        for link in root.iter(tag("w:hyperlink")):
            if name := names.get(link.get(_ANCHOR, "").lower()):
                link.set(_ANCHOR, name)
            else:
                link.tag = "gone"
        etree.strip_tags(root, "gone")
    return names


def pair_notes(roots: Collection[Any], kind: str) -> None:
    """`kind` is "footnote", "endnote" or "comment"."""

    def find(*names: str) -> list[Any]:
        return [node for root in roots for node in root.iter(*(tag(f"w:{n}") for n in names))]

    # The settings point to the lines above the notes, with elements of the notes' own name.
    pointers = [note for note in find(kind) if note.getparent().tag == tag(f"w:{kind}Pr")]
    notes = [note for note in find(kind) if note not in pointers]
    references = find(f"{kind}Reference")
    wanted, kept = {reference.get(ID) for reference in references}, set()
    for note in notes:
        if note.get(ID) in wanted or note.get(tag("w:type"), "normal") != "normal":
            kept.add(note.get(ID))
        else:
            remove(note)
    ranges = find(f"{kind}RangeStart", f"{kind}RangeEnd")
    ends = Counter(mark.get(ID) for mark in ranges)
    for mark in (*pointers, *references, *ranges):
        if mark.get(ID) not in kept or ("Range" in mark.tag and ends[mark.get(ID)] != 2):
            remove(mark)
