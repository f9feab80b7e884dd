"""Convert BERT, RoBERTa or DistilBERT by filling CTranslate2's specification from arrays."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from ctranslate2 import specs
from safetensors.numpy import save

from unprofile.models.checkpoint import read_settings, read_tokenizer, read_weights

_ACTIVATIONS = {
    **dict.fromkeys(("gelu", "gelu_python"), specs.Activation.GELU),
    **dict.fromkeys(("gelu_new", "gelu_fast", "gelu_pytorch_tanh"), specs.Activation.GELUTanh),
    **dict.fromkeys(("silu", "swish"), specs.Activation.SWISH),
    "quick_gelu": specs.Activation.GELUSigmoid,
    "relu": specs.Activation.RELU,
}
_WORDS = "embeddings.word_embeddings.weight"


class _Layout(NamedTuple):
    """A family's names for its settings, and for the parts of a layer."""

    layers: str = "num_hidden_layers"
    heads: str = "num_attention_heads"
    activation: str = "hidden_act"
    stack: str = "encoder.layer"
    query_key_value: tuple[str, ...] = ("self.query", "self.key", "self.value")
    attention_output: str = "attention.output.dense"
    attention_norm: str = "attention.output.LayerNorm"
    inner: str = "intermediate.dense"
    outer: str = "output.dense"
    outer_norm: str = "output.LayerNorm"


_DISTILBERT = _Layout(
    layers="n_layers",
    heads="n_heads",
    activation="activation",
    stack="transformer.layer",
    query_key_value=("q_lin", "k_lin", "v_lin"),
    attention_output="attention.out_lin",
    attention_norm="sa_layer_norm",
    inner="ffn.lin1",
    outer="ffn.lin2",
    outer_norm="output_layer_norm",
)


class _Body(dict[str, np.ndarray]):
    """The encoder's own weights, without the prefix that a model with a head gives them."""

    def __missing__(self, name: str) -> np.ndarray:
        raise ValueError(f"the checkpoint lacks the weight {name}")


def convert_encoder(checkpoint: Path, target: Path) -> None:
    config, weights = read_settings(checkpoint, "config.json"), read_weights(checkpoint)
    is_roberta = "roberta" in config["model_type"]
    prefix = "roberta." if is_roberta else f"{config['model_type']}."
    body = _Body({name.removeprefix(prefix): array for name, array in weights.items()})
    tokenizer, special = read_tokenizer(checkpoint, is_roberta)
    size = len(body[_WORDS])
    if tokenizer.get_vocab_size() > size:
        raise ValueError("its tokenizer has more tokens than its model")
    # RoBERTa counts positions from the one after its padding's id.
    reserved = config.get("pad_token_id", 1) + 1 if is_roberta else 0
    spec = _specification(config, body, reserved)
    spec.register_vocabulary([tokenizer.id_to_token(n) or f"<extra_id_{n}>" for n in range(size)])
    spec.config.unk_token = special["unk"]

    ids = {role: tokenizer.token_to_id(token) for role, token in special.items()}
    # transformers leaves out the labels of a model that has the usual two.
    config.setdefault("id2label", {n: f"LABEL_{n}" for n in range(config.get("num_labels", 2))})
    settings = {
        "config": config,
        "aliases": {},
        "max_length": len(spec.encoder.position_encodings.encodings),
        "start_id": ids["cls"],
        "end_id": ids["sep"],
        "mask_id": ids["mask"],
    }
    target.mkdir()
    (target / "encoder.json").write_text(json.dumps(settings), encoding="utf-8")
    tokenizer.save(str(target / "tokenizer.json"))
    # save_file is not used, since only the owner could read its file. The heads are saved first,
    # since quantising alters the arrays.
    (target / "heads.safetensors").write_bytes(save(_heads(config, weights)))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))


def _specification(config: dict[str, Any], body: _Body, reserved: int) -> Any:
    has_types = config["model_type"] != "distilbert"
    names = _Layout() if has_types else _DISTILBERT
    activation = config.get(names.activation, "gelu")
    if activation not in _ACTIVATIONS:
        raise ValueError(f"its activation {activation} is not supported")
    if config.get("position_embedding_type", "absolute") != "absolute":
        raise ValueError("its relative positions are not supported")
    encoder = specs.TransformerEncoderSpec(
        config[names.layers],
        config[names.heads],
        pre_norm=False,
        activation=_ACTIVATIONS[activation],
        layernorm_embedding=True,
        num_source_embeddings=2 if has_types else 1,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )

    def set_linear(part: Any, *sources: str) -> None:
        part.weight = np.concatenate([body[f"{source}.weight"] for source in sources])
        part.bias = np.concatenate([body[f"{source}.bias"] for source in sources])

    def set_norm(part: Any, source: str) -> None:
        part.gamma, part.beta = body[f"{source}.weight"], body[f"{source}.bias"]

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = body[_WORDS]
    if has_types:
        encoder.embeddings[1].weight = body["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = body["embeddings.position_embeddings.weight"][reserved:]
    set_norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at, attention = f"{names.stack}.{number}", layer.self_attention
        set_linear(attention.linear[0], *(f"{at}.attention.{n}" for n in names.query_key_value))
        set_linear(attention.linear[1], f"{at}.{names.attention_output}")
        set_norm(attention.layer_norm, f"{at}.{names.attention_norm}")
        set_linear(layer.ffn.linear_0, f"{at}.{names.inner}")
        set_linear(layer.ffn.linear_1, f"{at}.{names.outer}")
        set_norm(layer.ffn.layer_norm, f"{at}.{names.outer_norm}")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    return spec


def _heads(config: dict[str, Any], weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The weights outside the encoder, which run in numpy."""
    architecture = (config.get("architectures") or [""])[0]
    if architecture.endswith("Classification") and not any("classifier" in n for n in weights):
        raise ValueError("the checkpoint lacks its classifier's weights")
    # A masked-LM head's decoder is the words' embeddings over again, so only they are kept.
    unused = (".layer.", "embeddings.", ".decoder.", "roberta.pooler.")
    return {
        name: array
        for name, array in weights.items()
        if not any(part in name for part in unused)
        or (name.endswith(_WORDS) and architecture.endswith("MaskedLM"))
    }
