"""The names that programs rely on, such as keys and headings, and the few that name someone."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

from unprofile.facts.finder import Finder
from unprofile.facts.turns import NAME_QUESTION, Turn
from unprofile.text import english
from unprofile.text.doc import Doc
from unprofile.text.folding import words_of

_CONTACT = re.compile(r"@|://|\d(?:[ .-]?\d){5}")
_TOKEN_IDS = re.compile(
    r"(?:.* )?(?:tokens|(?:token|input|output|prompt|completion|response|chosen|rejected) ids)"
)
_KINDS = ("name", "email", "phone", "handle")
_LIKELY, _PROBABLE, _SURE = 0.6, 0.9, 0.98


@lru_cache(maxsize=50_000)
def is_plain(label: str) -> bool:
    """Whether it is made of everyday words, so that no model need read it."""
    if _CONTACT.search(label) or re.search(r"[^\W\x00-\x7f]|[A-Z][a-z]+ [A-Z][a-z]", label):
        return False
    return all(len(word) < 3 or english.is_common_word(word) for word in words_of(label))


@lru_cache(maxsize=50_000)
def looks_like_a_person(label: str) -> bool:
    """A contact detail or a proper noun, where a key such as "avg_logprob" is only unusual."""
    capitalised = {
        word.lower() for word in re.findall(r"\b[^\W\d_]{3,}\b", label) if word.istitle()
    }
    return bool(_CONTACT.search(label)) or any(
        word in english.proper_names() or not english.is_common_word(word) for word in capitalised
    )


def names_token_ids(key: str) -> bool:
    """Whole numbers under such a name decode to the original text."""
    return _TOKEN_IDS.fullmatch(" ".join(words_of(key))) is not None


def people_among(labels: Iterable[str]) -> list[str]:
    """Single names, as a rota has for headings. One alone is more likely a scale or a brand."""
    words = [w for w in labels if w.isalpha() and w.istitle()]
    if sum(map(looks_like_a_person, words)) < 2:
        return []
    found = Finder().find([*map(Doc, words)], [Turn(word, NAME_QUESTION) for word in words])
    names = [f for facts in found for f in facts if f.kind == "name" and f.score > _PROBABLE]
    return [f.text for f in names] if sum(f.score > _SURE for f in names) > 1 else []


def safe_names(labels: Iterable[str]) -> dict[str, str]:
    """New names for the labels that name someone. A schema is written before any row is read."""
    taken = dict.fromkeys(labels)
    doubtful = [label for label in taken if not is_plain(label) and len(words_of(label)) != 1]
    doubtful += (people := people_among(taken))
    docs = [Doc(label if "@" in label else label.replace("_", " ")) for label in doubtful]
    turns = [Turn(label, NAME_QUESTION) for label in doubtful]
    new: dict[str, str] = {}
    for label, facts in zip(doubtful, Finder().find(docs, turns) if docs else (), strict=True):
        name = label
        for fact in sorted(facts, key=lambda fact: -fact.start):
            least = _LIKELY if looks_like_a_person(fact.text) or label in people else _SURE
            if fact.kind in _KINDS and fact.score > least:
                name = f"{name[: fact.start]}[{fact.kind}]{name[fact.end :]}"
        if name != label:
            new[label] = name = unused(name, taken, len(new) + 1)
            taken[name] = None
    return new


def unused(name: str, taken: Container[str], number: int) -> str:
    """Two people's keys must not become one."""
    while name in taken:
        name = f"{name} ({number})"
    return name
