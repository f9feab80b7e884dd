import pytest

from benchmarks.common import saving
from benchmarks.papers._tables import verdict


def test_an_interrupted_run_computes_only_what_is_missing(tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(saving, "OUT", tmp_path)

    def lengths(batch):
        if "stop" in batch:
            raise KeyboardInterrupt
        seen.extend(batch)
        return [len(text) for text in batch]

    def run(texts):
        return saving.saved("part/all", lambda: saving.remembered("length", texts, lengths, 2))

    with pytest.raises(KeyboardInterrupt):
        run(["stop", "bb", "a"])
    assert run(["ccc", "bb", "a", "bb"]) == run(["stop"]) == [3, 2, 1, 2]
    assert seen == ["a", "bb", "ccc"]


@pytest.mark.parametrize(
    "retrained, meaning, outcome",
    [(75, 95, "met"), (60, 89, "met"), (60, 90, "MISSED: rival"), (20, 95, "met")],
)
def test_only_a_rival_that_keeps_meaning_and_nears_chance_beats_neutral(
    retrained, meaning, outcome
):
    scores = {
        "neutral, profile": {"retrained": 71, "meaning": 94},
        "rival": {"retrained": retrained, "meaning": meaning},
    }
    assert outcome in verdict(scores)
