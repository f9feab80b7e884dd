import pytest

import unprofile
from unprofile.text.edits import apply_edits
from unprofile.text.repair import repairs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It’s a café 😊".encode().decode("latin-1"), "It’s a café 😊"),
        ("It’s late".encode().decode("cp1252"), "It’s late"),
        ("she&#39;s in R&amp;D, he&amp;#x27;s not", "she's in R&D, he's not"),
        ("see https://example.org/?a=1&amp;b=2 and `&lt;`", None),
        ("naïve São Paulo — “fine” & good", None),
    ],
)
def test_repairs(text, expected):
    assert apply_edits(text, repairs(text)) == (expected or text)


def test_edits_are_placed_on_the_text_as_it_was_given():
    text = "my wife&#39;s mail is jo&#64;example.org!!"
    result = unprofile.rewrite(text, method="plain")
    assert result.text == "My partner's mail is [email]."
    assert apply_edits(text, result.edits) == result.text


@pytest.mark.parametrize("mark", ["NA", "n/a", " NULL ", "#N/A", "nan"])
def test_a_missing_value_mark_is_not_a_text(mark):
    result = unprofile.rewrite(mark, method="plain")
    assert (result.text, result.status, result.reason) == (mark, "skipped", "missing value")
