import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile.facts.finder import Finder
from unprofile.hiding.hider import KEPT, REMOVED, hide_each
from unprofile.methods.editing.choosing import Chooser
from unprofile.text.doc import Doc


def without(text, *words):
    (facts,) = Finder().read([text])
    chosen = [fact for fact in facts if not words or fact.text in words]
    styles = {fact: REMOVED if fact in chosen else KEPT for fact in facts}
    return hide_each(Doc(text), styles, Chooser(None)).text


@pytest.mark.parametrize(
    ("text", "fact", "left"),
    [
        ("I'm 34 and I live in Leeds.", "Leeds", "I'm 34."),
        ("I'm 34 and I live in Leeds.", "34", "I live in Leeds."),
        (
            "We tried the bakery in Leeds and liked it.",
            "Leeds",
            "We tried the bakery and liked it.",
        ),
        ("I am a 34-year-old nurse.", "34-year-old", "I am a nurse."),
        ("As a nurse, I see a lot.", "nurse", "I see a lot."),
        ("It rained. I have diabetes. We left.", "diabetes", "It rained. We left."),
        ("My husband Tariq is tired.", "Tariq", "My husband is tired."),
        ("My husband baked it. We ate well.", "husband", "We ate well."),
        ("I don't live in York anymore. It rained.", "York", "It rained."),
        ("I have no friends in Leeds. We left.", "Leeds", "We left."),
        ("I have no gay friends. We left.", "gay", "We left."),
        ("If I lived in Leeds, I would be happy. We left.", "Leeds", "We left."),
        ("My doctor said I have asthma and I should rest. We left.", "asthma", "We left."),
        ("It rained, and I work in Leeds and I hate it.", "Leeds", "It rained."),
        (
            "I have diabetes so I skipped the cake, but the tea was good.",
            "diabetes",
            "The tea was good.",
        ),
        ("I have asthma, diabetes and eczema.", "eczema", "I have asthma and diabetes."),
        ("I have asthma and diabetes.", "asthma", "I have diabetes."),
        ("The soup (we got it from Priya) was hot.", "Priya", "The soup was hot."),
        ('She said "I live in Leeds." We left.', "Leeds", "We left."),
        (
            "We moved in March 2019 and the house was cold.",
            "March 2019",
            "We moved and the house was cold.",
        ),
        ("It was fun! I'm pregnant!!! 😍 We left.", "pregnant", "It was fun! We left."),
    ],
)
def test_a_fact_goes_with_the_words_that_lean_on_it(text, fact, left):
    assert without(text, fact) == left


PARTS = ["I'm 34", "I live in Leeds", "my husband Tariq", "(25F)", "as a nurse", "it rained"]
JOINTS = [" ", ", ", " and ", ". ", "\n", "!!! ", " 😀 "]


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from(JOINTS)), max_size=6))
def test_no_fact_is_left_and_no_other_statement_goes(parts):
    text = "".join(part + joint for part, joint in parts)
    (facts,) = Finder().read([text])
    left = without(text)
    for word in {fact.text for fact in facts}:
        assert left.count(word) <= text.count(word) - sum(fact.text == word for fact in facts)
    assert left.count("rained") >= text.count(". it rained.")
