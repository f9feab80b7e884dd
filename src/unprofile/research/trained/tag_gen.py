"""Tag&Gen, the tagger and generator of Madaan et al. (2020)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise

from torch import Tensor

from unprofile.profiles.vocabulary import MIN_ROWS
from unprofile.research.trained.baseline import Baseline, Example, Phase, TrainingBatch
from unprofile.research.trained.network import EncoderDecoder, pad
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import FIRST_WORD, PAD, TAG, Ids, TrainedVocabulary

Phrase = tuple[int, ...]
Markers = set[Phrase]


class TagAndGenerate(Baseline):
    presets = (Sizes(steps=1000), Sizes.paper(512, 512, 4, 1, 1e-3))
    kept = ("tagger", "network")
    #: This share of the phrases, those with the highest ratios, mark a class.
    marked_share = 0.1

    def __init__(self, vocabulary: TrainedVocabulary, classes: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, classes, sizes)
        self.tagger = EncoderDecoder(vocabulary, classes, sizes)

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        own = [find_markers(examples, label, self.marked_share) for label in range(self.classes)]
        foreign = [set().union(*own) - markers for markers in own]
        return [
            Phase(0.5, partial(self.tagger_loss, foreign)),
            Phase(0.5, partial(self.generator_loss, own)),
        ]

    def tagger_loss(self, foreign: list[Markers], batch: TrainingBatch) -> Tensor:
        """Given a target class, tag what marks any other."""
        targets = self.other_classes(batch.labels)
        # Without labels a row may be sent to its own class, so the tagger must know that too.
        targets[::4] = batch.labels[::4]
        return self.tagger.loss(batch.source, targets, _tagged(batch.source, foreign, targets))

    def generator_loss(self, own: list[Markers], batch: TrainingBatch) -> Tensor:
        """Put a class's own markers back in place of the tags."""
        tagged = _tagged(batch.source, own, batch.labels)
        return self.network.loss(tagged, batch.labels, batch.sentence)

    def transfer(self, source: Tensor, targets: Tensor) -> Tensor:
        return self.network.generate(self.tagger.generate(source, targets, may_tag=True), targets)


def find_markers(examples: Sequence[Example], label: int, share: float) -> Markers:
    """Words and word pairs by their ratio of mean TF-IDF in the class to that outside it."""
    inside: dict[Phrase, float] = defaultdict(float)
    outside: dict[Phrase, float] = defaultdict(float)
    rows: Counter[Phrase] = Counter()
    for _, sentence, own in examples:
        phrases = [p for p in (*zip(sentence), *pairwise(sentence)) if min(p) >= FIRST_WORD]
        rows.update(set(phrases))
        for phrase in phrases:
            (inside if own == label else outside)[phrase] += 1 / len(phrases)
    # A phrase's IDF is the same on both sides, and cancels.
    total = sum(inside.values())
    scale, smoothing = sum(outside.values()) / max(total, 1), max(total, 1) / max(rows.total(), 1)
    ratios = {
        phrase: (scale * inside[phrase] + smoothing) / (outside[phrase] + smoothing)
        for phrase, count in rows.items()
        if count >= MIN_ROWS and inside[phrase]
    }
    ranked = sorted(ratios, key=lambda phrase: (-ratios[phrase], phrase))
    return {phrase for phrase in ranked[: max(1, int(share * len(ranked)))] if ratios[phrase] > 1}


def tag(sentence: Ids, markers: Markers) -> Ids:
    """One tag in place of each run of markers."""
    marked = [(word,) in markers for word in sentence]
    for place, pair in enumerate(pairwise(sentence)):
        if pair in markers and not any((word,) in markers for word in pair):
            marked[place] = marked[place + 1] = True
    words = [TAG if is_marked else word for word, is_marked in zip(sentence, marked, strict=True)]
    return [word for first, run in groupby(words) for word in ([TAG] if first == TAG else run)]


def _tagged(ids: Tensor, markers: list[Markers], classes: Tensor) -> Tensor:
    rows = zip(ids.tolist(), classes.tolist(), strict=True)
    return pad([tag([i for i in row if i != PAD], markers[c]) for row, c in rows], ids.device)
