"""Which candidate to use, and the commands that use it."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from unprofile.compare.candidates import Candidate
from unprofile.compare.outcome import Outcome
from unprofile.compare.split import ColumnNames
from unprofile.options import SPECS, Names, Options, PathName, split_names
from unprofile.registry import readers_of, reads
from unprofile.user_code import NamedFunction

MIN_SIMILARITY = 85
MIN_TASK_KEPT = 95


@dataclass(frozen=True)
class Call:
    """What the user passed to `compare` that `fit` and `rewrite` need too."""

    data: str
    columns: ColumnNames
    names_text: bool = False
    task_data: str | None = None
    translator: PathName | None = None
    #: Further fields of `Options`.
    settings: Mapping[str, Any] = field(default_factory=dict)


def objection(outcome: Outcome) -> str | None:
    """Why this candidate cannot be recommended, if it cannot."""
    if outcome.candidate.reads_labels:
        return "reads each row's label"
    if outcome.candidate.is_from_paper:
        return "changes words without checking the meaning"
    if outcome.report.verdict == "increased":
        return "raised the leak"
    if (similarity := outcome.cost("similarity")) is not None and similarity < MIN_SIMILARITY:
        return f"similarity is under {MIN_SIMILARITY}"
    if (kept := outcome.task_kept) is not None and kept < MIN_TASK_KEPT:
        return f"keeps under {MIN_TASK_KEPT}% of the task's score"
    return None


def choose(outcomes: Sequence[Outcome]) -> tuple[Outcome | None, str]:
    """The admissible candidate that removed most of the leak, and a sentence on the choice."""
    admissible = [outcome for outcome in outcomes if not objection(outcome)]
    if not admissible:
        return None, "None of these is fit for release. Try a milder method or strength."
    if all(outcome.edge_removed is None for outcome in outcomes):
        # With nothing to rank by, the product's own default is the best guess.
        usual = min(admissible, key=lambda outcome: outcome.candidate.strength != Options.strength)
        return usual, (
            "The attacker found no clear signal in the original sample, so the methods cannot be "
            "ranked. That is no proof of safety: try a larger sample, or more labelled rows. "
            f"Meanwhile, {usual.candidate.name} stayed within the limits on meaning."
        )
    best = max(admissible, key=lambda outcome: outcome.edge_removed or 0)
    name, removed = best.candidate.name, best.edge_removed or 0
    if removed <= 0:
        sentences = [
            f"No method fit for release lowered the leak in this sample; {name} came closest. "
            "Try other methods or a larger sample, or release less text."
        ]
    else:
        sentences = [
            f"Use {name}. It did best of the methods fit for release, removing {removed:.0f}% of "
            "the stronger attacker's edge."
        ]
        if best.report.verdict != "reduced":
            sentences.append("The sample does not rule out that this gain is chance.")
    if best.cost("similarity") is None:
        sentences.append("Similarity was not measured, so read some of its output.")
    return best, " ".join([*sentences, "The text will not be anonymous; audit the result."])


def commands(candidate: Candidate, call: Call) -> list[str]:
    """Return the commands that run a candidate.

    A ready-made output has none, and neither has a function that is in no file.
    """
    if not candidate.methods or any(isinstance(name, NamedFunction) for name in candidate.methods):
        return []
    columns, method = call.columns, ",".join(candidate.methods)
    shared = _flags(column=columns.text if call.names_text else None, author=columns.author)
    data = f"./{call.data}" if call.data.startswith("-") else call.data
    source = Path(data).resolve()
    stem, dot, endings = source.name.partition(".")
    lines = []
    if candidate.uses_profile:
        attributes = [word for name in columns.attributes for word in _flags(attribute=name)]
        task = _flags(task=columns.task, task_data=call.task_data)
        lines.append(
            ["fit", data, *attributes, *task, *shared, *_flags(method=method), "-o", "profile"]
        )
    settings = _flags(
        method=method,
        profile="profile" if candidate.uses_profile else None,
        strength=candidate.strength,
        pivot=candidate.pivot,
        translator=call.translator if reads(candidate.methods, "translator") else None,
    )
    for name, value in call.settings.items():
        if reads(candidate.methods, name) or not readers_of(name):
            shown = ",".join(split_names(value)) if SPECS[name].kind is Names else value
            settings += _flags(**{name: str(shown) if value else None})[: 1 if value is True else 2]
    output = f"{stem.lstrip('-')}-rewritten{dot}{endings}"
    dropped = [word for name in columns.attributes for word in _flags(drop=name)]
    lines.append(["rewrite", data, "-o", output, *settings, *shared, *dropped])
    return [shlex.join(["unprofile", *words]) for words in lines]


def _flags(**values: PathName | None) -> list[str]:
    given = {name.replace("_", "-"): str(value) for name, value in values.items() if value}
    return [word for name, value in given.items() for word in (f"--{name}", value)]
