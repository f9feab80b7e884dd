import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile.facts.tells import find_tells


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("Well, I'm 34 and tired.", "age", "I'm 34"),
        ("i am twenty-two years old", "age", "i am twenty-two years old"),
        ("I just turned 40!", "age", "I just turned 40"),
        ("Im in my late 20s", "age", "in my late 20s"),
        ("Me (25F) and a friend", "age and gender", "(25F)"),
        ("As a single mother I know.", "gender", "As a single mother"),
        ("i 'm a guy who cooks", "gender", "i 'm a guy"),
        ("I’m six months pregnant.", "pregnancy", "I’m six months pregnant"),
        ("MY HUSBAND agreed", "partner", "MY HUSBAND"),
        ("It was my ex-wife's idea", "partner", "my ex-wife"),
        ("Our two-year-old daughter slept.", "relative", "Our two-year-old daughter"),
    ],
)
def test_a_tell_is_found(text, kind, words):
    assert [(span.kind, text[span.start : span.end]) for span in find_tells(text)] == [
        (kind, words)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "I'm 20 minutes away.",
        "I'm 99.9% sure, and I am 100 percent ready.",
        "I'm a fan of the girl next door.",
        "She is pregnant, and her husband is 34.",
        "My motherboard and my song.",
        "Run `echo my wife` first.",
        "He acts as a man would, or dressed as a woman.",
    ],
)
def test_other_sentences_are_left_alone(text):
    assert find_tells(text) == []


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["I'm", "a", "my", "wife", "25", "(", "f)", "man", ".", "😀"])))
def test_spans_are_sorted_and_disjoint(words):
    text = " ".join(words)
    ends = [end for span in find_tells(text) for end in span[:2]]
    assert [0, *ends, len(text)] == sorted([0, *ends, len(text)])
