"""Word vectors from a file, a spaCy pipeline or a sentence-embedding model."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from unprofile.errors import InputError, ModelError
from unprofile.models.vectors_files import read_vectors

DEFAULT_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
_SPACY_NAME = re.compile(r"spacy:.+|[a-z]{2,3}_[a-z]+_[a-z]+_(?:sm|md|lg|trf)")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_FILE_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".bz2", ".xz", ".zip", ".words")
_MAX_REMEMBERED_WORDS = 200_000


class WordVectors(Protocol):
    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """A unit vector for each lower-case word, or zeros where the word is unknown."""


def load_vectors(source: str) -> WordVectors:
    path = Path(source).expanduser()
    if path.is_file():
        return TableVectors(read_vectors(path))
    if is_spacy_pipeline(source):
        return _spacy_vectors(source)
    may_be_on_hub = _HUB_NAME.fullmatch(source) and not source.endswith(_FILE_SUFFIXES)
    if path.is_dir() or may_be_on_hub:
        return ModelVectors(source)
    raise InputError(
        f"There are no word vectors at {source}. Give a word2vec or GloVe file, a spaCy pipeline "
        f"such as en_core_web_lg, or a hub model such as {DEFAULT_VECTORS}."
    )


class TableVectors:
    def __init__(self, vectors: Mapping[str, np.ndarray]) -> None:
        self._vectors = vectors
        self._unknown = np.zeros_like(next(iter(vectors.values())))

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        found = [self._vectors.get(word, self._unknown) for word in words]
        return _unit_rows(found, len(self._unknown))


class SpacyVectors:
    def __init__(self, source: str) -> None:
        unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
        self._vocabulary = load_spacy(source, exclude=unused).vocab
        if not self._vocabulary.vectors.size:
            raise InputError(f"The pipeline {source} has no word vectors. Use en_core_web_lg.")

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        found = [self._vocabulary.get_vector(word) for word in words]
        return _unit_rows(found, self._vocabulary.vectors_length)


_spacy_vectors = lru_cache(maxsize=1)(SpacyVectors)


class ModelVectors:
    """Each word embedded alone, as if it were a sentence. No word is unknown."""

    def __init__(self, source: str) -> None:
        from unprofile.models.embeddings import Embedder

        self._embedder = Embedder.load(source)
        self._dimensions = self._embedder.embed(["word"]).shape[1]
        self._remembered: dict[str, np.ndarray] = {}

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        if len(self._remembered) > _MAX_REMEMBERED_WORDS:
            self._remembered = {}
        remembered = self._remembered
        if new := sorted(set(words) - remembered.keys()):
            remembered.update(zip(new, self._embedder.embed(new), strict=True))
        return _unit_rows([remembered[word] for word in words], self._dimensions)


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


def _unit_rows(vectors: Sequence[np.ndarray], dimensions: int) -> np.ndarray:
    matrix = np.array(vectors, np.float32).reshape(len(vectors), dimensions)
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
