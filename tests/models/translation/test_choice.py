"""The choice of translator, with a stand-in for the hub that serves only the names given to it."""

import os
import time
from types import SimpleNamespace

import pytest

from unprofile import InputError, ModelError
from unprofile.models.hub import ModelRefusedError
from unprofile.models.translation import choice
from unprofile.models.translation.choice import MBART50, STAND_IN, choose_routes

OPUS = "Helsinki-NLP/opus-mt-en-"


@pytest.fixture
def served(empty_cache, monkeypatch):
    state = SimpleNamespace(names={STAND_IN}, asked=[])

    def open_routes(name, pivots):
        state.asked.append(name)
        if name not in state.names:
            raise ModelRefusedError(f"The hub does not serve {name}.")
        return [SimpleNamespace(name=name, pivot=pivot) for pivot in pivots or ["es", "fr"]]

    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr(choice, "open_routes", open_routes)
    monkeypatch.setattr(choice.store, "find", lambda name, kind: name == STAND_IN or None)
    return state


def chosen(*pivots, translator=None):
    return [(route.pivot, route.name) for route in choose_routes(translator, pivots)]


def test_on_merit_opus_serves_its_pairs_and_mbart_japanese(served, caplog):
    served.names |= {MBART50, f"{OPUS}zh", f"{OPUS}de", f"{OPUS}ja"}
    assert chosen() == [("zh", f"{OPUS}zh")]
    assert chosen("ja", "de", "ko") == [("ja", MBART50), ("de", f"{OPUS}de"), ("ko", MBART50)]
    assert caplog.messages == []


def test_the_stand_in_is_announced_in_one_line(served, caplog):
    assert chosen() == [("es", STAND_IN), ("fr", STAND_IN)]
    (line,) = caplog.messages
    assert STAND_IN in line
    assert chosen("de") == [("de", STAND_IN)]


@pytest.mark.parametrize("pivots", [["zh"], ["ja"], ["es", "ru"]])
def test_a_named_pivot_is_never_replaced(served, pivots):
    with pytest.raises(ModelError, match=f"pivot {pivots[-1]} .*{STAND_IN}'` with `pivot='es, fr"):
        chosen(*pivots)


@pytest.mark.parametrize("name", ["mbart50", MBART50, "opus-mt", "nllb"])
def test_a_named_model_is_never_replaced(served, name):
    with pytest.raises(ModelError, match=f"does not serve .*This would work: .*{STAND_IN}"):
        chosen("de", translator=name)
    assert STAND_IN not in served.asked


@pytest.mark.parametrize("pivot", ["en", "german", "../de", "d"])
def test_a_malformed_pivot_is_refused_without_a_request(served, pivot):
    with pytest.raises(InputError, match="is not a pivot"):
        chosen(pivot)
    assert served.asked == []


def test_a_refusal_is_remembered_for_a_day(served, empty_cache):
    chosen()
    served.names.add(f"{OPUS}zh")
    assert chosen()[0] == ("es", STAND_IN)
    for note in empty_cache.glob("refused*/*"):
        os.utime(note, (0, time.time() - 25 * 3600))
    assert chosen() == [("zh", f"{OPUS}zh")]
