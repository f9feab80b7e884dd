"""The words of a rewrite that still lean to a class."""

from itertools import pairwise

import numpy as np
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer

from unprofile.audit.attack.trial import Trial
from unprofile.audit.results import LeakingWord
from unprofile.folds import class_counts, number

_WORDS_A_CLASS = 10
# Rarer words could single someone out, and their leaning is mostly chance.
_MIN_WRITERS = 5
_FALSE_DISCOVERY_RATE = 0.1


def leaking_words(trial: Trial) -> list[LeakingWord]:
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
                found.append(LeakingWord(word=terms[i], label=name, **shares))
    return found


def _terms(plain: str) -> list[str]:
    tokens = plain.split()
    return tokens + [f"{a} {b}" for a, b in pairwise(tokens) if a[0].isalnum() and b[0].isalnum()]
