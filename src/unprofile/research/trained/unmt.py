"""UNMT, denoising with online back-translation, of Lample et al. (2019)."""

from collections.abc import Sequence

import torch
from torch import Tensor

from unprofile.research.trained.baseline import Baseline, Example, Phase, TrainingBatch
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import END, FIRST_WORD, PAD, UNKNOWN


class Unsupervised(Baseline):
    presets = (Sizes(steps=1200), Sizes.paper(512, 512, 2, 5, 1e-4))
    word_drop = 0.05
    word_blank = 0.42
    #: The share of words that are blanked in a sentence that is moved to another class.
    moving_blank = 0.9
    #: Words this far apart never change places.
    reach = 2
    temperature = 0.7

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        return [Phase(0.5, self.denoising_loss), Phase(0.5, self.joint_loss, pace=0.5)]

    def denoising_loss(self, batch: TrainingBatch) -> Tensor:
        noisy = blank_words(batch.source, self.word_blank)
        noisy = drop_and_shuffle(noisy, self.word_drop, self.reach)
        return self.network.loss(noisy, batch.labels, batch.sentence)

    def back_translation_loss(self, batch: TrainingBatch) -> Tensor:
        """Move a sentence to another class with the model as it is, and learn to move it back."""
        # The blanks get the other class's words. Without them a small model only learns to copy.
        source = blank_words(batch.source, self.moving_blank)
        moved = self.network.generate(source, self.other_classes(batch.labels), self.temperature)
        return self.network.loss(moved, batch.labels, batch.sentence)

    def joint_loss(self, batch: TrainingBatch) -> Tensor:
        """Add the denoising loss to fewer and fewer of the steps as training goes on."""
        loss = self.back_translation_loss(batch) + self.restraint_loss(batch)
        return loss + self.denoising_loss(batch) if torch.rand(()) > batch.progress else loss


def blank_words(ids: Tensor, share: float) -> Tensor:
    chosen = torch.rand(ids.shape, device=ids.device) < share
    return ids.masked_fill(chosen & (ids >= FIRST_WORD), UNKNOWN)


def drop_and_shuffle(ids: Tensor, word_drop: float, reach: int) -> Tensor:
    """Drop some words and shuffle the rest locally. END stays last."""
    width = ids.shape[1]
    chances, shifts = torch.rand(2, *ids.shape, device=ids.device)
    ids = ids.masked_fill((chances < word_drop) & (ids != END), PAD)
    places = torch.arange(width, device=ids.device) + reach * shifts
    places = places.masked_fill(ids == END, width + reach).masked_fill(ids == PAD, torch.inf)
    return ids.gather(1, places.argsort(1))
