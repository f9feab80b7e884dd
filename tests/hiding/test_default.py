"""What a user gets with no option."""

import re

import pytest

from unprofile import Options, Rewriter, rewrite
from unprofile.facts.policy import Policy
from unprofile.registry import policy_of
from unprofile.run.flags import flags_of
from unprofile.text.fact import Fact

POST = "I'm a 34-year-old nurse in Leeds. My mum and my husband Tom love Taylor Swift."


@pytest.mark.parametrize("method", ["none", "plain", "neutral", lambda texts: texts])
def test_every_method_hides_facts_but_not_relatives_or_well_known_names(method):
    result = rewrite(POST, method=method)
    assert not re.search(r"34|nurse|Leeds|husband|Tom|\[", result.text)
    assert re.search(r"My (mum|mom|mother) and my partner love Taylor Swift", result.text)
    assert (result.remains, result.hidden) == ((), ["age", "family", "job", "name", "place"])


def test_a_papers_comparison_system_is_shown_the_facts():
    assert policy_of(Options(method="removal")).kinds == {"email", "handle", "phone"}
    assert "job" in policy_of(Options(method="plain,removal")).kinds


def test_a_kept_kind_stays_as_written_and_is_listed():
    result = rewrite(POST, keep="job,family")
    assert "nurse" in result.text and "husband" in result.text and "Leeds" not in result.text
    assert [fact.text for fact in result.remains] == ["nurse", "husband"]


def test_labels_can_be_had_for_what_the_default_hides():
    assert rewrite("My mum met my wife, and she sang.", method="none", mask_as="label").text == (
        "My mum met my [family], and they sang."
    )


def test_a_word_in_doubt_stays_and_flags_its_row():
    doubt, policy = Fact(0, 5, "ward", "job", score=0.25), Policy.of(Options())
    assert policy.lists(doubt) and not policy.hides(doubt)
    assert flags_of("ward", "rewritten", "", [doubt]) == ["unsure"]


@pytest.mark.parametrize("method", ["none", "neutral"])
@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("My wife sings. She is good.", "My partner sings. They are good."),
        ("My wife sings.\n\nHer voice is good.", "My partner sings.\n\nTheir voice is good."),
        ("He snores. My husband is tired.", "My partner snores. My partner is tired."),
        ("My wife met our son. She left.", "My partner met our son. My partner left."),
        (
            "My wife sings. My sister paints. She is good.",
            "My partner sings. My sister paints. She is good.",
        ),
        ("My wife sings. My sister hates her.", "My partner sings. My sister hates them."),
        ("My wife met a friend. She left.", "My partner met a friend. They left."),
        ("My husband is a good man.", "My partner is a good person."),
        ("My husband sings. He's been tired.", "My partner sings. They have been tired."),
        ("My sister sings. She is good.", "My sister sings. She is good."),
    ],
)
def test_a_partner_is_never_half_hidden(method, text, hidden):
    assert rewrite(text, method=method).text == hidden


def test_a_text_is_tokenised_and_tagged_once(monkeypatch):
    from unprofile.models.tagger import Tagger
    from unprofile.text import doc

    rewriter, scanned, tagged = Rewriter(), [], []
    scan, tag = doc.scan, Tagger.tag
    monkeypatch.setattr(doc, "scan", lambda text: scanned.append(text) or scan(text))
    monkeypatch.setattr(Tagger, "tag", lambda s, t, b: tagged.extend(t) or tag(s, t, b))
    rewriter.rewrite([POST])
    for texts in (scanned, tagged):
        assert [text for text in texts if "Swift." in text] == [POST]


@pytest.mark.parametrize(
    ("text", "gone", "kept"),
    [
        ("I feel like the worst mum ever.", "mum", "parent"),
        ("My fiance is away. His mum came. It rained. She sang.", "His", "She sang"),
        ("My wife is away. Our baby is sick. She cries.", "wife", "She cries"),
        ("I met Tyler Bielenberg in Boise.", "Bielenberg", "I met"),
    ],
)
def test_the_authors_own_facts_are_told_from_those_of_others(text, gone, kept):
    hidden = rewrite(text, method="none").text
    assert gone not in hidden and kept in hidden
