import json
import re
from pathlib import Path

import pytest

from tests.facts.markup import unmark
from unprofile import InputError, Rewrite, Rewriter, Status, rewrite
from unprofile.hiding.numbering import Numbering
from unprofile.text.edits import apply_edits, diff_edits

DATA = Path(__file__).parents[1] / "data"


def cases(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


def masked(text, **settings):
    result = rewrite(text, **{"method": "none", "mask": "all", **settings})
    assert apply_edits(text, result.edits) == result.text
    return result.text


@pytest.mark.parametrize("case", cases("identifiers.jsonl"), ids=lambda case: case["id"])
def test_identifiers_are_masked_however_they_are_typed(case):
    text = masked(case["text"], mask=case.get("flags", [])[1:] or "email")
    assert [pattern for pattern in case["keep"] if not re.search(pattern, text)] == []
    assert [pattern for pattern in case["absent"] if re.search(pattern, text)] == []


def test_masking_wins_over_markup():
    text = "See `pat@example.org`, [me](https://example.org/@kim_w?to=kim%40example.org)."
    assert (
        masked(text, mask="email")
        == "See `[email]`, [me](https://example.org/[handle]?to=[email])."
    )


@pytest.mark.parametrize("style", ["label", "numbered", "general"])
@pytest.mark.parametrize("method", ["none", "neutral"])
def test_no_fact_of_a_whole_post_is_left(method, style):
    for post in cases("posts.jsonl"):
        text = masked(post["text"], method=method, mask_as=style)
        words = [fact["text"] for fact in post["facts"]]
        assert [word for word in words if re.search(rf"(?i)\b{word}\b", text)] == []


def test_named_kinds_alone_are_masked_and_the_rest_is_listed():
    result = rewrite("I'm a nurse in Leeds, at kim@example.org", method="none", mask="email")
    assert result.text == "I'm a nurse in Leeds, at [email]"
    assert [(f.kind, f.text) for f in result.remains] == [("job", "nurse"), ("place", "Leeds")]


def test_what_remains_is_given_in_its_new_place_and_words():
    result = rewrite("omg my mum's sooo proud of Zorvath's work in leeds", mask="email")
    assert [fact.kind for fact in result.remains] == ["family", "name", "place"]
    assert [result.text[fact.start : fact.end] for fact in result.remains[1:]] == [
        "Zorvath",
        "Leeds",
    ]


def test_all_leaves_a_kept_kind():
    assert masked("I'm a nurse in Leeds.", keep="job") == "I'm a nurse in [place]."


def test_a_well_known_name_is_masked_with_its_kind_but_listed_only_on_request():
    text = "I love Taylor Swift, and so does my friend Zorvath."
    assert masked(text, mask="name") == "I love [name], and so does my friend [name]."
    assert [fact.text for fact in rewrite(text, method="none", mask="id").remains] == ["Zorvath"]
    remains = rewrite(text, method="none", mask="id", find_names=True).remains
    assert [(f.text, f.is_public) for f in remains] == [("Taylor Swift", True), ("Zorvath", False)]


def test_nearly_all_hard_facts_are_masked():
    def holds(case):
        names = (flag[2:].replace("-", "_") for flag in case["flags"][::2])
        text = masked(case["text"], **dict(zip(names, case["flags"][1::2], strict=True)))
        is_kept = all(re.search(pattern, text) for pattern in case["keep"])
        return is_kept and not any(re.search(pattern, text) for pattern in case["absent"])

    # Which few fail differs between processors.
    failed = [case["id"] for case in cases("facts.jsonl") if not holds(case)]
    assert len(failed) <= 4, failed


def test_an_answer_is_read_with_its_question():
    rewriter, turns = Rewriter(method="none", mask="all"), ["How old are you?", "Forty-two."]
    assert rewriter.rewrite(turns, documents=[1, 1])[1].text == "[age]."
    turns[0] = "How many chairs do we need?"
    assert rewriter.rewrite(turns, documents=[1, 1])[1].text == "Forty-two."


def test_a_change_of_case_and_spacing_is_no_rewrite():
    result = rewrite("the soup  was good.", method="plain")
    assert (result.text, result.status) == ("The soup was good.", Status.UNCHANGED)


def test_one_person_has_one_number():
    text = "Tom Baker met Ann Baker in Leeds. Tom went from Leeds to York, Mrs Baker told [name 1]."
    assert masked(text, mask_as="numbered") == (
        "[name 2] met [name 3] in [place 1]. [name 2] went from [place 1] to [place 2], "
        "[name 3] told [name 1]."
    )


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("{Robert}, known as {Bob}, met {Ann} or {Bob}.", [1, 1, 2, 1]),
        ("{Margaret} (or {Peggy} for short) left. {Peggy} wrote.", [1, 1, 1]),
        ("Ask {Ann} or {Bob}.", [1, 2]),
        ("{Sam Ito} came with his mother, {Mrs Ito}. {Sam} left.", [1, 2, 1]),
        ("{Jo B.} and {Jo T.} came, and {Jo B.} left.", [1, 2, 1]),
    ],
)
def test_the_words_around_two_names_say_whether_they_are_one_person(text, numbers):
    plain, facts = unmark(text.replace("{", "{name:"))
    assert Numbering().masks(plain, facts) == [f"[name {number}]" for number in numbers]


def test_passages_of_a_document_share_numbers_and_names():
    texts = ["Sarah met my friend Rose.", "Rose agreed.", "Gareth did not."]
    rewriter = Rewriter(method="none", mask="name", mask_as="numbered")
    assert [result.text for result in rewriter.rewrite(texts, documents=[1, 1, 2])] == [
        "[name 1] met my friend [name 2].",
        "[name 2] agreed.",
        "[name 1] did not.",
    ]


@pytest.mark.parametrize(
    ("text", "vaguer"),
    [
        ("My sister is a nurse in Leeds.", "My sibling is a healthcare worker in a city."),
        ("I'm a 34-year-old nurse in Leeds.", "I work in healthcare in a city."),
        ("She told my husband Tom.", "She told my partner."),
        ("My wife (34F) is away.", "My partner is away."),
        ("i have anxiety and ibs", "i have health problems"),
    ],
)
def test_what_the_tagger_finds_gets_vaguer_words(text, vaguer):
    assert masked(text, mask_as="general") == vaguer


@pytest.fixture
def terms(tmp_path):
    def write(content):
        (tmp_path / "terms.txt").write_bytes(content.encode())
        return tmp_path / "terms.txt"

    return write


def test_terms_are_masked_in_any_case_and_under_their_kind(terms):
    path = terms("\ufeff# Ours\r\nProject Blue-Jay\r\n\r\nplace: the Annexe\r\n")
    text = masked("PROJECT BLUE JAY moved to the annexe, blue jay too.", mask="email", terms=path)
    assert text == "[term] moved to [place], blue jay too."


def test_a_kept_term_is_touched_by_no_mask_and_no_method(terms):
    path = terms("keep: my wife\nkeep: SOOO GOOD\nkeep: help@example.org\nkeep: kim\n")
    text = "my wife found it SOOO GOOD!!! Mail help@example.org or kim@example.org."
    assert masked(text, method="plain", mask="family", terms=path) == (
        "my wife found it SOOO GOOD. Mail help@example.org or [email]."
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "lists no terms"), ("a\nkeep: A", "Line 2 .* both"), ("name: !", "holds no word")],
)
def test_a_faulty_file_of_terms_is_refused(terms, content, cause):
    with pytest.raises(InputError, match=cause):
        Rewriter(method="none", terms=terms(content))


class Replacing:
    """A method that does harm."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    def rewrite(self, rows):
        changed = [(row.text, row.text.replace(self.old, self.new)) for row in rows]
        return [Rewrite.from_edits(old, diff_edits(old, new, "harm")) for old, new in changed]


@pytest.mark.parametrize(
    ("harm", "text", "status"),
    [
        (("[job]", "job"), "I am a [job] and we like it.", Status.FALLBACK),
        (("we like", "my wife likes"), "I am a [job] and my [family] likes it.", Status.REWRITTEN),
    ],
)
def test_no_method_can_damage_a_mask_or_bring_in_a_fact(monkeypatch, harm, text, status):
    monkeypatch.setattr("unprofile.rewriter.build_method", lambda *_: Replacing(*harm))
    result = rewrite("I am a nurse and we like it.", method="none", mask="job,family")
    assert (result.text, result.status, result.remains) == (text, status, ())
