"""`none`: change no wording, for a run that only hides facts."""

from collections.abc import Sequence

from unprofile.methods.base import Row
from unprofile.options import Options
from unprofile.result import Rewrite, Status


class NoRewriting:
    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        return [Rewrite(row.text, Status.UNCHANGED, "nothing to hide") for row in rows]


def build(name: str, options: Options) -> NoRewriting:
    return NoRewriting()
