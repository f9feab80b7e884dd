"""Text to a translator's tokens and back, without importing transformers."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from unprofile.extras import TRANSLATE, require_extra

#: Stands for the unknown token in decoded text. No vocabulary has it, so it encodes back to one.
UNKNOWN = "\ue000"


class Vocabulary:
    def __init__(self, folder: Path, settings: dict[str, Any]) -> None:
        self.unknown: str = settings["unknown_token"]
        self._special = frozenset(settings["special_tokens"])
        is_fast = (folder / "tokenizer.json").exists()
        self._split = (_fast_splitter if is_fast else _sentencepiece_splitter)(folder, self.unknown)

    def encode(self, text: str) -> list[str]:
        """The text's tokens. One that spells a control token, such as "</s>", is unknown."""
        text = text.encode(errors="replace").decode()
        return [self.unknown if token in self._special else token for token in self._split(text)]

    def decode(self, tokens: Iterable[str]) -> str:
        pieces = [UNKNOWN if token in self._special else token for token in tokens]
        return " ".join("".join(pieces).replace("▁", " ").split())

    def can_write(self, text: str) -> bool:
        """Whether the model could give this text back, character for character."""
        return UNKNOWN not in text and self.decode(self.encode(text)) == " ".join(text.split())


def _fast_splitter(folder: Path, unknown: str) -> Callable[[str], list[str]]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True

    def split(text: str) -> list[str]:
        # Tokens are looked up by id, since `tokens` would give an unknown token's original text.
        ids = tokenizer.encode(text, add_special_tokens=False).ids
        return [tokenizer.id_to_token(token_id) or unknown for token_id in ids]

    return split


def _sentencepiece_splitter(folder: Path, unknown: str) -> Callable[[str], list[str]]:
    require_extra(TRANSLATE, "This translator", "sentencepiece")
    from sentencepiece import SentencePieceProcessor

    model = SentencePieceProcessor(model_proto=(folder / "source.spm").read_bytes())
    known = frozenset(json.loads((folder / "shared_vocabulary.json").read_text(encoding="utf-8")))

    def split(text: str) -> list[str]:
        return [piece if piece in known else unknown for piece in model.encode(text, out_type=str)]

    return split
