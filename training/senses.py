"""The senses of facts, which SENSES.md explains and senses.txt gives for known phrases."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path


@cache
def phrases() -> dict[str, list[str]]:
    """By sense, such as "health/medicine"."""
    listed: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("senses.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = listed.setdefault(line[1:-1], [])
        elif not line.startswith("# "):
            entries += line.split(" | ")
    return listed


def labels_of(kinds: Iterable[str], phrase: str = "") -> frozenset[str]:
    """The labels that a phrase of one of these kinds may have. An unlisted one has any sense."""
    labels: set[str] = set()
    for kind in kinds:
        labels.update(_senses().get((kind, phrase.lower())) or _senses().get((kind, "")) or [kind])
    return frozenset(labels)


@cache
def _senses() -> dict[tuple[str, str], set[str]]:
    senses: dict[tuple[str, str], set[str]] = {}
    for sense, listed in phrases().items():
        for phrase in ("", *listed):
            senses.setdefault((sense.partition("/")[0], phrase), set()).add(sense)
    return senses
