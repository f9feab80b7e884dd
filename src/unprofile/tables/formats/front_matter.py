"""The YAML or TOML at the top of a Markdown file. New words are written so that it still parses."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import yaml

from unprofile.facts.headings import Holds, holds_by_heading
from unprofile.tables.pieces import Role
from unprofile.tables.speakers import is_rare_name
from unprofile.tables.turns import DocumentRow, Segment, SegmentKind

_OPENING = re.compile(r"""\s*(?:[\w"'-][^:=\n]{0,60}[:=]|\[.+\]\s*$)""")
_COMMENT = re.compile(r"#[ \t]*([^\r\n]*\S)")
_STRING = r'"""(?:\\.|[^\\])*?"{3,5}|' + r"'''.*?'{3,5}|" + r'"(?:\\.|[^"\\\n])*"|' + r"'[^'\n]*'"
_KEY = rf"(?:[\w-]+|{_STRING})"
_TOML = re.compile(
    rf"#[^\n]*|^[ \t]*\[\[?(?P<table>{_KEY}(?: ?\. ?{_KEY})*)\]\]?(?=[ \t]*(?:#|\r?$))"
    rf"|(?P<key>{_KEY}(?: ?\. ?{_KEY})*)[ \t]*=|(?P<value>{_STRING}|[\w+-][\w:.+-]*)",
    re.DOTALL | re.MULTILINE,
)
_LOOSE = re.compile(
    r"(?<![^\r\n])[ \t-]*(?:(?P<key>[\w -]{1,60}?)[ \t]*[:=][ \t]*)?(?P<value>[^\r\n]*)"
)
# What a site's builder needs as it is, unless its key is about a person.
_TYPED = re.compile(r"[+-]?\d{1,6}(?:\.\d{1,3})?|\d{4}-\d\d-\d\d(?:[T ][\d:.]+ ?[Z+\d:-]*)?")
_CONSTANT = re.compile(r"(?i)true|false|yes|no|null|~|")
_PATH_JOINT = re.compile(r"([/\\#?&=|<>]+|%20|\.\w{2,4}(?=$|[#?>]))")
_LINK = re.compile(r"<?(?:\w+:|www\.)")
_PAIR = re.compile(r"\b(?=([^\W\d]{4,30}[ -][^\W\d]{4,30})\b)")
_quoted = partial(json.dumps, ensure_ascii=False)


class _Scalar(NamedTuple):
    start: int
    end: int
    said: str
    #: The keys that lead to a value. A key has None.
    keys: tuple[str, ...] | None


def front_matter_size(lines: Sequence[str]) -> int:
    """In lines, with both fences."""
    if not lines or (fence := lines[0].strip()) not in ("---", "+++"):
        return 0
    ends = (fence, "...") if fence == "---" else (fence,)
    size = next((n for n, line in enumerate(lines[1:], 2) if line.rstrip() in ends), 0)
    filled = (line for line in lines[1:size] if line.strip() and not line.startswith("#"))
    return size if _OPENING.match(next(filled, "")) else 0


def add_front_matter(turn: DocumentRow, lines: Sequence[str]) -> None:
    text, position = "".join(lines[1:-1]), 0
    keys = _Keys()
    turn.add_frame(lines[0])
    for scalar in _scalars(text, is_toml=lines[0].startswith("+")):
        _add_comments(turn, text[position : scalar.start])
        raw = text[scalar.start : scalar.end].rstrip()
        position = scalar.start + len(raw)
        if scalar.keys is None:
            spell = partial(keys.spell, scalar.said)
            role = (Role.FIELD, "Name") if is_rare_name(scalar.said) else (Role.LABEL, "")
            turn.segments.append(Segment(SegmentKind.PIECE, raw, scalar.said, *role, spell))
        elif treatment := _treatment(scalar.said, scalar.keys):
            turn.segments.append(Segment(SegmentKind.PIECE, raw, scalar.said, *treatment, _quoted))
        else:
            turn.add_frame(raw)
    _add_comments(turn, text[position:])
    turn.add_frame(lines[-1])


def add_name(turn: DocumentRow, name: str, spell: Callable[[str], str] = str) -> None:
    """A link, or a path. Each step of a path is read alone, and its extension stays."""
    for index, part in enumerate([name] if _LINK.match(name) else _PATH_JOINT.split(name)):
        if index % 2:
            turn.add_mark(part)
        elif part:
            turn.segments.append(Segment(SegmentKind.PIECE, part, part, *_as_path(part), spell))


class _Keys:
    """Two keys that are masked alike must still differ."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def spell(self, old: str, new: str) -> str:
        number = self._numbers.setdefault(old, len(self._numbers) + 1)
        return re.sub(r"[^A-Za-z\d_-]+", "-", new).strip("-") + f"-{number}"


def _treatment(value: str, keys: tuple[str, ...]) -> tuple[Role, str] | None:
    """A value goes by its own key. Under `author`, a word or two are about that person too."""
    labels = [".".join(keys[-2:]), *reversed(keys[:-1] if value.count(" ") < 3 else ())]
    for label in labels if not _CONSTANT.fullmatch(value) else ():
        holds = holds_by_heading(label)
        if holds and holds.fact and (holds is not Holds.LINK or "//" in value):
            return Role.FIELD, label
    if _TYPED.fullmatch(value) or _CONSTANT.fullmatch(value):
        return None
    is_path = " " not in value and re.search(r"\w[_./-]\w|^/", value)
    if is_rare_name(value):
        return Role.FIELD, "Name"
    return _as_path(value) if is_path else (Role.FIELD, labels[0])


def _as_path(path: str) -> tuple[Role, str]:
    """A path in lower case shows no name by its capitals, so two rare words in a row are one."""
    pairs = (words.title() for words in _PAIR.findall(path.replace("_", "-")))
    is_named = not _LINK.match(path) and any(is_rare_name(p.replace("-", " ")) for p in pairs)
    return (Role.PERSON, "id") if is_named else (Role.NAME, "")


def _add_comments(turn: DocumentRow, syntax: str) -> None:
    position = 0
    for comment in _COMMENT.finditer(syntax):
        turn.add_frame(syntax[position : comment.start(1)])
        turn.add_piece(comment[1], Role.FIELD, comment[1].partition(":")[0] * (":" in comment[1]))
        position = comment.end()
    turn.add_frame(syntax[position:])


def _scalars(text: str, is_toml: bool) -> list[_Scalar]:
    with suppress(yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        return list(_toml_scalars(text) if is_toml else _yaml_scalars(text))
    # It did not parse before either, as when a template fills it in.
    return [
        _Scalar(*line.span(part), line[part].strip(), keys)
        for line in _LOOSE.finditer(text)
        for part, keys in (("key", None), ("value", (line["key"] or "",)))
        if line[part]
    ]


def _yaml_scalars(text: str) -> Iterator[_Scalar]:
    paths: dict[int, tuple[str, ...]] = {}
    seen: set[int] = set()

    def walk(node: yaml.Node | None, keys: tuple[str, ...]) -> None:
        if id(node) in seen:
            return
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                walk(value, (*keys, key.value if isinstance(key, yaml.ScalarNode) else ""))
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                walk(item, keys)
        elif node:
            paths[node.end_mark.index] = keys

    walk(yaml.compose(text, yaml.SafeLoader), ())
    # A node starts at its anchor or tag, and a token at its words.
    for token in yaml.scan(text, yaml.SafeLoader):
        start, end = token.start_mark.index, token.end_mark.index
        if isinstance(token, yaml.ScalarToken):
            yield _Scalar(start, end, token.value, paths.get(end))
        elif isinstance(token, yaml.AnchorToken | yaml.AliasToken):
            yield _Scalar(start + 1, end, token.value, None)


def _toml_scalars(text: str) -> Iterator[_Scalar]:
    tomllib.loads(text)
    table = key = tuple[str, ...]()
    for found in _TOML.finditer(text):
        if found["value"]:
            yield _Scalar(*found.span(), _unquoted(found[0]), (*table, *key))
        elif part := found.lastgroup:
            steps = list(re.compile(_KEY).finditer(text, *found.span(part)))
            yield from (_Scalar(*step.span(), _unquoted(step[0]), None) for step in steps)
            names = tuple(_unquoted(step[0]) for step in steps)
            table, key = (names, ()) if part == "table" else (table, names)


def _unquoted(toml: str) -> str:
    return str(tomllib.loads(f"x = {toml}")["x"]) if toml[0] in "\"'" else toml
