"""Markdown. Its markup stays where it is, and what the markup holds is offered as pieces."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from unprofile.tables import limits
from unprofile.tables.documents import DocumentSource, labelled_turns
from unprofile.tables.files import InputFile
from unprofile.tables.formats.csv_syntax import split_lines
from unprofile.tables.formats.front_matter import add_front_matter, add_name, front_matter_size
from unprofile.tables.insets import personal_columns
from unprofile.tables.pieces import Role
from unprofile.tables.source import Changes, Reading, Record
from unprofile.tables.speakers import Speakers, find_speakers, is_name, is_role
from unprofile.tables.turns import TEXT, DocumentRow, Segment, SegmentKind

_FENCE = re.compile(r"[\s>]{0,12}(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`]*$)|~{3,})")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_TARGET = r"(?:<[^<>\n]{0,2000}>|(?:[^\s()]|\([^\s()]{0,200}\)){0,2000})"
_TITLE = r"""(?:[ \t]+["'(](?P<title>[^\n]{0,500}?)["')])?"""
_DEFINITION = re.compile(
    rf" {{0,3}}\[(?!\^)(?P<id>(?:[^\[\]]|\[\w+(?: \d+)?\])+)\]:[ \t]*(?=\S*[/.#:\]])"
    rf"(?P<target>{_TARGET}){_TITLE}\s*"
)
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)")
_LINK_TEXT = r"(?:[^\[\]]|\[[^\[\]]{0,500}\]){0,500}"
_INLINE = re.compile(
    rf"(?P<code>(?<!`)(?P<ticks>`{{1,3}})(?!`).{{1,500}}?(?<!`)(?P=ticks)(?!`))"
    r"|<!--\s*(?P<comment>.{0,5000}?)\s*-->"
    r"|(?<=[-*+] )\[[ xX]\](?= )|!?\[\[(?P<page>[^\[\]\n]{1,300})\]\]"
    rf"|!?\[(?={_LINK_TEXT}\][(\[])"
    rf"|\]\([ \t]*(?P<target>{_TARGET}){_TITLE}[ \t]*\)"
    r"|\]\[(?P<id>(?:[^\[\]]|\[\w+(?: \d+)?\]){0,200})\]"
    r"|(?P<tag></?[a-z][a-z\d]{0,10}(?:\s+[\w-]{1,40}=(?:\"[^\"]*\"|'[^']*'|[^\s<>]+))+\s*/?>)"
)
_ATTRIBUTE = re.compile(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s<>]+))""")
_COMMENT = re.compile(r"\s*(?:<!--\s*(?P<comment>.*?)\s*-->\s*)", re.DOTALL)
_BAR = re.compile(r"( ?(?<!\\)\| *)")
_RULE = re.compile(r"(?=.*\|)[ |:]*-[-|:\s]*")
_NO_MARKS = re.compile("(?!)")
_GROUPS = ("comment", "page", "id", "target", "title")


class MarkdownSource(DocumentSource):
    """A row is a paragraph, or a turn where the text is a transcript."""

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "md")
        lines = self.whole_lines()
        if size := front_matter_size(lines):
            add_front_matter(turn := DocumentRow(is_row=False), lines[:size])
            self.add_turn(1, turn)
        blocks = list(_blocks(lines[size:]))
        speakers = find_speakers(line for block, turn in blocks if not turn for line in block)
        # "Returns:" and "Example:" recur in a manual as speakers do in an interview.
        if sum(is_role(label) or is_name(label) for label in speakers) < 2:
            speakers.clear()
        number, last = size + 1, list[str]()
        for block, unsaid in blocks:
            for turn in [unsaid] if unsaid else _turns(block, speakers, last):
                self.add_turn(number, turn)
                number += len(split_lines(self.records[-1].raw))
                last = last if unsaid else turn.speakers

    def revised(self, record: Record, changes: Changes, drop: Sequence[str]) -> list[Segment]:
        """Code stands in its sentence, but what is hidden in it is what was hidden in its piece."""
        spans = {
            at: changes.get((SegmentKind.PIECE, at))
            for at, each in enumerate(record.origin.segments)
            if each.kind is SegmentKind.PIECE and not each.raw and each.said
        }
        if any(spans.values()):
            text, new = changes.get(TEXT, record.row[TEXT]), iter(spans.values())
            if len(_CODE_SPAN.findall(text)) == len(spans):
                text = _CODE_SPAN.sub(lambda span: next(new) or span[0], text)
            changes = {**changes, TEXT: text}
        segments = super().revised(record, changes, drop)
        return [each._replace(raw="") if at in spans else each for at, each in enumerate(segments)]


def paragraphs(lines: Iterable[str]) -> Iterator[tuple[list[str], bool]]:
    """Paragraphs, single blank lines and fenced code. A fence that never closes is prose."""
    block: list[str] = []
    fence, size = "", 0
    for line in lines:
        opening = None if fence else _FENCE.match(line)
        too_long = size + len(line) > limits.MAX_CELL_CHARACTERS
        if block and (too_long or (not fence and (opening or not line.strip()))):
            yield block, False
            block, size = [], 0
        block.append(line)
        size += len(line)
        if opening:
            fence = opening[1]
        elif (fence and line.strip("> \t").startswith(fence)) or not (fence or line.strip()):
            yield block, bool(fence)
            block, size, fence = [], 0, ""
    if block:
        yield block, False


def _blocks(lines: list[str]) -> Iterator[tuple[list[str], DocumentRow | None]]:
    """Each with its turn, unless it is prose."""
    in_list = False
    for block, is_fenced in _with_whole_comments(list(paragraphs(lines))):
        turn, raw = DocumentRow(is_row=False), "".join(block)
        is_indented = all(line.startswith(("    ", "\t")) for line in block)
        if raw.isspace():
            turn.add_frame(raw)
        elif is_fenced or (is_indented and not in_list):
            turn.add_piece(raw, Role.CODE)
        elif (comment := _COMMENT.fullmatch(raw)) and raw.count("-->") == 1:
            _add_markup(turn, comment)
        else:
            in_list = (in_list and raw[0] in " \t") or any(map(_LIST_ITEM.match, block))
            for is_defining, run in groupby(block, lambda line: bool(_DEFINITION.fullmatch(line))):
                own, turn = list(run), DocumentRow(is_row=False)
                for definition in filter(None, map(_DEFINITION.fullmatch, own)):
                    _add_markup(turn, definition)
                yield own, turn if is_defining else None
            continue
        yield block, turn


def _with_whole_comments(blocks: list[tuple[list[str], bool]]) -> Iterator[tuple[list[str], bool]]:
    """A comment that opens a paragraph goes on over blank lines, if it ever closes."""
    last = max((at for at, (block, _) in enumerate(blocks) if "-->" in "".join(block)), default=0)
    held: list[str] = []
    for at, (block, is_fenced) in enumerate(blocks):
        if held or (at < last and block[0].startswith("<!--")):
            held += block
            if "-->" in "".join(block):
                yield held, False
                held = []
        else:
            yield block, is_fenced


def _turns(lines: list[str], speakers: Speakers, last: list[str]) -> list[DocumentRow]:
    is_table = len(lines) > 2 and _RULE.fullmatch(lines[1])
    rows = [_BAR.split(line)[::2] for line in (lines[0], *lines[2:])] if is_table else []
    headings = personal_columns(rows)

    def add_row(turn: DocumentRow, line: str) -> None:
        for index, part in enumerate(_BAR.split(line)):
            if index % 2:
                turn.add_frame(part)
            elif index // 2 in headings and part.strip() and line not in lines[:2]:
                turn.add_piece(part.rstrip(), Role.FIELD, headings[index // 2])
                turn.add_frame(part[len(part.rstrip()) :])
            else:
                add_line(turn, part)

    def add_line(turn: DocumentRow, line: str) -> None:
        # Only a transcript has a transcriber's marks and notes.
        add_words = turn.add_words if speakers else lambda words: turn.add_words(words, _NO_MARKS)
        position, spans = 0, []
        for found in _INLINE.finditer(line):
            if found["code"]:
                spans.append(found["code"])
                continue
            add_words(line[position : found.start()])
            (_add_tag if found["tag"] else _add_markup)(turn, found)
            position = found.end()
        add_words(line[position:])
        turn.segments += [Segment(SegmentKind.PIECE, "", span, Role.CODE) for span in spans]

    turns = labelled_turns(lines, speakers, last, add_row if headings else add_line)
    for turn in turns:
        turn.line_break = "\n"
        shown = [each.kind for each in turn.segments if each.raw.strip()]
        # A full stop would land inside a link.
        if shown[-1:] == [SegmentKind.MARK]:
            turn.role = Role.HEADING
    return turns


def _add_markup(turn: DocumentRow, found: re.Match[str]) -> None:
    position, groups = found.start(), found.groupdict()
    for name in filter(groups.get, _GROUPS):
        turn.add_mark(found.string[position : found.start(name)])
        if name in ("comment", "title"):
            turn.add_piece(found[name], Role.NOTE)
        else:
            add_name(turn, found[name], _as_id if name == "id" else str)
        position = found.end(name)
    turn.add_mark(found.string[position : found.end()])


def _add_tag(turn: DocumentRow, found: re.Match[str]) -> None:
    position = found.start()
    for attribute in _ATTRIBUTE.finditer(found.string, *found.span()):
        start, end = attribute.span(attribute.lastindex or 0)
        turn.add_mark(found.string[position:start])
        if attribute[1] in ("alt", "title", "content"):
            turn.add_piece(found.string[start:end], Role.NOTE)
        else:
            add_name(turn, found.string[start:end])
        position = end
    turn.add_mark(found.string[position : found.end()])


def _as_id(masked: str) -> str:
    """The id of a link can hold no bracket."""
    return re.sub(r"[\[\]]", "", masked)
