import pandas as pd
import pytest

import unprofile
from unprofile import InputError, Options, Rewriter, Status, rewriter
from unprofile.text.edits import apply_edits


def test_a_string_a_list_and_a_column():
    assert unprofile.rewrite("sooo good!!", method="plain").text == "Good."
    column = pd.DataFrame({"text": ["thx!", None, float("nan")]})["text"]
    for texts in (column, column.astype("string"), list(column)):
        results = unprofile.rewrite(texts, method="plain")
        assert [result.text for result in results] == ["Thank you.", "", ""]


@pytest.mark.parametrize(
    ("text", "output", "status", "reason"),
    [
        ("It rained.", "It rained.", Status.UNCHANGED, "nothing to change"),
        (" ", " ", Status.SKIPPED, "empty"),
        ("42", "42", Status.SKIPPED, "no words"),
        ("202-555-0143", "[phone]", Status.REWRITTEN, ""),
        ("Пишите мне на sample@example.org!!", "Пишите мне на [email]!!", "skipped", "not English"),
    ],
)
def test_statuses(text, output, status, reason):
    result = unprofile.rewrite(text, method="plain")
    assert (result.text, result.status, result.reason) == (output, status, reason)
    assert apply_edits(text, result.edits) == output


def test_masking_can_be_widened_and_narrowed():
    text = "Ask Maria Lopez at @desk or on https://example.org today."
    assert (
        unprofile.rewrite(text, method="plain", mask="url,name", keep="handle").text
        == "Ask [name] at @desk or on [url] today."
    )


def test_a_recommended_method_refuses_labels():
    with pytest.raises(InputError, match="never sees a row's label"):
        Rewriter(method="plain").rewrite(["Fine."], labels=["a"])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"method": "plane"}, "Unknown method 'plane'"),
        ({"strength": "max"}, "light, standard, strong"),
        ({"mask": "email", "keep": "email"}, "both masked and kept"),
        ({"beam": 0}, "from 1 to"),
    ],
)
def test_wrong_settings_name_their_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        Rewriter(**settings)


def test_wrong_texts_name_their_cause(monkeypatch):
    plain = Rewriter(method="plain")
    with pytest.raises(InputError, match="Text 2 is of type int"):
        plain.rewrite(["a", 1])
    with pytest.raises(InputError, match="one column"):
        plain.rewrite(pd.DataFrame({"text": ["a"]}))
    monkeypatch.setattr(rewriter, "MAX_TEXT_LENGTH", 3)
    with pytest.raises(InputError, match="the limit is 3"):
        plain.rewrite(["long"])


def test_the_seed_is_not_shown():
    assert "31337" not in repr(Options(seed=31337))
