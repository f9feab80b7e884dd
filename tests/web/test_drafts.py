from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile import Edit, Rewrite, Status
from unprofile.facts.finder import Finder
from unprofile.methods.plain import Plain
from unprofile.result import Fallback
from unprofile.text.doc import Doc
from unprofile.text.fact import Fact
from unprofile.web.drafts import cover_with_sentences, judge_sentences
from unprofile.web.limits import MAX_DRAFT_LENGTH
from unprofile.web.wordings import Passage

WORDS = ["omg", "so", "good", "My husband", "he", "is", "!!!", ".", "?", "😍", "\n", "- ", "lol"]


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=20).map(" ".join))
def test_sentences_cover_the_text_and_cut_no_edit(text):
    edits = Plain().rewrite_doc(Doc(text)).edits
    sentences = cover_with_sentences(text, edits)
    assert "".join(text[s.start : s.end] for s in sentences) == text
    for _, sentence in pairwise(sentences):
        assert not any(edit.start < sentence.start < edit.end for edit in edits)


def test_an_emoji_and_a_list_marker_go_with_their_own_sentences():
    text = "It was good!!! 😍 We left.\n- A point"
    sentences = cover_with_sentences(text, Plain().rewrite_doc(Doc(text)).edits)
    parts = [text[s.start : s.end].strip() for s in sentences]
    assert parts == ["It was good!!! 😍", "We left.", "- A point"]


def test_only_the_sentence_that_fell_back_is_blamed():
    earlier = [Edit(0, 4, "This", "That one", "plain")]
    fallback = Fallback(18, 31, "why").before(earlier)
    assert (fallback.start, fallback.end) == (14, 27)
    result = Rewrite("That one is easy. This is hard.", Status.FALLBACK, "", earlier, (fallback,))
    sentences = judge_sentences("This is easy. This is hard.", result)
    assert [(s.status, s.reason) for s in sentences] == [("rewritten", ""), ("fallback", "why")]


def test_a_wording_knows_the_sentences_before_it(client):
    body = {"before": "My husband is here. ", "text": "He is good at it. ", "after": "We eat."}
    (wording,) = client.post("/editor/wordings", json=body).json()["wordings"]
    assert wording["text"] == "They are good at it. "


def test_a_wording_holds_no_fact_that_is_hidden_together_with_its_neighbour(engine, offer):
    passage = Passage("We had soup. I'm ", "34 and I live in Leeds.", " It rained.")
    assert passage.rewritten(engine, offer.defaults) == "I live in a city."


def scanned(client, text, **settings):
    """The words that are marked, and those that the settings hide."""
    scan = client.post("/editor/scan", json={"text": text, "original": text, **settings}).json()
    return [[text[f["start"] : f["end"]] for f in scan[key]] for key in ("findings", "to_hide")]


def test_the_scan_follows_the_settings_and_passes_over_vaguer_words(client):
    assert scanned(client, "My partner is a healthcare worker in a city.") == [[], []]
    assert scanned(client, "I live in Leeds.") == [["Leeds"], ["Leeds"]]
    assert scanned(client, "I live in Leeds.", mask="email") == [["Leeds"], []]


@pytest.mark.parametrize("is_marked", [True, False])
def test_no_names_changes_what_is_marked_and_not_what_is_hidden(start_server, offer, is_marked):
    client = start_server(offer=replace(offer, marks_public_names=is_marked))
    text, names = "I love Taylor Swift.", ["Taylor Swift"]
    assert scanned(client, text) == [names * is_marked, []]
    assert scanned(client, text, mask="name") == [names * is_marked, names]


def test_an_unsure_word_is_marked_and_hidden_only_on_request(client, monkeypatch):
    text, fact = "I saw Reading.", Fact(6, 13, "Reading", "place", score=0.2)
    monkeypatch.setattr(Finder, "find", lambda self, docs: [[fact]])
    scan = client.post("/editor/scan", json={"text": text, "original": text}).json()
    assert ([found["is_unsure"] for found in scan["findings"]], scan["to_hide"]) == ([True], [])
    hidden = client.post("/editor/hide", json={"text": text, "starts": [6], "style": "label"})
    assert hidden.json() == {"text": "I saw [place]."}


def test_the_scan_finds_facts_names_places_and_links(client):
    text = "I am 34 years old. My husband met Maria Lopez in Leeds, see www.example.com"
    scan = client.post("/editor/scan", json={"text": text, "original": text}).json()
    found = {f["kind"]: text[f["start"] : f["end"]] for f in scan["findings"]}
    assert set(found) == {"age", "family", "name", "place", "url"}
    assert (found["name"], found["place"]) == ("Maria Lopez", "Leeds")
    assert scan["signal"] is None


def test_a_text_too_long_for_the_editor_is_refused(client):
    answer = client.post("/editor/draft", json={"text": "a" * (MAX_DRAFT_LENGTH + 1)})
    assert answer.status_code == 413
    assert "20,000" in answer.text


def test_other_wordings_hold_the_cores_alternatives_and_vaguer_facts(start_server, neutral_offer):
    body = {"text": "The buns in Leeds are sooo yummy!! ", "mask": "email"}
    answer = start_server(offer=neutral_offer).post("/editor/wordings", json=body).json()
    assert {
        "The buns in Leeds are delicious. ",
        "The buns in Leeds are very good. ",
        "The buns in a city are great. ",
    } <= {wording["text"] for wording in answer["wordings"]}


def test_no_other_wording_brings_a_hidden_fact_back(start_server, neutral_offer):
    body = {"before": "We had soup. ", "text": "I'm 34 and my wife and I are sooo happy in Leeds!!"}
    answer = start_server(offer=neutral_offer).post("/editor/wordings", json=body).json()
    wordings = " ".join(wording["text"] for wording in answer["wordings"])
    assert "partner" in wordings
    assert [fact for fact in ("34", "wife", "Leeds") if fact in wordings] == []
