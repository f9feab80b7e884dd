"""The pieces that can be withheld, and what is left of a text without some."""

from collections.abc import Sequence

import numpy as np

from unprofile.profiles.ngrams import normalise
from unprofile.text.sentences import split_sentences

UNITS = ("row", "sentence")
GAP = "[…]"
# The share of texts whose marks the decoys bring to one rate.
_LEVELLED = 0.75


class Units:
    """Whole texts, or their sentences. An empty text has none, and is never withheld."""

    def __init__(self, texts: Sequence[str], unit: str) -> None:
        self.texts, self.unit = texts, unit
        if unit == "row":
            spans = [[(0, len(text))] if text.strip() else [] for text in texts]
        else:
            spans = [_sentences(text) for text in texts]
        self._spans = [span for of_row in spans for span in of_row]
        #: Each unit's row, in rising order.
        self.rows = np.repeat(np.arange(len(texts)), [len(of_row) for of_row in spans])
        pieces = [
            texts[row][a:b] for row, (a, b) in zip(self.rows.tolist(), self._spans, strict=True)
        ]
        self.plain = [normalise(piece) for piece in pieces]
        #: What withholding each costs: one row, or its words.
        self.costs = np.array([1 if unit == "row" else count_words(piece) for piece in pieces])

    def __len__(self) -> int:
        return len(self.rows)

    def left(self, kept: np.ndarray, seed: int) -> list[str | None]:
        """What is left of each text, or None for a row that is withheld whole."""
        bounds = np.searchsorted(self.rows, np.arange(len(self.texts) + 1))
        texts: list[str | None] = list(self.texts)
        gaps = {}
        for row in np.unique(self.rows):
            units = bounds[row] + np.flatnonzero(kept[bounds[row] : bounds[row + 1]])
            if not len(units):
                texts[row] = None
            elif self.unit == "sentence" and bounds[row + 1] - bounds[row] > 1:
                # One place before each kept sentence, and one after the last.
                gaps[row] = units, np.diff([bounds[row] - 1, *units, bounds[row + 1]]) > 1
        if not gaps:
            return texts
        # Real gaps alone would tell how telling a text was, so decoys raise all to one rate.
        rng = np.random.default_rng(seed)
        rate = np.quantile([marked.mean() for _, marked in gaps.values()], _LEVELLED)
        for row, (units, marked) in gaps.items():
            lacking = int(rate * len(marked) + rng.random()) - marked.sum()
            marked[rng.permutation(np.flatnonzero(~marked))[: max(lacking, 0)]] = True
            texts[row] = self._joined(self.texts[row], units, marked)
        return texts

    def _joined(self, text: str, units: np.ndarray, marked: np.ndarray) -> str:
        """Real gaps and decoys are spaced alike, and so lose any line break."""
        joined = ""
        for unit, is_marked in zip(units, marked, strict=False):
            if is_marked:
                joined = f"{joined.rstrip()} {GAP} ".lstrip()
            joined += text[slice(*self._spans[unit])]
        return f"{joined.rstrip()} {GAP}" if marked[-1] else joined


def count_words(text: str) -> int:
    return len(text.replace(GAP, " ").split())


def _sentences(text: str) -> list[tuple[int, int]]:
    """Spans that cover the whole text. Each has its list marker, and the space that follows it."""
    ends = [end for _, end in split_sentences(text)][:-1]
    cuts = [end + len(text[end : end + 200]) - len(text[end : end + 200].lstrip()) for end in ends]
    return list(zip([0, *cuts], [*cuts, len(text)], strict=True)) if text.strip() else []
