"""With a guide: edit where the leak is, spare what the task needs, aim at a random score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unprofile.methods.base import Row
from unprofile.methods.editing.proposal import Proposal
from unprofile.methods.neutral import tone
from unprofile.profiles.guide import Guide, length_of, terms_of
from unprofile.text.doc import Doc
from unprofile.text.edits import Edit

#: A merge whose words weigh less than this, in log odds, is not worth an edit.
_MIN_LEAK = 0.1
#: How much of the task's confidence in its answer one edit may cost.
_MAX_TASK_LOSS = 0.15
#: A steering edit must bring the squared distance to the target down by this much.
_EDIT_COST = 0.02
#: Targets spread less than real scores do, since a few edits can rarely reach an extreme one.
_TARGET_SPREAD = 0.4
_CONTEXT = 30


def probabilities(scores: np.ndarray) -> np.ndarray:
    logits = np.append(0, scores) if len(scores) == 1 else scores
    powers = np.exp(logits - logits.max())
    return powers / powers.sum()


class Steering:
    """The guide's view of one row, by the models that never saw that row."""

    def __init__(self, guide: Guide, row: Row) -> None:
        self._guide = guide
        fold = guide.folds.fold_of(row.original or row.text)
        self._weights, spread = guide.weights[fold], guide.spread[fold]
        rng = np.random.default_rng(row.seed if row.author_seed is None else row.author_seed)
        self._target = rng.standard_normal(len(spread)) * spread * _TARGET_SPREAD

    def pick(self, doc: Doc, proposals: list[Proposal]) -> list[Proposal]:
        """The proposals worth making, each with the wording that steers best."""
        text, starts, position = doc.text, {}, 0
        for token in doc:
            starts[id(token)] = position + len(token.space)
            position += len(token.space) + len(token.text)
        effects = _Effects(self._guide, self._weights, text)

        def edits_of(proposal: Proposal) -> list[Edit]:
            start, present = starts[id(proposal.first)], proposal.present
            return [Edit(start, start + len(present), present, w, "") for w in proposal.wordings]

        # A group's edits agree with each other, so they stand or fall together.
        grouped = [proposal for proposal in proposals if proposal.group]
        together = [edits_of(proposal)[0] for proposal in grouped]
        is_worthwhile = any(map(effects.leaks, together)) and all(
            map(effects.spares_task, together)
        )
        single = [proposal for proposal in proposals if not proposal.group]
        chosen = self._choose(text, effects, [edits_of(proposal) for proposal in single])
        picked = grouped if is_worthwhile else []
        for proposal, edit in zip(single, chosen, strict=True):
            if edit.before != edit.after:
                is_steered = edit.after != proposal.wordings[0] and proposal.reason != tone.REASON
                reason = "steering" if is_steered else proposal.reason
                picked.append(replace(proposal, wordings=(edit.after,), reason=reason))
        return picked

    def _choose(
        self, text: str, effects: "_Effects", choices: Sequence[Sequence[Edit]]
    ) -> list[Edit]:
        """Choose one edit or none for each place. A place's first choice is its common wording."""
        places = []
        for common, *others in choices:
            merges = effects.leaks(common) and effects.spares_task(common)
            start = common if merges else Edit(common.start, common.start, "", "", "")
            edits = [start, *filter(effects.spares_task, others)]
            places.append((edits, np.array([effects.shift(edit) for edit in edits])))
        gap = self._guide.score(self._weights[0], text) - self._target
        gap += sum(shifts[0] for _, shifts in places)
        picks = [0] * len(places)
        strongest_first = sorted(range(len(places)), key=lambda i: -np.ptp(places[i][1], 0).max())
        for index in strongest_first * 2:
            shifts = places[index][1]
            gaps = gap - shifts[picks[index]] + shifts
            costs = (gaps**2).sum(axis=1) + _EDIT_COST
            costs[0] -= _EDIT_COST
            picks[index] = int(costs.argmin())
            gap = gaps[picks[index]]
        return [edits[pick] for (edits, _), pick in zip(places, picks, strict=True)]


class _Effects:
    """What single edits do to one text's scores."""

    def __init__(self, guide: Guide, weights: np.ndarray, text: str) -> None:
        self._guide, self._weights, self._text = guide, weights, text
        self._length = length_of(terms_of(text))
        self._task = guide.score(guide.task_weights, text)
        self._changes: dict[Edit, tuple[list[int], list[int]]] = {}

    def shift(self, edit: Edit) -> np.ndarray:
        """Return how an edit moves the scores.

        Only the view that learned from original text is used, since adding the other gained
        nothing.
        """
        return self._change(self._weights[0], edit) / self._length

    def leaks(self, edit: Edit) -> bool:
        # A word too rare for the guide to know may leak all the more.
        words = [term for term in terms_of(edit.before) if " " not in term]
        if len(self._guide.positions(words)) < len(words):
            return True
        return bool(np.abs(self._change(self._weights, edit)).max() >= _MIN_LEAK)

    def spares_task(self, edit: Edit) -> bool:
        if not self._task.size:
            return True
        before = probabilities(self._task)
        shift = self._change(self._guide.task_weights, edit) / self._length
        return bool(
            before.max() - probabilities(self._task + shift)[before.argmax()] <= _MAX_TASK_LOSS
        )

    def _change(self, weights: np.ndarray, edit: Edit) -> np.ndarray:
        if edit not in self._changes:
            left = self._text[max(0, edit.start - _CONTEXT) : edit.start]
            right = self._text[edit.end : edit.end + _CONTEXT]
            old, new = (
                self._guide.positions(terms_of(left + wording + right))
                for wording in (edit.before, edit.after)
            )
            self._changes[edit] = old, new
        old, new = self._changes[edit]
        return weights[..., new, :].sum(axis=-2) - weights[..., old, :].sum(axis=-2)
