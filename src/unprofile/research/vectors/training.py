"""Train the two kinds of word vectors that Reddy and Knight's method uses."""

from array import array
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.vocabulary import shareable
from unprofile.research.vectors.contexts import (
    Pair,
    dependency_pairs,
    positional_pairs,
    read_parses,
)
from unprofile.research.vectors.files import write_vectors
from unprofile.research.words import word_keys

SKIP_GRAM_FILE = "vectors/skip-gram.bin"
DEPENDENCY_FILE = "vectors/synsem-dependency.bin"
POSITIONAL_FILE = "vectors/synsem-positional.bin"
DIMENSIONS = 100
_WINDOW = 5
_ENOUGH_WORDS = 1_000_000
#: gensim silently drops the rest of a longer sentence.
_MAX_SENTENCE_WORDS = 10_000


def train_vectors(corpus: Corpus, folder: Path, seed: int, parses: str | None = None) -> None:
    rows = [word_keys(text) for text in corpus.texts]
    words = sorted(shareable(rows, corpus.authors))
    if (size := sum(map(len, rows))) < _ENOUGH_WORDS:
        poor = "Vectors trained on {} words are poor; they need about a million. Use {} instead."
        logger.warning(Phrase(poor, f"{size:,}", Setting("vectors")))
    if parses is None:
        logger.info(
            Phrase("Without {}, neighbouring words stand in for syntax.", Setting("parses"))
        )
        name, pairs = POSITIONAL_FILE, positional_pairs(rows)
    else:
        name, pairs = DEPENDENCY_FILE, dependency_pairs(read_parses(parses, corpus.texts))
    (folder / name).parent.mkdir(exist_ok=True)
    write_vectors(folder / name, words, context_vectors(pairs, words, seed))
    write_vectors(folder / SKIP_GRAM_FILE, words, skip_gram_vectors(rows, words, seed))


def skip_gram_vectors(rows: Sequence[Sequence[str]], words: Sequence[str], seed: int) -> np.ndarray:
    if find_spec("gensim") is None:
        logger.info("gensim is not installed, so the window's PMI stands in for skip-gram.")
        pairs = (
            (word, context.rpartition("/")[0]) for word, context in positional_pairs(rows, _WINDOW)
        )
        return context_vectors(pairs, words, seed)
    from gensim.models import Word2Vec

    held = set(words)
    sentences = [
        [word for word in row[start : start + _MAX_SENTENCE_WORDS] if word in held]
        for row in rows
        for start in range(0, len(row), _MAX_SENTENCE_WORDS)
    ]
    # With more than one worker, a seed would not repeat the result.
    model = Word2Vec(
        sentences, sg=1, window=_WINDOW, vector_size=DIMENSIONS, min_count=1, workers=1, seed=seed
    )
    return model.wv[words]


def context_vectors(pairs: Iterable[Pair], words: Sequence[str], seed: int) -> np.ndarray:
    """Factorise the positive PMI of words and contexts, the matrix that skip-gram approximates."""
    from scipy.sparse import coo_array
    from sklearn.utils.extmath import randomized_svd

    row_of = {word: index for index, word in enumerate(words)}
    column_of: dict[str, int] = {}
    rows, columns = array("i"), array("i")
    for word, context in pairs:
        if word in row_of:
            rows.append(row_of[word])
            columns.append(column_of.setdefault(context, len(column_of)))
    if not rows:
        raise InputError(
            "No frequent word of the training text has a context to learn vectors from. "
            "Give longer texts, or parses of the same kind of text."
        )
    shape = (len(words), len(column_of))
    counts = coo_array((np.ones(len(rows), np.float32), (rows, columns)), shape).tocsr().tocoo()
    word_totals, context_totals = counts.sum(axis=1), counts.sum(axis=0)
    # word2vec's smoothing, which keeps rare contexts from dominating.
    context_share = context_totals**0.75 / (context_totals**0.75).sum()
    pmi = np.log(counts.data / (word_totals[counts.row] * context_share[counts.col]))
    # A context seen once links no two words.
    counts.data = np.maximum(pmi, 0) * (context_totals[counts.col] > 1)
    left, strengths, _ = randomized_svd(counts.tocsr(), min(DIMENSIONS, *shape), random_state=seed)
    return left * np.sqrt(strengths) * (word_totals > 0)[:, None]
