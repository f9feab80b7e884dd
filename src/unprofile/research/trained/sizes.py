"""How large a baseline is, and how long it trains."""

from dataclasses import dataclass, replace

from unprofile.errors import InputError, Phrase, Setting

PRESETS = ("laptop", "paper")
MAX_STEPS = 10_000_000


@dataclass(frozen=True)
class Sizes:
    embedding: int = 128
    hidden: int = 192
    layers: int = 1
    #: The decoder attends to windows of this many words. With 0 it gets one vector for the
    #: sentence.
    window: int = 1
    #: How strongly attention starts out following the order of the source.
    monotony: float = 1.5
    #: Batches in all. Counting these and not epochs makes the time the same on any corpus.
    steps: int = 2000
    batch: int = 64
    learning_rate: float = 4e-3
    dropout: float = 0.0
    #: The most words that it knows, and the most sentences that it learns from.
    words: int = 5000
    sentences: int = 50_000

    @classmethod
    def paper(cls, embedding: int, hidden: int, layers: int, window: int, rate: float) -> "Sizes":
        # Twenty passes over the 200,000 sentences that Adelani et al. give each baseline.
        return cls(embedding, hidden, layers, window, 0.0, 62_500, 64, rate, 0.3, 50_000, 200_000)


def choose_sizes(presets: tuple[Sizes, Sizes], preset: str | None, steps: int | None) -> Sizes:
    preset = preset or PRESETS[0]
    if preset not in PRESETS:
        raise InputError(f"Unknown preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    if steps is not None and not 1 <= steps <= MAX_STEPS:
        raise InputError(Phrase("{} must be from 1 to {}.", Setting("steps"), f"{MAX_STEPS:,}"))
    sizes = presets[PRESETS.index(preset)]
    return replace(sizes, steps=steps or sizes.steps)
