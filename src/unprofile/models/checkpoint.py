"""Load a checkpoint for conversion, running none of its code. Imports torch."""

from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter


class Converter(TransformersConverter):
    """Keeps the tokenizer that it loads, and refuses weights that are not all there."""

    quantization = "int8"

    def write(self, target: Path) -> None:
        self.convert(str(target), quantization=self.quantization)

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
