"""BST, style transfer through back-translation, of Prabhumoye et al. (2018)."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from unprofile.research.trained.baseline import (
    Example,
    Phase,
    PivotBaseline,
    TrainingBatch,
    held_still,
)
from unprofile.research.trained.network import Convolutions, word_loss
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import PAD, TrainedVocabulary


class BackTranslatedStyle(PivotBaseline):
    presets = (Sizes(monotony=0.5, steps=1800, dropout=0.1), Sizes.paper(300, 500, 2, 1, 1e-3))
    kept = ("network.encoder", "decoders")
    #: The weight of the classifier's loss, against a sentence's reconstruction loss.
    weight = 5.0
    temperature = 0.5

    def __init__(self, vocabulary: TrainedVocabulary, classes: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, classes, sizes)
        self.decoders = nn.ModuleList(copy.deepcopy(self.network.decoder) for _ in range(classes))
        self.classifier_words = nn.Parameter(0.1 * torch.randn(vocabulary.written, 32))
        self.classifier = Convolutions(32, classes)

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        return [
            Phase(0.85, self.preparation_loss),
            Phase(0.15, self.style_loss, pace=0.25, begin=self.branch_decoders),
        ]

    def preparation_loss(self, batch: TrainingBatch) -> Tensor:
        """The translator and the classifier, which share nothing, learn side by side."""
        guesses = self.classifier(self.classifier_words[batch.sentence], batch.sentence != PAD)
        return self.translation_loss(batch) + cross_entropy(guesses, batch.labels)

    def branch_decoders(self) -> None:
        for decoder in self.decoders:
            decoder.load_state_dict(self.network.decoder.state_dict())

    def style_loss(self, batch: TrainingBatch) -> Tensor:
        """Over the fixed encoder, each decoder writes its own class and pleases the classifier."""
        with torch.no_grad():
            memory = self.network.encoder(batch.source)
        losses = []
        for label in batch.labels.unique():
            own, decoder = batch.labels == label, self.decoders[label]
            sentence, labels = batch.sentence[own], batch.labels[own]
            logits, _ = decoder(memory.rows(own), self.no_class(labels), sentence)
            soft_words = (logits / self.temperature).softmax(-1) @ self.classifier_words.detach()
            with held_still(self.classifier):
                guesses = self.classifier(soft_words, sentence != PAD)
            style = cross_entropy(guesses, labels, reduction="sum") / (sentence != PAD).sum()
            losses.append(word_loss(logits, sentence) + self.weight * style)
        return torch.stack(losses).mean()

    def transfer(self, source: Tensor, targets: Tensor) -> Tensor:
        memory = self.network.encoder(source)
        outputs: dict[int, Tensor] = {}
        for target in targets.unique():
            rows = (targets == target).nonzero()[:, 0]
            styles = self.no_class(targets[rows])
            written = self.decoders[target].generate(memory.rows(rows), styles, source[rows])
            outputs.update(zip(rows.tolist(), written, strict=True))
        ordered = [outputs[row] for row in range(len(source))]
        return nn.utils.rnn.pad_sequence(ordered, batch_first=True, padding_value=PAD)
