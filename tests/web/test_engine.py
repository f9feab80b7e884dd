from dataclasses import replace

import pytest

from unprofile import InputError, Options, Rewrite, Status
from unprofile.methods.plain import Plain
from unprofile.web.engine import BATCH_TEXTS, Engine

PLAIN = Options(method="plain", mask="email")


@pytest.fixture
def held_engine(gate):
    """Busy with a first request, so that later ones wait together."""
    engine = Engine()
    engine.rewrite(["First."], PLAIN)
    gate.wait_for_work()
    yield engine
    engine.close()


def texts_of(future):
    return [result.text for result in future.result(60)]


def test_only_equal_options_without_a_seed_share_a_batch(held_engine, gate):
    settings = {
        "A.": {},
        "B.": {"strength": "light"},
        "C.": {"seed": 1},
        "D.": {"seed": 1},
        "E.": {},
    }
    futures = {
        text: held_engine.rewrite([text], Options(method="plain", **extra))
        for text, extra in settings.items()
    }
    gate.opened.set()
    assert all(texts_of(future) == [text] for text, future in futures.items())
    assert gate.batches[1:] == [["A.", "E."], ["B."], ["C."], ["D."]]


def test_a_long_request_lets_others_take_turns(held_engine, gate):
    texts = [f"Row {number}." for number in range(2 * BATCH_TEXTS + 1)]
    long = held_engine.rewrite(texts, PLAIN)
    held_engine.rewrite(["Short."], replace(PLAIN, seed=1))
    gate.opened.set()
    assert texts_of(long) == texts
    assert [len(batch) for batch in gate.batches[1:]] == [BATCH_TEXTS, 1, BATCH_TEXTS, 1]
    assert gate.batches[2] == ["Short."]


def test_an_error_reaches_only_the_request_that_caused_it(held_engine, gate, monkeypatch):
    rewrite = Plain.rewrite

    def picky(self, rows):
        if any(row.text == "Bad." for row in rows):
            raise InputError("refused")
        return rewrite(self, rows)

    monkeypatch.setattr(Plain, "rewrite", picky)
    bad, good = held_engine.rewrite(["Bad."], PLAIN), held_engine.rewrite(["Good."], PLAIN)
    gate.opened.set()
    assert texts_of(good) == ["Good."]
    assert isinstance(bad.exception(60), InputError)


def test_draws_repeat_with_a_seed_and_never_without(engine, monkeypatch):
    def show_draws(self, rows):
        return [Rewrite(str(row.seed), Status.REWRITTEN) for row in rows]

    def draw(seed):
        return texts_of(engine.rewrite(["Same text."], replace(PLAIN, seed=seed)))[0]

    monkeypatch.setattr(Plain, "rewrite", show_draws)
    assert draw(1) == draw(1)
    assert len({draw(1), draw(2), draw(None), draw(None)}) == 4
