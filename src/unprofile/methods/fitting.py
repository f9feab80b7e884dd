"""Learn a profile from labelled text."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from unprofile.errors import InputError
from unprofile.methods.fitting_corpus import read_corpus, usable
from unprofile.methods.options import Names, PathName, split_names
from unprofile.methods.registry import METHODS, TRAINED, find_method
from unprofile.methods.trained.session import Progress, Training
from unprofile.profiles import store, trained_vectors
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.store import Profile
from unprofile.profiles.vocabulary import MIN_AUTHORS, MIN_ROWS
from unprofile.profiles.word_statistics import WordCounts, WordStatistics
from unprofile.profiles.words import word_keys
from unprofile.tables import atomic_output
from unprofile.tables.output import beside


@dataclass(frozen=True)
class Job:
    """What a learner is given. It writes its files into `folder`."""

    corpus: Corpus
    folder: Path
    seed: int
    parses: str | None
    training: Training


def _learn_neutral(job: Job) -> None:
    from unprofile.methods.neutral.learning import learn

    learn(job.corpus, job.folder, job.seed)


def _count_words(job: Job) -> None:
    corpus = job.corpus
    rows = [word_keys(text) for text in corpus.texts]
    attributes = {
        name: WordCounts.from_rows(rows, labels, corpus.authors)
        for name, labels in corpus.attributes.items()
    }
    task = None
    if corpus.task_texts:
        task_rows = [word_keys(text) for text in corpus.task_texts]
        task = WordCounts.from_rows(task_rows, corpus.task_labels, corpus.task_authors)
    for name, counts in [*attributes.items(), *([("the task", task)] if task else [])]:
        if not counts.words:
            raise InputError(
                f"Nothing can be learned about {name}: a profile holds only words found in "
                f"{MIN_ROWS} or more rows by {MIN_AUTHORS} or more authors, and there are none. "
                "Check the text column, or give more rows."
            )
    WordStatistics(attributes, task).save(job.folder)


def _train_vectors(job: Job) -> None:
    trained_vectors.train_vectors(job.corpus, job.folder, job.seed, job.parses)


def _train_baseline(name: str, job: Job) -> None:
    job.training.teach(name, job.corpus, job.folder, job.seed)


_WORD_LEVEL = [n for n, entry in METHODS.items() if entry.module in ("word_lists", "reddy_knight")]
#: The learner of each method that takes a profile. Cheap learners come first, to fail early.
LEARNERS: dict[str, Callable[[Job], None]] = {
    **dict.fromkeys(_WORD_LEVEL, _count_words),
    "neutral": _learn_neutral,
    **{name: partial(_train_baseline, name) for name in TRAINED},
}
DEFAULT_METHODS = (*_WORD_LEVEL, "neutral")
_WANT_VECTORS = ("word2vec", "word2vec-task")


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
    """Write a profile to the folder `output`, from a table's path, a DataFrame or a `Corpus`.

    With no `method` it serves `neutral` and the paper's word-level methods. Vectors are trained
    when `parses` is given or a word2vec method is named, unless `train_vectors` says otherwise.
    `preset`, `steps`, `resume` and `progress` are for the trained baselines.
    """
    named = split_names(method)
    learners = _choose_learners(named or DEFAULT_METHODS)
    if train_vectors is None:
        train_vectors = parses is not None or any(name in _WANT_VECTORS for name in named)
    if train_vectors:
        learners = list(dict.fromkeys([_count_words, _train_vectors, *learners]))
    elif parses is not None:
        raise InputError("--parses serves only to train vectors. Leave out --no-train-vectors.")
    folder = Path(output).expanduser()
    baselines = [name for name in named if name in TRAINED]
    if not baselines and (preset or steps is not None or resume):
        raise InputError(
            "--preset, --steps and --resume serve only the trained baselines. Leave them out, or "
            f"name one with --method: {', '.join(TRAINED)}."
        )
    store.check_destination(folder, force)
    training = Training(baselines, beside(folder, "training"), preset, steps, progress)

    if not isinstance(data, Corpus):
        data = read_corpus(
            data, attribute, task=task, task_data=task_data, author=author, column=column
        )
    elif attribute or task or task_data is not None or author or column:
        raise InputError("A Corpus holds its own labels. Name no columns with it.")
    corpus = usable(data)
    if not corpus.task_texts and (needy := [name for name in named if name.endswith("-task")]):
        raise InputError(f"{needy[0]} needs a task. Name its column with --task.")

    # check_destination has the say on replacing: it spares whatever is not a profile.
    with atomic_output(folder, force=True) as draft, ExitStack() as on_failure:
        draft.mkdir()
        if baselines:
            seed = training.start(corpus, seed, resume, force)
            on_failure.callback(training.abandon)
        source = None if parses is None else str(parses)
        job = Job(corpus, draft, _learning_seed(seed), source, training)
        for learner in learners:
            learner(job)
        store.seal(
            draft,
            methods=[name for name, learner in LEARNERS.items() if learner in learners],
            attributes={name: _classes(labels) for name, labels in corpus.attributes.items()},
            task_classes=_classes(corpus.task_labels),
        )
        store.check_destination(folder, force)
        on_failure.pop_all()
    if baselines:
        training.clear()
    return Profile.open(folder)


def _choose_learners(names: Sequence[str]) -> list[Callable[[Job], None]]:
    for name in names:
        find_method(name)
    if not LEARNERS.keys() & names:
        raise InputError(
            f"{','.join(names)} takes no profile, so there is nothing to fit. "
            f"Choose from: {', '.join(LEARNERS)}."
        )
    return list(dict.fromkeys(learner for name, learner in LEARNERS.items() if name in names))


def _classes(labels: Sequence[str | None]) -> list[str]:
    return sorted({label for label in labels if label is not None})


def _learning_seed(seed: int | None) -> int:
    """A seed that every library accepts, whatever the size or sign of the user's."""
    if seed is None:
        return secrets.randbits(31)
    return int.from_bytes(hashlib.sha256(f"fit {seed}".encode()).digest()[:4]) >> 1
