"""Many-to-one style rules."""

import re
from collections.abc import Sequence

from unprofile.methods.base import Rewrite, Row
from unprofile.methods.options import Options
from unprofile.text.edits import Edit
from unprofile.text.spans import prose_of


class Plain:
    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        return [self.rewrite_text(row.text) for row in rows]

    def rewrite_text(self, text: str) -> Rewrite:
        marks = re.finditer(r"!+", prose_of(text))
        return Rewrite.from_edits(text, [Edit(*m.span(), m[0], ".", "punctuation") for m in marks])


def build(name: str, options: Options) -> Plain:
    return Plain()
