"""Text in which each turn starts with its speaker: "Joan: words"."""

from itertools import groupby

from unprofile.tables.documents import DocumentSource, labelled_turns
from unprofile.tables.files import InputFile
from unprofile.tables.formats.csv_syntax import split_lines
from unprofile.tables.source import Reading, Record
from unprofile.tables.speakers import count_labels, find_speakers, is_name_like, is_personal

_COVER_LINES = 15


class TranscriptSource(DocumentSource):
    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "transcript")
        lines = self.whole_lines()
        speakers = find_speakers(lines)
        if not (speakers or speakers.fields):
            speakers.update(filter(is_name_like, count_labels(lines)))
        number, last = 1, list[str]()
        for is_blank, paragraph in groupby(lines, str.isspace):
            if is_blank:
                self.records.append(Record(number, "".join(paragraph)))
                number += len(split_lines(self.records[-1].raw))
                continue
            for turn in labelled_turns(paragraph, speakers, last):
                self.add_turn(number, turn)
                number, last = number + len(split_lines(self.records[-1].raw)), turn.speakers


read = TranscriptSource


def recognise(head: str, reading: Reading) -> str | None:
    speakers = find_speakers(lines := split_lines(head))
    cover = {line.strip() for line in lines[:_COVER_LINES]} & speakers.fields.keys()
    return "transcript" if speakers or sum(map(is_personal, cover)) > 1 else None
