"""Say each fact in true but vaguer words, or not at all. Where neither is safe, write its label."""

import re
from collections.abc import Sequence

from unprofile.facts.analysis import Analysis
from unprofile.facts.general.details import mention_of
from unprofile.facts.general.omissions import find_omissions
from unprofile.facts.general.phrases import Phrasing
from unprofile.facts.general.replacement import Mention, Replacement
from unprofile.result import Fact
from unprofile.text.edits import Edit


def generalise(analysis: Analysis, facts: Sequence[Fact]) -> list[Edit]:
    """Sorted, disjoint edits that hide these facts, which are sorted and disjoint themselves."""
    mentions = [mention_of(analysis, fact) for fact in facts]
    omissions = {
        omission.first_mention: omission for omission in find_omissions(analysis, mentions)
    }
    phrasing, edits = Phrasing(analysis, mentions), list[Edit]()
    number = 0
    while number < len(mentions):
        fact, reached = mentions[number].fact, edits[-1].end if edits else 0
        replacement = omissions.get(number) or phrasing.replace(number)
        if replacement is None or not _fits(replacement, mentions, reached):
            replacement = Replacement(number, 1, fact.start, fact.end, f"[{fact.kind}]")
        edits.append(_as_edit(analysis, replacement, fact.kind, reached))
        number += replacement.mentions
    return [edit for edit in edits if edit.before != edit.after]


def _fits(replacement: Replacement, mentions: Sequence[Mention], reached: int) -> bool:
    """Whether it covers all of its own facts, and nothing of its neighbours'."""
    first, stop = replacement.first_mention, replacement.first_mention + replacement.mentions
    limit = mentions[stop].fact.start if stop < len(mentions) else replacement.end
    return (
        reached <= replacement.start <= mentions[first].fact.start
        and mentions[stop - 1].fact.end <= replacement.end <= limit
    )


def _as_edit(analysis: Analysis, replacement: Replacement, kind: str, reached: int) -> Edit:
    """With the capital and the "a" or "an" that the new words need."""
    start, end, words = replacement.start, replacement.end, replacement.words
    first = analysis.word_range(start, end)[0]
    is_label = words.startswith("[")
    has_article = analysis.word(first - 1) in ("a", "an") and analysis.starts[first - 1] >= reached
    if has_article and words[:1].isalpha():
        first, start = first - 1, analysis.starts[first - 1]
        words = f"{'an' if re.match('[aeio]', words) else 'a'} {words}"
    if analysis.opens_sentence(first) and analysis.text[start].isupper():
        words = words[:1].upper() + words[1:]
    action = "masked" if is_label else "generalised"
    return Edit(start, end, analysis.text[start:end], words, f"{action} {kind}")
