from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile import Edit, Rewrite, Status
from unprofile.methods.plain import Plain
from unprofile.result import Fallback
from unprofile.web.drafts import cover_with_sentences, judge_sentences
from unprofile.web.limits import MAX_DRAFT_LENGTH

WORDS = ["omg", "so", "good", "My husband", "he", "is", "!!!", ".", "?", "😍", "\n", "- ", "lol"]


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=20).map(" ".join))
def test_sentences_cover_the_text_and_cut_no_edit(text):
    edits = Plain().rewrite_text(text).edits
    sentences = cover_with_sentences(text, edits)
    assert "".join(text[s.start : s.end] for s in sentences) == text
    for _, sentence in pairwise(sentences):
        assert not any(edit.start < sentence.start < edit.end for edit in edits)


def test_an_emoji_and_a_list_marker_go_with_their_own_sentences():
    text = "It was good!!! 😍 We left.\n- A point"
    sentences = cover_with_sentences(text, Plain().rewrite_text(text).edits)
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
    body = {"before": "My husband cooks. ", "text": "He is good at it. ", "after": "We eat."}
    (wording,) = client.post("/editor/wordings", json=body).json()["wordings"]
    assert wording["text"] == "They are good at it. "


def test_the_scan_finds_facts_names_places_and_links(client):
    text = "I am 34 years old. My daughter met Maria Lopez in Leeds, see www.example.com"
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
    body = {"text": "The buns in Leeds are sooo yummy!! "}
    answer = start_server(offer=neutral_offer).post("/editor/wordings", json=body).json()
    assert {
        "The buns in Leeds are delicious. ",
        "The buns in Leeds are very good. ",
        "The buns in a city are great. ",
    } <= {wording["text"] for wording in answer["wordings"]}
