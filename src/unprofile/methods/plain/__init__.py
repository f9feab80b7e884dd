"""Many-to-one style rules. They use tables and no neural model."""

from collections.abc import Sequence

from unprofile.methods.base import Row
from unprofile.methods.plain import (
    capitals,
    contractions,
    fillers,
    grammar,
    intensifiers,
    people,
    punctuation,
    spelling,
    tokenised,
)
from unprofile.options import Options
from unprofile.result import Rewrite
from unprofile.text.tokens import Draft

# Each step relies on the forms that the earlier ones leave.
_STEPS = (
    tokenised.rejoin,
    capitals.lower_shouting,
    spelling.respell,
    contractions.expand,
    punctuation.merge_marks,
    fillers.drop,
    grammar.merge_constructions,
    people.generalise,
    intensifiers.drop,
    grammar.fix_articles,
    punctuation.tidy,
    capitals.capitalise,
)


class Plain:
    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        return [self.rewrite_text(row.text) for row in rows]

    def rewrite_text(self, text: str) -> Rewrite:
        draft = Draft(text)
        for step in _STEPS:
            step(draft)
        return Rewrite.from_edits(text, draft.edits())


def build(name: str, options: Options) -> Plain:
    return Plain()
