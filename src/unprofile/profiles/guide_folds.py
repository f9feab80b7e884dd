"""Remember which fold each training text was in, without remembering the texts.

The table is an XOR filter: three cells, picked by a text's hash, combine to its fold. Any other
text gets an arbitrary fold, so the table does not tell whether a text was in the corpus.
"""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np

from unprofile.profiles.ngrams import normalise

#: This must be a power of two, since folds are combined by XOR.
FOLDS = 4


def text_key(text: str) -> str:
    """Return a text's letters and digits, which stay the same however it is saved."""
    return "".join(filter(str.isalnum, normalise(text)))


@dataclass(frozen=True)
class FoldTable:
    cells: np.ndarray
    salt: int

    @classmethod
    def build(cls, fold_of_key: Mapping[str, int], rng: np.random.Generator) -> "FoldTable":
        size = 3 * (math.ceil(0.45 * len(fold_of_key)) + 16)
        folds = list(fold_of_key.values())
        for salt in count():
            probes = [_probes(key, salt, size) for key in fold_of_key]
            if (order := _peel(probes, size)) is not None:
                break
        cells = rng.integers(FOLDS, size=size).tolist()
        for row, own in reversed(order or []):
            first, second, third = probes[row]
            cells[own] ^= cells[first] ^ cells[second] ^ cells[third] ^ folds[row]
        return cls(np.array(cells, dtype=np.uint8), salt)

    def fold_of(self, text: str) -> int:
        probes = _probes(text_key(text), self.salt, len(self.cells))
        return int(np.bitwise_xor.reduce(self.cells[probes])) % FOLDS


def _probes(key: str, salt: int, size: int) -> list[int]:
    digest = hashlib.blake2b(f"{salt} {key}".encode(), digest_size=24).digest()
    third = size // 3
    return [i * third + int.from_bytes(digest[8 * i : 8 * i + 8]) % third for i in range(3)]


def _peel(probes: list[list[int]], size: int) -> list[tuple[int, int]] | None:
    """An order in which each row has a cell that no later row uses, if there is one."""
    users, rows = [0] * size, [0] * size
    for row, cells in enumerate(probes):
        for cell in cells:
            users[cell] += 1
            rows[cell] ^= row
    order, lonely = [], [cell for cell in range(size) if users[cell] == 1]
    while lonely:
        if users[own := lonely.pop()] == 1:
            order.append((row := rows[own], own))
            for cell in probes[row]:
                users[cell] -= 1
                rows[cell] ^= row
                if users[cell] == 1:
                    lonely.append(cell)
    return order if len(order) == len(probes) else None
