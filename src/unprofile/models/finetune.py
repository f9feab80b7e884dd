"""Fine-tune an encoder to classify texts, at a cost that a laptop's CPU can bear."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from unprofile.errors import ModelError
from unprofile.models import runtime

_BATCHES_A_BUCKET = 50
_TOKENS_A_PREDICTION_BATCH = 2048


@dataclass(frozen=True)
class Recipe:
    epochs: int = 1
    #: How many of the top layers learn. None trains all of them, and the embeddings.
    top_layers: int | None = 4
    learning_rate: float = 1e-4
    batch_size: int = 32
    max_tokens: int = 256
    #: Weigh each class equally, however rare.
    balanced: bool = True

    def __str__(self) -> str:
        layers = "all" if self.top_layers is None else f"top{self.top_layers}"
        return (
            f"epochs={self.epochs},layers={layers},lr={self.learning_rate:g},"
            f"batch={self.batch_size},tokens={self.max_tokens}"
        )


class TransformerClassifier:
    """A sequence classifier run by torch. Make one with `finetune` or `load`."""

    def __init__(self, model: Any, tokenizer: Any, max_tokens: int = 512) -> None:
        self.model = model.to(runtime.torch_device())
        self.tokenizer = tokenizer
        # GPT-2's tokenizer has no padding token.
        tokenizer.pad_token_id = tokenizer.pad_token_id or 0
        # RoBERTa keeps two of its positions for padding.
        positions = getattr(model.config, "max_position_embeddings", 512) - 2
        self.max_tokens = min(max_tokens, positions)
        self.classes = [model.config.id2label[i] for i in range(model.config.num_labels)]

    @classmethod
    def load(cls, folder: Path) -> "TransformerClassifier":
        return cls(*_read_checkpoint(folder))

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def encode(self, *texts: Sequence[str]) -> list[list[int]]:
        # A "</s>" in a user's text is read as plain text, not as a control token.
        options = {"truncation": True, "max_length": self.max_tokens, "split_special_tokens": True}
        return self.tokenizer(*map(list, texts), **options)["input_ids"]

    def logits(self, rows: Sequence[list[int]]) -> Any:
        inputs = self.tokenizer.pad(
            {"input_ids": rows},
            padding_side="right",
            return_attention_mask=True,
            return_tensors="pt",
        )
        return self.model(**inputs.to(self.model.device)).logits

    def predict_proba(self, texts: Sequence[str], *second: Sequence[str]) -> np.ndarray:
        """Return a row for each text or pair of texts, with a column for each of `classes`."""
        import torch

        result = np.zeros((len(texts), len(self.classes)))
        rows = self.encode(texts, *second) if len(texts) else []
        self.model.eval()
        with torch.inference_mode():
            for batch in _prediction_batches(rows):
                result[batch] = self.logits([rows[i] for i in batch]).softmax(-1).cpu().numpy()
        return result


def finetune(
    folder: Path,
    texts: Sequence[str],
    labels: Sequence[str],
    recipe: Recipe | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> TransformerClassifier:
    """Train the checkpoint in `folder`. `progress` is told the steps done and the steps in all."""
    import torch
    from transformers import get_linear_schedule_with_warmup

    recipe = recipe or Recipe()
    classes, targets = np.unique(labels, return_inverse=True)
    torch.manual_seed(0)
    model, tokenizer = _read_checkpoint(
        folder,
        id2label={i: str(name) for i, name in enumerate(classes)},
        label2id={str(name): i for i, name in enumerate(classes)},
        ignore_mismatched_sizes=True,
    )
    classifier = TransformerClassifier(model, tokenizer, recipe.max_tokens)
    rows = classifier.encode(texts)
    shuffler = random.Random(0)
    batches = [b for _ in range(recipe.epochs) for b in _training_batches(rows, recipe, shuffler)]

    model.train()
    _freeze_lower_layers(model, recipe.top_layers)
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(learning, lr=recipe.learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 16, len(batches))
    counts = np.bincount(targets)
    weights = counts.mean() / counts if recipe.balanced else np.ones(len(counts))
    loss = torch.nn.CrossEntropyLoss(torch.tensor(weights, dtype=torch.float32)).to(model.device)
    for step, batch in enumerate(batches, 1):
        truth = torch.from_numpy(targets[batch]).to(model.device)
        loss(classifier.logits([rows[i] for i in batch]), truth).backward()
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if progress:
            progress(step, len(batches))
    return classifier


def _read_checkpoint(folder: Path, **config: Any) -> tuple[Any, Any]:
    transformers = runtime.quiet_transformers()
    try:
        model, found = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder, dtype="float32", output_loading_info=True, **config
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError, RuntimeError) as error:
        reason = str(error).splitlines()[0]
        raise ModelError(f"{folder} can't be loaded as a text classifier: {reason}") from error
    if not config and found["missing_keys"]:
        raise ModelError(f"{folder} has no trained classifier head. Name a fine-tuned model.")
    return model, tokenizer


def _freeze_lower_layers(model: Any, top_layers: int | None) -> None:
    """Freeze all but the top layers. Gradients then stop early, which saves time."""
    import torch

    depth = model.config.num_hidden_layers
    stacks = [m for m in model.modules() if isinstance(m, torch.nn.ModuleList) and len(m) == depth]
    if top_layers is None or not stacks:
        return
    embeddings = getattr(model.base_model, "embeddings", model.get_input_embeddings())
    for module in [embeddings, *stacks[0][: max(depth - top_layers, 0)]]:
        module.requires_grad_(False).eval()


def _training_batches(rows: list[list[int]], recipe: Recipe, rng: random.Random) -> list[list[int]]:
    """Batches of about equal length, so that little is spent on padding, in random order."""
    order = rng.sample(range(len(rows)), len(rows))
    size = recipe.batch_size
    batches = []
    for start in range(0, len(order), size * _BATCHES_A_BUCKET):
        bucket = sorted(order[start : start + size * _BATCHES_A_BUCKET], key=lambda i: len(rows[i]))
        batches += [bucket[i : i + size] for i in range(0, len(bucket), size)]
    rng.shuffle(batches)
    return batches


def _prediction_batches(rows: list[list[int]]) -> Iterator[list[int]]:
    batch: list[int] = []
    for i in sorted(range(len(rows)), key=lambda i: len(rows[i])):
        if batch and (len(batch) + 1) * len(rows[i]) > _TOKENS_A_PREDICTION_BATCH:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
