"""Adv, back-translation with adversarial training, of Xu et al. (2019)."""

from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from unprofile.research.trained.baseline import (
    Example,
    Phase,
    PivotBaseline,
    TrainingBatch,
    held_still,
)
from unprofile.research.trained.network import word_loss
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import PAD, TrainedVocabulary


class Adversarial(PivotBaseline):
    presets = (Sizes(monotony=0.5, steps=1800, dropout=0.1), Sizes.paper(512, 512, 2, 1, 1e-3))
    #: The weight of the adversary's loss, against a word's translation loss.
    weight = 1.0

    def __init__(self, vocabulary: TrainedVocabulary, classes: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, classes, sizes)
        self.adversary = nn.Linear(sizes.hidden, classes)

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        return [Phase(1.0, self.minimax_loss)]

    def minimax_loss(self, batch: TrainingBatch) -> Tensor:
        """The adversary reads the class from the decoder's states, and the rewriter thwarts it."""
        logits, summary = self.decode(batch)
        detection = cross_entropy(self.adversary(summary.detach()), batch.labels)
        with held_still(self.adversary):
            # An even guess is the aim: raising the adversary's loss without bound ruins the text.
            evasion = -self.adversary(summary).log_softmax(-1).mean()
        return word_loss(logits, batch.sentence) + detection + self.weight * evasion

    def decode(self, batch: TrainingBatch) -> tuple[Tensor, Tensor]:
        """The logits, and each sentence's mean hidden state."""
        memory = self.network.encoder(batch.source)
        logits, hidden = self.network.decoder(memory, self.no_class(batch.labels), batch.sentence)
        present = (batch.sentence != PAD)[..., None]
        return logits, (hidden * present).sum(1) / present.sum(1)
