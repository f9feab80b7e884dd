import pytest

from unprofile import InputError
from unprofile.compare.candidates import plan_candidates
from unprofile.registry import METHODS, TRAINED

DEFAULTS = ["plain", *(f"neutral ({s})" for s in ("no profile", "light", "standard", "strong"))]


def names(method=(), pivot=(), strength=(), label_reading=False):
    planned = plan_candidates(
        method, pivot, strength, translates=False, label_reading=label_reading
    )
    return [candidate.name for candidate in planned]


def test_defaults_and_pivots():
    assert names() == DEFAULTS
    assert names(pivot="de,fr") == [*DEFAULTS, "backtranslate (de)", "backtranslate (fr)"]


def test_named_methods_are_all_that_run_and_commas_chain_them():
    assert names(["Plain", "plain", "neutral"]) == ["plain", "neutral (standard)"]
    assert names("neutral,backtranslate", "de", "light,strong") == [
        "neutral,backtranslate (de, light)",
        "neutral,backtranslate (de, strong)",
    ]


def test_all_holds_every_method_once():
    assert {name.split()[0] for name in names("all")} == set(METHODS) - {*TRAINED, "llm"}
    assert names("all").count("plain") == 1


def test_labels_are_read_only_on_request_and_only_by_the_papers_methods():
    assert names(["plain", "sim"], label_reading=True) == ["plain", "sim", "sim (reads label)"]


@pytest.mark.parametrize("settings", [{"method": "magic"}, {"strength": "huge"}])
def test_unknown_names_are_refused(settings):
    with pytest.raises(InputError, match="Unknown"):
        names(**settings)
