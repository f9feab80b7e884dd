"""Contractions that were typed without their apostrophe."""

from functools import cache

from unprofile.text.english import QUESTION_WORDS, SUBJECTS, words

_MODALS = words("could would should must might")
#: The verbs that take "n't" unchanged, unlike those in "can't", "won't", "shan't" and "ain't".
NEGATED = _MODALS | words("do does did is are was were have has had need")
_STEMS = {
    "'m": words("i"),
    "'re": words("you we they what"),
    "'ve": words("i you we they who") | _MODALS | {f"{modal}n't" for modal in _MODALS},
    "'ll": SUBJECTS | words("that there who what"),
    "'d": SUBJECTS | words("that there who how where why"),
    "'s": words("he she that there here") | QUESTION_WORDS - {"which"},
    "n't": NEGATED | words("ca wo sha ai"),
}
# These are ordinary words too, so only their neighbours can show that they are contractions.
_ALSO_WORDS = words("ill hell shell well id shed wed were whos")


@cache
def _contractions() -> dict[str, str]:
    forms = [stem + ending for ending, stems in _STEMS.items() for stem in stems]
    return {form.replace("'", ""): form for form in forms}


def with_apostrophe(word: str) -> str | None:
    """The contraction that a lower-case word stands for, if it is seldom anything else."""
    return None if word in _ALSO_WORDS else _contractions().get(word)
