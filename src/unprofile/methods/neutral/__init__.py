"""The default method: `plain` with a language model to settle its doubts, then merged wordings.

With a profile it also steers them. It never sees the label of the row that it rewrites.
"""

from collections.abc import Sequence
from functools import cache

from unprofile.methods import plain
from unprofile.methods.base import Row
from unprofile.methods.editing import Stage, edit
from unprofile.methods.editing.choosing import Chooser, Pick
from unprofile.methods.editing.table import WordingTable
from unprofile.methods.neutral import persons, reframing, tone
from unprofile.models.masked_lm import MaskedLM
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.result import Rewrite
from unprofile.text.doc import Doc
from unprofile.text.english import data_lines
from unprofile.text.protection import protect

STRONG_NOTICE = (
    'Strength "strong" also generalises topic words ("sister" to "sibling", "essay" to '
    '"assignment"), so the text says less than it did.'
)
#: Each level includes those before it. "guided" is `standard` with a profile.
LEVELS = ("light", "standard", "guided", "strong")


class Neutral:
    def __init__(self, strength: str, profile: str | None) -> None:
        self._guide = None
        if profile is not None:
            from unprofile.profiles.guide import Guide

            self._guide = Guide.load(profile)
        level = "guided" if strength == "standard" and self._guide else strength
        self._stages = stages(level, adds_tone=self._guide is not None and level != "light")
        self._chooser = Chooser(MaskedLM.load())
        self.details = {"strength": strength}

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        docs = [protect(row.read()) for row in rows]
        edit(docs, plain.stages(), self._chooser)
        edit(docs, self._stages, self._chooser, self._picks(rows))
        return [Rewrite.from_edits(doc.original, doc.settle()) for doc in docs]

    def _picks(self, rows: Sequence[Row]) -> list[Pick] | None:
        if not self._guide:
            return None
        from unprofile.methods.neutral.steering import Steering

        return [Steering(self._guide, row).pick for row in rows]


@cache
def wordings(level: str) -> WordingTable:
    reasons = dict.fromkeys(LEVELS[: LEVELS.index(level) + 1], "common wording")
    if level == "strong":
        reasons[level] = "more general term"
    return WordingTable(data_lines(__package__, "data/wordings.txt"), reasons)


def stages(level: str, adds_tone: bool = False) -> list[Stage]:
    found = []
    if level != "light":
        found.append(Stage(reframing.RULES, True))
    if level in ("guided", "strong"):
        couple = [persons.couple_as_we] if level == "strong" else []
        found.append(Stage([persons.singular_first_person, *couple], True))
    merge = wordings(level).proposals
    return [*found, Stage([tone.with_tone(merge) if adds_tone else merge], True)]


def merge_unchecked(text: str) -> str:
    """Make every merge that a guide could choose, without the language model, for `fit`."""
    doc = protect(Doc(text))
    edit([doc], plain.stages(), Chooser(None))
    edit([doc], stages("guided"), Chooser(None, trusts_rules=True))
    return doc.text


def build(name: str, options: Options) -> Neutral:
    if options.strength == "strong":
        logger.info(STRONG_NOTICE)
    return Neutral(options.strength, None if options.profile is None else str(options.profile))
