"""What the paper's methods share: the user's word lists, the profile, and the target class."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting
from unprofile.methods.base import Row
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.profiles.store import Profile
from unprofile.research.words import find_words
from unprofile.text.decoding import declared_codec, find_codec
from unprofile.text.folding import fold_label

MAX_LIST_BYTES = 20_000_000
NOT_FOR_RELEASE = "this method reproduces a paper and damages meaning; release with neutral"
OR_WORD_LISTS = Phrase("Or give {} for each class.", Setting("word_lists", "CLASS=FILE"))

#: Words by class.
WordLists = dict[str, list[str]]


def open_profile(name: str, options: Options, other_way: Phrase | None = None) -> Profile:
    if options.profile is None:
        fix = Phrase(
            "Fit one with {}, and pass it as {}.", Setting("method", name), Setting("profile")
        )
        raise InputError(
            f"{name} needs a profile.", Phrase("{} {}", fix, other_way) if other_way else fix
        )
    profile = Profile.open(options.profile)
    profile.require(name)
    return profile


def read_word_lists(specifications: Iterable[str], needed: int = 2) -> WordLists:
    lists: WordLists = {}
    for specification in specifications:
        label, _, path = specification.partition("=")
        if not (name := fold_label(label)) or not path:
            raise InputError(f"Write the word list {specification!r} as CLASS=FILE.")
        words = [*lists.get(name, []), *_read_words(Path(path).expanduser())]
        lists[name] = list(dict.fromkeys(words))
    if len(lists) < needed:
        raise InputError("There is a word list for only one class. Give one for each class.")
    return dict(sorted(lists.items()))


def find_class(label: str, attributes: Sequence[Sequence[str]]) -> tuple[int, int]:
    """The first attribute that has this class, and the class's place in it."""
    for number, classes in enumerate(attributes):
        for place, name in enumerate(classes):
            if fold_label(name) == fold_label(label):
                return number, place
    known = ", ".join(name for classes in attributes for name in classes)
    # The label is not quoted: a wrongly chosen column may hold the user's text.
    raise InputError(
        f"A row's label is none of the known classes ({known}). Check the column, name the "
        "classes as it does, or leave such labels empty."
    )


def choose_targets(row: Row, attributes: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """The (attribute, class) pairs to move this row toward.

    A label gives another class of its attribute. Without one, each attribute gets any class.
    """
    draws = random.Random(f"target {row.seed if row.author_seed is None else row.author_seed}")
    if row.label is None:
        return [(number, draws.randrange(len(names))) for number, names in enumerate(attributes)]
    number, own = find_class(row.label, attributes)
    others = [place for place in range(len(attributes[number])) if place != own]
    return [(number, draws.choice(others))]


def _read_words(path: Path) -> list[str]:
    if not path.is_file():
        raise InputError(f"There is no word list at {path}. Check the path.")
    if path.stat().st_size > MAX_LIST_BYTES:
        raise InputError(f"{path} is over {MAX_LIST_BYTES // 10**6} MB. Give a shorter word list.")
    words, skipped = [], 0
    codec, mark = declared_codec(content := path.read_bytes())
    text = content[len(mark) :].decode(codec or find_codec([content], str(path)), "replace")
    for line in text.splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            found = find_words(line)
            if len(found) == 1:
                words.append(found[0].key)
            else:
                skipped += 1
    if len(words) <= skipped:
        raise InputError(f"{path} is not a word list. Put one word on each line.")
    if skipped:
        logger.info(f"Skipped {skipped:,} lines of {path.name} that are not one word.")
    return words
