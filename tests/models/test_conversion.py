"""Encoders converted with numpy alone, against CTranslate2's own converter."""

import json
import shutil

import ctranslate2
import numpy as np
import pytest
import torch
import transformers
from ctranslate2.converters import TransformersConverter
from safetensors.torch import load_file, save_file

from unprofile.models import hub
from unprofile.models.defaults import DEFAULT_EMBEDDER, DEFAULT_ENTAILMENT
from unprofile.models.encoder import Encoder
from unprofile.models.encoder_export import convert_encoder

TEXT = "The café's soup was COLD,  and nobody came 你好 😀"
FAMILIES = ["bert", "distilbert", "roberta", "xlm-roberta"]


def write_tokenizer(family, folder):
    """Gives the size of its vocabulary."""
    if family == "xlm-roberta":
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *sorted(set(TEXT) - {" "}), "<mask>"]
        transformers.XLMRobertaTokenizer([(p, -1.0) for p in pieces]).save_pretrained(folder)
        return len(pieces)
    source = hub.fetch(DEFAULT_ENTAILMENT if family == "roberta" else DEFAULT_EMBEDDER)
    weights = shutil.ignore_patterns("*.safetensors")
    shutil.copytree(source, folder, ignore=weights, dirs_exist_ok=True)
    return json.loads((source / "config.json").read_text())["vocab_size"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A classifier of each family with random weights."""
    folders = {}
    for family in FAMILIES:
        folders[family] = folder = tmp_path_factory.mktemp(family)
        size = write_tokenizer(family, folder)
        config = transformers.AutoConfig.for_model(
            family,
            vocab_size=size,
            hidden_size=16,
            num_hidden_layers=2,
            num_attention_heads=2,
            **{"hidden_dim" if family == "distilbert" else "intermediate_size": 32},
        )
        model = transformers.AutoModelForSequenceClassification.from_config(config)
        torch.manual_seed(0)
        # Norms and biases start out all alike, which would hide two that were swapped.
        for weight in model.parameters():
            torch.nn.init.normal_(weight, std=0.5)
        model.save_pretrained(folder)
    return folders


def ours(checkpoint, tmp_path):
    convert_encoder(checkpoint, target := tmp_path / f"ours-{checkpoint.name}")
    return Encoder(target)


def reading(encoder):
    ids = encoder.wrap(encoder.tokenize(TEXT).ids)
    return ids, encoder.hidden_states([ids])[0]


@pytest.mark.parametrize("name", [*FAMILIES, DEFAULT_EMBEDDER])
def test_tokens_and_states_are_those_of_ctranslate2s_converter(made, name, tmp_path):
    checkpoint = made.get(name) or hub.fetch(name)
    ids, states = reading(ours(checkpoint, tmp_path))
    assert ids == transformers.AutoTokenizer.from_pretrained(checkpoint)(TEXT)["input_ids"]
    theirs = TransformersConverter(str(checkpoint)).convert(
        str(tmp_path / "theirs"), quantization="int8"
    )
    engine = ctranslate2.Encoder(theirs, compute_type="int8_float32", intra_threads=1)
    assert np.array_equal(states, np.array(engine.forward_batch([ids]).last_hidden_state)[0])


@pytest.mark.parametrize("family", FAMILIES)
def test_a_classifiers_head_is_kept(made, family, tmp_path):
    encoder = ours(made[family], tmp_path)
    ids, _ = reading(encoder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(made[family])
    output = model.requires_grad_(False)(torch.tensor([ids]), output_hidden_states=True)
    found = encoder.classify(output.hidden_states[-1][0].numpy())
    assert found == pytest.approx(output.logits.softmax(1)[0].tolist(), abs=1e-4)
    assert encoder.labels == ["LABEL_0", "LABEL_1"]


def as_pickle(folder, weights):
    torch.save(weights, folder / "pytorch_model.bin")


def in_shards(folder, weights):
    for part in (0, 1):
        save_file(dict(list(weights.items())[part::2]), folder / f"model-{part}.safetensors")
    (folder / "model.safetensors.index.json").write_text("{}")


def with_old_names(folder, weights):
    renamed = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): weight
        for name, weight in weights.items()
    }
    positions = {"bert.embeddings.position_ids": torch.arange(512)}
    save_file(renamed | positions, folder / "model.safetensors")


def with_no_whole_tokenizer(folder, weights):
    (folder / "tokenizer.json").unlink()
    save_file(weights, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("family", "write", "dtype"),
    [
        ("bert", as_pickle, torch.bfloat16),
        ("bert", in_shards, torch.bfloat16),
        ("bert", with_old_names, torch.float16),
        ("bert", with_no_whole_tokenizer, torch.float32),
        ("roberta", with_no_whole_tokenizer, torch.float32),
    ],
)
def test_every_form_of_a_checkpoint_reads_alike(made, family, write, dtype, tmp_path):
    usual, other = (shutil.copytree(made[family], tmp_path / name) for name in ("usual", "other"))
    weights = {n: w.to(dtype) for n, w in load_file(made[family] / "model.safetensors").items()}
    save_file({n: w.float() for n, w in weights.items()}, usual / "model.safetensors")
    (other / "model.safetensors").unlink()
    write(other, weights)
    (ids, states), (other_ids, other_states) = (reading(ours(f, tmp_path)) for f in (usual, other))
    assert ids == other_ids and np.array_equal(states, other_states)


@pytest.mark.parametrize("part", ["layer.1.output.dense.bias", "classifier"])
def test_a_checkpoint_that_lacks_weights_is_refused(made, part, tmp_path):
    folder = shutil.copytree(made["bert"], tmp_path / "partial")
    weights = load_file(made["bert"] / "model.safetensors")
    save_file({n: w for n, w in weights.items() if part not in n}, folder / "model.safetensors")
    with pytest.raises(ValueError, match=f"lacks .*{part}"):
        ours(folder, tmp_path)
