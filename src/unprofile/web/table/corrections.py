"""The user's verdicts on flagged texts. They outlast a run, so no removed fact comes back."""

from dataclasses import replace
from typing import NamedTuple

from unprofile.run.review_sheet import Line

#: The flags that are listed first.
_URGENT = ("identifier", "fact")


class _Verdict(NamedTuple):
    #: None where the user has not typed, so that another run's wording is taken.
    text: str | None
    action: str


class Corrections:
    def __init__(self) -> None:
        self._verdicts: dict[tuple[int, str, str], _Verdict] = {}
        self._lines: list[Line] = []

    def attach(self, every_line: list[Line]) -> None:
        """List a new run's flagged texts, and those that the user changed in an earlier one."""
        # "Accept" was said of the earlier wording.
        self._verdicts = {
            place: verdict
            for place, verdict in self._verdicts.items()
            if verdict.text is not None or verdict.action in ("blank", "drop")
        }
        listed = [line for line in every_line if line.flags or _place(line) in self._verdicts]
        self._lines = sorted(listed, key=lambda line: not set(_URGENT) & set(line.flags))

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> Line:
        line = self._lines[index]
        text, action = self._verdicts.get(_place(line), (None, ""))
        return replace(line, text=line.text if text is None else text, action=action)

    @property
    def has_verdicts(self) -> bool:
        return bool(self._verdicts)

    def having(self, flag: str | None) -> list[int]:
        return [i for i, line in enumerate(self._lines) if not flag or flag in line.flags]

    def decide(self, index: int, action: str, text: str | None = None) -> None:
        line = self._lines[index]
        text = self[index].text if text is None else text
        self._verdicts[_place(line)] = _Verdict(None if text == line.text else text, action)

    def is_open(self, index: int) -> bool:
        return self._verdicts.get(_place(self._lines[index]), (None, "")) == (None, "")

    @property
    def changes(self) -> list[Line]:
        """The lines that alter the output."""
        decided = ((self[i], old) for i, old in enumerate(self._lines) if not self.is_open(i))
        return [
            new if new.action in ("blank", "drop") else replace(new, action="")
            for new, old in decided
            if new.action in ("blank", "drop") or new.text != old.text
        ]


def _place(line: Line) -> tuple[int, str, str]:
    return line.row, line.column, line.original
