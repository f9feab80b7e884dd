"""The method around the translator, with a scripted translator and the real checks."""

import random
from types import SimpleNamespace

import pytest

from unprofile import Options, Status, UnprofileError
from unprofile.methods.backtranslate import BackTranslate
from unprofile.methods.backtranslate.pieces import MAX_TOKENS
from unprofile.methods.base import Row
from unprofile.models.translation.routes import Route
from unprofile.models.translation.translator import Translation
from unprofile.text.edits import apply_edits


class Scripted:
    """Copies text into the pivot. On the way back it answers from `script`, or copies again."""

    beam = 1
    vocabulary = SimpleNamespace(encode=str.split, can_write=str.isascii)

    def __init__(self, script):
        self.script, self.sent = script, []

    def translate(self, texts, source, target, beam=1, count=1):
        if source == "en":
            self.sent += [(target, text) for text in texts]
        answers = [self.script.get((source, text), [text])[:count] for text in texts]
        return [[Translation(text, text.split(), True) for text in some] for some in answers]


def run(texts, script=None, **settings):
    translator = Scripted(script or {})
    routes = [Route(pivot, translator, translator, "scripted") for pivot in ("es", "fr")]
    method = BackTranslate(routes, Options(**{"method": "backtranslate", **settings}))
    results = method.rewrite([Row(text) for text in texts])
    for text, result in zip(texts, results, strict=True):
        assert apply_edits(text, result.edits) == result.text
    return results, translator.sent


GOOD, BETTER, FLIPPED = "The food was excellent.", "The food was great.", "The food was not great."


def test_only_failures_go_to_the_next_pivot_and_repeats_go_once():
    other = "The room was large."
    script = {("es", GOOD): [FLIPPED], ("fr", GOOD): [BETTER], ("es", other): ["The room was big."]}
    results, sent = run([GOOD, other, f"{other} {GOOD}"], script)
    assert [r.text for r in results] == [BETTER, "The room was big.", f"The room was big. {BETTER}"]
    assert sent == [("es", GOOD), ("es", other), ("fr", GOOD)]


def test_wrapped_lines_travel_as_one_sentence_and_keep_their_breaks():
    script = {("es", "We had a room on the top floor."): ["We had a room on the highest floor."]}
    results, sent = run(
        ["We had a room on the\r\ntop floor.", "we bought milk\nwe sold eggs"], script
    )
    assert results[0].text == "We had a room on the\r\nhighest floor."
    assert ("es", "We bought milk.") in sent


def test_fragments_are_not_translated_unless_unchecked():
    results, sent = run(["Card only."])
    assert (sent, results[0].status) == ([], Status.FALLBACK)
    assert results[0].reason.endswith("fragment")
    assert run(["Card only."], verify=False)[1] == [("es", "Card only.")]


def test_a_later_hypothesis_is_taken_when_the_first_fails():
    script = {("es", GOOD): [FLIPPED, BETTER], ("fr", GOOD): [FLIPPED]}
    assert run([GOOD], script, beam=2)[0][0].text == BETTER


@pytest.mark.parametrize(
    ("action", "ending"), [("plain", "It was good."), ("keep", "It was good!!"), ("blank", "")]
)
def test_a_sentence_with_no_acceptable_candidate_is_flagged(action, ending):
    bad = {(pivot, "It was good!!"): ["It was not good!"] for pivot in ("es", "fr")}
    (result,), _ = run(
        [f"{GOOD} It was good!!"], {("es", GOOD): [BETTER], **bad}, on_failure=action
    )
    assert (result.text, result.status) == (f"{BETTER} {ending}", Status.FALLBACK)
    assert result.reason.endswith(": negation")


def test_failure_may_be_an_error_that_does_not_quote_the_text():
    script = {(pivot, GOOD): [FLIPPED] for pivot in ("es", "fr")}
    with pytest.raises(UnprofileError, match="negation") as caught:
        run([GOOD], script, on_failure="error")
    assert "food" not in str(caught.value)


def test_without_checks_the_first_candidate_stands():
    assert run([GOOD], {("es", GOOD): [FLIPPED]}, verify=False)[0][0].text == FLIPPED


def test_it_does_not_undo_plain():
    partner, plain = "My partner said they are happy.", "It is a big room."
    script = {
        ("es", partner): ["My husband said he is happy."],
        ("fr", partner): ["My wife said they are happy."],
        ("es", plain): ["It's a very large room!"],
    }
    results, _ = run([partner, plain], script, method="plain,backtranslate")
    assert [result.text for result in results] == [partner, "It is a very large room."]


def test_protected_text_is_hidden_and_comes_back_exactly():
    text = "Ask {{name}} for the jalapeño dip at https://example.org/A?b=1 for 5€ 😍"
    seen = "Ask ZQ for the jalapeno dip at ZX for ZK"
    script = {("es", seen): ["Request from Zq the Jalapeno dip at ZX for ZK."]}
    (result,), sent = run([text], script, verify=False)
    assert sent == [("es", seen)]
    assert result.text == text.replace("Ask {{name}} for", "Request from {{name}}")


@pytest.mark.parametrize("answer", ["Send ZQ.", "Send ZX to ZQ.", "Send ZQ to ZX and ZX."])
def test_lost_moved_or_doubled_protected_text_fails_even_without_checks(answer):
    script = {(pivot, "Send ZQ to ZX."): [answer] for pivot in ("es", "fr")}
    (result,), _ = run(["Send %d to %s."], script, verify=False)
    assert (result.text, result.status) == ("Send %d to %s.", Status.FALLBACK)


def test_list_items_keep_their_shape():
    script = {("es", "cheap"): ["Inexpensive."], ("es", "Good:"): ["Fine."]}
    (result,), _ = run(["Good:\r\n  - cheap\r\n\r\n1. 42"], script, verify=False)
    assert result.text == "Fine:\r\n  - inexpensive\r\n\r\n1. 42"


def test_a_long_sentence_is_cut_at_clauses_and_all_of_it_is_sent():
    text = ", ".join(f"then we walked past house number {number}" for number in range(60))
    _, sent = run([text], verify=False)
    pieces = [piece for _, piece in sent]
    assert " ".join(pieces) == text
    assert max(len(piece.split()) for piece in pieces) <= MAX_TOKENS
    assert all(piece.endswith(",") for piece in pieces[:-1])


def test_a_foreign_sentence_is_not_sent():
    (result,), sent = run([f"{GOOD} Das Essen war kalt und sehr teuer."], verify=False)
    assert sent == [("es", GOOD)]
    assert result.reason.endswith("not English")


def test_a_translator_that_copies_leaves_any_text_as_it_was():
    parts = ["the dog", "Ann", "ZQ", "zx", ". ", ", ", " ", "\n", "- ", "é", "😍", "`a b`", "%s"]
    parts += ["&amp;", "\ud800", "\ue000", "ñu", "café", "cafe", "7", "_", "\t", "www.a.org"]
    draw = random.Random(0)
    texts = ["".join(draw.choices(parts, k=draw.randint(1, 25))) for _ in range(500)]
    results, _ = run(texts, verify=False, on_failure="keep")
    assert [result.text for result in results] == texts
    assert not any(result.reason.endswith("protected text") for result in results)


def test_a_round_trip_in_the_authors_words_is_a_last_resort():
    echo = "The food was excellent!"
    assert run([GOOD], {("es", GOOD): [echo], ("fr", GOOD): [BETTER]})[0][0].text == BETTER
    assert run([GOOD], {("es", GOOD): [echo], ("fr", GOOD): [FLIPPED]})[0][0].text == echo
    (result,), _ = run(["it was n't bad ."])
    assert (result.text, result.status) == ("it was n't bad .", Status.UNCHANGED)
