"""Whether a person is well known by their name alone."""

from collections.abc import Iterable

import numpy as np

from unprofile.facts.lists import key_of
from unprofile.models.tagger import Tagger
from unprofile.text import english

# In a sentence such as "I can't stand Jo Pike", the tagger takes any name for a public one. This
# sentence leans the other way, so only a name that the tagger knows still counts as public in it.
_BEFORE, _AFTER = "My friend ", " came round."
_LEAST_BELIEF = 0.05


def well_known(names: Iterable[str], tagger: Tagger, is_public: np.ndarray) -> set[str]:
    """`is_public` marks the tagger's labels for well-known names."""
    names, known = sorted(set(filter(_is_familiar, names))), set()
    sentences = [f"{_BEFORE}{name.title() if name.islower() else name}{_AFTER}" for name in names]
    for name, tags in zip(names, tagger.tag(sentences, [""] * len(names)), strict=True):
        starts = tags.offsets[:, 0] - len(_BEFORE)
        own = tags.probabilities[(starts >= 0) & (starts < len(name))]
        if (own @ is_public).min() >= _LEAST_BELIEF:
            known.add(name)
    return known


def _is_familiar(name: str) -> bool:
    """The tagger is too ready to call a full name famous if it is foreign to it."""
    words = [word for word in key_of(name).split() if word.isalpha()]
    return len(words) < 2 or all(word in english.frequencies() for word in words)
