"""SMDSP, back-translation under a fairness risk, of Xu et al. (2019)."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor

from unprofile.research.trained.baseline import Example, Phase, PivotBaseline, TrainingBatch
from unprofile.research.trained.network import word_loss
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import PAD, TrainedVocabulary


class FairnessRisk(PivotBaseline):
    presets = (Sizes(monotony=0.5, steps=1800, dropout=0.1), Sizes.paper(512, 512, 2, 1, 1e-3))
    #: The weight of the risk, against a word's translation loss.
    weight = 2.0

    def __init__(self, vocabulary: TrainedVocabulary, classes: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, classes, sizes)
        self.subgroups = copy.deepcopy(self.network)

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        return [
            Phase(0.8, self.subgroup_loss),
            Phase(0.2, self.fair_loss, pace=0.25, begin=self.start_from_subgroups),
        ]

    def subgroup_loss(self, batch: TrainingBatch) -> Tensor:
        """Learn how each class would word a French sentence."""
        return self.subgroups.loss(batch.source, batch.labels, batch.sentence)

    @torch.no_grad()
    def start_from_subgroups(self) -> None:
        self.network.load_state_dict(self.subgroups.state_dict())
        decoder = self.network.decoder
        for table in (decoder.style, decoder.style_bias, decoder.style_gate):
            table[:] = table[: self.classes].mean(0)

    def fair_loss(self, batch: TrainingBatch) -> Tensor:
        memory = self.network.encoder(batch.source)
        logits, _ = self.network.decoder(memory, self.no_class(batch.labels), batch.sentence)
        return word_loss(logits, batch.sentence) + self.weight * self.risk(logits, batch)

    def risk(self, logits: Tensor, batch: TrainingBatch) -> Tensor:
        """The expected deviation from statistical parity of the words that the rewriter picks.

        A word's deviation is the widest gap between two classes in its log-probability.
        """
        self.subgroups.eval()
        with torch.no_grad():
            memory = self.subgroups.encoder(batch.source)
            styles = (torch.full_like(batch.labels, label) for label in range(self.classes))
            each = [self.subgroups.decoder(memory, style, batch.sentence)[0] for style in styles]
            low, high = torch.stack(each).log_softmax(-1).aminmax(dim=0)
        return (logits.softmax(-1) * (high - low)).sum(-1)[batch.sentence != PAD].mean()
