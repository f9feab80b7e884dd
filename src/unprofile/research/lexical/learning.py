"""Count each class's words, from which the word-level methods take their lists."""

from pathlib import Path

from unprofile.errors import InputError
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.vocabulary import MIN_AUTHORS, MIN_ROWS
from unprofile.research.lexical.word_statistics import WordCounts, WordStatistics
from unprofile.research.words import word_keys


def learn(corpus: Corpus, folder: Path, seed: int) -> None:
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
                f"{MIN_ROWS} or more rows by {MIN_AUTHORS} or more authors, and there are none.",
                "Check the text column, or give more rows.",
            )
    WordStatistics(attributes, task).save(folder)
