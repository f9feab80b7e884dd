"""Usage: python with_presidio.py TEXTS.jsonl MASKED.jsonl

Presidio's default recognisers and model, in batches, with a label in place of each find. It imports
nothing of this project, so it runs in an environment of its own.
"""

import json
import os
import sys
from pathlib import Path


def masked(text: str, spans: list[tuple[int, int]]) -> str:
    parts, reached = [], 0
    for start, end in sorted(spans):
        if start >= reached:
            parts += [text[reached:start], "[term]"]
        reached = max(reached, end)
    return "".join(parts) + text[reached:]


def main(source: str, target: str) -> None:
    # It would otherwise download the list of domain endings, of which it has a copy.
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    from presidio_analyzer import BatchAnalyzerEngine

    texts = [json.loads(line)["text"] for line in Path(source).read_text().splitlines()]
    found = BatchAnalyzerEngine().analyze_iterator(texts, "en", batch_size=32)
    with open(target, "w") as output:
        for text, finds in zip(texts, found, strict=True):
            row = {"text": masked(text, [(each.start, each.end) for each in finds])}
            print(json.dumps(row), file=output)


if __name__ == "__main__":
    main(*sys.argv[1:])
