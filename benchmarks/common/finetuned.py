"""Fine-tuned classifiers for the Yelp benchmarks, trained once and kept in benchmarks/out/."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from benchmarks.common.saving import OUT, remembered
from unprofile.models.finetune import Recipe, TransformerClassifier, finetune
from unprofile.models.hub import fetch
from unprofile.profiles.ngrams import normalise

#: Small enough to train every layer on a CPU in minutes.
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

#: From texts to their predicted classes.
Predictor = Callable[[Sequence[str]], list[str]]


def finetuned(
    encoder: str, texts: Sequence[str], labels: Sequence[str], top_layers: int | None = None
) -> Predictor:
    """Every layer is trained, unless `top_layers` says how many."""
    digest = hashlib.sha256(json.dumps([texts, labels, top_layers]).encode()).hexdigest()
    folder = OUT / f"finetuned-{Path(encoder).name}-{digest[:12]}"
    OUT.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "tokenizer.json").exists():
            print(f"Fine-tuning {folder.name}", flush=True)
            examples = list(map(normalise, texts))
            finetune(fetch(encoder), examples, labels, Recipe(top_layers=top_layers)).save(folder)
    classifier = TransformerClassifier.load(folder)
    version = f"{folder.name} {(folder / 'tokenizer.json').stat().st_mtime_ns}"

    def guess(part: list[str]) -> list[str]:
        return [classifier.classes[i] for i in classifier.predict_proba(part).argmax(axis=1)]

    return lambda given: remembered(version, list(map(normalise, given)), guess, 1000)
