"""Find the names of people, places and organisations."""

import os
from collections.abc import Sequence

import numpy as np
from tokenizers import Encoding

from unprofile.errors import InputError
from unprofile.models.defaults import DEFAULT_NAME_FINDER
from unprofile.models.encoder import Encoder
from unprofile.text.spans import Span

_KINDS = {"PER": "name", "LOC": "place", "ORG": "organisation"}
# Windows overlap, so that each token is labelled with context on both sides.
_CORE, _MARGIN = 192, 24
_JOINERS = ("-", "'", "’")


class NameFinder:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._labels = encoder.labels

    @classmethod
    def load(cls, name: str | os.PathLike[str] = DEFAULT_NAME_FINDER) -> "NameFinder":
        encoder = Encoder.load(name)
        if "B-PER" not in encoder.labels:
            raise InputError(f"{name} has no B-PER label. Choose {DEFAULT_NAME_FINDER}.")
        return cls(encoder)

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        """Sorted, disjoint spans of whole words, of kind "name", "place" or "organisation"."""
        encoder = self._encoder
        encodings = {text: encoder.tokenize(text) for text in dict.fromkeys(texts)}
        tags = {text: np.zeros(len(encoding), int) for text, encoding in encodings.items()}
        windows, places = [], []
        for text, encoding in encodings.items():
            ids = encoding.ids
            for start in range(0, len(ids), _CORE):
                low = max(0, start - _MARGIN)
                windows.append(encoder.wrap(ids[low : start + _CORE + _MARGIN]))
                places.append((tags[text][start : start + _CORE], 1 + start - low))
        for index, states in encoder.stream_states(windows):
            core, skip = places[index]
            core[:] = encoder.linear("classifier", states[skip : skip + len(core)]).argmax(axis=1)
        spans = {text: self._spans(text, encodings[text], tags[text]) for text in encodings}
        return [list(spans[text]) for text in texts]

    def _spans(self, text: str, encoding: Encoding, tags: np.ndarray) -> list[Span]:
        # The model was trained on each word's first piece, so that one labels the whole word.
        words: dict[int | None, tuple[int, int, str]] = {}
        for word, (start, end), tag in zip(encoding.word_ids, encoding.offsets, tags, strict=True):
            start, _, label = words.get(word, (start, end, self._labels[tag]))
            words[word] = (start, end, label)
        spans: list[Span] = []
        for start, end, label in words.values():
            kind = _KINDS.get(label[2:])
            if kind is None or not any(map(str.isalpha, text[start:end])):
                continue
            if spans and spans[-1].kind == kind:
                gap = text[spans[-1].end : start]
                if gap in ("", *_JOINERS) or (label.startswith("I-") and gap in (" ", ".", ". ")):
                    start = spans.pop().start
            spans.append(Span(start, end, kind))
        return spans
