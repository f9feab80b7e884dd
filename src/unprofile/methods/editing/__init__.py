"""The core of hiding and rewording: rules propose, one place chooses, one place realises."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from unprofile.methods.editing.choosing import Chooser, Pick
from unprofile.methods.editing.proposal import Proposal
from unprofile.methods.editing.realising import finish, realise
from unprofile.text.doc import Doc
from unprofile.text.tokens import Token

#: A rule reads tokens and never changes them.
Rule = Callable[[list[Token]], Iterable[Proposal]]


class Stage(NamedTuple):
    """Rules that read the text as earlier stages left it. Of two at one place, the first wins."""

    rules: Sequence[Rule]
    #: Its edits swap or drop words, so each must pass the checks on meaning.
    is_checked: bool = False


def edit(
    docs: Sequence[Doc],
    stages: Sequence[Stage],
    chooser: Chooser,
    picks: Sequence[Pick] | None = None,
) -> None:
    """Reword, and then mend the marks and capitals of the whole text."""
    run_stages(docs, stages, chooser, picks)
    for doc in docs:
        finish(doc)


def run_stages(
    docs: Sequence[Doc],
    stages: Sequence[Stage],
    chooser: Chooser,
    picks: Sequence[Pick] | None = None,
) -> None:
    """Take a batch through each stage together, so that the model is asked once a stage."""
    for stage in stages:
        offers = [[p for rule in stage.rules for p in rule(tokens)] for tokens in map(list, docs)]
        sound = chooser.choose(offers, stage.is_checked)
        for index, (doc, proposals) in enumerate(zip(docs, sound, strict=True)):
            for proposal in picks[index](doc, proposals) if picks and proposals else proposals:
                realise(doc, proposal)
