"""Fine-tuned classifiers for the Yelp benchmarks, trained once and kept in benchmarks/out/."""

from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock
from saving import OUT, remembered

from unprofile.models.finetune import Recipe, TransformerClassifier, finetune
from unprofile.models.hub import fetch
from unprofile.profiles.ngrams import normalise

#: Small enough to train every layer on a CPU in minutes.
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

#: From texts to their predicted classes.
Predictor = Callable[[Sequence[str]], list[str]]


def finetuned(name: str, encoder: str, texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    folder = OUT / f"finetuned-{Path(encoder).name}-{name}"
    with FileLock(f"{folder}.lock"):
        if not (folder / "tokenizer.json").exists():
            print(f"Fine-tuning {folder.name}", flush=True)
            examples = list(map(normalise, texts))
            finetune(fetch(encoder), examples, labels, Recipe(top_layers=None)).save(folder)
    classifier = TransformerClassifier.load(folder)
    version = f"{folder.name} {(folder / 'tokenizer.json').stat().st_mtime_ns}"

    def guess(part: list[str]) -> list[str]:
        return [classifier.classes[i] for i in classifier.predict_proba(part).argmax(axis=1)]

    return lambda given: remembered(version, list(map(normalise, given)), guess, 1000)
