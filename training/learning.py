"""Fine-tune the encoder, with a checkpoint after each epoch."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
import transformers
from safetensors.torch import load_file, save_file

from training.sources import LABELS, Example, Source, text_of
from training.variation import Variation
from unprofile.models.tagger import PLAIN_MARKS, SHAPES, WINDOW, shapes_of
from unprofile.publish import replacing

BASE = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH_PIECES = 1536
_RATE, _NEW_WEIGHTS_RATE, _WARM_UP = 2e-4, 1e-3, 0.05


class Window(NamedTuple):
    ids: list[int]
    shapes: list[int]
    #: (pieces, labels): which labels each piece may have.
    allowed: torch.Tensor


def learn(sources: list[Source], work: Path, epochs: int, seed: int) -> Path:
    """Gives the finished checkpoint. Each epoch is seeded anew, so a resumed run ends alike."""
    torch.manual_seed(seed)
    tokenizer, model = transformers.AutoTokenizer.from_pretrained(BASE), _new_model()
    tokenizer.backend_tokenizer.no_truncation()
    tokenizer.backend_tokenizer.no_padding()
    optimiser, state = _optimiser(model), work / "state.safetensors"
    for epoch in range(_restore(state, model, optimiser), epochs):
        torch.manual_seed(epoch_seed := 1000 * seed + epoch)
        examples = Variation(epoch_seed).epoch(sources)
        windows = [w for e in examples for w in _windows(tokenizer.backend_tokenizer, e)]
        batches, started, total = _batches(windows, Random(epoch_seed)), time.monotonic(), 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(
                    progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP)
                )
            (loss := _loss(model, batch)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            total += loss.item()
        _save(state, model, optimiser, epoch + 1)
        pieces, seconds = sum(len(w.ids) for w in windows), time.monotonic() - started
        mean = total / len(batches)
        print(f"Epoch {epoch + 1}: loss {mean:.4f}, {pieces:,} pieces, {seconds:.0f} s", flush=True)
    model.save_pretrained(work / "checkpoint")
    tokenizer.save_pretrained(work / "checkpoint")
    return work / "checkpoint"


def _new_model() -> Any:
    model = transformers.BertForTokenClassification.from_pretrained(
        BASE, id2label=dict(enumerate(LABELS)), attention_probs_dropout_prob=0.0
    )
    embeddings = model.bert.embeddings
    types = embeddings.token_type_embeddings.weight[:1].detach().repeat(SHAPES, 1)
    embeddings.token_type_embeddings = torch.nn.Embedding.from_pretrained(types, freeze=False)
    model.config.type_vocab_size = SHAPES
    # Words that training never meets stay as near to those that it does meet as they were.
    embeddings.word_embeddings.requires_grad_(False)
    return model.train()


def _optimiser(model: Any) -> torch.optim.Optimizer:
    groups: dict[float, list] = {_RATE: [], _NEW_WEIGHTS_RATE: []}
    for name, weights in model.named_parameters():
        is_new = "classifier" in name or "token_type" in name
        if weights.requires_grad:
            groups[_NEW_WEIGHTS_RATE if is_new else _RATE].append(weights)
    return torch.optim.AdamW([{"params": p, "peak": r} for r, p in groups.items()], fused=True)


def _windows(tokenizer: Any, example: Example) -> Iterator[Window]:
    text = text_of(example)
    encoding = tokenizer.encode(text.translate(PLAIN_MARKS), add_special_tokens=False)
    rows = torch.tensor([[label in stretch.allowed for label in LABELS] for stretch in example])
    stretch_at = [number for number, stretch in enumerate(example) for _ in stretch.text]
    allowed = rows[[stretch_at[start] for start, _ in encoding.offsets]]
    ids, shapes = encoding.ids, shapes_of(text, encoding)
    opening, closing = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")
    for start in range(0, len(ids), WINDOW):
        part = slice(start, start + WINDOW)
        yield Window([opening, *ids[part], closing], [0, *shapes[part], 0], allowed[part])


def _batches(windows: list[Window], random: Random) -> list[list[Window]]:
    """Of like lengths, so that little is padding."""
    batches: list[list[Window]] = [[]]
    for window in sorted(windows, key=lambda window: len(window.ids) + 3 * random.random()):
        if len(batches[-1]) * len(window.ids) >= _BATCH_PIECES:
            batches.append([])
        batches[-1].append(window)
    random.shuffle(batches)
    return batches


def _loss(model: Any, batch: list[Window]) -> torch.Tensor:
    """Minus the log of the summed probability of the labels that a piece may have."""
    pad = torch.nn.utils.rnn.pad_sequence
    ids = pad([torch.tensor(window.ids) for window in batch], batch_first=True)
    shapes = pad([torch.tensor(window.shapes) for window in batch], batch_first=True)
    logits = model(input_ids=ids, token_type_ids=shapes, attention_mask=ids > 0).logits
    scores = torch.cat([row[1 : len(w.ids) - 1] for row, w in zip(logits, batch, strict=True)])
    barred = ~torch.cat([window.allowed for window in batch])
    return -scores.log_softmax(-1).masked_fill(barred, -1e4).logsumexp(-1).mean()


def _save(path: Path, model: Any, optimiser: torch.optim.Optimizer, epochs: int) -> None:
    tensors = {f"model {name}": weights for name, weights in model.state_dict().items()}
    for number, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{number} {name}": values for name, values in moments.items()}
    with replacing(path) as draft:
        save_file(tensors | {"done epochs": torch.tensor(epochs)}, draft)


def _restore(path: Path, model: Any, optimiser: torch.optim.Optimizer) -> int:
    """Gives the number of epochs that are done."""
    if not path.exists():
        return 0
    parts: dict[str, dict[str, torch.Tensor]] = {}
    for key, values in load_file(path).items():
        owner, name = key.split(" ")
        parts.setdefault(owner, {})[name] = values
    model.load_state_dict(parts.pop("model"))
    done = int(parts.pop("done")["epochs"])
    moments = {int(number): values for number, values in parts.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return done
