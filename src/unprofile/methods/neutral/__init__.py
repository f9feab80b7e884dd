"""The default method: `plain`, then merge wordings, and with a profile steer them.

It never sees the label of the row that it rewrites.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from unprofile.methods.base import Row
from unprofile.methods.neutral import tone
from unprofile.methods.neutral.context import keep_fitting
from unprofile.methods.neutral.reframing import reframings
from unprofile.methods.neutral.sites import Site, find_sites
from unprofile.methods.plain import Plain
from unprofile.models.masked_lm import MaskedLM
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.result import Rewrite
from unprofile.text.edits import Edit, compose_edits

if TYPE_CHECKING:
    from unprofile.methods.neutral.steering import Steering

STRONG_NOTICE = (
    'Strength "strong" also generalises topic words ("salad" to "dish", "sister" to "sibling"), '
    "so the text says less than it did."
)


class Neutral:
    def __init__(self, strength: str, profile: str | None) -> None:
        self._guide = None
        if profile is not None:
            from unprofile.profiles.guide import Guide

            self._guide = Guide.load(profile)
        self._level = "guided" if strength == "standard" and self._guide else strength
        self._model = MaskedLM.load()
        self.details = {"strength": strength}

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        steerings = [self._steering(row) for row in rows]
        drafts = [
            _reframe(row.text, self._level, steering)
            for row, steering in zip(rows, steerings, strict=True)
        ]
        sites = [find_sites(draft.text, self._level) for draft in drafts]
        places = [(d.text, site) for d, found in zip(drafts, sites, strict=True) for site in found]
        if not self._guide:
            for _, site in places:
                del site.options[1:]
        keep_fitting(self._model, places)
        results = []
        for row, draft, found, steering in zip(rows, drafts, sites, steerings, strict=True):
            found = [site for site in found if site.options]
            edits = (
                self._steer(draft.text, found, steering) if steering else _merge(draft.text, found)
            )
            results.append(_then(row.text, draft, edits))
        return results

    def _steering(self, row: Row) -> "Steering | None":
        if not self._guide:
            return None
        from unprofile.methods.neutral.steering import Steering

        return Steering(self._guide, row)

    def _steer(self, text: str, sites: Sequence[Site], steering: "Steering") -> list[Edit]:
        adds_tone = self._level != "light"
        choices = []
        for site in sites:
            common, *others = site.options
            if adds_tone and site.first is site.last:
                others += tone.intensified(site.first, common)
            choices.append(
                [site.edit(text, common)]
                + [replace(site.edit(text, o), reason="steering") for o in others]
            )
        return steering.choose(
            text, [*choices, *(tone.tone_choices(text, sites) if adds_tone else ())]
        )


def merge_unchecked(text: str) -> str:
    """Every merge that a guide could choose, made without the language model: for learning."""
    draft = _reframe(text, "guided", None)
    return _then(text, draft, _merge(draft.text, find_sites(draft.text, "guided"))).text


def _reframe(original: str, level: str, steering: "Steering | None") -> Rewrite:
    draft = Plain().rewrite_text(original)
    for reframe in reframings(level):
        if edits := reframe(draft.text):
            # One reframing's edits agree with each other, so they stand or fall together.
            if not steering or steering.worthwhile(draft.text, edits):
                draft = _then(original, draft, edits)
    return draft


def _merge(text: str, sites: Sequence[Site]) -> list[Edit]:
    return [site.edit(text, site.options[0]) for site in sites]


def _then(original: str, draft: Rewrite, edits: Iterable[Edit]) -> Rewrite:
    """Make further edits to a draft. Of two that overlap, the earlier stands."""
    disjoint: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        if edit.before != edit.after and (not disjoint or edit.start >= disjoint[-1].end):
            disjoint.append(edit)
    return Rewrite.from_edits(original, compose_edits(original, draft.edits, disjoint))


def build(name: str, options: Options) -> Neutral:
    if options.strength == "strong":
        logger.info(STRONG_NOTICE)
    return Neutral(options.strength, None if options.profile is None else str(options.profile))
