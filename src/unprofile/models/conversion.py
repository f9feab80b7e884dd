"""Convert a checkpoint to CTranslate2 int8. The store runs this as a process of its own."""

import json
import re
import sys
from pathlib import Path

import transformers
from safetensors.numpy import save

from unprofile.models.checkpoint import Converter
from unprofile.models.translation.export import convert_translator

_ENCODER_LAYER = re.compile(r"\.layer\.\d+\.")


def convert_encoder(checkpoint: Path, target: Path) -> None:
    converter = Converter(str(checkpoint))
    converter.write(target)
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
    aliases: dict[str, str] = {}
    first_at: dict[int, str] = {}
    for name, array in list(heads.items()):
        if (first := first_at.setdefault(array.ctypes.data, name)) != name:
            aliases[name] = first
            del heads[name]
    # Not by save_file, which lets only its owner read it.
    (target / "heads.safetensors").write_bytes(save(heads))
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


CONVERTERS = {"encoder": convert_encoder, "translator": convert_translator}


def main(kind: str, checkpoint: str, target: str) -> None:
    try:
        CONVERTERS[kind](Path(checkpoint), Path(target))
    except Exception as error:  # The store shows the last line to the user.
        sys.exit(f"\n{(str(error).strip().splitlines() or [type(error).__name__])[0][:300]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
