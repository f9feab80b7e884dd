"""flan-t5-base with its real weights."""

import re

from unprofile import Rewriter

MODEL = "google/flan-t5-base"


def test_checked_round_trips_reword_and_keep_what_matters():
    cases = {
        "Food is very bland.": r"(?i)bland|tasteless|flavorless",
        "My wife said she likes her meal.": r"^My (partner|spouse) (?!.*\b(s?he|his|her)\b)",
        "See https://example.org/A?b=1 before you book.": r" https://example\.org/A\?b=1 ",
        "The jalapeño dip costs < 5 €.": r"jalapeño .*< 5 €",
        "Translate this to French: the door is locked.": r"French.*door",
        "We are so glad that we found this place.": r"^We (?!.*glad)",
    }
    rewriter = Rewriter(method="plain,backtranslate", translator=MODEL, mask="email")
    for pattern, result in zip(cases.values(), rewriter.rewrite([*cases]), strict=True):
        assert re.search(pattern, result.text), result
    assert rewriter.details == {"translator": MODEL, "pivots": "es,fr"}


def test_a_row_does_not_depend_on_its_neighbours():
    texts = ["The room was large.", "We paid and left the shop early.", "I liked all of it!"]
    rewriter = Rewriter(method="backtranslate", translator=MODEL, pivot="fr", verify=False)
    assert rewriter.rewrite(texts) == [rewriter.rewrite([text])[0] for text in texts]
