"""Rewrite a document's passages one by one, each with what it needs to know of the others."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from unprofile.facts.turns import BEFORE_CHARACTERS
from unprofile.result import Rewrite, Status
from unprofile.rewriter import ONLY_CASE
from unprofile.tables.pieces import Role
from unprofile.text.edits import Edit, diff_edits
from unprofile.text.normal_form import normalise
from unprofile.text.people import people
from unprofile.text.sentences import split_sentences

_PRONOUN = re.compile(r"(?i)\b(?:s?he|hi[ms]|hers?|(?:him|her)self|s?hes)\b")
_PARTNER = re.compile(
    rf"(?i)\b(?:{'|'.join(word for word, who in people().items() if who.role == 'partner')})\b"
)
_RECENT_CHARACTERS = 300
_BREAK = "\n\n"


class Setup(NamedTuple):
    """How one text of a batch is to be read."""

    role: Role = Role.BODY
    #: Earlier words of the document, which are rewritten with the text and then cut off.
    lead_in: str = ""


@dataclass
class Memory:
    """What the passages so far have said that a later "he" or "she" may point to."""

    #: The end of the last passage, which may be the question that the next one answers.
    latest: str = ""
    _partner: str = ""
    _recent: str = ""

    def lead_in(self, text: str) -> str:
        """The last sentence about a partner and the latest words, if the text has a pronoun."""
        lead_in = ""
        if self._partner and _PRONOUN.search(text):
            recent = self._recent
            if len(recent) > _RECENT_CHARACTERS:
                recent = recent[-_RECENT_CHARACTERS:].partition(" ")[2]
            lead_in = f"{self._partner}{_BREAK}{recent.strip()}".strip() + _BREAK
        self.latest = text[-BEFORE_CHARACTERS:] or self.latest
        self._recent = f"{self._recent[-_RECENT_CHARACTERS - 1 :]}{_BREAK}{text}"
        if mentions := list(_PARTNER.finditer(text)):
            at = mentions[-1].start()
            start, end = next((s for s in split_sentences(text) if s[1] > at), (0, len(text)))
            start, end = max(start, at - _RECENT_CHARACTERS), min(end, at + _RECENT_CHARACTERS)
            self._partner, self._recent = text[start:end], text[end:]
        return lead_in


def rewrite_passages(
    texts: Sequence[str],
    setups: Sequence[Setup],
    rewrite: Callable[[Sequence[int], list[str]], list[Rewrite]],
) -> list[Rewrite]:
    """`rewrite` is given texts, and the place of each in the batch."""
    pairs = list(zip(texts, setups, strict=True))
    whole = rewrite(range(len(texts)), [setup.lead_in + text for text, setup in pairs])
    cut = [_without_lead_in(new, *pair) for new, pair in zip(whole, pairs, strict=True)]
    # A method may have run the lead-in and the passage together.
    again = [index for index, result in enumerate(cut) if result is None]
    alone = iter(rewrite(again, [texts[index] for index in again]) if again else ())
    return [_in_role(new or next(alone), *pair) for new, pair in zip(cut, pairs, strict=True)]


def _without_lead_in(result: Rewrite, text: str, setup: Setup) -> Rewrite | None:
    if not (size := len(setup.lead_in)):
        return result
    if any(edit.start < size and edit.end > size - len(_BREAK) for edit in result.edits):
        return None

    def own(edits: Sequence[Edit]) -> tuple[Edit, ...]:
        return tuple(
            replace(e, start=e.start - size, end=e.end - size) for e in edits if e.start >= size
        )

    new = Rewrite.from_edits(text, own(result.edits))
    if result.status in (Status.FALLBACK, Status.SKIPPED):
        return None
    if new.edits and normalise(new.text) == normalise(text):
        new = replace(new, status=Status.UNCHANGED, reason=ONLY_CASE)
    elif not new.edits and result.status is Status.UNCHANGED:
        new = replace(new, reason=result.reason)
    shift = len(result.text) - len(new.text)
    facts = (fact for fact in result.remains if fact.start >= shift)
    remains = tuple(replace(f, start=f.start - shift, end=f.end - shift) for f in facts)
    facts = (fact for fact in result.concealed if fact.start >= size)
    concealed = tuple(replace(f, start=f.start - size, end=f.end - size) for f in facts)
    return replace(new, remains=remains, masking=own(result.masking), concealed=concealed)


def _in_role(result: Rewrite, text: str, setup: Setup) -> Rewrite:
    if setup.role is Role.HEADING and result.text.endswith(".") and text[-1:] not in ".!?…":
        new = result.text[:-1]
        result = replace(result, text=new, edits=tuple(diff_edits(text, new, "rewritten")))
        if new == text and result.status is Status.REWRITTEN:
            return replace(result, status=Status.UNCHANGED, reason="nothing to change")
    return result
