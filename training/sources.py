"""Read every source into one form: stretches of text, each with the labels that it may have."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from training.senses import labels_of
from unprofile.text.english import FUNCTION_WORDS, words

HERE = Path(__file__).parent
NAMED = ("name", "place", "organisation")
PUBLIC = frozenset(f"public-{kind}" for kind in NAMED)
UNNAMED = (
    *("date", "age", "gender", "family", "job", "health", "identity", "money", "legal", "id"),
    "secret",
)
LABELS = ("none", *NAMED, *sorted(labels_of(UNNAMED)), *sorted(PUBLIC))
NONE = words("none")
#: One text in this many is held out, by its hash.
_DEV_SHARE = 16


class Stretch(NamedTuple):
    text: str
    #: A source that labels only some kinds, or labels them coarsely, allows several.
    allowed: frozenset[str]


Example = list[Stretch]
Spans = list[tuple[int, int, str]]


class Source(NamedTuple):
    name: str
    examples: list[Example]
    #: The share of its examples that each epoch draws.
    share: float = 1.0
    #: They are single sentences, which are joined in runs so that the model meets longer texts.
    is_short: bool = False


_MARKUP = re.compile(r"\{([^{}|]+)\|([a-z-]+)\}")
_TWEET_LABELS = {
    "person": words("name public-name"),
    "place": words("place public-place organisation"),
    "organisation": words("organisation public-organisation"),
    # Products, bands and titles of works.
    "other": words("none organisation public-organisation"),
}
_CAPID_LABELS = {
    **{kind: words(kind) for kind in ("health", "age", "name")},
    "demographic": words("identity place gender"),
    "occupation": words("job organisation"),
    "finance": words("money id"),
    "organization": words("organisation"),
    "education": words("job organisation"),
    "relationship": words("family gender name"),
    "location": words("place"),
    "sexual orientation": words("identity gender"),
    "belief": words("identity"),
    "datetime": words("date none"),
    "appearance": words("health none"),
    "code": words("id secret place"),
}
_UNMARKED_IN_CAPID = words("none family job gender identity place health") | PUBLIC
_LOOSE_IN_CAPID = labels_of(["family", "money"])
_GENDERED_KIN = re.compile(
    r"(?i)(?:step ?|grand)?(?:m[uoa]m(?:my|ma|a)?|mother|dad(?:dy)?|father|wife|husband|pa|ma)"
    r"|widow(?:er)?"
)
_SAID_OF_AUTHOR = re.compile(
    r"(?i)(?:\b(?:i ?['’]?m|i am|i was|as|being|becoming|be|like) (?:an?|the)"
    r"(?: (?!(?:my|his|her|with|of|for|to|and) )[\w-]+){0,4}|\b(?:single|first.time|home)) $"
)


def read_sources(folder: Path) -> tuple[list[Source], list[Source]]:
    """The sources to learn from, and the held-out part of those that follow the guide."""
    labelled = _labelled_by_hash(folder)
    # An earlier tagger was in doubt about these, so those without a fact teach much too.
    doubted = labelled.pop("doubted", [])
    sentences = [*_from_file(folder / "sentences.jsonl"), *chain(*labelled.values())]
    guided = [
        Source("reddit, with facts", [e for e in sentences if len(e) > 1], is_short=True),
        Source("reddit, without", [e for e in sentences if len(e) == 1], 0.2, is_short=True),
        Source("reddit, doubted", doubted, is_short=True),
        Source("written", list(_from_file(folder / "written.jsonl"))),
        *(Source(path.stem, list(_marked_up(path))) for path in sorted(HERE.glob("texts/*.txt"))),
    ]
    tweets = {"labels": _TWEET_LABELS.__getitem__, "outside": NONE | frozenset(UNNAMED)}
    partial = [
        Source("btc", list(_from_file(folder / "btc.jsonl", **tweets)), 0.35),
        Source("wnut17", list(_from_file(folder / "wnut17.jsonl", **tweets)), 0.5),
        Source("capid", list(_capid(folder / "capid.jsonl")), 0.12),
    ]

    def part(is_dev: bool) -> list[Source]:
        return [
            source._replace(examples=[e for e in source.examples if _is_dev(e) == is_dev])
            for source in guided
        ]

    return [*part(False), *partial], part(True)


def text_of(example: Example) -> str:
    return "".join(stretch.text for stretch in example)


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _is_dev(example: Example) -> bool:
    return int(hash_of(text_of(example)), 16) % _DEV_SHARE == 0


def _rows(path: Path) -> Iterator[dict]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _by_guide(kind: str) -> frozenset[str]:
    if kind not in ("public", *PUBLIC, *NAMED, *UNNAMED):
        raise ValueError(f"{kind!r} is no kind of the guide.")
    return PUBLIC if kind == "public" else words(kind)


def _example(
    text: str,
    spans: Spans,
    labels: Callable[[str], frozenset[str]] = _by_guide,
    outside: frozenset[str] = NONE,
) -> Example:
    """Every second stretch is a marked one."""
    stretches, reached, outside = [], 0, labels_of(outside)
    for start, end, kind in sorted(spans):
        if start < reached:
            continue
        # "I'm a mum" gives the author's gender, which `--mask gender` must find.
        if kind == "family" and _GENDERED_KIN.fullmatch(text, start, end):
            is_own = _SAID_OF_AUTHOR.search(text[:start]) or re.match(" (?:of|here) ", text[end:])
            kind = "gender" if is_own else kind
        fact = Stretch(text[start:end], labels_of(labels(kind), text[start:end]))
        stretches += [Stretch(text[reached:start], outside), fact]
        reached = end
    stretches.append(Stretch(text[reached:], outside))
    # One corpus was saved with its apostrophes spelt out, and its quotes doubled.
    return [Stretch(t.replace("<U+0092>", "'").replace('""', '"'), a) for t, a in stretches]


def _from_file(path: Path, **scheme) -> Iterator[Example]:
    return (_example(row["text"], row["spans"], **scheme) for row in _rows(path))


def _labelled_by_hash(folder: Path) -> dict[str, list[Example]]:
    """Other people's sentences are not in this repository, so their labels name them by hash."""
    texts = {hash_of(row["text"]): row["text"] for row in _rows(folder / "unlabelled.jsonl")}
    return {
        path.stem: [_example(texts[row["hash"]], row["spans"]) for row in _rows(path)]
        for path in sorted(HERE.glob("labels/*.jsonl"))
    }


def _marked_up(path: Path) -> Iterator[Example]:
    """One text a line, with each fact as {words|kind}."""
    for line in filter(None, path.read_text("utf-8").split("\n")):
        text, spans = "", []
        # The backslash of a Windows path may stand before an n too.
        parts = _MARKUP.split(line if ":\\" in line else line.replace("\\n", "\n"))
        for before, fact, kind in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            text += before + fact
            spans.append((len(text) - len(fact), len(text), kind))
        yield _example(text + parts[-1], spans)


def _capid(path: Path) -> Iterator[Example]:
    """Its spans take in more words than the guide's, so those that may be none are allowed it."""
    for example in _from_file(path, labels=_CAPID_LABELS.__getitem__, outside=_UNMARKED_IN_CAPID):
        loosened = []
        for text, allowed in example:
            parts = text.lower().split()
            is_loose = len(parts) > 3 or not FUNCTION_WORDS.isdisjoint(parts)
            is_loose = is_loose or (len(parts) > 1 and not allowed.isdisjoint(_LOOSE_IN_CAPID))
            loosened.append(Stretch(text, allowed | NONE if is_loose else allowed))
        yield loosened
