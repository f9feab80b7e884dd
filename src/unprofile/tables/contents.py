"""What a survey of a file remembers of each column's cells."""

import re
from collections import Counter
from dataclasses import dataclass, field

from unprofile.tables.names import has_letter

_MOST_VALUES, _MOST_CHARACTERS = 300, 200
# Five words in a row, or five tokens of a list that was saved as a string.
_SENTENCE = re.compile(r"""(?<!\w)(?:[^\W\d_][\w'’-]{0,30}+(?:["'], ?["']|[,.!?;:]{0,3} +)){4}\w""")


@dataclass(slots=True)
class Contents:
    """Shown every cell of one column, since a column may be empty for its first million rows."""

    #: The first different values, and how often each came.
    values: Counter[str] = field(default_factory=Counter)
    #: It has more values, or longer ones, than are remembered.
    is_open: bool = False
    has_sentence: bool = False
    has_letter: bool = False

    def see(self, cell: str) -> None:
        if not (cell := cell.strip()):
            return
        if cell in self.values:
            self.values[cell] += 1
            return
        is_full = len(self.values) >= _MOST_VALUES
        self.is_open |= is_full or len(cell) > _MOST_CHARACTERS
        if not is_full:
            self.values[cell[:_MOST_CHARACTERS]] += 1
        self.has_letter = self.has_letter or has_letter(cell)
        if not self.has_sentence and len(cell) > 14 and (" " in cell or "," in cell):
            self.has_sentence = _SENTENCE.search(cell, 0, 2000) is not None
