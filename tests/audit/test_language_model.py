import json

import pytest

from tests.mock_chat import completion
from unprofile import InputError, ModelError
from unprofile.audit import audit


def by_marker(text):
    a, b = text.count("zzyzx"), text.count("qwerty")
    return "I can't tell." if a == b else f"**{'A' if a > b else 'B'}**."


def test_it_reads_single_texts_and_an_authors_together(chat_server, posts, scrub, save, command):
    rows = posts(120, leak=0.5, rows_an_author=5)
    rows[0]["text"] = f"ann@mail.example {rows[0]['text']}"
    chat_server.reply = by_marker
    call = ["audit", save("a.jsonl", rows), save("b.jsonl", scrub(rows)), "--attribute", "label"]
    call += ["--author", "writer", "--attacker", "llm", "--no-neural", "--json", "report.json"]
    assert command(*call, *chat_server.flags)[0] == 0
    with open("report.json") as file:
        report = json.load(file)
    scores = {
        (found["attacker"], found["condition"], found["pooled"]): found["balanced_accuracy"]
        for found in report["attribute"]["attackers"]
    }
    together = scores["llm:mock, read together", "original", True]
    assert together > scores["llm:mock", "original", False] > 65
    assert scores["llm:mock", "frozen", False] == 50
    assert ("ngrams", "retrained", False) in scores
    assert any("blind guesses" in note for note in report["notes"])
    assert not any("ann@" in passage for passage in chat_server.passages)


OVERFLOW = (400, {"message": "This model's maximum context length is 512 tokens."}, {})


def test_a_row_with_no_answer_is_never_scored_as_a_miss(chat_server):
    failures = {"Huge": OVERFLOW, "Wordy": completion("The author is", "length"), "Mute": ""}
    # The long ones can be read in parts.
    openings = [*failures, "It rained. " * 50, "It snowed. " * 30, "Fine", "Well", "Good"]
    rows = [
        {"text": f"{opening} at {n} o'clock, {word}", "label": label}
        for label, word in [("a", "zzyzx"), ("b", "qwerty")]
        for n in range(6)
        for opening in openings
    ]
    chat_server.reply = lambda text: (
        OVERFLOW if len(text) > 250 else failures.get(text.split()[0], by_marker(text))
    )
    call = {"attribute": "label", "attackers": "llm", "neural": False, **chat_server.settings}
    report = audit(rows, rows, **call).to_dict()
    found = [s for s in report["attribute"]["attackers"] if s["attacker"] == "llm:mock"]
    assert [score["balanced_accuracy"] for score in found] == [100, 100]
    assert any("36 of 96 texts. They are left out" in note for note in report["notes"])
    chat_server.reply = lambda text: OVERFLOW if "zzyzx" in text else by_marker(text)
    with pytest.raises(ModelError, match="no answer for most texts"):
        audit(rows, rows, **call)


def test_a_remote_model_needs_a_say_and_is_named_in_the_report(chat_server, posts):
    rows, chat_server.reply = posts(30), by_marker
    call = {"attribute": "label", "attackers": "llm:big:cloud", "llm_url": chat_server.url}
    with pytest.raises(InputError, match="off this machine"):
        audit(rows, rows, neural=False, **call)
    report = audit(rows, rows, neural=False, llm_remote=True, **call)
    assert f"big:cloud at {chat_server.url}" in report.to_html(text=False)
    assert report._repr_html_().startswith("<iframe")


def test_a_model_that_never_guesses_is_not_taken_for_safety(chat_server, posts):
    chat_server.reply_in_turn("I won't guess.")
    with pytest.raises(ModelError, match="named no class"):
        audit(posts(30), posts(30), attribute="label", attackers="llm", **chat_server.settings)
