"""Every setting of a rewrite, shared by the library, the command and the server."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from unprofile.errors import InputError

DEFAULT_METHOD = "neutral"
STRENGTHS = ("light", "standard", "strong")
FAILURE_ACTIONS = ("plain", "keep", "blank", "error")
MASKED_BY_DEFAULT = ("email", "handle", "phone")
MASKABLE = (*MASKED_BY_DEFAULT, "url", "name")
MAX_BEAM = 16

#: Several names, as a sequence or with commas between them.
Names = str | Iterable[str]
PathName = str | os.PathLike[str]


def split_names(names: Names) -> tuple[str, ...]:
    items = [names] if isinstance(names, str) else names
    return tuple(part.strip().lower() for item in items for part in item.split(",") if part.strip())


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to rewrite. Lists of names may be given as sequences or with commas."""

    #: Methods, applied in order.
    method: Names = DEFAULT_METHOD
    #: A folder made by `fit`.
    profile: PathName | None = None
    strength: str = "standard"
    #: Makes a run repeatable. It is a secret: it lets its holder test guessed originals.
    seed: int | None = field(default=None, repr=False)
    #: Identifiers to mask besides the default ones, and default ones to leave in.
    mask: Names = ()
    keep: Names = ()

    #: Pivot languages of `backtranslate`, tried in order.
    pivot: Names = ()
    #: A translation model's hub name or folder.
    translator: PathName | None = None
    beam: int | None = None
    #: Check every back-translation. Without it the method is the paper's.
    verify: bool = True
    #: What becomes of a sentence with no acceptable back-translation.
    on_failure: str = "plain"

    #: For the word-level methods of Deviyani: `CLASS=FILE` word lists.
    word_lists: tuple[str, ...] = ()
    #: Word vectors: a word2vec or GloVe file, a spaCy pipeline or a hub model.
    vectors: PathName | None = None
    #: Vectors for SynSem, where they differ from `vectors`.
    synsem_vectors: PathName | None = None
    #: Replaces the method's own similarity threshold.
    threshold: float | None = None

    def __post_init__(self) -> None:
        for name in ("method", "mask", "keep", "pivot"):
            object.__setattr__(self, name, split_names(getattr(self, name)))
        for name in ("profile", "translator", "vectors", "synsem_vectors"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, os.fspath(getattr(self, name)))
        object.__setattr__(self, "word_lists", tuple(self.word_lists))
        if not self.method:
            raise InputError(f"No method is named. Name one, such as {DEFAULT_METHOD}.")
        _require("strength", [self.strength], STRENGTHS)
        _require("action on failure", [self.on_failure], FAILURE_ACTIONS)
        _require("kind of identifier", [*self.mask, *self.keep], MASKABLE)
        if both := set(self.mask) & set(self.keep):
            raise InputError(f"{both.pop()!r} is both masked and kept. Choose one.")
        if self.beam is not None and not 1 <= self.beam <= MAX_BEAM:
            raise InputError(f"The beam is {self.beam}. Choose one from 1 to {MAX_BEAM}.")
        if self.threshold is not None and not -1 <= self.threshold <= 1:
            raise InputError(f"The threshold is {self.threshold}. Choose a cosine from -1 to 1.")

    @property
    def masked_kinds(self) -> frozenset[str]:
        return frozenset([*MASKED_BY_DEFAULT, *self.mask]) - frozenset(self.keep)


def _require(what: str, values: Iterable[str], allowed: Collection[str]) -> None:
    for value in values:
        if value not in allowed:
            raise InputError(f"Unknown {what} {value!r}. Choose from: {', '.join(allowed)}.")
