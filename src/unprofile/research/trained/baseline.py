"""What a baseline must say of itself: its networks, its objectives, and how it rewrites."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

import torch
from torch import Tensor, nn

from unprofile.research.trained.network import Decoder, EncoderDecoder, word_loss
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import PAD, Ids, TrainedVocabulary

#: The weights of the two parts of `restraint_loss`.
_RESTRAINT, _RECOVERY = 5.0, 0.3


class Example(NamedTuple):
    #: What the encoder reads: the sentence itself, or its translation.
    source: Ids
    sentence: Ids
    label: int


class TrainingBatch(NamedTuple):
    source: Tensor
    sentence: Tensor
    labels: Tensor
    #: How much of the phase is done, from 0 to 1.
    progress: float = 0.0


class Phase(NamedTuple):
    #: Its share of the steps.
    share: float
    loss: Callable[[TrainingBatch], Tensor]
    #: Its share of the learning rate.
    pace: float = 1.0
    #: Called before its first step.
    begin: Callable[[], None] | None = None


class Baseline(nn.Module):
    #: Its sizes, in the order of `PRESETS`.
    presets: tuple[Sizes, Sizes]
    #: Whether the encoder reads a French translation.
    pivots = False
    #: The modules that go into a profile. Classifiers of the attribute never do.
    kept: tuple[str, ...] = ("network",)
    #: The share of sentences that may change before `restraint_loss` begins to act.
    changed_share = 0.3

    def __init__(self, vocabulary: TrainedVocabulary, classes: int, sizes: Sizes) -> None:
        super().__init__()
        self.classes = classes
        # There is a style for each class, and a last one that stands for no class.
        self.network = EncoderDecoder(vocabulary, classes + 1, sizes)

    def start_from(self, examples: Sequence[Example]) -> None:
        counts = torch.zeros(self.classes, len(self.network.decoder.bias))
        for label in range(self.classes):
            words = [word for each in examples if each.label == label for word in each.sentence]
            counts[label] = torch.tensor(words, dtype=torch.long).bincount(
                minlength=counts.shape[1]
            )
        for module in self.modules():
            if isinstance(module, Decoder):
                module.start_from(counts)

    def phases(self, examples: Sequence[Example]) -> list[Phase]:
        raise NotImplementedError

    def transfer(self, source: Tensor, targets: Tensor) -> Tensor:
        return self.network.generate(source, targets)

    def restraint_loss(self, batch: TrainingBatch) -> Tensor:
        """Keep a small model from collapsing into stock phrases, as it does with some seeds.

        It must go back to copying after a changed word, and copy more as too many sentences change.
        """
        decoder, sentence = self.network.decoder, batch.sentence
        memory = self.network.encoder(batch.source)
        targets = torch.randint_like(batch.labels, self.classes)
        logits, _ = decoder(memory, targets, sentence)
        written = logits.argmax(-1)
        changed = (written != sentence) & (sentence != PAD)
        excess = (changed.any(1).float().mean() - self.changed_share).clamp(min=0)
        loss = _RESTRAINT * excess * word_loss(logits, sentence)
        rest = sentence.masked_fill(changed.cumsum(1) <= changed, PAD)
        if (rest != PAD).any():
            loss = loss + _RECOVERY * word_loss(decoder(memory, targets, written)[0], rest)
        return loss

    def other_classes(self, labels: Tensor) -> Tensor:
        return (labels + torch.randint_like(labels, 1, self.classes)) % self.classes

    def no_class(self, labels: Tensor) -> Tensor:
        return torch.full_like(labels, self.classes)


class PivotBaseline(Baseline):
    """Learns to translate back from French, by default in the style of no class."""

    pivots = True

    def transfer(self, source: Tensor, targets: Tensor) -> Tensor:
        return self.network.generate(source, self.no_class(targets))

    def translation_loss(self, batch: TrainingBatch) -> Tensor:
        return self.network.loss(batch.source, self.no_class(batch.labels), batch.sentence)


def find_baseline(name: str) -> type[Baseline]:
    """Return the baseline class that the module of this name defines."""
    module = import_module(f"{__package__}.{name.replace('-', '_')}")
    return next(each for each in vars(module).values() if hasattr(each, "presets"))


@contextmanager
def held_still(module: nn.Module) -> Iterator[None]:
    """Let gradients pass through the module without training it."""
    module.requires_grad_(False)
    try:
        yield
    finally:
        module.requires_grad_(True)
