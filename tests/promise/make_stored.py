"""Make `stored/`: one small file of each format, and what release 0.1.0 got from it.

It runs only on that release, whose files must never be remade by a later version:

    git worktree add ../release 98bb515
    PYTHONPATH=../release/src python tests/promise/make_stored.py
"""

# The imports name the modules of the release, which have moved since.
# isort: skip_file
import json
import os
import random
import runpy
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import openpyxl
import sentencepiece
import torch
import transformers

import unprofile
from unprofile import Options, fit, rewrite
from unprofile.audit import audit, export_sheets, score_sheets
from unprofile.cli.app import app
from unprofile.compare import compare
from unprofile.methods.registry import TRAINED
from unprofile.methods.trained import sentences, sizes, training
from unprofile.models import hub, judges, store
from unprofile.models.embeddings import Embedder
from unprofile.profiles import ngrams, words
from unprofile.profiles.guide import Guide
from unprofile.run import rewrite_file
from unprofile.tables import read_table, write_table

STORED = Path(__file__).resolve().parent / "stored"
MARKERS = {"north": ["lovely", "sweet"], "south": ["solid", "decent"]}
NOUNS = ["soup", "bread", "wine", "cake", "room"]
TEXTS = ["The soup was lovely.", "The room was decent but cold.", "The cake was sweet and warm."]
AWKWARD_TEXTS = [
    "I can't say it 's SO good... we did n't go, y’know?! They 're gon na wait.",
    "Café-goers' naïve ﬁrst try cost $4.50 &amp; took 1,200 s; “fine”, I'd say ''ok''.",
    "See https://example.org/A?b=1 or `x = 1`, mail kim@example.org, {{name}} and [email].",
    "zero\u200bwidth\ttabs\nand lines 😍👍🏽 snake_case mid-2020s o'clock 房子很小。",
    "Dr. Lee left at 5 p.m. on Monday, and because the train was late again we walked along the "
    "river for an hour, although nobody had brought a coat or had eaten since noon. It rained.",
]


def write_json(name, value):
    Path(name).write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def rewritten(texts=TEXTS, **options):
    return [result.text for result in rewrite(texts, seed=7, **options)]


def make_posts():
    draws, rows = random.Random(0), []
    for number in range(80):
        side, mood = list(MARKERS)[number % 2], draws.choice(["glad", "sad"])
        marker = draws.choice(MARKERS[side] * 4 + MARKERS["north"] + MARKERS["south"])
        ending = draws.choice({"glad": ["and warm", "today"], "sad": ["but cold", "once"]}[mood])
        text = f"The {draws.choice(NOUNS)} was {marker} {ending}."
        rows.append({"author": f"writer {number % 40}", "side": side, "mood": mood, "text": text})
    write_table("posts.csv", list(rows[0]), rows)
    for side, markers in MARKERS.items():
        Path(f"{side}.txt").write_text("\n".join(markers) + "\n")


def record_tokens():
    def tokens(text):
        counts = ngrams.count_ngrams([ngrams.normalise(text)])
        return {
            "normalised": ngrams.normalise(text),
            "ngrams": "|".join(sorted(counts.words + counts.characters)),
            "words": " ".join(words.word_keys(text)),
            "tokens": " ".join(sentences.tokenise(text)),
            "sentences": [" ".join(each.tokens) for each in sentences.read_sentences(text)],
        }

    return {text: tokens(text) for text in AWKWARD_TEXTS}


def make_profile():
    fit("posts.csv", "side", task="mood", output="profile", train_vectors=True, seed=1)
    guide, texts = Guide.load("profile"), read_table("posts.csv").column("text")
    methods = ["removal", "random", "word2vec", "word2vec-task"]
    # Vectors from so few words pass no usual threshold.
    settings = {"profile": "profile", "threshold": -1}
    return {
        "rewrites": {name: rewritten(method=name, **settings) for name in methods},
        "folds": "".join(str(guide.folds.fold_of(text)) for text in texts),
        "scores": [guide.score(guide.weights, text).ravel().tolist() for text in TEXTS],
        "task scores": [guide.score(guide.task_weights, text).tolist() for text in TEXTS],
    }


def make_baselines():
    def interrupt(stage, done, total):
        if done == 195:
            raise KeyboardInterrupt

    presets = {name: [asdict(each) for each in sizes.SIZES[name]] for name in TRAINED}
    small = {"embedding": 8, "hidden": 8, "steps": 200, "batch": 16, "learning_rate": 0.03}
    for name in TRAINED:
        sizes.SIZES[name] = (replace(sizes.SIZES[name][0], **small),) * 2
    fit("posts.csv", "side", output="baselines", method=TRAINED, seed=1)
    with patch.object(training, "SECONDS_BETWEEN_CHECKPOINTS", 0), suppress(KeyboardInterrupt):
        fit("posts.csv", "side", output="resumed", method="unmt", seed=1, progress=interrupt)
    return {
        "presets": {name: json.dumps(both) for name, both in presets.items()},
        "small": small,
        "rewrites": {name: rewritten(method=name, profile="baselines") for name in TRAINED},
    }


def make_run():
    def interrupt(done, total):
        if done >= 40:
            raise KeyboardInterrupt

    lists = tuple(f"{side}={side}.txt" for side in MARKERS)
    options = Options(method="random", word_lists=lists, seed=7)
    files = {"log": "log.jsonl", "review": "review.xlsx"}
    rewrite_file("posts.csv", "rewritten.csv", options, chunk_size=20, **files)
    with suppress(KeyboardInterrupt):
        rewrite_file("posts.csv", "resumed.csv", options, chunk_size=20, progress=interrupt)

    book = openpyxl.load_workbook("review.xlsx")
    header, corrected, blanked, dropped, *_ = book.active.iter_rows()
    names = [cell.value for cell in header]
    corrected[names.index("text")].value = "A corrected text."
    blanked[names.index("action")].value = "blank"
    dropped[names.index("action")].value = "drop"
    book.save("review.xlsx")
    with suppress(SystemExit):
        app(["review", "merge", "rewritten.csv", "review.xlsx", "-o", "merged.csv"])


def make_reports():
    report = audit("posts.csv", "rewritten.csv", attribute="side", task="mood", neural=False)
    Path("audit.json").write_text(report.to_json())
    comparison = compare("posts.csv", "side", method="plain", neural=False, seed=1)
    Path("compare.json").write_text(comparison.to_json())

    rewrites, draws = {"same": "posts.csv", "swapped": "rewritten.csv"}, random.Random(0)
    for path in export_sheets("posts.csv", rewrites, "sheets", rows=6, raters=2, seed=1):
        book = openpyxl.load_workbook(path)
        for _, original, new, content, fluency in book.active.iter_rows(min_row=2):
            content.value = draws.choice([4, 5] if original.value == new.value else [2, 3])
            fluency.value = draws.choice([3, 4, 5, None])
        book.save(path)
    write_json("ratings.json", score_sheets("sheets"))


def make_models(scratch):
    """A tiny encoder and a tiny translator under hub names, and a judge trained from the first."""
    os.environ["UNPROFILE_CACHE"] = str(STORED / "cache")
    texts = read_table("posts.csv").column("text")
    known = sorted({word for text in texts for word in words.word_keys(text)})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *known]
    tokenizer = transformers.BertTokenizer(vocab={token: n for n, token in enumerate(tokens)})
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=128,
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(scratch / "tiny-encoder")
    tokenizer.save_pretrained(scratch / "tiny-encoder")
    fixtures = runpy.run_path(Path(unprofile.__file__).parents[2] / "tests/models/conftest.py")
    # The default rule would put a table of 300 kB in the tokenizer.
    trainer = sentencepiece.SentencePieceTrainer
    (scratch / "rules.tsv").write_text("A0\t20\n")
    rules = {"normalization_rule_tsv": str(scratch / "rules.tsv")}
    with patch.object(trainer, "train", partial(trainer.train, **rules)):
        fixtures["Checkpoint"]("t5", scratch / "tiny-translator", 120)
    with patch.object(hub, "fetch", lambda name: scratch / Path(name).name):
        store.converted("example/tiny-encoder", "encoder")
        store.converted("example/tiny-translator", "translator")

    both = texts + [" ".join(reversed(text.split())) for text in texts]
    acceptable = [number < len(texts) for number in range(len(both))]
    judges.train_judge(both * 8, acceptable * 8, str(scratch / "tiny-encoder"), epochs=20)
    # Using the judge converts it, which must not happen in the cache that is kept.
    os.environ["UNPROFILE_CACHE"] = str(shutil.copytree(STORED / "cache", scratch / "cache"))
    judge = judges.GrammarJudge.load()
    # Only clear cases, which the rounding of another processor can't turn.
    ranked = judge._classifier.predict_proba(both)[:, 1].argsort()
    cases = [both[number] for number in [*ranked[:4], *ranked[-4:]]]
    translator = {"translator": "example/tiny-translator", "pivot": "de", "verify": False}
    sources = ["The house is small!", "My brother has a dog!"]
    translations = rewritten(sources, method="backtranslate", **translator)
    return {
        "embeddings": Embedder.load("example/tiny-encoder").embed(TEXTS).tolist(),
        "round trips": dict(zip(sources, translations, strict=True)),
        "judge": judge.name,
        "accepted": dict(zip(cases, judge.accepts(cases).tolist(), strict=True)),
    }


if __name__ == "__main__":
    STORED.mkdir()
    os.chdir(STORED)
    make_posts()
    make_run()
    make_reports()
    results = {"texts": TEXTS, "tokens": record_tokens(), "profile": make_profile()}
    results["baselines"] = make_baselines()
    with tempfile.TemporaryDirectory() as scratch:
        results["models"] = make_models(Path(scratch))
    write_json("results.json", results)
    for lock in STORED.rglob("*.lock"):
        lock.unlink()
