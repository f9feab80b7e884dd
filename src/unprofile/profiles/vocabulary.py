"""The one rule for which words a profile may hold."""

from collections import Counter
from collections.abc import Iterable, Sequence

MIN_ROWS = 5
MIN_AUTHORS = 2


def shareable(
    row_features: Sequence[Iterable[str]], authors: Sequence[str | None] | None = None
) -> set[str]:
    """The features found in at least five rows and, where authors are known, from two or more.

    Rarer ones could point to a row or a person. Rows whose author is missing count, all together,
    as one author.
    """
    known = authors is not None and any(author is not None for author in authors)
    writers = authors if authors is not None else [None] * len(row_features)
    rows: Counter[str] = Counter()
    seen_from: dict[str, tuple[str | None, ...]] = {}
    for features, author in zip(row_features, writers, strict=True):
        distinct = set(features)
        rows.update(distinct)
        if known:
            for feature in distinct:
                earlier = seen_from.get(feature, ())
                if len(earlier) < MIN_AUTHORS and author not in earlier:
                    seen_from[feature] = (*earlier, author)
    return {
        feature
        for feature, count in rows.items()
        if count >= MIN_ROWS and (not known or len(seen_from[feature]) >= MIN_AUTHORS)
    }
