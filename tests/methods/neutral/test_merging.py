import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unprofile
from unprofile.methods.neutral import merge_unchecked, wordings
from unprofile.text.edits import apply_edits


@pytest.fixture(scope="module")
def neutral():
    return unprofile.Rewriter(method="neutral", mask="email")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They did an awesome job on the roof.", "They did a great job on the roof."),
        ("We purchased two beverages.", "We bought two drinks."),
        ("Somebody had purchased a permit.", "Someone had bought a permit."),
        ("Needless to say, we left.", "We left."),
        ("I go out with my mates.", "I go out with my friends."),
        ("Perhaps my mom is right.", "Maybe my mother is right."),
        ("I love their noodles.", "The noodles are great."),
        ("Fantastic noodles, friendly staff!", "Great noodles, friendly staff."),
        ("Their coffee is very nice.", "The coffee is good."),
        ("Will not be back.", "I will not be back."),
        ("We came late. I loved the noodles.", "We came late. The noodles were great."),
    ],
)
def test_wordings_merge(neutral, text, expected):
    assert neutral.rewrite([text])[0].text == expected


@pytest.mark.parametrize(
    "text",
    [
        "I was impressed, but Sam was unimpressed.",
        "Help me with my Russian studies.",
        "It was good but not amazing.",
        "Our gross income fell.",
        "We watched The Amazing Race.",
        'The sign said "fabulous prices".',
        "I love my children.",
        "Good point. Coffee is bad.",
        "I love this man.",
        "The soup was only warm.",
        "That was a poor family.",
        "Stop kidding around.",
    ],
)
def test_other_senses_names_and_quotations_stay(neutral, text):
    assert neutral.rewrite([text])[0].text == text


@pytest.mark.parametrize(
    "text", ["It came out crispy and delicious.", "Doctors found a massive heart attack."]
)
def test_the_language_model_refuses_what_the_table_alone_would_allow(neutral, text):
    assert merge_unchecked(text) != text
    assert neutral.rewrite([text])[0].text == text


def test_only_strong_generalises_and_it_says_so(caplog):
    text = "I met my sister at the station."
    assert unprofile.rewrite(text).text == text
    assert not caplog.text
    assert unprofile.rewrite(text, strength="strong").text == "I met my sibling at the station."
    assert "generalises" in caplog.text


WORDS = st.sampled_from(
    [
        *wordings("strong").entries,
        *["a", "an", ",", ".", "I", "we", "the", "was", "is", "not", "\n", '"'],
    ]
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.one_of(WORDS, st.sampled_from(["a", ",", ".", "was"])), max_size=12))
def test_edits_always_give_the_text(profile, words):
    text = " ".join(words)
    result = unprofile.rewrite(text, profile=profile, strength="strong", seed=0)
    assert apply_edits(text, result.edits) == result.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We waited and they ignored us.", "I waited and they ignored me."),
        ("My partner and I waited.", "My partner and I waited."),
        ("She seems to like her job.", "She seems to like her job."),
        ("We split the bill.", "We split the bill."),
        ("We both waited.", "We both waited."),
        ("Maria said she left.", "Maria said she left."),
    ],
)
def test_pronouns_merge_only_where_the_text_stays_true(text, expected):
    assert merge_unchecked(text) == expected


def test_strong_says_we_for_a_couple_and_goes_no_further():
    assert unprofile.rewrite("My wife and I waited.", strength="strong").text == "We waited."
