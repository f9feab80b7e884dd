"""Without an extra, what needs it gives the install command, and downloads nothing first."""

import json
from pathlib import Path

import pytest

from unprofile import Rewriter, extras
from unprofile.audit import audit
from unprofile.models import catalogue, hub, store
from unprofile.models.translation import choice
from unprofile.web import warm_up

SURVEY = Path(__file__).parents[1] / "examples/survey.csv"
FIT = "fit FILE --attribute age_group -o profile"


@pytest.fixture(autouse=True)
def _bare(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)


@pytest.fixture
def no_requests(empty_cache, monkeypatch):
    monkeypatch.setattr(hub, "cached_snapshot", lambda name: None)
    monkeypatch.setattr(hub, "_request", lambda _, name, **__: pytest.fail(f"Asked for {name}."))


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("rewrite --text Hello --method neutral,backtranslate", "translate"),
        ("release FILE -o out --method backtranslate", "translate"),
        ("compare FILE --attribute age_group --pivot de", "translate"),
        ("serve --pivot de", "translate"),
        ("models fetch mbart50", "translate"),
        ("models fetch --pivot de", "translate"),
        ("rewrite --text Hello --method neutral,dls", "research"),
        (f"{FIT} --method cae", "research"),
        (f"{FIT} --method word2vec", "research"),
        ("judge FILE", "research"),
        (
            "audit FILE FILE --attribute site --attacker embeddings --attacker transformer",
            "research",
        ),
    ],
)
def test_a_command_names_its_extra(command, no_requests, line, extra):
    status, _, messages = command(*(SURVEY if word == "FILE" else word for word in line.split()))
    assert status == 1 and messages.endswith(f"pip install '.[{extra}]'\n")


def test_fetching_the_defaults_goes_on_without_a_translator(no_requests, caplog):
    assert list(catalogue.fetch([], [], [])) == []
    assert "No translator is fetched" in caplog.text and "'.[translate]'" in caplog.text


def test_a_translator_that_is_converted_needs_no_extra(monkeypatch):
    with monkeypatch.context() as whole:
        whole.setattr(extras, "find_spec", lambda name: True)
        store.converted(choice.STAND_IN, "translator")
    monkeypatch.setattr(choice, "_refused_lately", lambda name: False)
    assert Rewriter(method="backtranslate", verify=False).details["translator"]


@pytest.mark.parametrize(
    ("model_type", "files"),
    [
        ("mpnet", ["model.safetensors", "tokenizer.json"]),
        ("roberta", ["pytorch_model.bin", "tokenizer.json"]),
        ("roberta", ["model.safetensors", "vocab.json"]),
    ],
)
def test_an_audit_goes_on_without_a_judge_that_needs_torch(tmp_path, model_type, files):
    for name in ["config.json", *files]:
        (tmp_path / name).write_text(json.dumps({"model_type": model_type}))
    judges = {f"{kind}_model": str(tmp_path) for kind in ("similarity", "entailment", "grammar")}
    cost = audit(["It rains."], ["It pours."], **judges).results.cost
    for name in ("similarity", "entailment", "gar"):
        assert cost[name].value is None and cost[name].fix.endswith("pip install '.[research]'")


def test_the_servers_hint_on_back_translation_names_the_missing_extra(monkeypatch):
    assert "[translate]" in warm_up._how_to_offer_back_translation()
    monkeypatch.setattr(extras, "find_spec", lambda name: True)
    assert "[translate]" not in warm_up._how_to_offer_back_translation()
