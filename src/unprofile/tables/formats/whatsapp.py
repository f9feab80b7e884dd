"""Chats as WhatsApp exports them, from Android or iOS and in any locale's dates."""

import re

from unprofile.tables.documents import DocumentSource, Turn
from unprofile.tables.files import InputFile
from unprofile.tables.formats.csv_syntax import split_lines
from unprofile.tables.pieces import Role
from unprofile.tables.source import Reading

_WHEN = (
    r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?,? (?:(?:à|um|at) )?\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
    r"(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
)
_STAMP = re.compile(rf"\u200e?(?:\[(?P<ios>{_WHEN})\] |(?P<android>{_WHEN}) [-–] )")
_SENDER = re.compile(r"(?P<name>[^:\"“\r\n]{1,60}):(?: |(?=[\r\n])|$)")
_DIRECTION = re.compile("[\u200e\u200f\u202a-\u202e]")
_MARKS = re.compile(
    r"<(?:Media omitted|This message was edited|(?:View once )?[\w ]{1,20} omitted)>"
    r"|<attached: \d+-[A-Z]+-[\d-]+\.\w+>|^[A-Z]{3}-\d{8}-WA\d+\.\w+ \(file attached\)"
    r"|(?:^|\u200e)(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|^(?:This message was deleted|You deleted this message|Missed (?:voice|video) call|null"
    r"|Waiting for this message|POLL:)\.?(?=\s*$)|\u200e"
)


class WhatsAppSource(DocumentSource):
    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "whatsapp")
        turns: list[tuple[int, Turn]] = []
        for number, line in enumerate(self.whole_lines(), 1):
            stamp = _STAMP.match(line)
            if stamp or not turns:
                turns.append((number, turn := Turn(line_break="\n")))
            if stamp:
                turn.time = stamp["ios"] or stamp["android"]
                turn.add_frame(stamp[0])
                if sender := _SENDER.match(line, stamp.end()):
                    turn.add_label(sender, " ".join(_DIRECTION.sub("", sender["name"]).split()))
                line = line[(sender or stamp).end() :]
                # The app's own notices have no sender, or on iOS start with a direction mark.
                if not sender or line.startswith("\u200e"):
                    turn.role = Role.NOTE
            turn.add_words(line, _MARKS)
        for number, turn in turns:
            self.add_turn(number, turn)

    def leftovers(self) -> list[str]:
        return ["the time of each message"]


read = WhatsAppSource


def recognise(head: str, reading: Reading) -> str | None:
    first = [line for line in split_lines(head) if line.strip()][:3]
    return "whatsapp" if any(map(_STAMP.match, first)) else None
