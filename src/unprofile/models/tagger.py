"""The tagger of stated facts, whose weights come with the package. `training/` makes them."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from unprofile.errors import ModelError
from unprofile.models.encoder import Encoder

FOLDER = Path(__file__).parent / "tagger_weights"
CHECKSUMS = "checksums.json"
#: The most pieces that are read at once, in training too.
WINDOW = 190
#: The pieces at a window's edge that only give context to those inside.
_MARGIN = 16
#: The most pieces that are read of the turn before a text.
_LEAD_PIECES = 32
_CASES, _GAPS = 4, 3
SHAPES = _CASES * _GAPS
#: Curly marks are made plain, since the model has seen far more of the plain ones.
PLAIN_MARKS = str.maketrans("’‘´ʼ“”", "''''\"\"")


class Tags(NamedTuple):
    """One text's word pieces, and what the tagger makes of each."""

    #: The start and the end of each piece in the text, with the shape (pieces, 2).
    offsets: np.ndarray
    #: The probability of each label for each piece, with the shape (pieces, labels).
    probabilities: np.ndarray


class Tagger:
    def __init__(self, folder: Path) -> None:
        _verify(folder)
        self._encoder = Encoder(folder)
        #: "none" comes first. A well-known name is "public-" and its kind.
        self.labels = self._encoder.labels

    @staticmethod
    @cache
    def load() -> "Tagger":
        return Tagger(FOLDER)

    def tag(self, texts: Sequence[str], leads: Sequence[str]) -> list[Tags]:
        """Tag each text. Its lead is the turn before it, or "", and is read first as context."""
        encoder, tags = self._encoder, []
        windows, window_shapes, targets = [], [], []
        for text, lead in zip(texts, leads, strict=True):
            lead = f"{lead}\n" if lead else ""
            encoding = encoder.tokenize((lead + text).translate(PLAIN_MARKS))
            ids, shapes = encoding.ids, shapes_of(lead + text, encoding)
            offsets = np.array(encoding.offsets, int).reshape(-1, 2) - len(lead)
            first = int(np.searchsorted(offsets[:, 0], 0))
            probabilities = np.empty((len(ids), len(self.labels)), np.float32)
            for low, start, stop, high in _windows(first, len(ids)):
                windows.append(encoder.wrap(ids[low:high]))
                window_shapes.append([0, *shapes[low:high], 0])
                targets.append((probabilities[start:stop], 1 + start - low))
            tags.append(Tags(offsets[first:], probabilities[first:]))
        for index, states in encoder.stream_states(windows, window_shapes):
            target, skip = targets[index]
            logits = encoder.linear("classifier", states[skip : skip + len(target)])
            powers = np.exp(logits - logits.max(axis=1, keepdims=True))
            target[:] = powers / powers.sum(axis=1, keepdims=True)
        return tags


def shapes_of(text: str, encoding: Encoding) -> list[int]:
    """Encode what the uncased pieces lack, their capitals and the gap before, as token types."""
    shapes, reached = [], 0
    for start, end in encoding.offsets:
        piece, gap = text[start:end], text[reached:start]
        if piece[:1].isupper():
            case = 2 if len(piece) > 1 and piece.isupper() else 1
        else:
            # A script without capitals gets a case of its own, so that it differs from an unknown
            # emoji.
            case = 3 if piece[:1].isalpha() and not piece[:1].islower() else 0
        shapes.append(case + _CASES * (2 if not reached or "\n" in gap else 0 if gap else 1))
        reached = end
    return shapes


def _windows(first: int, length: int) -> list[tuple[int, int, int, int]]:
    """Cut the pieces from `first` on into even stretches.

    Each stretch `start:stop` is read with its context, `low:high`.
    """
    opening = max(0, first - _LEAD_PIECES)
    count = -(-(length - opening - 2 * _MARGIN) // (WINDOW - 2 * _MARGIN)) if length > first else 0
    count = max(count, int(length > first))
    inner = length - opening - 2 * _MARGIN
    cuts = [first, *(opening + _MARGIN + inner * n // count for n in range(1, count)), length]
    return [
        (start - _MARGIN if n else opening, start, stop, min(length, stop + _MARGIN))
        for n, start, stop in zip(range(count), cuts, cuts[1:], strict=False)
    ]


def checksums_of(folder: Path) -> dict[str, str]:
    paths = sorted(path for path in folder.iterdir() if path.name != CHECKSUMS and path.is_file())
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}


def _verify(folder: Path) -> None:
    """Check the files' checksums, since damaged weights may load and then find nothing."""
    try:
        expected = json.loads((folder / CHECKSUMS).read_text("utf-8"))
        is_whole = bool(expected) and expected.items() <= checksums_of(folder).items()
    except (OSError, ValueError, AttributeError):
        is_whole = False
    if not is_whole:
        raise ModelError(
            f"The tagger that finds stated facts is missing or damaged in {folder}.",
            "Install unprofile again, with pip's --force-reinstall.",
        )
