import random

import pytest

from unprofile.text.sentences import split_sentences
from unprofile.text.spans import find_spans


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Mr. Lee paid $3.50. He left!", ["Mr. Lee paid $3.50.", "He left!"]),
        ("it was ok . i left ! why ? no idea", ["it was ok .", "i left !", "why ?", "no idea"]),
        ("we met dr. lee at 5 p.m. today. fine", ["we met dr. lee at 5 p.m. today.", "fine"]),
        ("Good:\r\n- cheap\r\n 2. close\n> [x] done", ["Good:", "cheap", "close", "done"]),
        ("Run ```a. B\nc``` now. 😍 Done.", ["Run ```a. B\nc``` now.", "😍 Done."]),
        ('"Stop!" he said. "Why?" I left.', ['"Stop!" he said.', '"Why?"', "I left."]),
        ("Well... maybe... No . . . Yes.", ["Well... maybe...", "No . . .", "Yes."]),
        ("Sgt. Lee is at No. 5. I said no. Go", ["Sgt. Lee is at No. 5.", "I said no.", "Go"]),
        ("It was me. (I know.) Sorry", ["It was me.", "(I know.)", "Sorry"]),
        ("很好。谢谢！", ["很好。", "谢谢！"]),
        ("left\tright", ["left", "right"]),
        (" \n", []),
    ],
)
def test_sentences(text, sentences):
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


def test_no_word_is_lost_and_no_span_is_cut():
    parts = [
        "The end",
        "ok",
        ".",
        ". ",
        "! ",
        " ",
        "\n",
        "\r\n",
        "😍",
        "\ud800",
        '"',
        "`a. B`",
        "é",
    ]
    draw = random.Random(0)
    for _ in range(300):
        text = "".join(draw.choices(parts, k=20))
        found = split_sentences(text)
        edges = [edge for sentence in found for edge in sentence]
        assert edges == sorted(edges)
        assert "".join(text[a:b] for a, b in found).replace(" ", "") == "".join(text.split())
        assert not any(span.start < edge < span.end for span in find_spans(text) for edge in edges)


def test_a_very_long_line_is_split_throughout():
    assert len(split_sentences("The soup was cold. " * 3000)) == 3000
