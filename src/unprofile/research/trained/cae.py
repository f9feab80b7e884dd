"""CAE, the cross-aligned autoencoder of Shen et al. (2017)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from unprofile.research.trained.baseline import Baseline, Example, Phase, TrainingBatch, held_still
from unprofile.research.trained.network import Convolutions, word_loss
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import PAD, TrainedVocabulary


class CrossAligned(Baseline):
    presets = (
        Sizes(window=0, hidden=256, steps=2200, dropout=0.2),
        Sizes.paper(100, 700, 1, 0, 5e-4),
    )
    #: The weight of the adversarial loss, against a sentence's reconstruction loss.
    weight = 8.0
    temperature = 2.0

    def __init__(self, vocabulary: TrainedVocabulary, classes: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, classes, sizes)
        # Each critic has an output for each class. Words are judged as well as states, or the
        # decoder could disguise its states and leave its words as they are.
        self.state_critic = Convolutions(sizes.hidden, classes)
        self.word_critic = Convolutions(32, classes)
        self.critic_words = nn.Parameter(0.1 * torch.randn(vocabulary.written, 32))

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        return [Phase(0.87, self.preparation_loss), Phase(0.13, self.aligned_loss, pace=0.25)]

    def preparation_loss(self, batch: TrainingBatch) -> Tensor:
        """Warm up the critic.

        Until the model can transfer a sentence, unchanged ones are the fakes.
        """
        verdicts = self.word_critic(self.critic_words[batch.sentence], batch.sentence != PAD)
        detection = _fake(verdicts, self.other_classes(batch.labels)) + _real(
            verdicts, batch.labels
        )
        return self.network.loss(batch.source, batch.labels, batch.sentence) + detection

    def aligned_loss(self, batch: TrainingBatch) -> Tensor:
        """Train each class's critics to tell its real sentences from those transferred into it."""
        targets, present = self.other_classes(batch.labels), batch.sentence != PAD
        memory, decoder = self.network.encoder(batch.source), self.network.decoder
        logits, real_states = decoder(memory, batch.labels, batch.sentence)
        words, states = decoder.unroll(memory, targets, present.shape[1], self.temperature)

        loss, table = word_loss(logits, batch.sentence), self.critic_words
        for critic, real, moved, learning in (
            (self.state_critic, real_states.detach(), states, states.detach()),
            (
                self.word_critic,
                table[batch.sentence],
                words @ table.detach(),
                table[words.argmax(-1)],
            ),
        ):
            loss = loss + _real(critic(real, present), batch.labels)
            loss = loss + _fake(critic(learning, present), targets)
            with held_still(critic):
                disguise = _real(critic(moved, present), targets)
            loss = loss + self.weight * disguise * len(present) / present.sum()
        return loss


def _real(verdicts: Tensor, classes: Tensor) -> Tensor:
    """The loss of these classes' discriminators, if the sentences are real."""
    return softplus(-verdicts.gather(1, classes[:, None])).mean()


def _fake(verdicts: Tensor, classes: Tensor) -> Tensor:
    return _real(-verdicts, classes)
