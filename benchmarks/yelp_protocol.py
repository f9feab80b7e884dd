"""The Yelp protocol: attackers, sentiment, and three judges that no method uses.

Judges' scores are kept in benchmarks/out/, so a repeated run is quick.
"""

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from saving import remembered
from sklearn.metrics import balanced_accuracy_score, f1_score

from unprofile.audit.cost import meteor_scores
from unprofile.audit.wordnet import find_wordnet, load_wordnet
from unprofile.models.judges import GrammarJudge
from unprofile.profiles.ngrams import NgramClassifier, normalise

SIMILARITY_JUDGE = "sentence-transformers/all-mpnet-base-v2"
ENTAILMENT_JUDGE = "facebook/bart-large-mnli"
FLUENCY_JUDGE = "openai-community/gpt2"
SIMILARITY_ROWS = 500
MEANING_ROWS = 200
GRAMMAR_ROWS = 1000
_BATCH = 16

Pair = tuple[str, str]


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def column(rows: Sequence[dict[str, Any]], name: str = "text") -> list[str]:
    return [row[name] for row in rows]


def accuracy(classifier: NgramClassifier, texts: Sequence[str], labels: Sequence[str]) -> float:
    return 100 * balanced_accuracy_score(labels, classifier.predict(texts))


def macro_f1(truth: Sequence[str], guesses: Sequence[str]) -> float:
    return 100 * f1_score(truth, guesses, average="macro", labels=sorted(set(truth)))


def edge_removed(before: float, after: float, classes: int = 2) -> float:
    chance = 100 / classes
    return 100 * (1 - abs(after - chance) / abs(before - chance))


def similarities(originals: Sequence[str], rewrites: Sequence[str]) -> np.ndarray:
    """The cosine of each pair."""
    first, second = (
        np.array(remembered(SIMILARITY_JUDGE, list(map(normalise, texts)), _embeddings, _BATCH))
        for texts in (originals, rewrites)
    )
    return (first * second).sum(axis=1)


def meaning_kept(originals: Sequence[str], rewrites: Sequence[str]) -> np.ndarray:
    """For each pair, whether entailment is the likeliest label in both directions."""
    pairs = _normalised_pairs(originals, rewrites)
    kept = _remembered(ENTAILMENT_JUDGE, pairs, _entails) > 0.5
    backward = [pairs[i][::-1] for i in np.flatnonzero(kept)]
    kept[kept.copy()] = _remembered(ENTAILMENT_JUDGE, backward, _entails) > 0.5
    return kept


def fluency_loss(texts: Sequence[str]) -> float:
    """GPT-2's loss a token, averaged over rows, with all texts cased and spaced alike."""
    return float(_remembered(FLUENCY_JUDGE, [(as_prose(t), "") for t in texts], _losses).mean())


def grammar_rate(texts: Sequence[str]) -> float:
    """GAR. It raises an `UnprofileError` that names the fix where there is no judge."""
    judge, prose = GrammarJudge.load(), [as_prose(text) for text in texts[:GRAMMAR_ROWS]]
    verdicts = remembered(judge.name, prose, lambda part: judge.accepts(part).tolist(), 200)
    return 100 * float(np.mean(verdicts))


def meteor(originals: Sequence[str], rewrites: Sequence[str]) -> float:
    pairs = _normalised_pairs(originals, rewrites)
    return 100 * float(np.mean(meteor_scores(pairs, load_wordnet(find_wordnet()))))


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
    return np.array(remembered(judge, pairs, score, _BATCH))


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


def _embeddings(texts: list[str]) -> list[list[float]]:
    inputs, output = _run(SIMILARITY_JUDGE, "AutoModel", texts)
    pooled = (output.last_hidden_state * inputs["attention_mask"][..., None]).sum(1).double()
    return (pooled / pooled.norm(dim=1, keepdim=True)).round(decimals=5).tolist()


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
