"""DLS, the deep latent sequence model of He et al. (2020)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from unprofile.research.trained.baseline import Baseline, Example, Phase, TrainingBatch
from unprofile.research.trained.network import after_start, word_loss
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.unmt import blank_words
from unprofile.research.trained.vocabulary import PAD, TrainedVocabulary


class Prior(nn.Module):
    """A language model of each class's sentences."""

    def __init__(self, words: int, classes: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, width)
        self.style = nn.Embedding(classes, width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.output = nn.Linear(width, words)

    def forward(self, sentence: Tensor, classes: Tensor) -> Tensor:
        inputs = self.embedding(after_start(sentence)) + self.style(classes)[:, None]
        return self.output(self.lstm(inputs)[0])


class LatentSequence(Baseline):
    presets = (Sizes(steps=900), Sizes.paper(128, 512, 1, 5, 1e-3))
    #: The weight of the divergence from the prior.
    weight = 0.5
    word_blank = 0.15
    temperature = 0.7

    def __init__(self, vocabulary: TrainedVocabulary, classes: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, classes, sizes)
        self.prior = Prior(vocabulary.written, classes, sizes.embedding)

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        return [Phase(0.65, self.preparation_loss), Phase(0.35, self.restrained_loss, pace=0.25)]

    def preparation_loss(self, batch: TrainingBatch) -> Tensor:
        prior = word_loss(self.prior(batch.sentence, batch.labels), batch.sentence)
        return prior + self.self_reconstruction_loss(batch)

    def self_reconstruction_loss(self, batch: TrainingBatch) -> Tensor:
        noisy = blank_words(batch.source, self.word_blank)
        return self.network.loss(noisy, batch.labels, batch.sentence)

    def restrained_loss(self, batch: TrainingBatch) -> Tensor:
        return self.bound_loss(batch) + self.restraint_loss(batch)

    def bound_loss(self, batch: TrainingBatch) -> Tensor:
        """The negative ELBO: each sentence is the translation of an unseen one of another class."""
        targets = self.other_classes(batch.labels)
        latent = self.network.generate(batch.source, targets, self.temperature)
        reconstruction = self.network.loss(latent, batch.labels, batch.sentence)
        return reconstruction + self.weight * self.divergence(batch.source, targets, latent)

    def divergence(self, source: Tensor, targets: Tensor, latent: Tensor) -> Tensor:
        """The KL divergence of the posterior from the prior, for each word along `latent`."""
        logits, _ = self.network.decoder(self.network.encoder(source), targets, latent)
        posterior = logits.log_softmax(-1)
        with torch.no_grad():
            prior = self.prior(latent, targets).log_softmax(-1)
        return (posterior.exp() * (posterior - prior)).sum(-1)[latent != PAD].mean()
