"""Styles under names that name nobody, and the text that they hide."""

from collections.abc import Collection, Iterator
from itertools import count
from typing import Any

from lxml import etree

from unprofile.tables.formats.word.history import SHOWN, is_on, remove
from unprofile.tables.formats.word.vocabulary import STYLE_WORDS, VAL, WORD, has_only, names, tag

_USES = [*map(tag, names(w="pStyle rStyle tblStyle basedOn next link styleLink numStyleLink"))]
_STYLE_ID, _VANISH = tag("w:styleId"), f"{tag('w:rPr')}/{tag('w:vanish')}"
_MAX_ANCESTORS = 20


def rename_styles(roots: Collection[Any]) -> bool:
    """Each style's id is made from its name. Says whether a name had to change."""
    styles = [style for root in roots for style in root.iter(tag("w:style"))]
    ids: dict[str, str] = {}
    in_use = {label.get(VAL) for style in styles for label in style.iter(tag("w:name"))}
    taken, numbers, is_renamed = set[str](), count(1), False
    for style in styles:
        if (label := style.find(tag("w:name"))) is None:
            style.insert(0, label := etree.Element(tag("w:name")))
        name = label.get(VAL, "")
        if not (has_only(name, STYLE_WORDS) and _id_of(name)):
            kept = [word for word in WORD.findall(name) if word.lower() in STYLE_WORDS]
            free = (" ".join([*kept, f"Style {number}"]) for number in numbers)
            name, is_renamed = next(each for each in free if each not in in_use), True
        label.set(VAL, name)
        new = _id_of(name) + (f"x{len(ids)}" if _id_of(name) in taken else "")
        taken.add(new)
        ids[style.get(_STYLE_ID, "")] = new
        style.set(_STYLE_ID, new)
    for use in [use for root in roots for use in root.iter(*_USES)]:
        if use.get(VAL) in ids:
            use.set(VAL, ids[use.get(VAL)])
        else:
            remove(use)
    return is_renamed


def remove_hidden_text(roots: Collection[Any]) -> bool:
    """Says whether there was any."""
    styles = {s.get(_STYLE_ID): s for root in roots for s in root.iter(tag("w:style"))}
    hiding = {key for key, style in styles.items() if is_on(next(_switches(style, styles), None))}
    hidden = []
    for root in roots:
        if not hiding and root.find(f".//{tag('w:vanish')}") is None:
            continue
        for paragraph in root.iter(tag("w:p")):
            is_hiding = style_of(paragraph, "p") in hiding
            for run in paragraph.iter(tag("w:r"), tag("m:r")):
                own, is_styled = run.find(_VANISH), is_hiding or style_of(run, "r") in hiding
                if is_styled if own is None else is_on(own):
                    hidden += run.iterchildren(*SHOWN)
    for node in hidden:
        remove(node)
    return bool(hidden)


def style_of(node: Any, kind: str) -> str:
    """The id of the style of a paragraph ("p") or a run ("r")."""
    use = node.find(f"{tag(f'w:{kind}Pr')}/{tag(f'w:{kind}Style')}")
    return "" if use is None else str(use.get(VAL))


def _switches(style: Any, styles: dict[str, Any]) -> Iterator[Any]:
    """What a style says about hiding, and then what those say that it is based on."""
    for _ in range(_MAX_ANCESTORS):
        yield from style.iterfind(_VANISH)
        if (base := style.find(tag("w:basedOn"))) is None:
            return
        style = styles[base.get(VAL)]


def _id_of(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in WORD.findall(name))
