from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile.text.edits import Edit, apply_edits, compose_edits, diff_edits

TEXTS = st.text("ab .😀", max_size=12)


def edits_of(data, text):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=8)))
    return [
        Edit(start, end, text[start:end], data.draw(TEXTS), "test")
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
    ]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(TEXTS, st.data())
def test_composed_edits_equal_the_two_steps(text, data):
    first = edits_of(data, text)
    middle = apply_edits(text, first)
    second = edits_of(data, middle)
    composed = compose_edits(text, first, second)
    assert apply_edits(text, composed) == apply_edits(middle, second)
    assert all(text[edit.start : edit.end] == edit.before for edit in composed)


@settings(derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_a_diff_turns_one_text_into_the_other(before, after):
    assert apply_edits(before, diff_edits(before, after, "test")) == after


def test_overlapping_edits_keep_both_reasons():
    first = [Edit(0, 5, "yummy", "tasty", "spelling")]
    second = [Edit(0, 5, "tasty", "great", "common wording")]
    assert compose_edits("yummy", first, second) == (
        Edit(0, 5, "yummy", "great", "spelling, common wording"),
    )
