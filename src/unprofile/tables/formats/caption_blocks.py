"""What stands in captions besides their words: the header, notes, styles, regions and ids."""

import html
import re
from collections.abc import Collection, Sequence
from itertools import groupby

from unprofile.tables.formats.csv_syntax import split_lines
from unprofile.tables.pieces import Role
from unprofile.tables.speakers import FIELD, is_personal
from unprofile.tables.turns import DocumentRow, Segment, SegmentKind
from unprofile.text import english

_GUID = r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"
_BY_MACHINE = re.compile(
    r"(?i)\s*(?:kind: ?[a-z]+|language: ?[a-z]{2,3}(?:-\w{2,4}){0,2}|x-timestamp-map=[a-z]+:[\d:.]+"
    rf"(?:,[a-z]+:[\d:.]+)?|(?:confidence|duration|recognizability): ?\"?[\d:.e-]+\"?|{_GUID})?\s*"
)
_KEYWORD = re.compile(r"\s*[A-Z]+[ \t]*(?:- )?")
_SETTING = re.compile(
    r"(?i)(?:vertical|line|position|size|align|width|lines|(?:region|viewport)anchor|scroll"
    r"|[xy][12]|[adlst]):(?:[\d%.,-]|start|end|center|middle|(?:line-)?(?:left|right)|auto|up|rl|lr)+"
)
_CLASSES = re.compile(r"(</?[a-z]+)((?:\.[^\s.<>]+)+)(?=[ \t>])")
_TECHNICAL = re.compile(
    rf"{_GUID}|(?:bg_?)?color[\dA-Fa-f]{{6}}|(?<![^\W_])(?:bg|intro|outro|id)\b"
)
_STYLE = re.compile(
    r"(?P<comment>/\*.*?(?:\*/|\Z))|(?P<link>url\([^()]*\))"
    r"|voice[~|^$*]?=(?P<quote>[\"']?)(?P<voice>[^\"\]]+?)(?P=quote)\]"
    r"|(?P<sign>[#.])(?P<id>(?:[\w-]|\\[\da-f]{1,6} ?|\\.)+)(?=[^{}]{0,500}\{)"
    r"|(?<=:)(?P<value>(?:(?!url\(|/\*)[^;{}\r\n])+)(?=[;}\r\n])(?![^{}]{0,500}\{)",
    re.DOTALL,
)
_CSS_ESCAPE = re.compile(r"\\(?:([\da-f]{1,6}) ?|(.))")


class Blocks:
    """An id or a class must be spelt alike wherever it stands, so one in doubt is just numbered."""

    def __init__(self, speakers: Collection[str]) -> None:
        self._speakers = speakers
        self._names = {word for name in speakers for word in _words(name.lower())}
        self._ids: dict[str, str] = {}
        self.left_out: dict[str, None] = {}

    def head(self, lines: Sequence[str], times: int) -> str:
        """A cue's id, and its line of times, whose settings start at `times`."""
        ids = [re.sub(r"\S.*\S|\S", lambda id: self._id(id[0]), line) for line in lines[:-1]]
        return "".join([*ids, lines[-1][:times], self._settings(lines[-1][times:])])

    def with_plain_classes(self, line: str) -> str:
        return _CLASSES.sub(lambda tag: tag[1] + ".".join(map(self._id, tag[2].split("."))), line)

    def add(self, turn: DocumentRow, block: str) -> None:
        """Any block but a cue."""
        keyword = found[0] if (found := _KEYWORD.match(block)) else block
        turn.add_frame(keyword)
        rest = block[len(keyword) :]
        if "REGION" in keyword:
            turn.add_frame(self._settings(rest))
        elif "STYLE" in keyword:
            self._add_style(turn, rest)
        else:
            self._add_remarks(turn, rest)

    def _add_remarks(self, turn: DocumentRow, text: str) -> None:
        for kind, run in groupby(split_lines(text), _kind_of_remark):
            lines = list(run)
            if kind is None:
                turn.add_frame("".join(lines))
            elif kind is Role.FIELD:
                for line in lines:
                    turn.add_fields(line)
            else:
                words = (whole := "".join(lines)).strip()
                before, _, after = whole.partition(words)
                turn.add_frame(before)
                turn.add_piece(words, kind, said=html.unescape(words))
                turn.add_frame(after)

    def _add_style(self, turn: DocumentRow, style: str) -> None:
        position = 0
        for found in _STYLE.finditer(style):
            turn.add_frame(style[position : found.start()])
            position = found.end()
            if found["comment"] or found["link"]:
                turn.add_frame("/**/" if found["comment"] else "none")
                self.left_out["comments and links in styles"] = None
            elif voice := found["voice"]:
                quote = found["quote"] or '"'
                turn.add_frame(style[found.start() : found.start("quote")] + quote)
                if voice in self._speakers:
                    turn.segments.append(Segment(SegmentKind.MENTION, voice, voice))
                else:
                    turn.add_piece(voice, Role.FIELD, "Name")
                turn.add_frame(f"{quote}]")
            elif found["id"]:
                id = _CSS_ESCAPE.sub(lambda e: e[2] or chr(int(e[1], 16) % 0x110000), found["id"])
                turn.add_frame(found[0] if self._id(id) == id else found["sign"] + self._id(id))
            else:
                turn.segments.append(
                    Segment(SegmentKind.PIECE, found[0], found[0], Role.CODE, spell=str)
                )
        turn.add_frame(style[position:])

    def _settings(self, text: str) -> str:
        def kept(setting: re.Match[str]) -> str:
            name, _, value = setting[1].partition(":")
            if name in ("id", "region"):
                return setting[0].removesuffix(value) + self._id(value)
            if _SETTING.fullmatch(setting[1]):
                return setting[0]
            self.left_out["unknown settings of cues"] = None
            return ""

        return re.sub(r"(?:\r?\n|[ \t]*)(\S+)", kept, text)

    def _id(self, id: str) -> str:
        rest = _TECHNICAL.sub("", id.replace("_", " "))
        words = [word for word in _words(rest) if len(word) > 1]
        is_named = sum(word.istitle() for word in words) > 1 or any(
            word in self._names
            or word in english.proper_names()
            or not english.is_common_word(word)
            for word in map(str.lower, words)
        )
        if not (is_named or "@" in rest or re.search(r"\d{7}|\d{4} \d{3}", rest)):
            return id
        self.left_out["the names of cues, classes or regions that may be someone's"] = None
        return self._ids.setdefault(id, f"id-{len(self._ids) + 1}")


def _kind_of_remark(line: str) -> Role | None:
    if _BY_MACHINE.fullmatch(line):
        return None
    if FIELD.match(line) and is_personal(line):
        return Role.FIELD
    return Role.NOTE if " " in line.strip() and "_" not in line else Role.NAME


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])", text)
