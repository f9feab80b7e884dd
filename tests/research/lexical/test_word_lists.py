import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile import InputError, Options, Rewriter
from unprofile.methods.base import Row
from unprofile.registry import build_method
from unprofile.text.edits import apply_edits

LISTS = {"north": "big\nale\ni\nodd\n", "south": "large\ntea\nwe\n"}
# big-large 0.8, ale-tea 0.55, i-we 0.65; "odd" has no vector.
VECTORS = """\
big 1 0 0 0 0 0
large 0.8 0.6 0 0 0 0
ale 0 0 1 0 0 0
tea 0 0 0.55 0.835 0 0
i 0 0 0 0 1 0
we 0 0 0 0 0.65 0.76
"""


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    for name, content in [*LISTS.items(), ("vectors", VECTORS)]:
        (folder / name).write_text(content)
    return {"word_lists": [f"{n}={folder / n}" for n in LISTS], "vectors": folder / "vectors"}


@pytest.fixture(scope="module")
def run(sources):
    def run(name, text, label=None, seed=0, **options):
        method = build_method(name, Options(**sources | options))
        return method.rewrite([Row(text, seed, label=label)])[0]

    return run


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sim", "Large TEA, we say: odd tea!"),
        ("sim50", "Large TEA, we say: odd tea!"),
        ("sim60", "Large ALE, we say: odd tea!"),
        ("sim70", "Large ALE, I say: odd tea!"),
    ],
)
def test_sim_keeps_to_its_threshold_with_case_and_punctuation(run, name, expected):
    assert run(name, "Big ALE, I say: odd tea!", " North").text == expected


def test_the_threshold_can_be_replaced(run):
    assert run("sim", "big ale", "north", threshold=0.7).text == "large ale"


def test_i_gets_its_capital_only_in_cased_text(run):
    assert run("sim", "So we left.", "south").text == "So I left."
    assert run("sim", "so we left .", "south").text == "so i left ."


def test_random_draws_from_the_other_list(run):
    found = {run("random", "odd, tea", "north", seed).text for seed in range(30)}
    assert found == {"large, tea", "tea, tea", "we, tea"}


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("A big mug of tea.", "north", "A mug of tea."),
        ("A big mug of tea.", None, "A mug of."),
        ("Big odd dogs bark. I know", "north", "Dogs bark. Know"),
        ("Then I left (big deal), ale, too", "north", "Then left (deal),, too"),
        ("my ale\n  big dog", "north", "my\n  dog"),
        ("Big https://x.org/big `ale`", "north", "https://x.org/big `ale`"),
    ],
)
def test_removal(run, text, label, expected):
    assert run("removal", text, label).text == expected


def test_without_a_label_the_target_is_drawn_once_a_row_or_once_an_author(sources):
    rewriter = Rewriter(method="sim", seed=1, **sources)
    texts = [f"The big and the large one, number {number}" for number in range(60)]
    results = [result.text for result in rewriter.rewrite(texts)]
    assert {text.count("big") for text in results} == {0, 2}
    assert 15 < sum("big" in text for text in results) < 45
    assert rewriter.rewrite(texts[7:8])[0].text == results[7]
    assert len({r.text.count("big") for r in rewriter.rewrite(texts, authors=["x"] * 60)}) == 1


def test_default_vectors_need_no_set_up(run):
    assert run("sim", "A big house", "north", vectors=None).text == "A large house"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_lists_may_be_saved_by_windows_with_counts_and_comments(run, tmp_path, encoding):
    (tmp_path / "list").write_bytes("Café\t12\r\n\r\n# note\r\nIt’s \r\n".encode(encoding))
    lists = [f"x={tmp_path / 'list'}"]
    assert run("removal", "it's my café note", word_lists=lists).text == "my note"


def test_bad_input_is_explained(run, sources, tmp_path):
    (tmp_path / "prose").write_text("big, large, huge\n")
    for options, message in [
        ({"word_lists": ()}, "needs a profile"),
        ({"word_lists": ["north.txt"]}, "CLASS=FILE"),
        ({"word_lists": ["a=missing.txt"]}, "no word list at"),
        ({"word_lists": [f"a={tmp_path / 'prose'}"]}, "one word on each line"),
        ({"word_lists": sources["word_lists"][:1]}, "only one class"),
        ({"label": "west"}, r"known classes \(north, south\)"),
    ]:
        with pytest.raises(InputError, match=message):
            run("random", "big", **options)


PIECES = ["big", "Big", "ALE", "I", "tea", "dog", " ", "  ", "\n", ",", ".", "(", "😀", "`big`"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["random", "removal", "sim"]))
def test_only_words_and_blanks_change(run, pieces, name):
    text = "".join(pieces)
    result = run(name, text)

    def marks(text):
        return [mark for mark in text if not mark.isalpha() and mark != " "]

    assert marks(result.text) == marks(text)
    assert result.text.count("`big`") == text.count("`big`")
    assert apply_edits(text, result.edits) == result.text
    assert all(text[edit.start : edit.end] == edit.before for edit in result.edits)
