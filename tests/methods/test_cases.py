"""Hard inputs, each of a kind that breaks rewriting tools. They are model-written."""

import json
import re
from pathlib import Path

import pytest

import unprofile

LINES = (Path(__file__).parents[1] / "data/cases.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "plain"},
        {"method": "neutral", "strength": "light"},
        {"method": "neutral"},
        {"method": "plain,backtranslate", "translator": "google/flan-t5-base"},
    ],
    ids=lambda settings: "-".join(settings.values()),
)
def test_every_case_holds(settings):
    results = unprofile.rewrite([case["text"] for case in CASES], **settings)
    failed = {
        case["id"]: result.text
        for case, result in zip(CASES, results, strict=True)
        if not all(re.search(pattern, result.text) for pattern in case["keep"])
        or any(re.search(pattern, result.text) for pattern in case["absent"])
    }
    assert failed == {}
