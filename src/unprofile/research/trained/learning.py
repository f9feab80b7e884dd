"""From a labelled corpus to a trained baseline."""

import random
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import torch

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import Progress, logger
from unprofile.profiles.corpus import Corpus
from unprofile.research.trained import training
from unprofile.research.trained.baseline import Example, find_baseline
from unprofile.research.trained.pivot import Pivot
from unprofile.research.trained.sentences import MAX_TOKENS, TokenisedSentence, read_sentences
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.stored import Trained
from unprofile.research.trained.vocabulary import TrainedVocabulary, common_words

#: Some baselines have a decoder or a discriminator for each class.
MAX_CLASSES = 16
_TRANSLATED_AT_ONCE = 2000


class TrainingSet:
    """A corpus as sentences. Baselines that learn from the same one share its translation."""

    def __init__(self, corpus: Corpus, limit: int, seed: int, progress: Progress | None) -> None:
        if len(corpus.attributes) > 1:
            raise InputError("A trained baseline hides one attribute. Name only one.")
        (labels,) = corpus.attributes.values()
        self.classes = sorted(set(map(str, labels)))
        if len(self.classes) > MAX_CLASSES:
            raise InputError(
                f"A trained baseline takes at most {MAX_CLASSES} classes, and there are "
                f"{len(self.classes)}. Group them into fewer."
            )
        self._seed, self._progress = seed, progress or (lambda *_: None)
        self._sentences: list[TokenisedSentence] = []
        self._rows: list[int] = []
        for row in random.Random(seed).sample(range(len(labels)), len(labels)):
            found = [s for s in read_sentences(corpus.texts[row]) if len(s.tokens) <= MAX_TOKENS]
            self._sentences += found[: limit - len(self._sentences)]
            self._rows += [row] * (len(self._sentences) - len(self._rows))
            if len(self._sentences) == limit:
                notice = f"Learning from a random {limit:,} sentences"
                logger.info(Phrase("{} (see {}).", notice, Setting("preset")))
                break
        self._labels = [self.classes.index(str(labels[row])) for row in self._rows]
        self._authors = corpus.authors

    def train(self, name: str, sizes: Sizes, checkpoint: Path | None = None) -> Trained:
        baseline = find_baseline(name)
        vocabulary, examples = self.examples(baseline.pivots, sizes.words)
        torch.manual_seed(self._seed)
        model = baseline(vocabulary, len(self.classes), sizes)
        model.start_from(examples)
        report = partial(self._progress, f"Training {name}")
        training.train(model, examples, sizes, self._seed, checkpoint, report)
        return Trained(name, model, vocabulary, self.classes, sizes)

    def examples(self, pivots: bool, limit: int) -> tuple[TrainedVocabulary, list[Example]]:
        prose = [[t for t in each.tokens if t not in each.protected] for each in self._sentences]
        words = self._common(prose, limit)
        if not words or len(set(self._labels)) < 2:
            raise InputError(
                "There is too little text to train on: it takes sentences of two classes, with "
                "words that several rows share. Check the text column, or give more rows."
            )
        vocabulary = TrainedVocabulary(
            words, self._common(self._translations, limit) if pivots else ()
        )
        sources = sentences = list(map(vocabulary.encode, self._sentences))
        if pivots:
            sources = list(map(vocabulary.encode_translation, self._sentences, self._translations))
        return vocabulary, list(map(Example, sources, sentences, self._labels))

    def _common(self, sentences: Sequence[Sequence[str]], limit: int) -> list[str]:
        """Words are counted by rows, so that one long text cannot make its own words common."""
        rows: dict[int, list[str]] = {}
        for row, tokens in zip(self._rows, sentences, strict=True):
            rows.setdefault(row, []).extend(tokens)
        authors = self._authors and [self._authors[row] for row in rows]
        return common_words(list(rows.values()), authors, limit)

    @cached_property
    def _translations(self) -> list[list[str]]:
        pivot, translations = Pivot(), []
        for start in range(0, len(self._sentences), _TRANSLATED_AT_ONCE):
            translations += pivot.translate(self._sentences[start : start + _TRANSLATED_AT_ONCE])
            self._progress("Translating into French", len(translations), len(self._sentences))
        return translations
