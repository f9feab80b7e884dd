"""Chats as WhatsApp exports them, from Android or iOS and in any locale."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unprofile.tables.documents import DocumentSource
from unprofile.tables.files import InputFile
from unprofile.tables.formats.csv_syntax import split_lines
from unprofile.tables.formats.whatsapp_notices import DIRECTION, Notices, is_wording, plain_name
from unprofile.tables.pieces import Role
from unprofile.tables.source import Reading
from unprofile.tables.turns import DocumentRow

_DATE = r"\d{1,4}\u200f?[./-] ?\d{1,2}\u200f?[./-] ?\d{1,4}"
_CLOCK = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?"
# "PM", "p. m.", "klo", "da noite" or "下午". A capital would be a name's.
_TIME_OF_DAY = r"(?:[AP]\.?\s?M|ÖÖ|ÖS|SA|CH|PG|PTG|[^\dA-Z\[\]:\r\n–-]){0,18}?"
_WHEN = rf"{_DATE}{_TIME_OF_DAY}\s?{_CLOCK}{_TIME_OF_DAY}|{_CLOCK}{_TIME_OF_DAY} {_DATE}"
_STAMP = re.compile(rf"[{DIRECTION}]*(?:\[(?P<ios>{_WHEN})\]\s|(?P<android>{_WHEN})\s[-–]\s)")
# A colon inside quotes belongs to a group's name.
_SENDER = re.compile(
    r"(?P<name>(?:[^:\"“„«\r\n]|[\"“„«][^:\"“”»\r\n]*[\"“”»]){1,100}?)"
    r"[ \xa0]?:(?:[ \xa0]|(?=[\r\n])|$)"
)
_EXTENSION = (
    r"\.(?i:jpe?g|png|gif|webp|heic|mp[34]|m4a|mov|3gp|aac|amr|wav|opus|ogg|pdf|docx?|xlsx?|pptx?"
    r"|od[tsp]|rtf|txt|csv|zip|rar|7z|vcf|ics|apk|epub|html?|json|pages|numbers|key|pkpass|eml)"
)
_FILE = rf"(?P<stem>[^<>:\u200e\r\n]{{1,200}}?)(?P<extension>{_EXTENSION})"
_ATTACHMENTS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\u200e?{_FILE} \([^()\d]{{3,30}}\)(?=\s*$)",
        rf"\u200e?<[^<>:]{{3,30}}: (?:\d{{8}}-)?{_FILE} ?>",
        rf"\u200e?{_FILE}(?: • \u200e?[^\u200e<]{{1,30}})?(?= \u200e)",
    )
)
_FILE_ALONE = re.compile(rf"{_FILE}(?=\s*$)")
_BY_MACHINE = re.compile(r"[A-Z]{3}-\d{8}-WA\d+|[A-Z]{3,7}(?:-\d+){3,6}|id-[\da-f]{12}")
_PLACE = re.compile(
    r"(?:(?P<what>[^:]{1,200}?) ?: )?(?P<link>\[place(?: \d+)?\]|https?://"
    r"(?:maps\.(?:google|apple)\.\w+|(?:www\.)?google\.\w+/maps|foursquare\.com)\S*)(?=\s*$)"
)
_POLL = re.compile(r"\u200e?[A-ZÀ-Ý]{4,12} ?:(?: |(?=\s*$))")
_VOTES = re.compile(r"\(\u200e?\d+ \w+\)(?=\s*$)")
_APPENDED = re.compile(r"\u200e?<[^<>]{3,60}>(?=\s*$)|\u200e.*\S")
_GONE = re.compile(
    r"(?i)delete|missed|waiting|gelöscht|verpasst|elimin|perdid|supprim|manqué|apag|persa|verwijder"
    r"|gemist|^null$|live.(?:location|standort)"
)
_MARKS = re.compile("\u200e")


class _Message(NamedTuple):
    line: int
    stamp: re.Match[str] | None
    sender: re.Match[str] | None
    #: What follows the stamp and the sender.
    lines: list[str]

    @property
    def is_notice(self) -> bool:
        """The app's own have no sender, or on iOS start with a direction mark."""
        first = self.lines[0]
        if not (self.stamp and self.sender):
            return self.stamp is not None
        # Before the stamp of an attachment, iOS has another.
        is_sent = self.stamp[0].startswith("\u200e") or _PLACE.match(first) or _POLL.match(first)
        return first.startswith("\u200e") and bool(self.stamp["ios"]) and not is_sent


class WhatsAppSource(DocumentSource):
    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "whatsapp")
        messages = list(_messages(self.whole_lines()))
        # On iOS a group is the sender of its notices, and it is no speaker.
        self._senders = {
            plain_name(m.sender["name"]) for m in messages if m.sender and not m.is_notice
        }
        self._notices = Notices(self._senders)
        for message in messages:
            self.add_turn(message.line, self._turn(message))

    def _turn(self, message: _Message) -> DocumentRow:
        _, stamp, sender, lines = message
        turn = DocumentRow(line_break="\n", role=Role.NOTE if message.is_notice else Role.BODY)
        if stamp:
            turn.time = stamp["ios"] or stamp["android"]
            turn.add_frame(stamp[0])
        if sender and (name := plain_name(sender["name"])) in self._senders:
            turn.add_label(sender, name)
        elif sender:
            self._notices.add_someone(turn, sender["name"])
            turn.add_frame(sender.string[sender.end("name") : sender.end()])
        first = lines[0].rstrip()
        if message.is_notice and self._notices.is_one(first):
            self._notices.add(turn, first, is_opening=message.line == 1)
            lines = [lines[0][len(first) :], *lines[1:]]
        is_poll = bool(_POLL.fullmatch(first) and is_wording(first))
        has_file = any(pattern.match(first) for pattern in _ATTACHMENTS)
        for line in lines:
            if is_poll and (option := _POLL.match(line)):
                self._notices.add_wording(turn, option[0])
                line = line[option.end() :]
            self._add_line(turn, line, has_file, is_poll)
        return turn

    def _add_line(self, turn: DocumentRow, line: str, has_file: bool, is_poll: bool) -> None:
        patterns = (*_ATTACHMENTS, _FILE_ALONE) if has_file else ()
        while file := next(filter(None, (pattern.match(line) for pattern in patterns)), None):
            self._add_file(turn, file)
            rest = line[file.end() :]
            line = rest.lstrip(" ")
            turn.add_words(rest[: len(rest) - len(line)])
        place = _PLACE.match(line)
        if place and (is_wording(place["what"] or "") or not place["what"] or line[0] == "\u200e"):
            self._add_place(turn, place)
            line = line[place.end() :]
        said = line.strip()
        if _GONE.search(said) and is_wording(said) and (" " in said or said == "null"):
            before, _, line = line.partition(said)
            self._notices.add_wording(turn, before + said)
        added = (_VOTES if is_poll else _APPENDED).search(line)
        if added and self._notices.is_one(added[0]) and self._is_added(added):
            turn.add_words(line[: added.start()], _MARKS)
            self._notices.add(turn, added[0], is_opening=added[0].lstrip("\u200e")[0] in "<(")
            line = line[added.end() :]
        turn.add_words(line, _MARKS)

    def _is_added(self, added: re.Match[str]) -> bool:
        """People too write in angle brackets, but seldom a whole message."""
        is_whole = not added.start() and " " in added[0]
        return is_whole or added[0][0] in "\u200e(" or is_wording(added[0])

    def _add_file(self, turn: DocumentRow, file: re.Match[str]) -> None:
        self._notices.add_wording(turn, file.string[: file.start("stem")])
        if _BY_MACHINE.fullmatch(file["stem"]):
            turn.add_mark(file["stem"])
        elif file["extension"] == ".vcf":
            self._notices.add_someone(turn, file["stem"])
        else:
            turn.add_piece(file["stem"], Role.PERSON, "id")
        self._notices.add_wording(turn, file.string[file.end("stem") : file.end()])

    def _add_place(self, turn: DocumentRow, place: re.Match[str]) -> None:
        what = place["what"] or ""
        if is_wording(what) or " " not in what:
            self._notices.add_wording(turn, what)
        else:
            turn.add_mark("\u200e" * what.startswith("\u200e"))
            turn.add_piece(what.removeprefix("\u200e"), Role.FIELD, "Address")
        turn.add_mark(place.string[len(what) : place.start("link")])
        turn.add_piece(place["link"], Role.FIELD, "Coordinates")


read = WhatsAppSource


def recognise(head: str, reading: Reading) -> str | None:
    first = [line for line in split_lines(head) if line.strip()][:3]
    return "whatsapp" if any(map(_STAMP.match, first)) else None


def _messages(lines: list[str]) -> Iterator[_Message]:
    message = None
    for number, line in enumerate(lines, 1):
        if (stamp := _STAMP.match(line)) or not message:
            yield from [message] if message else ()
            sender = stamp and _SENDER.match(line, stamp.end())
            start = sender or stamp
            message = _Message(number, stamp, sender, [line[start.end() if start else 0 :]])
        else:
            message.lines.append(line)
    yield from [message] if message else ()
