"""Hard inputs, each of a kind that breaks rewriting tools. They are model-written."""

import json
import re
from pathlib import Path

import pytest

import unprofile


def read_cases(name):
    lines = (Path(__file__).parents[1] / "data" / name).read_text("utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def failures(cases, **settings):
    results = unprofile.rewrite([case["text"] for case in cases], **{"mask": "email"} | settings)
    return {
        case["id"]: result.text
        for case, result in zip(cases, results, strict=True)
        if not all(re.search(pattern, result.text) for pattern in case["keep"])
        or any(re.search(pattern, result.text) for pattern in case["absent"])
    }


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
    assert failures(read_cases("cases.jsonl"), **settings) == {}


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ([], {}),
        (["--strength", "strong"], {"strength": "strong"}),
        (
            ["--method", "plain,backtranslate"],
            {"method": "plain,backtranslate", "translator": "google/flan-t5-base"},
        ),
    ],
    ids=["default", "strong", "backtranslate"],
)
def test_every_wording_holds(flags, settings):
    cases = [case for case in read_cases("wording.jsonl") if case.get("flags", []) == flags]
    assert cases
    assert failures(cases, **settings) == {}


@pytest.mark.parametrize("flags", [[], ["--mask", "email"]], ids=["no option", "email"])
def test_nearly_every_case_of_the_default_holds(flags):
    cases = [case for case in read_cases("default.jsonl") if case["flags"] == flags]
    # Which few the tagger misjudges differs between processors.
    failed = failures(cases, mask=flags[1:])
    assert cases and len(failed) <= len(cases) // 12, failed
