"""The other wordings that `neutral` finds sound, for a person to choose among."""

from dataclasses import dataclass, replace

from unprofile.methods.editing import edit
from unprofile.methods.editing.choosing import Chooser
from unprofile.methods.editing.proposal import Proposal
from unprofile.methods.neutral import stages, tone
from unprofile.models.masked_lm import MaskedLM
from unprofile.text.doc import Doc
from unprofile.text.protection import protect


@dataclass
class _Alternative:
    """Picks the text's nth alternative, and leaves all else as it is."""

    number: int

    def __call__(self, doc: Doc, proposals: list[Proposal]) -> list[Proposal]:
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
    docs = [protect(Doc(text)) for _ in range(count)]
    picks = [_Alternative(number) for number in range(count)]
    edit(docs, stages("guided", adds_tone=True), Chooser(MaskedLM.load()), picks)
    return [wording for wording in dict.fromkeys(doc.text for doc in docs) if wording != text]
