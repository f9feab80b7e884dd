"""CAE, the cross-aligned autoencoder of Shen et al. (2017)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from unprofile.methods.trained.baseline import Baseline, Batch, Example, Phase, held_still
from unprofile.methods.trained.network import Convolutions, word_loss
from unprofile.methods.trained.sizes import Sizes
from unprofile.methods.trained.vocabulary import PAD, Vocabulary


class CrossAligned(Baseline):
    #: The weight of the adversarial loss, against a sentence's reconstruction loss.
    weight = 4.0
    temperature = 0.1

    def __init__(self, vocabulary: Vocabulary, classes: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, classes, sizes)
        self.discriminators = nn.ModuleList(Convolutions(sizes.hidden, 1) for _ in range(classes))

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        return [Phase(0.85, self.reconstruction_loss), Phase(0.15, self.aligned_loss, pace=0.25)]

    def reconstruction_loss(self, batch: Batch) -> Tensor:
        return self.network.loss(batch.source, batch.labels, batch.sentence)

    def aligned_loss(self, batch: Batch) -> Tensor:
        """A class's discriminator tells its real sentences' states from those moved into it."""
        targets, present = self.other_classes(batch.labels), batch.sentence != PAD
        memory, decoder = self.network.encoder(batch.source), self.network.decoder
        logits, real = decoder(memory, batch.labels, batch.sentence)
        _, moved = decoder.unroll(memory, targets, present.shape[1], self.temperature)

        detection = softplus(-self.realness(real.detach(), present, batch.labels)).mean()
        detection = detection + softplus(self.realness(moved.detach(), present, targets)).mean()
        with held_still(self.discriminators):
            disguise = softplus(-self.realness(moved, present, targets)).sum() / present.sum()
        return word_loss(logits, batch.sentence) + detection + self.weight * disguise

    def realness(self, states: Tensor, present: Tensor, classes: Tensor) -> Tensor:
        verdicts = torch.cat([each(states, present) for each in self.discriminators], 1)
        return verdicts.gather(1, classes[:, None])
