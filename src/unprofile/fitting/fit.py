"""Learn a profile from labelled text."""

import hashlib
import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, Phrase, Setting
from unprofile.fitting.corpus import read_corpus, usable
from unprofile.notices import Progress
from unprofile.options import Names, PathName, split_methods
from unprofile.profiles import store
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.store import Profile
from unprofile.publish import atomic_output, beside
from unprofile.registry import METHODS, TRAINED, Entry, find_method, find_trainer

#: With no method named, a profile is fitted for every method that is quick to learn.
DEFAULT_METHODS = tuple(name for name, entry in METHODS.items() if entry.learner)


def fit(
    data: Any,
    attribute: str | Sequence[str] = (),
    *,
    output: PathName,
    task: str | None = None,
    task_data: Any = None,
    author: str | None = None,
    column: str | None = None,
    method: Names = (),
    train_vectors: bool | None = None,
    parses: PathName | None = None,
    seed: int | None = None,
    force: bool = False,
    preset: str | None = None,
    steps: int | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Profile:
    """Learn which wordings give an attribute away, and write that to a profile.

    Args:
        data: Labelled text, as the path of a table, a DataFrame or a `Corpus`.
        attribute: The columns of labels to hide, such as gender.
        output: The folder that becomes the profile.
        task: A column of labels that the text should still predict.
        task_data: Another table to learn the task from.
        author: The column that says who wrote each row. By default it is found by its name.
        column: The column that holds the text, where that is not obvious.
        method: The methods to learn for. The default is `neutral` and the word-level methods.
        train_vectors: Train word vectors. By default they are trained if `parses` is given or a
            word2vec method is named.
        parses: A spaCy pipeline or a CoNLL-U file, whose parses train the SynSem vectors.
        seed: Makes the profile repeatable. It is not stored.
        force: Replace a profile that exists.
        preset: The sizes of a trained baseline: "laptop", which is the default, or "paper".
        steps: For the trained baselines, how many steps to train.
        resume: Go on with a trained baseline's interrupted training.
        progress: Called in that training with a stage's name, and how much of how much is done.
    """
    named = split_methods(method)
    entries = _fitted_entries(named or DEFAULT_METHODS)
    if train_vectors is None:
        train_vectors = parses is not None or any(find_method(name).needs_vectors for name in named)
    if train_vectors:
        entries += [entry for entry in METHODS.values() if entry.needs_vectors]
    elif parses is not None:
        fix = Phrase("Leave out {}.", Setting("train_vectors", False))
        raise InputError(Phrase("{} serves only to train vectors.", Setting("parses")), fix)
    vector_trainer = find_trainer("word vectors") if train_vectors else None
    folder = Path(output).expanduser()
    baselines = [name for name in TRAINED if name in named]
    training = None
    if baselines:
        training = find_trainer("a baseline")(baselines, beside(folder, "training"), preset, steps)
    elif preset or steps is not None or resume:
        settings = Setting("preset"), Setting("steps"), Setting("resume")
        raise InputError(
            Phrase("{}, {} and {} serve only the trained baselines.", *settings),
            Phrase(
                "Leave them out, or name one with {}: {}.", Setting("method"), ", ".join(TRAINED)
            ),
        )
    store.check_destination(folder, force)

    if not isinstance(data, Corpus):
        data = read_corpus(
            data, attribute, task=task, task_data=task_data, author=author, column=column
        )
    elif attribute or task or task_data is not None or author or column:
        raise InputError("A Corpus holds its own labels. Name no columns with it.")
    corpus = usable(data)
    if not corpus.task_texts and (
        needy := [name for name in named if find_method(name).needs_task]
    ):
        fix = Phrase("Name its column with {}.", Setting("task"))
        raise InputError(f"{needy[0]} needs a task.", fix)

    # The output is forced, since `check_destination` has decided what may be replaced.
    with atomic_output(folder, force=True) as draft, ExitStack() as stack:
        draft.mkdir()
        if training:
            seed = stack.enter_context(training.begin(corpus, seed, resume, force))
        drawn = _learning_seed(seed)
        # The baselines' word counts are cheapest, so they come first and fail early.
        entries.sort(key=lambda entry: not entry.is_baseline)
        learners = list(dict.fromkeys(entry.learner for entry in entries if entry.learner))
        for learner in learners:
            import_module(learner).learn(corpus, draft, drawn)
        if vector_trainer:
            vector_trainer(corpus, draft, drawn, None if parses is None else str(parses))
        if training:
            training.run(corpus, draft, drawn, progress)
        # A listed method must work from the profile alone. `llm` needs an option too, so it is
        # listed as `neutral`.
        ready = {name: entry for name, entry in METHODS.items() if not entry.needs_option}
        served = [name for each in learners for name in ready if ready[name].learner == each]
        store.seal(
            draft,
            methods=[*served, *baselines],
            attributes={name: _classes(labels) for name, labels in corpus.attributes.items()},
            task_classes=_classes(corpus.task_labels),
        )
        store.check_destination(folder, force)
    if training:
        training.clear()
    return Profile.open(folder)


def _fitted_entries(names: Sequence[str]) -> list[Entry]:
    entries = [entry for entry in map(find_method, names) if entry.takes_profile]
    if not entries:
        fitted = [name for name, entry in METHODS.items() if entry.takes_profile]
        raise InputError(
            f"{','.join(names)} takes no profile, so there is nothing to fit.",
            f"Choose from: {', '.join(fitted)}.",
        )
    return entries


def _classes(labels: Sequence[str | None]) -> list[str]:
    return sorted({label for label in labels if label is not None})


def _learning_seed(seed: int | None) -> int:
    """A seed that every library accepts, whatever the size or sign of the user's."""
    if seed is None:
        return secrets.randbits(31)
    return int.from_bytes(hashlib.sha256(f"fit {seed}".encode()).digest()[:4]) >> 1
