"""Word vectors from a file, a spaCy pipeline or a sentence-embedding model."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from unprofile.errors import InputError, ModelError
from unprofile.models.defaults import DEFAULT_EMBEDDER
from unprofile.research.vectors.files import read_vectors

DEFAULT_VECTORS = DEFAULT_EMBEDDER
_SPACY_NAME = re.compile(r"spacy:.+|[a-z]{2,3}_[a-z]+_[a-z]+_(?:sm|md|lg|trf)")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_FILE_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".bz2", ".xz", ".zip", ".words")
_MAX_REMEMBERED_WORDS = 200_000


@dataclass(frozen=True)
class WordVectors:
    dimensions: int
    find: Callable[[Sequence[str]], Iterable[np.ndarray]]

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """A unit vector for each lower-case word, or zeros where the word is unknown."""
        matrix = np.array(list(self.find(words)), np.float32).reshape(len(words), self.dimensions)
        return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def load_vectors(source: str) -> WordVectors:
    path = Path(source).expanduser()
    if path.is_file():
        table = read_vectors(path)
        unknown = np.zeros_like(next(iter(table.values())))
        return WordVectors(len(unknown), lambda words: (table.get(w, unknown) for w in words))
    if is_spacy_pipeline(source):
        return _spacy_vectors(source)
    may_be_on_hub = _HUB_NAME.fullmatch(source) and not source.endswith(_FILE_SUFFIXES)
    if path.is_dir() or may_be_on_hub:
        return _model_vectors(source)
    raise InputError(
        f"There are no word vectors at {source}. Give a word2vec or GloVe file, a spaCy pipeline "
        f"such as en_core_web_lg, or a hub model such as {DEFAULT_VECTORS}."
    )


@lru_cache(maxsize=1)
def _spacy_vectors(source: str) -> WordVectors:
    unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    vocabulary = load_spacy(source, exclude=unused).vocab
    if not vocabulary.vectors.size:
        raise InputError(f"The pipeline {source} has no word vectors.", "Use en_core_web_lg.")
    return WordVectors(vocabulary.vectors_length, lambda words: map(vocabulary.get_vector, words))


def _model_vectors(source: str) -> WordVectors:
    """Embed each word alone, as if it were a sentence, so that no word is unknown."""
    from unprofile.models.embeddings import Embedder

    embed = Embedder.load(source).embed
    remembered: dict[str, np.ndarray] = {}

    def find(words: Sequence[str]) -> list[np.ndarray]:
        if new := sorted(set(words) - remembered.keys()):
            remembered.update(zip(new, embed(new), strict=True))
        found = [remembered[word] for word in words]
        if len(remembered) > _MAX_REMEMBERED_WORDS:
            remembered.clear()
        return found

    return WordVectors(embed(["word"]).shape[1], find)


def is_spacy_pipeline(source: str) -> bool:
    return bool(_SPACY_NAME.fullmatch(source)) or (Path(source) / "config.cfg").is_file()


def load_spacy(source: str, exclude: Sequence[str] = ()) -> Any:
    name = source.removeprefix("spacy:")
    download = f"`python -m spacy download {name}`"
    try:
        import spacy
    except ImportError:
        raise ModelError(f"{name} needs spaCy. Run `pip install spacy`, then {download}.") from None
    try:
        return spacy.load(name, exclude=exclude)
    except (OSError, ValueError):
        raise ModelError(f"spaCy cannot load {name}. Install it with {download}.") from None
