"""Convert a checkpoint to CTranslate2 int8. The store runs this as a process of its own."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import transformers
from ctranslate2.converters import TransformersConverter

_ENCODER_LAYER = re.compile(r"\.layer\.\d+\.")


class Converter(TransformersConverter):
    """Keeps the tokenizer that it loads, and refuses weights that are not all there."""

    def load_model(self, model_class: Any, path: str, **settings: Any) -> Any:
        # With weights_only, a pickled checkpoint can hold tensors and nothing that runs.
        model, report = model_class.from_pretrained(
            path, weights_only=True, output_loading_info=True, **settings
        )
        # transformers fills the gaps with random numbers. No head here reads such a pooler.
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"the checkpoint lacks {len(missing)} weights, such as {missing[0]}")
        return model

    def load_tokenizer(self, tokenizer_class: Any, path: str, **settings: Any) -> Any:
        self.tokenizer = tokenizer_class.from_pretrained(path, trust_remote_code=False)
        return self.tokenizer


def convert_encoder(checkpoint: Path, target: Path) -> None:
    from safetensors.numpy import save_file

    converter = Converter(str(checkpoint))
    converter.convert(str(target), quantization="int8")
    tokenizer = converter.tokenizer
    tokenizer.backend_tokenizer.save(str(target / "tokenizer.json"))

    config = transformers.AutoConfig.from_pretrained(checkpoint, trust_remote_code=False)
    architecture = (config.architectures or ["AutoModel"])[0]
    model = converter.load_model(getattr(transformers, architecture), str(checkpoint))
    # Of the embeddings, only a masked-LM head needs the words', to which its output is tied.
    kept_embeddings = "word_embeddings" if architecture.endswith("MaskedLM") else None
    heads = {
        name: tensor.float().numpy()
        for name, tensor in model.state_dict().items()
        if not _ENCODER_LAYER.search(name)
        and ("embeddings." not in name or (kept_embeddings and kept_embeddings in name))
    }
    aliases, first_at = {}, {}
    for name, array in list(heads.items()):
        if (first := first_at.setdefault(array.ctypes.data, name)) != name:
            aliases[name] = first
            del heads[name]
    save_file(heads, target / "heads.safetensors")
    # RoBERTa's first two positions are padding.
    reserved = 2 if "roberta" in config.model_type else 0
    settings = {
        "config": config.to_dict(),
        "aliases": aliases,
        "max_length": config.max_position_embeddings - reserved,
        "start_id": tokenizer.cls_token_id,
        "end_id": tokenizer.sep_token_id,
        "mask_id": tokenizer.mask_token_id,
    }
    (target / "encoder.json").write_text(json.dumps(settings, default=str), encoding="utf-8")


def main(kind: str, checkpoint: str, target: str) -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        {"encoder": convert_encoder}[kind](Path(checkpoint), Path(target))
    except Exception as error:  # The store shows the last line to the user.
        sys.exit(f"\n{(str(error).strip().splitlines() or [type(error).__name__])[0][:300]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
