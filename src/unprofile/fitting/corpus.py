"""From a user's table to a corpus that is fit to learn from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.vocabulary import MIN_AUTHORS, MIN_ROWS
from unprofile.tables.classes import find_classes
from unprofile.tables.table import Table, TableLike, as_table
from unprofile.text.folding import fold

MAX_CLASSES = 1000
_AUTHOR_COLUMN = re.compile(r"(author|user|speaker|writer)[ _.-]?(id|name)?|screen[ _.-]?name")
_TASK, _AUTHOR = Setting("task"), Setting("author")

Labels = Sequence[str | None]


def read_corpus(
    data: TableLike,
    attribute: str | Sequence[str],
    *,
    task: str | None = None,
    task_data: TableLike = None,
    author: str | None = None,
    column: str | None = None,
) -> Corpus:
    names = [attribute] if isinstance(attribute, str) else attribute
    if not names:
        raise InputError(Phrase("Name the column to hide with {}.", Setting("attribute")))
    if task_data is not None and task is None:
        raise InputError(
            Phrase("{} needs {}, the name of its column of labels.", Setting("task_data"), _TASK)
        )
    rows = as_table(data, "the training data", [*names, task, author, column])
    text = rows.text_column(column or None)
    attributes = {found: read_classes(rows, found, text) for found in map(rows.find, names)}
    author = author_column(rows, author, text)
    corpus = Corpus(rows.texts(text), attributes, rows.labels(author) if author else None)
    if task is None:
        return corpus

    if any(fold(task) == fold(name) for name in [*names, *attributes]):
        raise InputError(
            f"{task!r} cannot be both hidden and kept.", Phrase("Name another {}.", _TASK)
        )
    if task_data is not None:
        rows = as_table(task_data, "the task data", [task])
        text = rows.likely_text_column(text)
        author = author_column(rows, rows.match(author) if author else None, text)
    return replace(
        corpus,
        task_texts=rows.texts(text),
        task_labels=[label or "" for label in _labels(rows, task, text)],
        task_authors=rows.labels(author) if author else None,
    )


def author_column(rows: Table, named: str | None, text: str) -> str | None:
    """The named column, or else one whose name plainly says that it holds authors."""
    if named is not None:
        return rows.find(named)
    plain = [name for name in rows.columns if name != text and _AUTHOR_COLUMN.fullmatch(fold(name))]
    if not plain:
        return None
    found = min(plain, key=lambda name: not fold(name).startswith("author"))
    notice = f"Taking the authors of {rows.name} from its column {found!r}"
    logger.info(Phrase("{} (see {}).", notice, _AUTHOR))
    return found


def usable(corpus: Corpus) -> Corpus:
    """The rows that have a text and a label, with classes too small to learn left out."""
    if not corpus.attributes:
        raise InputError("The corpus has no attribute. Give at least one.")
    attributes = {
        name: _learnable(name, corpus.texts, labels, corpus.authors)
        for name, labels in corpus.attributes.items()
    }
    kept = [i for i in range(len(corpus.texts)) if any(each[i] for each in attributes.values())]
    task_labels: Labels = []
    if len(corpus.task_texts):
        task_labels = _learnable(
            "the task", corpus.task_texts, corpus.task_labels, corpus.task_authors
        )
    kept_task = [i for i, label in enumerate(task_labels) if label]
    return Corpus(
        texts=[corpus.texts[i] for i in kept],
        attributes={name: [labels[i] for i in kept] for name, labels in attributes.items()},
        authors=_pick(corpus.authors, kept),
        task_texts=[corpus.task_texts[i] for i in kept_task],
        task_labels=[str(task_labels[i]) for i in kept_task],
        task_authors=_pick(corpus.task_authors, kept_task),
    )


def read_classes(rows: Table, name: str, text: str) -> Labels:
    """An attribute's labels, with a notice of whatever was merged, banded or taken for missing."""
    classes = find_classes(name, cells := _labels(rows, name, text))
    for note in classes.notes:
        logger.info(note)
    return classes.labels(cells)


def _labels(rows: Table, name: str, text: str) -> Labels:
    if rows.find(name) == text:
        raise InputError(f"{text!r} is the text column of {rows.name}. Name a column of labels.")
    return rows.labels(name)


def _pick(authors: Labels | None, rows: Sequence[int]) -> Labels | None:
    picked = [] if authors is None else [authors[i] for i in rows]
    return picked if any(picked) else None


def _learnable(name: str, texts: Sequence[str], given: Labels, authors: Labels | None) -> Labels:
    if len(given) != len(texts) or (authors is not None and len(authors) != len(texts)):
        raise InputError(f"The labels or authors for {name} do not match the texts. Give one each.")
    has_text = [bool(text and text.strip()) for text in texts]
    labels = [
        str(label) if present and label not in (None, "") else None
        for label, present in zip(given, has_text, strict=True)
    ]
    sizes = Counter(label for label in labels if label)
    classes = {label for label, size in sizes.items() if size >= MIN_ROWS}
    _require_classes(name, sizes, classes)
    writers = {author for author, label in zip(authors or [], labels, strict=False) if label}
    if any(writers) and len(writers) < MIN_AUTHORS:
        raise InputError(
            f"All rows labelled with {name} have one author, and a profile holds no word of one.",
            Phrase("Give rows by several, or name the right column with {}.", _AUTHOR),
        )

    used = sum(sizes[label] for label in classes)
    skipped = {
        "with no text": has_text.count(False),
        "with no label": has_text.count(True) - sizes.total(),
        f"in classes of under {MIN_ROWS} rows": sizes.total() - used,
    }
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items() if count)
    logger.info(
        f"Learning {name} from {used:,} rows in {len(classes):,} classes"
        + (f"; skipped {reasons}." if reasons else ".")
    )
    return [label if label in classes else None for label in labels]


def _require_classes(name: str, sizes: Counter[str], classes: set[str]) -> None:
    if not sizes:
        raise InputError(f"No row has both a text and a label for {name}. Check the columns.")
    if len(sizes) == 1:
        raise InputError(f"There is only one class for {name}. Give rows of at least two classes.")
    mostly_rare = 2 * sum(sizes[label] for label in classes) < sizes.total()
    if len(classes) > MAX_CLASSES or (mostly_rare and len(sizes) > 2 * MIN_ROWS):
        raise InputError(
            f"There are {len(sizes):,} classes for {name} in {sizes.total():,} rows. Group them "
            f"into fewer (at most {MAX_CLASSES:,}), such as age bands, each of {MIN_ROWS} rows "
            "or more."
        )
    if len(classes) < 2:
        raise InputError(
            f"Too few rows to learn {name}: two classes need {MIN_ROWS} each, and the largest two "
            f"have {' and '.join(str(size) for _, size in sizes.most_common(2))}. "
            "Label more; a useful profile takes hundreds."
        )
