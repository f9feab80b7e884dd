"""`backtranslate --no-verify --beam 1` against transformers at batch 32, as whole processes.

Both run flan-t5-base greedily, with the same prompts, threads and rule for the longest output.
transformers runs in float32 and takes the rows in file order.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.common.figures import report
from benchmarks.common.rows import column, read_rows, write_rows
from benchmarks.common.saving import TRIAL
from benchmarks.common.timing import measure

NEEDS = ["yelp"]
MODEL = "google/flan-t5-base"
BATCH = 32


def baseline(source: Path, target: Path, pivot: str) -> None:
    import torch
    import transformers

    from unprofile.models import hub, runtime
    from unprofile.models.translation.families import T5_LANGUAGES
    from unprofile.models.translation.translator import output_limit

    torch.set_num_threads(runtime.thread_count())
    tokenizer = transformers.AutoTokenizer.from_pretrained(hub.fetch(MODEL))
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(hub.fetch(MODEL))

    def translate(texts: list[str], start: str, end: str) -> list[str]:
        prompts = [f"translate {T5_LANGUAGES[start]} to {T5_LANGUAGES[end]}: {t}" for t in texts]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        limit = output_limit(inputs["input_ids"].shape[1])
        outputs = model.generate(**inputs, num_beams=1, do_sample=False, max_new_tokens=limit)
        return tokenizer.batch_decode(outputs, skip_special_tokens=True)

    texts, results = column(read_rows(source)), []
    for start in range(0, len(texts), BATCH):
        results += translate(translate(texts[start : start + BATCH], "en", pivot), pivot, "en")
    write_rows(target, ({"text": text} for text in results))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rows", type=int, default=4 if TRIAL else 640)
    parser.add_argument("--pivot", default="es")


def main(arguments: argparse.Namespace) -> None:
    # The download and conversion happen once, and are no part of either time.
    measure("-m", "unprofile", "models", "fetch", MODEL)
    texts = column(read_rows(arguments.data / "yelp/test.jsonl"))[: arguments.rows]
    with tempfile.TemporaryDirectory() as folder:
        source, ours, theirs = (Path(folder, f"{name}.jsonl") for name in ("in", "ours", "theirs"))
        write_rows(source, ({"text": text} for text in texts))
        method = ("--method", "backtranslate", "--no-verify", "--beam", 1, "--translator", MODEL)
        pivot = ("--pivot", arguments.pivot)
        runs = {
            "unprofile": measure("-m", "unprofile", "rewrite", source, "-o", ours, *method, *pivot),
            "transformers": measure("-m", __name__, source, theirs, arguments.pivot),
        }
        outputs = column(read_rows(ours)), column(read_rows(theirs))
        same = sum(a == b for a, b in zip(*outputs, strict=True))

    for name, run in runs.items():
        report(f"{name}, rows a second", len(texts) / run["seconds"])
        report(f"{name}, CPU seconds", run["CPU seconds"])
        report(f"{name}, peak MB", run["peak MB"], high=2000 if name == "unprofile" else None)
    report("times faster", runs["transformers"]["seconds"] / runs["unprofile"]["seconds"], low=5)
    report("rows with the same output, %", 100 * same / len(texts))


# The baseline is timed as a process of its own.
if __name__ == "__main__":
    baseline(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
