import json
from pathlib import Path

import pytest

from unprofile import InputError
from unprofile.compare import compare
from unprofile.registry import METHODS

CODE = "def calm(texts):\n    return [t.replace('really ', '').replace('!', '.') for t in texts]\n"


def save(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def calmed(text):
    return text.replace("really ", "").replace("!", ".")


def test_a_function_and_a_ready_made_file_join_the_table_and_the_plot(reviews, command):
    Path("mine.py").write_text(CODE)
    save("data.jsonl", reviews)
    save("other.jsonl", [{"text": calmed(row["text"])} for row in reviews])
    call = "compare data.jsonl --attribute side -m python:mine.py:calm --rewritten other.jsonl"
    flags = ["--mask", "email", "--no-neural", "--json", "j", "--plot", "p.svg"]
    status, printed, _ = command(*call.split(), *flags)
    function, file = json.loads(Path("j").read_text())["methods"]
    assert (status, function["name"], file["name"]) == (0, "python:calm", "other.jsonl")
    assert function["audit"]["attribute"] == file["audit"]["attribute"]
    assert file["audit"]["verdict"] == "reduced"
    assert "--method python:mine.py:calm --mask email" in printed
    assert "hiding of stated facts" not in printed
    assert all(name in Path("p.svg").read_text() for name in ("python:calm", "other.jsonl"))


def test_functions_of_one_name_are_told_apart_and_one_that_fails_costs_no_other(reviews):
    methods = [lambda texts: [], lambda texts: list(map(calmed, texts))]
    outputs = {"<b>same</b>": [row["text"] for row in reviews]}
    comparison = compare(reviews, "side", method=methods, rewritten=outputs, neural=False)
    assert (comparison.recommended, comparison.commands) == ("python:<lambda> #2", [])
    page = comparison._repr_html_()
    assert "<td>&lt;b&gt;same" in page and "returned 0 results" in page


def test_an_output_that_is_not_row_for_row_is_refused(reviews):
    with pytest.raises(InputError, match="lacks 1 of the table"):
        compare(reviews, "side", rewritten={"short": reviews[1:]})


def test_all_says_what_it_left_out(reviews, monkeypatch):
    names = ("plain", "llm", "dls", "unmt")
    monkeypatch.setattr("unprofile.compare.candidates.METHODS", {n: METHODS[n] for n in names})
    printed = str(compare(reviews, "side", method="all", sample=20, neural=False))
    assert "Left out: llm (no model is named)." in printed
    assert "Left out: dls, unmt (each takes minutes" in printed


def test_a_language_model_is_named_in_the_report(reviews, chat_server):
    comparison = compare(
        reviews, "side", method="llm", sample=20, neural=False, **chat_server.settings
    )
    assert f"Language model: mock at {chat_server.url}." in comparison.to_dict()["notes"]
    assert " ".join(chat_server.flags) in comparison.commands[-1]
