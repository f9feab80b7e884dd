"""Read an encoder's checkpoint, running none of its code. The usual files need no torch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from tokenizers import BertWordPieceTokenizer, Tokenizer

from unprofile.models.hub import weight_files

_FLOATS = {"F64": "<f8", "F32": "<f4", "F16": "<f2"}
_BERT_TOKENS = {"cls": "[CLS]", "sep": "[SEP]", "mask": "[MASK]", "unk": "[UNK]"}
_ROBERTA_TOKENS = {"cls": "<s>", "sep": "</s>", "mask": "<mask>", "unk": "<unk>"}


def read_settings(folder: Path, *names: str) -> dict[str, Any]:
    """The settings in those of these JSON files that exist. A later file wins."""
    paths = [folder / name for name in names if (folder / name).exists()]
    return {key: value for path in paths for key, value in json.loads(path.read_bytes()).items()}


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    """Read a checkpoint's weights as float32 arrays, under transformers' names."""
    weights = {}
    for file in weight_files([path.name for path in folder.iterdir()]):
        if not file.endswith(".json"):
            read = _read_pickled if file.endswith(".bin") else _read_safetensors
            for name, array in read(folder / file):
                # The first BERT checkpoints have TensorFlow's names for a norm's weights.
                name = name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
                weights[name] = array
    return weights


def read_tokenizer(folder: Path, is_roberta: bool) -> tuple[Tokenizer, dict[str, str]]:
    """The tokenizer, and its tokens for "cls", "sep", "mask" and "unk"."""
    settings = read_settings(folder, "special_tokens_map.json", "tokenizer_config.json")
    special = {}
    for role, usual in (_ROBERTA_TOKENS if is_roberta else _BERT_TOKENS).items():
        token = settings.get(f"{role}_token") or usual
        special[role] = token["content"] if isinstance(token, dict) else token
    if (folder / "tokenizer.json").exists():
        return Tokenizer.from_file(str(folder / "tokenizer.json")), special
    if (folder / "vocab.txt").exists():
        tokenizer = BertWordPieceTokenizer(
            str(folder / "vocab.txt"),
            lowercase=settings.get("do_lower_case", True),
            strip_accents=settings.get("strip_accents"),
            handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
            **{f"{role}_token": token for role, token in special.items()},
        )
        added = read_settings(folder, "added_tokens.json")
        tokenizer.add_tokens(sorted(added, key=added.__getitem__))
        return Tokenizer.from_str(tokenizer.to_str()), special
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer, special


def _read_safetensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    # safetensors.numpy is not used, since it refuses bfloat16.
    for name, tensor in safetensors.deserialize(path.read_bytes()):
        if tensor["dtype"] == "BF16":
            # A bfloat16 is the upper half of a float32.
            values = (np.frombuffer(tensor["data"], "<u2").astype("<u4") << 16).view("<f4")
        elif tensor["dtype"] in _FLOATS:
            values = np.frombuffer(tensor["data"], _FLOATS[tensor["dtype"]])
        else:
            continue
        yield name, np.require(values, np.float32, "W").reshape(tensor["shape"])


def _read_pickled(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    import torch

    # With weights_only, the file can hold tensors and nothing that runs.
    for name, tensor in torch.load(path, map_location="cpu", weights_only=True).items():
        if tensor.is_floating_point():
            yield name, tensor.float().numpy()
