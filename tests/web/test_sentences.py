from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile import Edit, Rewrite, Status
from unprofile.methods.plain import Plain
from unprofile.result import Fallback
from unprofile.text.doc import Doc
from unprofile.web.editor.sentences import cover_with_sentences, judge_sentences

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
