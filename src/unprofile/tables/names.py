"""Match column names as people type them, and tell which column holds the text."""

import re
from collections.abc import Iterable, Mapping, Sequence

from unprofile.errors import InputError, Phrase, Setting
from unprofile.text.folding import fold, words_of

_TEXT_NAME = re.compile(
    "(?:text|body|content|comment|review|post|message|tweet|sentence|utterance|response|answer"
    "|feedback|selftext|transcript|essay)s?"
)
_ID_WORD = re.compile("(?:row|post|doc|user|uu|gu|[pu])?id|key|index|row|respondent|participant")
_MOST_LISTED = 30


def unique_names(header: Iterable[str]) -> list[str]:
    """A name for every column, though the header may leave some out or repeat them."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell if cell.strip() else f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def listing(names: Sequence[str]) -> str:
    shown = [repr(name if len(name) <= 60 else name[:57] + "...") for name in names[:_MOST_LISTED]]
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(shown) + more


def match_column(name: str, columns: Sequence[str]) -> str | None:
    if name in columns:
        return name
    matches = [column for column in columns if fold(column) == fold(name)]
    if len(matches) > 1:
        raise InputError(f"{name!r} could mean {listing(matches)}.", "Spell it exactly.")
    return matches[0] if matches else None


def is_text_name(name: str) -> bool:
    return _TEXT_NAME.fullmatch(fold(name).rpartition(".")[2]) is not None


def is_id_name(name: str) -> bool:
    """Whether a column so named may hold a key to its row, or to someone or something else."""
    words = words_of(name)
    return bool(words) and (words[0] == "id" or bool(_ID_WORD.fullmatch(words[-1])))


def is_free_text(samples: Sequence[str]) -> bool:
    """Whether these cells read like sentences, not like labels, names or dates."""
    wordy = [cell for cell in samples if len(re.findall(r"[^\W\d_]{2,}", cell[:200])) >= 4]
    return bool(wordy) and len(wordy) >= 0.3 * len(samples)


def choose_text_column(samples: Mapping[str, Sequence[str]], where: str) -> str:
    """The one obvious text column, given some text cells of each column."""
    columns = list({fold(column): column for column in reversed(list(samples))}.values())[::-1]
    if len(columns) == 1:
        return columns[0]
    free = [column for column in columns if is_free_text(samples[column])]
    worded = [column for column in columns if any(map(has_letter, samples[column]))]
    named = [column for column in columns if is_text_name(column)]
    spaced = [c for c in worded if "name" not in fold(c) and any(map(_has_two_words, samples[c]))]
    called_text = [column for column in named if fold(column) == "text"]
    if called_text and (called_text[0] in worded or not free):
        return called_text[0]
    # A column of short labels called "review" yields to a column of sentences.
    candidates = [c for c in columns if c in free or (c in named and c in spaced)]
    candidates = candidates or [c for c in named if c in worded] or spaced or named
    if len(candidates) == 1:
        return candidates[0]
    cause = f"Several columns of {where} may hold the text: {listing(candidates)}."
    if not candidates:
        cause = f"No column of {where} looks like text. It has: {listing(columns)}."
    raise InputError(cause, Phrase("Choose with {}.", Setting("columns")))


def has_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell[:200]))


def _has_two_words(cell: str) -> bool:
    return re.search(r"[^\W\d_]\W*\s\W*[^\W\d_]", cell[:200]) is not None
