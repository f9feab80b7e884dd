"""The training loop that all baselines share. It resumes to the weights of an unbroken run."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from unprofile.errors import InputError, Phrase, Setting, UnprofileError
from unprofile.models.runtime import torch_device
from unprofile.publish import replacing
from unprofile.research.trained.baseline import Baseline, Example, TrainingBatch
from unprofile.research.trained.network import pad
from unprofile.research.trained.sizes import Sizes

SECONDS_BETWEEN_CHECKPOINTS = 30
FORCE = Setting("force", True)
_BATCHES_A_BUCKET = 20
_WARM_UP_STEPS = 20


def train(
    model: Baseline,
    examples: Sequence[Example],
    sizes: Sizes,
    seed: int,
    checkpoint: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Go on from `checkpoint` if it exists. `progress` is told the steps done and in all."""
    device = torch_device()
    optimiser = torch.optim.Adam(model.to(device).parameters(), betas=(0.9, 0.98), fused=True)
    done = _restore(checkpoint, model, optimiser) if checkpoint and checkpoint.exists() else 0
    batches = islice(_batches(examples, sizes.batch, seed), done, None)
    phases = model.phases(examples)
    ends = [round(share * sizes.steps) for share in accumulate(phase.share for phase in phases)]
    saved_at = time.monotonic()
    model.train()
    for phase, start, end in zip(phases, [0, *ends], ends, strict=False):
        if phase.begin and done <= start:
            phase.begin()
        for step in range(max(start, done), end):
            # Each step has its own seed, so that a checkpoint need not hold the generator's state.
            _seed(device, seed + step)
            share = (step - start) / (end - start)
            ramp = min((step - start + 1) / _WARM_UP_STEPS, 1, 2 * (1 - share))
            optimiser.param_groups[0]["lr"] = sizes.learning_rate * phase.pace * ramp
            loss = phase.loss(as_batch(next(batches), device)._replace(progress=share))
            if not loss.isfinite():
                fix = Phrase("Run again with {} and another {}.", FORCE, Setting("seed"))
                raise UnprofileError("Training diverged.", fix)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            is_due = time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS
            if checkpoint and (is_due or step + 1 == sizes.steps):
                _save(checkpoint, model, optimiser, step + 1)
                saved_at = time.monotonic()
            if progress:
                progress(step + 1, sizes.steps)
    model.eval()


def _seed(device: torch.device, seed: int) -> None:
    """Seed only the generators in use, since torch.manual_seed is slow."""
    torch.default_generator.manual_seed(seed)
    if device.type == "cuda":
        torch.cuda.manual_seed(seed)


def as_batch(examples: Sequence[Example], device: torch.device) -> TrainingBatch:
    sources, sentences, labels = zip(*examples, strict=True)
    return TrainingBatch(
        pad(sources, device), pad(sentences, device), torch.tensor(labels, device=device)
    )


def _batches(examples: Sequence[Example], size: int, seed: int) -> Iterator[list[Example]]:
    """Yield batches for ever. Each has sentences of about one length, so that little is padding."""
    draws = random.Random(seed)
    while True:
        order, batches = draws.sample(examples, len(examples)), []
        for start in range(0, len(order), size * _BATCHES_A_BUCKET):
            bucket = order[start : start + size * _BATCHES_A_BUCKET]
            bucket.sort(key=lambda example: (len(example.sentence), len(example.source)))
            batches += [bucket[i : i + size] for i in range(0, len(bucket), size)]
        yield from draws.sample(batches, len(batches))


def _save(path: Path, model: Baseline, optimiser: torch.optim.Optimizer, done: int) -> None:
    tensors = {f"model/{name}": weight for name, weight in model.state_dict().items()}
    for number, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in state.items()}
    tensors["loop/done"] = torch.tensor(done)
    with replacing(path) as partial:
        partial.write_bytes(save({name: value.cpu().clone() for name, value in tensors.items()}))


def _restore(path: Path, model: Baseline, optimiser: torch.optim.Optimizer) -> int:
    groups: dict[str, dict[str, torch.Tensor]] = {}
    try:
        for key, value in load_file(path).items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = value.clone()
        model.load_state_dict(groups.pop("model"))
        done = int(groups.pop("loop")["done"])
        state = {int(number): values for number, values in groups.items()}
    except (SafetensorError, KeyError, ValueError, RuntimeError):
        fix = Phrase("Start again with {}.", FORCE)
        raise InputError(f"The checkpoint {path} is damaged.", fix) from None
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return done
