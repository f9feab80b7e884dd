"""How large a baseline is, and how long it trains."""

from dataclasses import dataclass, replace

from unprofile.errors import InputError

PRESETS = ("laptop", "paper")
MAX_STEPS = 10_000_000


@dataclass(frozen=True)
class Sizes:
    embedding: int = 128
    hidden: int = 192
    layers: int = 1
    #: The decoder attends to windows of this many words; 0 leaves it one vector a sentence.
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


def _paper(embedding: int, hidden: int, layers: int, window: int, rate: float) -> Sizes:
    # Twenty passes over the 200,000 sentences that Adelani et al. give each baseline.
    return Sizes(embedding, hidden, layers, window, 0.0, 62_500, 64, rate, 0.3, 50_000, 200_000)


#: For each baseline, its sizes in the order of `PRESETS`.
SIZES = {
    "cae": (Sizes(window=0, hidden=256, steps=2200, dropout=0.2), _paper(100, 700, 1, 0, 5e-4)),
    "bst": (Sizes(monotony=0.5, steps=1800, dropout=0.1), _paper(300, 500, 2, 1, 1e-3)),
    "unmt": (Sizes(steps=1200), _paper(512, 512, 2, 5, 1e-4)),
    "dls": (Sizes(steps=900), _paper(128, 512, 1, 5, 1e-3)),
    "tag-gen": (Sizes(steps=1000), _paper(512, 512, 4, 1, 1e-3)),
    "adv": (Sizes(monotony=0.5, steps=1800, dropout=0.1), _paper(512, 512, 2, 1, 1e-3)),
    "smdsp": (Sizes(monotony=0.5, steps=1800, dropout=0.1), _paper(512, 512, 2, 1, 1e-3)),
}


def choose_sizes(name: str, preset: str | None = None, steps: int | None = None) -> Sizes:
    preset = preset or PRESETS[0]
    if preset not in PRESETS:
        raise InputError(f"Unknown preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    if steps is not None and not 1 <= steps <= MAX_STEPS:
        raise InputError(f"--steps is {steps}. Choose from 1 to {MAX_STEPS:,}.")
    sizes = SIZES[name][PRESETS.index(preset)]
    return replace(sizes, steps=steps or sizes.steps)
