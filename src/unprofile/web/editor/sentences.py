"""A rewrite sentence by sentence, as the editor lists it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from unprofile.result import Fallback, Rewrite, Status
from unprofile.text.edits import Edit
from unprofile.text.sentences import split_sentences
from unprofile.text.spans import has_prose


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    status: Status = Status.REWRITTEN
    reason: str = ""


def cover_with_sentences(text: str, edits: Sequence[Edit]) -> list[Sentence]:
    """Cut all of the text into sentences, joining those that one edit spans."""
    edit_ends = [edit.end for edit in edits]
    cuts = {0}
    for (_, gap), (start, _) in pairwise(split_sentences(text)):
        # A list marker goes with the sentence after it.
        cut = text.rfind("\n", gap, start) + 1 or start
        index = bisect_right(edit_ends, cut)
        if index < len(edits) and edits[index].start < cut:
            # An emoji after a full stop is removed along with it, and belongs to its sentence.
            if any(map(str.isalnum, text[cut : edits[index].end])):
                continue
            cut = edits[index].end
        cuts.add(cut)
    return [Sentence(*bounds) for bounds in pairwise([*sorted(cuts - {len(text)}), len(text)])]


def judge_sentences(text: str, result: Rewrite) -> list[Sentence]:
    """The sentences of a text, each with its own status."""
    sentences = cover_with_sentences(text, result.edits)
    if result.status in (Status.FALLBACK, Status.SKIPPED):
        for failed in result.fallbacks or [Fallback(0, len(text), result.reason)]:
            for index, sentence in enumerate(sentences):
                if has_prose(
                    text[max(sentence.start, failed.start) : min(sentence.end, failed.end)]
                ):
                    sentences[index] = replace(sentence, status=result.status, reason=failed.reason)
    return sentences
