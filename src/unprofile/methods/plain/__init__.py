"""Many-to-one style rules. Alone they use no model, and make only the edits they are sure of."""

from collections.abc import Sequence
from functools import cache

from unprofile.methods.base import Row
from unprofile.methods.editing import Stage, edit
from unprofile.methods.editing.choosing import Chooser
from unprofile.methods.editing.table import WordingTable
from unprofile.methods.plain import (
    contractions,
    emoji,
    fillers,
    grammar,
    intensifiers,
    punctuation,
    shouting,
    spelling,
)
from unprofile.options import Options
from unprofile.result import Rewrite
from unprofile.text.doc import Doc
from unprofile.text.english import data_lines
from unprofile.text.protection import protect


@cache
def stages() -> tuple[Stage, ...]:
    lines = data_lines(__package__, "data/wordings.txt")
    in_context = WordingTable(lines, {"spelling": spelling.REASON})
    regional = WordingTable(lines, {"regional": "regional wording"})
    return (
        Stage([shouting.quieten]),
        Stage([spelling.respell]),
        # These read their neighbours, which must be spelt the standard way first.
        Stage([in_context.proposals]),
        Stage([contractions.expand, emoji.merge, punctuation.merge]),
        Stage([fillers.drop], is_checked=True),
        Stage([regional.proposals, grammar.merge]),
        Stage([intensifiers.merge], is_checked=True),
    )


class Plain:
    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        return [self.rewrite_doc(row.read()) for row in rows]

    def rewrite_doc(self, doc: Doc) -> Rewrite:
        edit([protect(doc)], stages(), Chooser(None))
        return Rewrite.from_edits(doc.original, doc.settle())


def build(name: str, options: Options) -> Plain:
    return Plain()
