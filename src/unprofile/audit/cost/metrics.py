"""What the rewrite did to the texts: their wording, meaning and grammar."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nltk
import numpy as np
from nltk.translate.meteor_score import single_meteor_score
from scipy import stats

from unprofile.audit.cost.wordnet import WordNet, find_wordnet, load_wordnet
from unprofile.audit.pairs import Pairs
from unprofile.audit.results import Metric
from unprofile.audit.spacing import detokenise, opening_passages
from unprofile.errors import ModelError
from unprofile.extras import MissingExtraError
from unprofile.models.defaults import DEFAULT_EMBEDDER, DEFAULT_ENTAILMENT
from unprofile.models.judges import GrammarJudge
from unprofile.models.scorers import load_embedder, load_entailment
from unprofile.notices import logger
from unprofile.profiles.ngrams import normalise
from unprofile.text.sentences import split_sentences
from unprofile.withholding.units import GAP

# Not the model that this package's methods filter their own output with.
DEFAULT_SIMILARITY = "sentence-transformers/all-MiniLM-L12-v2"
PASSAGE_TOKENS = 80
# The tokens that each metric may read, set so that each takes a few seconds on two cores.
_TOKENS = {"meteor": 1_000_000, "similarity": 11_000, "entailment": 5_000, "gar": 3_000}
_MIN_SAMPLE = 30
_GAP = normalise(GAP)
_FILTER_NOTE = (
    "unprofile's own backtranslate method filters its output with this model, so it "
    "flatters them. An independent judge is {}."
)

Pair = tuple[str, str]


def not_measured(reason: str, fix: str) -> Metric:
    return Metric(value=None, status="not measured", reason=reason, fix=fix)


class Cost:
    """The metrics of one pair of tables. Their samples are all the start of one shuffled order."""

    def __init__(self, pairs: Pairs, groups: np.ndarray, sample: int | None) -> None:
        """`sample` is the rows for each slow metric. None sizes each sample by its tokens."""
        self._pairs, self._groups, self._size = pairs, groups, sample
        shuffled = np.random.default_rng(0).permutation(len(pairs))
        self._order = [int(row) for row in shuffled if pairs.plain_before[row] and pairs.kept[row]]
        #: For each changed row that METEOR scored, how much of its wording was lost.
        self.damage: dict[int, float] = {}

    def measure(
        self, neural: bool, similarity: str | None, entailment: str | None, grammar: str | None
    ) -> dict[str, Metric]:
        """The last three arguments name the models that judge."""
        found = {"unchanged": self._unchanged(), "meteor": self._meteor()}
        judges: list[tuple[str, Callable[..., Metric], str | None]] = [
            ("similarity", self._similarity, similarity or DEFAULT_SIMILARITY),
            ("entailment", self._entailment, entailment or DEFAULT_ENTAILMENT),
            ("gar", self._gar, grammar),
        ]
        off = not_measured("Neural metrics were off.", "Audit again with them on.")
        for name, measure, model in judges:
            try:
                found[name] = measure(model) if neural else off
            except MissingExtraError as error:
                found[name] = not_measured(str(error.cause), str(error.fix))
            except ModelError as error:
                fix = f"unprofile models fetch {model}" if model else "unprofile judge COLA_FILE"
                found[name] = not_measured(str(error), fix)
        return found

    def essentials(self, neural: bool) -> dict[str, Metric]:
        """What a release needs. The other metrics serve to compare methods."""
        found = {"unchanged": self._unchanged()}
        try:
            return found | {"similarity": self._similarity(DEFAULT_SIMILARITY)} if neural else found
        except ModelError as error:
            return found | {"similarity": not_measured(str(error.cause), str(error.fix))}

    def _unchanged(self) -> Metric:
        same = [old == new for old, new in map(self._plain, self._order)]
        found = self._mean(same, "ignoring case and spacing")
        found.count = sum(same)
        return found

    def _meteor(self) -> Metric:
        wordnet = load_wordnet(find_wordnet())
        sample = self._sample("meteor", self._plain)
        scores = meteor_scores(sample, wordnet)
        for row, (old, new), score in zip(self._order, sample, scores, strict=False):
            if old != new:
                # Discounted for short rows, or one-word rows would always come first.
                tokens = old.count(" ") + 1
                self.damage[row] = (1 - score) * tokens / (tokens + 4)
        version = wordnet and wordnet.get_version()
        found = self._mean(scores, f"meteor(nltk={nltk.__version__},wordnet={version})")
        # METEOR charges even a copy for its one run of words, and a short text most.
        found.original = self._mean(
            meteor_scores([(old, old) for old, _ in sample], None), ""
        ).value
        if wordnet is None:
            found.note = "Synonyms were left out, for want of WordNet, so this is a little low."
            found.fix = "Install WordNet, or have `unprofile judge` fetch it."
        return found

    def _similarity(self, model: str) -> Metric:
        def cosines(old: list[str], new: list[str]) -> np.ndarray:
            vectors = load_embedder(model)(old + new)
            return np.sum(vectors[: len(old)] * vectors[len(old) :], axis=1).clip(0, 1)

        found = self._compare("similarity", cosines, f"cosine({Path(model).name})")
        if model == DEFAULT_EMBEDDER:
            found.note = _FILTER_NOTE.format("sentence-transformers/all-mpnet-base-v2")
        return found

    def _entailment(self, model: str) -> Metric:
        def both_ways(old: list[str], new: list[str]) -> np.ndarray:
            entails = load_entailment(model)
            kept = entails(old, new) > 0.5
            rows = np.flatnonzero(kept)
            if len(rows):
                kept[rows] = entails([new[i] for i in rows], [old[i] for i in rows]) > 0.5
            return kept

        found = self._compare("entailment", both_ways, f"entails({Path(model).name},p>0.5)")
        if model == DEFAULT_ENTAILMENT:
            found.note = _FILTER_NOTE.format("facebook/bart-large-mnli")
        return found

    def _gar(self, model: str | None) -> Metric:
        judge = GrammarJudge.load(model)
        sample = self._sample("gar", self._sentence)
        logger.info(f"Measuring grammar on {len(sample):,} rows.")
        sentences = sorted({sentence for pair in sample for sentence in pair} - {""})
        accepted = dict(zip(sentences, judge.accepts(sentences), strict=True))
        old, new = ([accepted.get(pair[side], False) for pair in sample] for side in (0, 1))
        before = self._mean(old, "")
        found = self._mean(new, f"gar({judge.name})|one sentence a row")
        found.original, found.original_interval = before.value, before.interval
        return found

    def _compare(
        self, metric: str, score: Callable[[list[str], list[str]], np.ndarray], signature: str
    ) -> Metric:
        """Only changed rows reach the model: an unchanged one scores 1, an emptied one 0."""
        sample = self._sample(metric, self._passages)
        scores = np.array([float(old == new) for old, new in sample])
        if changed := [i for i, (old, new) in enumerate(sample) if new and old != new]:
            logger.info(f"Measuring {metric} on {len(sample):,} rows.")
            scores[changed] = score(*([sample[i][side] for i in changed] for side in (0, 1)))
        return self._mean(scores, f"{signature}|first {PASSAGE_TOKENS} tokens")

    def _plain(self, row: int) -> Pair:
        before, after = self._pairs.plain_before[row], self._pairs.plain_after[row]
        return before, " ".join(after.replace(_GAP, "").split()) if self._pairs.has_gaps else after

    def _passages(self, row: int) -> Pair:
        old, new = opening_passages(*self._plain(row), PASSAGE_TOKENS)
        return detokenise(old), detokenise(new)

    def _sentence(self, row: int) -> Pair:
        """The sentence at one random place of both passages, as CoLA judges single sentences."""
        place = np.random.default_rng(row).random()

        def pick(text: str) -> str:
            spans = split_sentences(text) or [(0, len(text))]
            return text[slice(*spans[int(place * len(spans))])]

        old, new = self._passages(row)
        return pick(old), pick(new)

    def _sample(self, metric: str, read: Callable[[int], Pair]) -> list[Pair]:
        if self._size and metric != "meteor":
            return [read(row) for row in self._order[: self._size]]
        sample: list[Pair] = []
        left = _TOKENS[metric]
        for row in self._order:
            if left <= 0 and len(sample) >= _MIN_SAMPLE:
                break
            old, new = read(row)
            sample.append((old, new))
            # Models add their own marks at each end, which counts for short texts.
            if old != new:
                left -= len(old.split()) + len(new.split()) + 6
            else:
                left -= len(old.split()) + 3 if metric == "gar" else 1
        return sample

    def _mean(self, values: Sequence[float] | np.ndarray, signature: str) -> Metric:
        groups = self._groups[self._order[: len(values)]]
        mean, interval = clustered_mean(np.array(values, float), groups)
        return Metric(
            value=mean,
            interval=interval,
            original=100.0,
            status="measured",
            rows=len(values),
            signature=f"{signature}|rows={len(values)}/{len(self._order)}",
        )


def clustered_mean(values: np.ndarray, groups: np.ndarray) -> tuple[float, list[float]]:
    """The mean of values from 0 to 1, in percent, and its 95% interval by group."""
    mean = values.mean()
    residuals = np.bincount(np.unique(groups, return_inverse=True)[1], weights=values - mean)
    count = len(residuals)
    if count < 2:
        reach = 1.0
    elif mean in (0, 1):
        reach = 3 / count  # The rule of three.
    else:
        error = np.sqrt(np.sum(residuals**2) * count / (count - 1)) / len(values)
        reach = stats.t.isf(0.025, count - 1) * error
    low, middle, high = (round(100 * float(np.clip(mean + d, 0, 1)), 2) for d in (-reach, 0, reach))
    return middle, [low, high]


def meteor_scores(plain_pairs: Sequence[Pair], wordnet: WordNet | None) -> list[float]:
    stemmer = SimpleNamespace(stem=cache(nltk.PorterStemmer().stem))
    synonyms = SimpleNamespace(synsets=cache(wordnet.synsets) if wordnet else lambda word: [])
    return [
        single_meteor_score(old.split(), new.split(), stemmer=stemmer, wordnet=synonyms)
        for old, new in plain_pairs
    ]
