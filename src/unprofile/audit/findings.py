"""The particulars behind the scores: leaking words, telling rows, and what is said outright."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer

from unprofile.audit.folds import class_counts, number
from unprofile.audit.pairs import Pairs
from unprofile.audit.trial import Trial
from unprofile.facts.tells import find_tells
from unprofile.text.spans import Span, find_identifiers

SHOWN_ROWS = 8
_WORDS_A_CLASS = 10
# Rarer words could single someone out, and their leaning is mostly chance.
_MIN_WRITERS = 5
_FALSE_DISCOVERY_RATE = 0.1


def leaking_words(trial: Trial) -> list[dict[str, Any]]:
    """The words and word pairs of the rewrite that lean most to a class, by their writers."""
    counter = CountVectorizer(analyzer=_terms, min_df=_MIN_WRITERS, binary=True, dtype=np.float32)
    try:
        used = counter.fit_transform([trial.tested.plain_after[row] for row in trial.rows])
    except ValueError:  # No term is that common.
        return []
    writers = number(list(zip(trial.groups, trial.truth, strict=True)))
    rows = np.arange(len(writers))
    by_writer = (sparse.csr_matrix((np.ones(len(rows)), (writers, rows))) @ used).sign()
    members = class_counts(writers, trial.truth).sign()
    users = np.asarray(by_writer.sum(axis=0)).ravel()
    common = np.flatnonzero(users >= _MIN_WRITERS)
    terms, users, total = counter.get_feature_names_out()[common], users[common], members.shape[0]
    by_class = (members.T @ by_writer[:, common]).tocsr()
    found = []
    for label, name in enumerate(trial.classes):
        size, inside = members[:, label].sum(), by_class[label].toarray()[0]
        rate, rest, overall = inside / size, (users - inside) / (total - size), users / total
        spread = np.sqrt(overall * (1 - overall) * (1 / size + 1 / (total - size)))
        z = (rate - rest) / np.maximum(spread, 1e-9)
        chance = stats.false_discovery_control(stats.norm.sf(z)) if len(z) else z
        shown: set[str] = set()
        for i in np.argsort(-z, kind="stable"):
            if chance[i] > _FALSE_DISCOVERY_RATE or len(shown) == _WORDS_A_CLASS:
                break
            if shown.isdisjoint(terms[i].split()):
                shown.add(terms[i])
                shares = {"share": round(100 * rate[i], 1), "others": round(100 * rest[i], 1)}
                found.append({"word": terms[i], "class": name, **shares})
    return found


def _terms(plain: str) -> list[str]:
    tokens = plain.split()
    return tokens + [f"{a} {b}" for a, b in pairwise(tokens) if a[0].isalnum() and b[0].isalnum()]


def top_rows(pairs: Pairs, rows: Sequence[int] | np.ndarray) -> list[int]:
    """The first few of `rows` with distinct texts, numbered from 1."""
    chosen: dict[str, int] = {}
    for row in rows:
        chosen.setdefault(pairs.plain_before[row], int(row) + 1)
        if len(chosen) == SHOWN_ROWS:
            break
    return list(chosen.values())


def remaining(pairs: Pairs) -> dict[str, Any]:
    """The identifiers and tells of each kind, before and after."""
    return {"identifiers": _count(pairs, find_identifiers), "tells": _count(pairs, find_tells)}


def _count(pairs: Pairs, find: Callable[[str], list[Span]]) -> dict[str, Any]:
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    rows = []
    for row, (old, new) in enumerate(zip(pairs.before, pairs.after, strict=True), 1):
        spans = find(old)
        before.update(span.kind for span in spans)
        if spans := spans if old == new else find(new):
            after.update(span.kind for span in spans)
            rows.append(row)
    kinds = sorted(before | after)
    return {
        "kinds": {kind: {"original": before[kind], "rewritten": after[kind]} for kind in kinds},
        "rows": rows,
    }
