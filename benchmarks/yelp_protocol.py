"""The Yelp protocol: attackers, sentiment, and three judges that no method uses.

Judges' scores are kept in benchmarks/out/ by the hash of their input, so a repeated run is quick.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from unprofile.profiles.ngrams import NgramClassifier, normalise

OUT = Path(__file__).parent / "out"
SIMILARITY_JUDGE = "sentence-transformers/all-mpnet-base-v2"
ENTAILMENT_JUDGE = "facebook/bart-large-mnli"
FLUENCY_JUDGE = "openai-community/gpt2"
SIMILARITY_ROWS = 500
MEANING_ROWS = 200
_BATCH = 16

Pair = tuple[str, str]


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def column(rows: Sequence[dict[str, Any]], name: str = "text") -> list[str]:
    return [row[name] for row in rows]


def accuracy(classifier: NgramClassifier, texts: Sequence[str], labels: Sequence[str]) -> float:
    return 100 * balanced_accuracy_score(labels, classifier.predict(texts))


def edge_removed(before: float, after: float, classes: int = 2) -> float:
    chance = 100 / classes
    return 100 * (1 - abs(after - chance) / abs(before - chance))


def similarities(originals: Sequence[str], rewrites: Sequence[str]) -> np.ndarray:
    """The cosine of each pair."""
    pairs = _normalised_pairs(originals, rewrites)
    return _remembered(SIMILARITY_JUDGE, pairs, _cosines)


def meaning_kept(originals: Sequence[str], rewrites: Sequence[str]) -> np.ndarray:
    """For each pair, whether entailment is the likeliest label in both directions."""
    pairs = _normalised_pairs(originals, rewrites)
    both_ways = pairs + [(second, first) for first, second in pairs]
    return _remembered(ENTAILMENT_JUDGE, both_ways, _entails).reshape(2, -1).min(axis=0) > 0.5


def fluency_loss(texts: Sequence[str]) -> float:
    """GPT-2's loss a token, averaged over rows, with all texts cased and spaced alike."""
    return float(_remembered(FLUENCY_JUDGE, [(as_prose(t), "") for t in texts], _losses).mean())


def as_prose(text: str) -> str:
    text = re.sub(r" (?=[.,!?;:%)])|(?<=[$(]) ", "", normalise(text))
    return re.sub(r"^\w|(?<=[.!?] )\w|\bi\b", lambda match: match[0].upper(), text)


def report(name: str, value: float, low: float | None = None, high: float | None = None) -> None:
    """Print a figure beside its target."""
    verdict = ""
    if low is not None:
        verdict = f"target ≥ {low:g}: {'met' if value >= low else 'MISSED'}"
    elif high is not None:
        verdict = f"target ≤ {high:g}: {'met' if value <= high else 'MISSED'}"
    print(f"{name:44} {value:9.{3 if abs(value) < 1 else 1}f}  {verdict}", flush=True)


def _normalised_pairs(originals: Sequence[str], rewrites: Sequence[str]) -> list[Pair]:
    return [(normalise(a), normalise(b)) for a, b in zip(originals, rewrites, strict=True)]


def _remembered(
    judge: str, pairs: Sequence[Pair], score: Callable[[list[Pair]], list[float]]
) -> np.ndarray:
    OUT.mkdir(exist_ok=True)
    database = sqlite3.connect(OUT / "judges.sqlite", timeout=60, isolation_level=None)
    database.execute("CREATE TABLE IF NOT EXISTS scores (key TEXT PRIMARY KEY, score REAL)")
    keys = {pair: hashlib.sha256(json.dumps([judge, pair]).encode()).hexdigest() for pair in pairs}
    known = dict(database.execute("SELECT key, score FROM scores"))
    missing = sorted((p for p in keys if keys[p] not in known), key=lambda p: len(p[0] + p[1]))
    for start in range(0, len(missing), _BATCH):
        batch = missing[start : start + _BATCH]
        fresh = dict(zip([keys[pair] for pair in batch], score(batch), strict=True))
        database.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", fresh.items())
        known |= fresh
    database.close()
    return np.array([known[keys[pair]] for pair in pairs])


@cache
def _load(name: str, kind: str) -> tuple[Any, Any]:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer, getattr(transformers, kind).from_pretrained(name).requires_grad_(False)


def _run(name: str, kind: str, *texts: Sequence[str]) -> tuple[Any, Any]:
    tokenizer, model = _load(name, kind)
    inputs = tokenizer(*map(list, texts), padding=True, truncation=True, return_tensors="pt")
    return inputs, model(**inputs)


def _cosines(pairs: list[Pair]) -> list[float]:
    import torch

    inputs, output = _run(SIMILARITY_JUDGE, "AutoModel", [text for pair in pairs for text in pair])
    pooled = (output.last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
    return torch.cosine_similarity(pooled[::2], pooled[1::2]).tolist()


def _entails(pairs: list[Pair]) -> list[float]:
    kind = "AutoModelForSequenceClassification"
    _, output = _run(ENTAILMENT_JUDGE, kind, *zip(*pairs, strict=True))
    entailment = _load(ENTAILMENT_JUDGE, kind)[1].config.label2id["entailment"]
    return (output.logits.argmax(-1) == entailment).float().tolist()


def _losses(pairs: list[Pair]) -> list[float]:
    import torch

    texts = [f"<|endoftext|>{text}" for text, _ in pairs]
    inputs, output = _run(FLUENCY_JUDGE, "AutoModelForCausalLM", texts)
    losses = torch.nn.functional.cross_entropy(
        output.logits[:, :-1].transpose(1, 2), inputs["input_ids"][:, 1:], reduction="none"
    )
    mask = inputs["attention_mask"][:, 1:]
    return ((losses * mask).sum(1) / mask.sum(1).clamp(min=1)).tolist()
