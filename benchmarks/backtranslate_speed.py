"""`backtranslate --no-verify --beam 1` against transformers at batch 32, as whole processes.

python benchmarks/backtranslate_speed.py DATA [--rows 64]

Both run flan-t5-base greedily, with the same prompts, threads and rule for the longest output.
transformers runs in float32 and takes the rows in file order.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODEL = "google/flan-t5-base"
BATCH = 32


def read_texts(path: Path) -> list[str]:
    return [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]


def write_texts(path: Path, texts: list[str]) -> None:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")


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

    texts, results = read_texts(source), []
    for start in range(0, len(texts), BATCH):
        results += translate(translate(texts[start : start + BATCH], "en", pivot), pivot, "en")
    write_texts(target, results)


def measure(*arguments: object) -> dict[str, float]:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed.")
    return {
        "seconds": time.perf_counter() - started,
        "CPU seconds": usage.ru_utime + usage.ru_stime,
        "peak MB": usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds yelp/")
    parser.add_argument("--rows", type=int, default=640)
    parser.add_argument("--pivot", default="es")
    parser.add_argument("--baseline-into", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.baseline_into:
        return baseline(arguments.data, arguments.baseline_into, arguments.pivot)

    # The download and conversion happen once, and are no part of either time.
    measure("-m", "unprofile", "models", "fetch", MODEL)
    texts = read_texts(arguments.data / "yelp" / "test.jsonl")[: arguments.rows]
    with tempfile.TemporaryDirectory() as folder:
        source, ours, theirs = (Path(folder, f"{name}.jsonl") for name in ("in", "ours", "theirs"))
        write_texts(source, texts)
        method = ("--method", "backtranslate", "--no-verify", "--beam", 1, "--translator", MODEL)
        pivot = ("--pivot", arguments.pivot)
        runs = {
            "unprofile": measure("-m", "unprofile", "rewrite", source, "-o", ours, *method, *pivot),
            "transformers": measure(__file__, source, "--baseline-into", theirs, *pivot),
        }
        same = sum(a == b for a, b in zip(read_texts(ours), read_texts(theirs), strict=True))

    # Only now: a child's peak memory would count what this process held when it started it.
    from saving import OUT
    from yelp_protocol import report

    for name, run in runs.items():
        report(f"{name}, rows a second", len(texts) / run["seconds"])
        report(f"{name}, CPU seconds", run["CPU seconds"])
        report(f"{name}, peak MB", run["peak MB"], high=2000 if name == "unprofile" else None)
    report("times faster", runs["transformers"]["seconds"] / runs["unprofile"]["seconds"], low=5)
    report("rows with the same output, %", 100 * same / len(texts))
    OUT.mkdir(exist_ok=True)
    (OUT / "backtranslate-speed.json").write_text(json.dumps({"rows": len(texts), **runs}))
    return None


if __name__ == "__main__":
    main()
