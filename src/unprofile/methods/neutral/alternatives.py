"""The other wordings that `neutral` finds sound, for a person to choose among."""

from dataclasses import dataclass, replace

from unprofile.methods.editing import edit
from unprofile.methods.editing.choosing import Chooser
from unprofile.methods.editing.proposal import Proposal
from unprofile.methods.neutral import stages, tone
from unprofile.models.masked_lm import MaskedLM
from unprofile.text.analysis import analyse
from unprofile.text.tokens import Draft


@dataclass
class _Alternative:
    """Picks the text's nth alternative, and leaves all else as it is."""

    number: int

    def __call__(self, draft: Draft, proposals: list[Proposal]) -> list[Proposal]:
        # Every place's first wording comes before any place's second, and tone comes last.
        choices = sorted(
            (proposal.reason == tone.REASON, rank, place)
            for place, proposal in enumerate(proposals)
            if not proposal.group
            for rank, wording in enumerate(proposal.wordings)
            if wording not in (proposal.present, "!")
        )
        wanted, self.number = self.number, self.number - len(choices)
        if not 0 <= wanted < len(choices):
            return []
        _, rank, place = choices[wanted]
        return [replace(proposals[place], wordings=proposals[place].wordings[rank:])]


def alternatives(text: str, count: int) -> list[str]:
    """Up to `count` wordings of a rewritten text, each of which differs from it in one place."""
    drafts = [analyse(text) for _ in range(count)]
    picks = [_Alternative(number) for number in range(count)]
    edit(drafts, stages("guided", adds_tone=True), Chooser(MaskedLM.load()), picks)
    return [wording for wording in dict.fromkeys(draft.text for draft in drafts) if wording != text]
