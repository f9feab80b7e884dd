"""An original table beside its rewrite, row for row. A withheld row is an empty text."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from unprofile.audit.alignment import is_cut_from, original_rows
from unprofile.errors import InputError, Phrase, Setting
from unprofile.profiles.ngrams import normalise
from unprofile.tables.table import Table
from unprofile.withholding.units import GAP

MAX_ROWS = 500_000
MAX_CHARACTERS = 100_000_000
SHOWN_ROWS = 8
#: An id that a caller adds only to pair rows. It is not published, so it is not attacked.
ROW_NUMBER = "input row (unprofile)"
_PROBED_ROWS = 200
_CLOSE_MATCH = 0.6


class Pairs:
    def __init__(
        self,
        original: Table,
        rewritten: Table | None,
        column: str | None = None,
        rewritten_column: str | None = None,
        like: str | None = None,
        id: str | None = None,
    ) -> None:
        """Without `rewritten`, the rows can train only classifiers of original text.

        `like` is given for training files: the audited text column, whose name they need not share.
        """
        self.original, self.rewritten = original, original if rewritten is None else rewritten
        self.is_rewritten = rewritten is not None
        if not len(original):
            raise InputError(f"{original.name} has no rows.")
        self.column = (
            original.find(column) if column and not like else original.likely_text_column(like)
        )
        named = rewritten_column if self.is_rewritten else None
        if named and not like:
            self.rewritten.find(named)  # Refuses a name that is not there.
        self.rewritten_column = self.rewritten.likely_text_column(named, self.column)
        self.before = original.texts(self.column)
        self.after = self.rewritten.texts(self.rewritten_column)
        rows = original_rows(original, self.rewritten, self.before, self.after, id)
        #: For each original row, its row in the rewritten table, or -1.
        self._places = np.full(len(original), -1)
        self._places[rows] = range(len(rows))
        self.kept = self._places >= 0
        self.after = [text or "" for text in self._aligned(self.after)]
        characters = max(sum(map(len, texts)) for texts in (self.before, self.after))
        if len(self) > MAX_ROWS or characters > MAX_CHARACTERS:
            raise InputError(
                f"{original.name} has {len(self):,} rows and {characters:,} characters; an audit "
                f"takes {MAX_ROWS:,} and {MAX_CHARACTERS:,}.",
                "Audit a sample of its authors.",
            )
        if not any(text.strip() for text in self.before):
            raise InputError(f"Column {self.column!r} of {original.name} holds no text.")

    def __len__(self) -> int:
        return len(self.before)

    def with_texts(self, after: Sequence[str | None]) -> "Pairs":
        """The same originals beside other texts, where None withholds a row."""
        other = copy.copy(self)
        other.after = [text or "" for text in after]
        other.kept = np.array([text is not None for text in after])
        rows = zip(self.after, other.after, self.plain_after, strict=True)
        other.plain_before = self.plain_before
        other.plain_after = [plain if old == new else normalise(new) for old, new, plain in rows]
        vars(other).pop("has_gaps", None)
        return other

    @cached_property
    def has_gaps(self) -> bool:
        rows = zip(self.before, self.after, strict=True)
        return any(new.count(GAP) > old.count(GAP) for old, new in rows)

    @cached_property
    def plain_before(self) -> list[str]:
        return [normalise(text) for text in self.before]

    @cached_property
    def plain_after(self) -> list[str]:
        rows = zip(self.before, self.after, self.plain_before, strict=True)
        return [plain if old == new else normalise(new) for old, new, plain in rows]

    @property
    def is_only_cut(self) -> bool:
        """Whether rows or sentences were withheld, and no word was changed."""
        return all(is_cut_from(self.before[row], self.after[row]) for row in self.kept.nonzero()[0])

    def has(self, name: str) -> bool:
        return bool(self.original.match(name) or self.rewritten.match(name))

    def holder(self, name: str) -> Table:
        """The original comes first, since a rewriting tool may flip or drop labels."""
        only_rewritten = self.rewritten.match(name) and not self.original.match(name)
        return self.rewritten if only_rewritten else self.original

    def find(self, name: str) -> str:
        return self.holder(name).find(name)

    def labels(self, name: str) -> list[str | None]:
        holder = self.holder(name)
        return holder.labels(name) if holder is self.original else self.released(name)

    def released(self, name: str) -> list[str | None]:
        """The labels in a column of the rewritten table, one for each original row."""
        return self._aligned(self.rewritten.labels(name))

    def _aligned(self, cells: Sequence[str | None]) -> list[str | None]:
        return [cells[place] if place >= 0 else None for place in self._places]

    def authors(self, name: str) -> list[str | None]:
        cells = self.holder(name).column(name)
        cells = cells if self.holder(name) is self.original else self._aligned(cells)
        authors = [(cell or "").strip() or None for cell in cells]
        if not any(authors):
            raise InputError(
                f"Column {name!r} of {self.original.name} names no author.",
                Phrase("Fill it, or leave out {}.", Setting("author")),
            )
        return authors

    def first_distinct(self, rows: Iterable[int]) -> list[int]:
        """The first few of `rows` with distinct texts, numbered from 1."""
        chosen: dict[str, int] = {}
        for row in rows:
            chosen.setdefault(self.plain_before[row], int(row) + 1)
            if len(chosen) == SHOWN_ROWS:
                break
        return list(chosen.values())

    def check_order(self) -> list[str]:
        """Refuse rows that are out of order. Return warnings where that is only likely."""
        if self.plain_before == self.plain_after:
            return []
        agreeing, reordered = self._compare_shared_columns()
        for name, rows in reordered.items():
            own, best, _ = self._likeness(rows)
            if np.mean((own > 0) & (own >= best - 1e-6)) < 0.5:
                raise self._disorder(f"column {name!r} differs from row {rows[0] + 1} on")
        rows = np.flatnonzero(self.kept)
        own, best, matches = self._likeness(rows)
        displaced = (best >= _CLOSE_MATCH) & (own < best / 2)
        # Distinct matches, so that rewriting every row to one stock sentence is not disorder.
        if len(set(matches[displaced])) < max(3, len(own) / 10):
            return []
        cause = f"{displaced.mean():.0%} of the rewritten rows tried match another original row"
        if not agreeing:
            raise self._disorder(cause)
        return [f"The text column may be out of order: {cause} far better than their own."]

    def _disorder(self, cause: str) -> InputError:
        return InputError(
            f"{self.original.name} and {self.rewritten.name} are not aligned: {cause}.",
            "Put the rewritten rows back in the original order.",
        )

    def _compare_shared_columns(self) -> tuple[bool, dict[str, np.ndarray]]:
        """Whether an unchanged column confirms the order, and the rows where others differ."""
        agreeing, reordered, kept = False, {}, np.flatnonzero(self.kept)
        for name in self.original.columns:
            if name in (self.column, self.rewritten_column) or not self.rewritten.match(name):
                continue
            sides = self.original.labels(name), self.released(name)
            old, new = ([labels[row] for row in kept] for labels in sides)
            if old == new:
                agreeing |= len(set(old)) > 1
            # A one-to-one change, such as flipped labels, is not a change of order.
            elif Counter(old) == Counter(new) and not (
                len(set(zip(old, new, strict=True))) == len(set(old)) <= len(old) / 2
            ):
                reordered[name] = kept[np.array(old, object) != np.array(new, object)]
        return agreeing, reordered

    def _likeness(self, rows: np.ndarray) -> tuple[np.ndarray, ...]:
        """For some of `rows`: the cosine with its own original, the best cosine, and whose."""
        rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), _PROBED_ROWS)).astype(int)]
        hasher = HashingVectorizer(analyzer=str.split, alternate_sign=False, norm=None, binary=True)
        counts = hasher.transform(self.plain_before)
        weigher = TfidfTransformer().fit(counts)
        originals = weigher.transform(counts).T.tocsr()
        probes = weigher.transform(hasher.transform([self.plain_after[row] for row in rows]))
        cosines = ((probe @ originals).toarray()[0] for probe in probes)
        found = [(c[row], c.max(), c.argmax()) for row, c in zip(rows, cosines, strict=True)]
        return tuple(np.array(found).T)
