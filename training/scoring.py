"""Score the tagger alone on the held-out texts, by characters of their stretches."""

from collections import Counter

import numpy as np

from training.sources import NONE, PUBLIC, Source, text_of
from unprofile.facts.tagged import THRESHOLD
from unprofile.models.tagger import Tagger


def score(tagger: Tagger, held_out: list[Source], lists_errors: bool) -> None:
    """A fact is found when any piece of it is, and a stray is a found piece outside all facts."""
    stated, found = Counter[str](), Counter[str]()
    for source in held_out:
        texts = [text_of(example) for example in source.examples]
        all_tags = tagger.tag(texts, [""] * len(texts))
        for example, text, tags in zip(source.examples, texts, all_tags, strict=True):
            hits, end = tags.offsets[tags.probabilities[:, 0] <= 1 - THRESHOLD], 0
            for stretch in example:
                start, end = end, end + len(stretch.text)
                own = hits[(start <= hits[:, 0]) & (hits[:, 0] < end)]
                if stretch.allowed == NONE:
                    found[f"{source.name}: strays"] += len(own)
                    errors = [("stray", *span) for span in own]
                else:
                    kind = "public" if stretch.allowed <= PUBLIC else min(stretch.allowed)
                    kind = kind.partition("/")[0]
                    stated.update([kind, source.name])
                    found.update([kind, source.name] * bool(np.size(own)))
                    errors = [] if len(own) else [(f"missed {kind}", start, end)]
                for name, first, stop in errors if lists_errors else ():
                    before, after = text[max(0, first - 50) : first], text[stop : stop + 30]
                    print(f"{name}: {f'{before}<{text[first:stop]}>{after}'!r}")
    for name, count in sorted(stated.items()):
        strays = f", {n} stray pieces" if (n := found[f"{name}: strays"]) else ""
        print(f"{name}: {100 * found[name] / count:.0f}% of {count} found{strays}")
