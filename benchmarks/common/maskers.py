"""Two tools that mask facts, each as a function from texts to texts."""

import argparse
import os
from collections.abc import Callable
from importlib.util import find_spec

from unprofile import Rewriter
from unprofile.errors import InputError

Masker = Callable[[list[str]], list[str]]


def add_presidio_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--presidio", action="store_true", help="measure Presidio too")


def load_unprofile(**options: str) -> Masker:
    rewriter = Rewriter(**({"method": "none", "mask": "all", "seed": 0} | options))
    return lambda texts: [result.text for result in rewriter.rewrite(texts)]


def load_presidio() -> Masker:
    """Its default recognisers and model, in batches, with a label in place of each find."""
    if not (find_spec("presidio_analyzer") and find_spec("en_core_web_lg")):
        raise InputError(
            "--presidio needs Presidio and its model.",
            "pip install presidio-analyzer && python -m spacy download en_core_web_lg",
        )
    # It would otherwise download the list of domain endings, of which it has a copy.
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    from presidio_analyzer import BatchAnalyzerEngine

    engine = BatchAnalyzerEngine()

    def mask(texts: list[str]) -> list[str]:
        found = engine.analyze_iterator(texts, "en", batch_size=32)
        spans = ([(each.start, each.end) for each in finds] for finds in found)
        return list(map(without_spans, texts, spans))

    return mask


def without_spans(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with a mask in place of each span. They may overlap."""
    parts, reached = [], 0
    for start, end in sorted(spans):
        if start >= reached:
            parts += [text[reached:start], "[term]"]
        reached = max(reached, end)
    return "".join(parts) + text[reached:]
