"""The measures of the Yelp protocol. No method may use the three judges named here.

Their scores are kept in benchmarks/out/, so a repeated run is quick.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import balanced_accuracy_score, f1_score

from benchmarks.common.rows import Rows
from benchmarks.common.saving import TRIAL, remembered
from unprofile import InputError, UnprofileError
from unprofile.audit import audit
from unprofile.audit.cost.cola import read_cola
from unprofile.audit.cost.metrics import meteor_scores
from unprofile.audit.cost.wordnet import find_wordnet, load_wordnet
from unprofile.models.judges import GrammarJudge, train_judge
from unprofile.profiles.ngrams import NgramClassifier, normalise

SIMILARITY_JUDGE = "sentence-transformers/all-mpnet-base-v2"
ENTAILMENT_JUDGE = "facebook/bart-large-mnli"
FLUENCY_JUDGE = "openai-community/gpt2"
SIMILARITY_ROWS = 8 if TRIAL else 500
MEANING_ROWS = 8 if TRIAL else 200
GRAMMAR_ROWS = 8 if TRIAL else 1000
_BATCH = 16

Pair = tuple[str, str]


def accuracy(classifier: NgramClassifier, texts: Sequence[str], labels: Sequence[str]) -> float:
    return 100 * balanced_accuracy_score(labels, classifier.predict(texts))


def macro_f1(truth: Sequence[str], guesses: Sequence[str]) -> float:
    return 100 * f1_score(truth, guesses, average="macro", labels=sorted(set(truth)))


def edge_removed(before: float, after: float, classes: int = 2) -> float:
    """Not a number, if there was no edge to remove."""
    chance = 100 / classes
    if before == chance:
        return float("nan")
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


def grammar_judge(data: Path) -> GrammarJudge:
    """The user's own, or else one that is first trained on DATA/cola."""
    try:
        return GrammarJudge.load()
    except UnprofileError as error:
        if TRIAL or not (cola := data / "cola/train.jsonl").exists():
            raise InputError(
                "There is no grammar judge.",
                "With CoLA in DATA, `python -m benchmarks quality/grammar_judge DATA` trains one.",
            ) from error
    print("Fine-tuning a grammar judge", flush=True)
    train_judge(*read_cola(cola))
    return GrammarJudge.load()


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


def cross_validated(rows: Rows, after: list[str], attribute: str) -> dict[str, Any]:
    """The audit's n-gram attackers, in folds by author."""
    author = "author" if "author" in rows[0] else None
    report = audit(rows, after, attribute=attribute, author=author, neural=False)
    found = report.to_dict(text=False)["attribute"]
    return {
        "frozen": found["frozen"]["balanced_accuracy"],
        "retrained": found["retrained"]["balanced_accuracy"],
        "retrained interval": found["retrained"]["interval"],
        "attribute F1": found["frozen"]["f1"],
    }


def text_measures(before: list[str], after: list[str], similarity_rows: int) -> dict[str, float]:
    first = slice(similarity_rows)
    changed = [normalise(a) != normalise(b) for a, b in zip(before, after, strict=True)]
    return {
        "METEOR": meteor(before, after),
        "GAR": grammar_rate(after),
        "similarity": float(similarities(before[first], after[first]).mean()),
        "changed": 100 * float(np.mean(changed)),
    }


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
