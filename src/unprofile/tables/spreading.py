"""Lay a rewritten text back over the pieces that it was joined from: cues, lines or runs."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

_TOKEN = re.compile(r"\s*(?:\w+(?:['’]\w+)*|\S)|\s+")
_CLOSING = re.compile(r"[,.;:!?…]*")
_REST_OF_WORD = re.compile(r"[^\s,.;:!?…]*")
# Matching is quadratic at worst, so in a long text it goes by the rarer words.
_MAX_EXACT_TOKENS = 1500


def spread(pieces: Sequence[str], new: str) -> list[str]:
    """`new` in as many pieces. Each word stays in its piece, and a new one takes the old one's."""
    if len(pieces) == 1:
        return [new]
    old = "".join(pieces)
    stretches = iter(_stretches(old, new))
    low, high, new_low, new_high, is_same = next(stretches)
    cuts = [0]
    for end in accumulate(map(len, pieces[:-1])):
        while end >= high and (following := next(stretches, None)):
            low, high, new_low, new_high, is_same = following
        if end in (0, len(old)):
            cut = end and len(new)
        elif is_same or end == low:
            cut = min(new_low + end - low, new_high)
        else:
            # A changed stretch is shared out by length, in whole words.
            cut = new_low + (new_high - new_low) * (end - low) // (high - low)
            cut = min(_REST_OF_WORD.match(new, cut).end(), new_high)  # type: ignore[union-attr]
        if old[end : end + 1].isspace() and cut:
            # No line may start with the end of a word, or with a comma.
            for rest in (_REST_OF_WORD, _CLOSING):
                cut = rest.match(new, cut).end()  # type: ignore[union-attr]
        cuts.append(max(cut, cuts[-1]))
    return [new[start:end] for start, end in pairwise([*cuts, len(new)])]


def _stretches(old: str, new: str) -> list[tuple[int, int, int, int, bool]]:
    """Where the two agree or differ: the range in each, and whether it is spelt alike."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    old_at, new_at = ([0, *accumulate(map(len, tokens))] for tokens in (before, after))
    old_keys, new_keys = ([token.strip().lower() for token in tokens] for tokens in (before, after))
    matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=len(after) > _MAX_EXACT_TOKENS)
    found = []
    for tag, i, j, k, m in matcher.get_opcodes():
        if tag != "equal":
            found.append((old_at[i], old_at[j], new_at[k], new_at[m], False))
            continue
        for a, b in zip(range(i, j), range(k, m), strict=True):
            is_same = len(before[a]) == len(after[b])
            found.append((old_at[a], old_at[a + 1], new_at[b], new_at[b + 1], is_same))
    return found or [(0, 0, 0, 0, True)]
