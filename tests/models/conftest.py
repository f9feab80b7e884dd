"""Tiny checkpoints of the real architectures and tokenizer classes, laid out as on the hub.

Each translator is trained until it knows a few sentences by heart. That gives it answers to get
right, and margins wide enough that int8 must choose the tokens that float32 does.
"""

import io
import json
from functools import cache
from pathlib import Path

import pytest

from unprofile.models import store

SENTENCES = {
    "en": [
        "The house is small.",
        "My brother has a dog.",
        "We drink water every day.",
        "It rains.",
    ],
    "de": [
        "Das Haus ist klein.",
        "Mein Bruder hat einen Hund.",
        "Wir trinken Wasser.",
        "Es regnet.",
    ],
    "zh": ["房子很小。", "我哥哥有一只狗。", "我们每天喝水。", "下雨了。"],
}
BOTH_WAYS = [("en", "de"), ("de", "en"), ("en", "zh"), ("zh", "en")]
CODES = {
    "mbart50": {"en": "en_XX", "de": "de_DE", "zh": "zh_CN"},
    "m2m100": {"en": "en", "de": "de", "zh": "zh"},
    "nllb": {"en": "eng_Latn", "de": "deu_Latn", "zh": "zho_Hans"},
}
OPUS_PREFIXES = {"zh": ">>cmn_Hans<< ", "de": ">>deu<< "}
T5_NAMES = {"en": "English", "de": "German"}
SIZES = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 64,
    "decoder_ffn_dim": 64,
    "max_position_embeddings": 256,
    "scale_embedding": True,
    "dropout": 0.0,
    "encoder_layerdrop": 0.0,
    "decoder_layerdrop": 0.0,
    "attention_dropout": 0.0,
    "init_std": 0.1,
}


def train_sentencepiece(path, model_type="unigram", **ids):
    import sentencepiece

    lines = [line for group in SENTENCES.values() for line in group]
    lines += ["translate English to German:", "translate German to English:"]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines * 5),
        model_writer=model,
        model_type=model_type,
        vocab_size=150,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
        num_threads=1,
        **ids,
    )
    path.write_bytes(model.getvalue())
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [processor.id_to_piece(index) for index in range(3, len(processor))]


def write_json(path, value):
    path.write_text(json.dumps(value), encoding="utf-8")


def write_tokenizer(name, folder):
    if name.startswith("opus"):
        pieces = train_sentencepiece(folder / "source.spm")
        train_sentencepiece(folder / "target.spm")
        source, target = name.split("-")[-2:]
        codes = [">>yue_Hant<<", ">>cmn_Hant<<", ">>cmn_Hans<<"] if target == "zh" else []
        tokens = ["</s>", "<unk>", *codes, *pieces, "<pad>"]
        long_codes = {"en": "eng", "zh": "zho"}
        settings = {"source_lang": long_codes[source], "target_lang": long_codes[target]}
    elif name == "t5":
        train_sentencepiece(folder / "spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
        tokens, settings = None, {"extra_ids": 4}
    else:
        kind = "unigram" if name == "mbart50" else "bpe"
        pieces = train_sentencepiece(folder / "sentencepiece.bpe.model", kind)
        tokens = ["<s>", "<pad>", "</s>", "<unk>", *pieces] if name == "m2m100" else None
        classes = {"mbart50": "MBart50", "m2m100": "M2M100", "nllb": "Nllb"}
        settings = {"tokenizer_class": f"{classes[name]}Tokenizer"}
        if name == "nllb":
            settings["additional_special_tokens"] = [*CODES[name].values(), "zho_Hant"]
    if tokens:
        write_json(folder / "vocab.json", {token: index for index, token in enumerate(tokens)})
    write_json(folder / "tokenizer_config.json", settings)


def make_config(name, size):
    import transformers

    if name == "t5":
        sizes = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
        return transformers.T5Config(
            initializer_factor=0.3,
            vocab_size=size + 3,
            dropout_rate=0.0,
            decoder_start_token_id=0,
            **sizes,
        )
    if name.startswith("opus"):
        ids = {"pad_token_id": size - 1, "decoder_start_token_id": size - 1, "eos_token_id": 0}
        return transformers.MarianConfig(
            vocab_size=size, activation_function="swish", forced_eos_token_id=0, **ids, **SIZES
        )
    config = transformers.MBartConfig if name == "mbart50" else transformers.M2M100Config
    return config(vocab_size=size, decoder_start_token_id=2, activation_function="relu", **SIZES)


class Checkpoint:
    """A tiny translator, with transformers' way of driving it."""

    def __init__(self, name: str, folder: Path, steps: int) -> None:
        import torch
        import transformers

        self.name, self.folder, self.sentences = name, folder, SENTENCES
        self.directions = BOTH_WAYS[:2] if name == "t5" else BOTH_WAYS
        if name.startswith("opus"):
            self.directions = [tuple(name.split("-")[-2:])]
        folder.mkdir(parents=True)
        write_tokenizer(name, folder)
        make_config(name, 1000).save_pretrained(folder)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        # M2M100's model has rows for its language tokens and for eight made-up words.
        size = self.tokenizer.vocab_size + 108 if name == "m2m100" else len(self.tokenizer)
        torch.manual_seed(0)
        model = transformers.AutoModelForSeq2SeqLM.from_config(make_config(name, size))
        self._train(model, steps)
        model.save_pretrained(folder)
        if name.startswith("opus"):
            # The hub has most of these only as pickles.
            (folder / "model.safetensors").unlink()
            torch.save(model.state_dict(), folder / "pytorch_model.bin")
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)

    def encode(self, text, source, target, answer=None):
        if self.name in CODES:
            self.tokenizer.src_lang = CODES[self.name][source]
            self.tokenizer.tgt_lang = CODES[self.name][target]
        elif self.name == "t5":
            text = f"translate {T5_NAMES[source]} to {T5_NAMES[target]}: {text}"
        else:
            text = OPUS_PREFIXES.get(target, "") + text
        return self.tokenizer(text, text_target=answer)

    def generate(self, text, source, target, beam):
        """(the source's tokens, the translation's tokens without its start, language and end)."""
        import torch

        encoded = self.encode(text, source, target, answer=text)
        forced = {"forced_bos_token_id": encoded["labels"][0]} if self.name in CODES else {}
        inputs = torch.tensor([encoded["input_ids"]])
        ids = self.model.generate(inputs, num_beams=beam, max_new_tokens=40, **forced)[0].tolist()
        as_tokens = self.tokenizer.convert_ids_to_tokens
        return as_tokens(encoded["input_ids"]), as_tokens(ids[1 + len(forced) : -1])

    def _train(self, model, steps):
        import torch
        from torch.nn.utils.rnn import pad_sequence

        examples = [
            self.encode(text, source, target, answer)
            for source, target in self.directions
            for text, answer in zip(SENTENCES[source], SENTENCES[target], strict=True)
        ]

        def padded(rows, value):
            return pad_sequence([torch.tensor(row) for row in rows], True, value)

        start, pad = model.config.decoder_start_token_id, model.config.pad_token_id
        batch = {
            "input_ids": padded([e["input_ids"] for e in examples], pad),
            "attention_mask": padded([e["attention_mask"] for e in examples], 0),
            "decoder_input_ids": padded([[start, *e["labels"][:-1]] for e in examples], pad),
            "labels": padded([e["labels"] for e in examples], -100),
        }
        optimiser = torch.optim.Adam(model.parameters(), 0.01)
        for _ in range(steps):
            optimiser.zero_grad()
            loss = model(**batch).loss
            loss.backward()
            if self.name.startswith("opus"):
                # Marian's decoder starts from the padding token, whose embedding is zero.
                model.get_input_embeddings().weight.grad[pad] = 0
            optimiser.step()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """`tiny(name)`: mbart50, m2m100, nllb, t5, opus-mt-en-zh or opus-mt-zh-en."""
    root = tmp_path_factory.mktemp("checkpoints")

    @cache
    def build(name, steps=120):
        return Checkpoint(name, root / str(steps) / name, steps)

    return build


@pytest.fixture
def quick_cache(empty_cache, monkeypatch):
    """An empty cache whose conversions run in this process, which has torch loaded already."""
    from unprofile.models import conversion

    def convert(source, kind, checkpoint, draft):
        conversion.convert(kind, checkpoint, draft)

    monkeypatch.setattr(store, "_convert", convert)
    return empty_cache
