"""Convert a translator, running none of its code. Imports torch, in the converter's process."""

import json
import shutil
from pathlib import Path
from typing import Any

import transformers
from ctranslate2.converters import TransformersConverter

from unprofile.models.translation.families import (
    ENGLISH,
    family_of,
    language_tokens,
    short_code,
)

QUANTIZATION = "int8"


class _Converter(TransformersConverter):
    """Keeps the configuration and the tokenizer, and refuses weights that are not all there."""

    def load_model(self, model_class: Any, path: str, **settings: Any) -> Any:
        # With weights_only, a pickled checkpoint can hold tensors and nothing that runs.
        model, report = model_class.from_pretrained(
            path, weights_only=True, output_loading_info=True, **settings
        )
        # transformers fills the gaps with random numbers.
        if missing := sorted(report["missing_keys"]):
            raise ValueError(f"the checkpoint lacks {len(missing)} weights, such as {missing[0]}")
        if model.config.model_type == "mbart":
            # CTranslate2 reads both from the configuration, where a saved model may lack them.
            # Without the class it takes the model for mBART25, whose decoder starts otherwise.
            model.config.normalize_before = True
            model.config.tokenizer_class = "MBart50Tokenizer"
            if model.config.decoder_start_token_id is None:
                model.config.decoder_start_token_id = model.config.eos_token_id
        self.config = model.config
        return model

    def load_tokenizer(self, tokenizer_class: Any, path: str, **settings: Any) -> Any:
        self.tokenizer = tokenizer = tokenizer_class.from_pretrained(path, trust_remote_code=False)
        if getattr(tokenizer, "separate_vocabs", False):
            raise ValueError("OPUS-MT models with separate vocabularies are not supported")
        if self.config.model_type == "mbart" and tokenizer.bos_token is None:
            # mBART50 never uses a start token, but CTranslate2 will not load a model without one.
            tokenizer.bos_token = "<s>"
        if isinstance(tokenizer, transformers.M2M100Tokenizer):
            # Its language tokens have ids, but may be missing from the vocabulary that it lists.
            vocabulary = tokenizer.get_vocab() | tokenizer.lang_token_to_id
            tokenizer.get_vocab = lambda: vocabulary
            tokenizer.num_madeup_words = self.config.vocab_size - len(vocabulary)
        return tokenizer


def convert_translator(checkpoint: Path, target: Path) -> None:
    converter = _Converter(str(checkpoint))
    converter.convert(str(target), quantization=QUANTIZATION)
    tokenizer, config = converter.tokenizer, converter.config
    vocabulary = tokenizer.get_vocab()
    family = family_of(str(checkpoint), config.to_dict())
    if family == "M2M100" and "eng_Latn" in vocabulary:
        family = "NLLB"
    languages = language_tokens(family, vocabulary)
    settings = {
        "family": family,
        "languages": languages,
        "end_token": tokenizer.eos_token,
        "unknown_token": tokenizer.unk_token,
        "special_tokens": sorted(
            {*tokenizer.all_special_tokens, *(languages.values() if family != "T5" else ())}
        ),
        "max_length": getattr(config, "max_position_embeddings", 512),
        "beam": _own_beam(checkpoint),
    }
    if family == "OPUS-MT":
        settings["source"] = short_code(tokenizer.source_lang or "")
        settings["target"] = short_code(tokenizer.target_lang or "")
        shutil.copyfile(tokenizer.spm_files[0], target / "source.spm")
    elif ENGLISH not in languages:
        raise ValueError("its tokenizer has no language token for English")
    elif family == "M2M100":
        shutil.copyfile(tokenizer.spm_file, target / "source.spm")
    else:
        tokenizer.backend_tokenizer.save(str(target / "tokenizer.json"))
    (target / "translator.json").write_text(json.dumps(settings), encoding="utf-8")


def _own_beam(checkpoint: Path) -> int:
    """The beam that transformers' `generate` would use."""
    for name in ("generation_config.json", "config.json"):
        if (checkpoint / name).exists():
            return json.loads((checkpoint / name).read_text(encoding="utf-8")).get("num_beams") or 1
    return 1
