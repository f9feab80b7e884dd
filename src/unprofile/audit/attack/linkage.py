"""How often some of an author's texts can be matched to their others, by spelling alone."""

from collections import defaultdict

import numpy as np
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from unprofile.audit.pairs import Pairs
from unprofile.audit.results import Linkage

MIN_AUTHORS = 10
_MAX_AUTHORS = 300
_TEXTS_A_SIDE = 4
_CHARACTERS_A_TEXT = 3000


def measure_linkage(pairs: Pairs, authors: list[str | None]) -> Linkage | None:
    """None if too few authors have two texts."""
    rng = np.random.default_rng(0)
    by_author: dict[str, dict[str, int]] = defaultdict(dict)
    for row in rng.permutation(np.flatnonzero(pairs.kept)):
        if (author := authors[row]) and pairs.plain_before[row]:
            by_author[author].setdefault(pairs.plain_before[row], row)
    sets = [[*rows.values()][: 2 * _TEXTS_A_SIDE] for rows in by_author.values() if len(rows) > 1]
    if len(sets := sets[:_MAX_AUTHORS]) < MIN_AUTHORS:
        return None

    def side(plain: list[str], first: int) -> list[str]:
        return [" ".join(plain[r][:_CHARACTERS_A_TEXT] for r in rows[first::2]) for rows in sets]

    sides = [
        side(plain, first) for plain in (pairs.plain_before, pairs.plain_after) for first in (0, 1)
    ]
    counter = CountVectorizer(analyzer="char", ngram_range=(2, 4))
    counts = counter.fit_transform([f" {text} " for texts in sides for text in texts])
    known, sought_before, known_after, sought = np.arange(counts.shape[0]).reshape(4, -1)

    def matched(known: np.ndarray, sought: np.ndarray) -> int:
        vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts[np.r_[known, sought]])
        likeness = (vectors[len(sets) :] @ vectors[: len(sets)].T).toarray()
        return int(np.sum(likeness.argmax(axis=1) == np.arange(len(sets))))

    # The attacker's known texts may be originals, or be rewritten by the same tool.
    after = max(matched(known, sought), matched(known_after, sought))
    test = stats.binomtest(after, len(sets), 1 / len(sets), alternative="greater")
    ends = stats.binomtest(after, len(sets)).proportion_ci(method="wilson")
    return Linkage(
        authors=len(sets),
        chance=round(100 / len(sets), 2),
        original=round(100 * matched(known, sought_before) / len(sets), 2),
        rewritten=round(100 * after / len(sets), 2),
        interval=[round(100 * end, 2) for end in ends],
        leaks=bool(test.pvalue < 0.01),
    )
