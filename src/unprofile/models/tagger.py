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
#: The vocabulary has these apart from the plain marks, which the model has seen far more of.
PLAIN_MARKS = str.maketrans("’‘´ʼ“”", "''''\"\"")


class Tags(NamedTuple):
    """One text's word pieces, and what the tagger makes of each."""

    #: (pieces, 2): each one's start and end in the text.
    offsets: np.ndarray
    #: (pieces, labels)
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
        """Each text is read after the end of its lead: the turn before it, or ""."""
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
    """What the uncased pieces have lost, as token types: their capitals, and the gap before."""
    shapes, reached = [], 0
    for start, end in encoding.offsets:
        piece, gap = text[start:end], text[reached:start]
        if piece[:1].isupper():
            case = 2 if len(piece) > 1 and piece.isupper() else 1
        else:
            # A script that has no capitals is told from an emoji, though both may be unknown.
            case = 3 if piece[:1].isalpha() and not piece[:1].islower() else 0
        shapes.append(case + _CASES * (2 if not reached or "\n" in gap else 0 if gap else 1))
        reached = end
    return shapes


def _windows(first: int, length: int) -> list[tuple[int, int, int, int]]:
    """Even stretches `start:stop` of the pieces from `first` on, each read within `low:high`."""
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
    """Damaged weights may still load, and would then find nothing."""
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
