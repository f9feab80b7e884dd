from types import SimpleNamespace

import pytest

from unprofile.compare.advice import choose
from unprofile.compare.candidates import Candidate
from unprofile.compare.outcome import Outcome


def outcome(name, frozen, retrained, similarity=95, task=90, verdict="reduced"):
    score = SimpleNamespace
    attribute = score(frozen=score(edge_removed=frozen), retrained=score(edge_removed=retrained))
    results = SimpleNamespace(
        attributes=[attribute],
        task=score(original=score(balanced_accuracy=90), frozen=score(balanced_accuracy=task)),
        cost={"similarity": score(value=similarity)},
    )
    return Outcome(Candidate((name,)), SimpleNamespace(verdict=verdict, results=results), 100)


@pytest.mark.parametrize(
    "rival",
    [
        outcome("removal", 99, 99),
        outcome("backtranslate", 99, 99, similarity=70),
        outcome("backtranslate", 99, 99, task=80),
        outcome("backtranslate", 99, 99, verdict="increased"),
        outcome("backtranslate", 99, 5),
    ],
)
def test_a_modest_honest_gain_beats(rival):
    modest = outcome("plain", 10, 10)
    assert choose([rival, modest])[0] is modest


def test_the_larger_admissible_gain_wins_and_doubt_is_stated():
    better = outcome("backtranslate", 30, 20, verdict="inconclusive")
    best, advice = choose([outcome("plain", 10, 10), better])
    assert best is better
    assert "removing 20%" in advice
    assert "chance" in advice


def test_no_gain_is_claimed_where_there_is_none():
    assert choose([outcome("sim", 50, 50)])[0] is None
    assert choose([outcome("plain", 5, -2)])[1].startswith("No method fit for release lowered")


def test_without_a_signal_no_ranking_is_claimed():
    assert "cannot be ranked" in choose([outcome("plain", None, None)])[1]
