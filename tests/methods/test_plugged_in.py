"""The user's own methods, wherever a method's name can stand."""

import json
import threading
from pathlib import Path

import pytest

from unprofile import InputError, Options, Status, rewrite
from unprofile.run import rewrite_file
from unprofile.text.edits import apply_edits
from unprofile.user_code import installed_methods
from unprofile.web.engine import Engine
from unprofile.web.schema import Choices
from unprofile.web.warm_up import load_offer

CODE = "def Simplify(texts):\n    return [t.replace('purchased', 'bought') for t in texts]\n"
NAME = "python:My Method.py:Simplify"


def simplify(texts):
    return [text.replace("purchased", "bought") for text in texts]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("My Method.py").write_text(CODE)
    Path("in.jsonl").write_text("".join(f'{{"text": "I purchased {n} pens."}}\n' for n in range(4)))
    return tmp_path


@pytest.fixture
def installed(folder, monkeypatch):
    Path("tiny_method.py").write_text(CODE)
    (package := folder / "tiny_method-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: tiny-method\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[unprofile.methods]\nTiny = tiny_method:Simplify\n")
    monkeypatch.syspath_prepend(folder)
    installed_methods.cache_clear()
    yield
    installed_methods.cache_clear()


@pytest.mark.parametrize("method", [simplify, NAME, "python:tiny_method:Simplify", "tiny"])
def test_it_gets_masking_edits_and_statuses(installed, method):
    texts = ["I purchased it from ann@mail.example.", "Fine.", None]
    results = rewrite(texts, method=method)
    assert [result.text for result in results] == ["I bought it from [email].", "Fine.", ""]
    assert [result.status for result in results] == ["rewritten", "unchanged", "skipped"]
    assert apply_edits(texts[0], results[0].edits) == results[0].text
    assert rewrite("i purchased it!!", method=["plain", method]).text == "I bought it."


def test_its_meaning_is_checked_on_request():
    def careless(texts):
        return [text.replace("not ", "") for text in simplify(texts)]

    text = "I purchased soup. It was not good."
    assert rewrite(text, method=careless).text == "I bought soup. It was good."
    checked = rewrite(text, method=careless, check_meaning=True)
    assert (checked.text, checked.status) == ("I bought soup. It was not good.", Status.FALLBACK)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda texts: texts[1:], "returned 1 results for 2 texts"),
        (lambda texts: texts.clear() or texts, "returned 0 results for 2 texts"),
        (lambda texts: None, "type NoneType"),
        (lambda texts: "ab", "type str"),
        (lambda texts: [None, None], "a result of type NoneType"),
        (lambda texts: (1 / 0 for _ in texts), r"ZeroDivisionError at .*test_plugged_in.py:\d+"),
    ],
)
def test_a_wrong_return_names_the_function(function, message):
    with pytest.raises(InputError, match=f"python:<lambda> .*{message}"):
        rewrite(["One thing.", "Another thing."], method=function)


@pytest.mark.parametrize("name", ["python:", "python:none.py:f", "python:My Method.py:other", 7])
def test_a_wrong_name_is_explained(folder, name):
    with pytest.raises(InputError, match=r"function|FUNCTION"):
        rewrite("Some text.", method=[name])


def test_a_failure_loses_nothing_and_the_mended_file_goes_on(folder, command):
    Path("My Method.py").write_text(CODE.replace("in texts]", "in texts if '3' not in t]"))
    Path("out.jsonl").write_text("old")
    call = ["rewrite", "in.jsonl", "-o", "out.jsonl", "-m", NAME, "--chunk-size", 2, "--force"]
    status, _, messages = command(*call)
    assert (status, NAME in messages, Path("out.jsonl").read_text()) == (2, True, "old")
    Path("My Method.py").write_text(CODE.replace("bought", "got"))
    assert command(*call, "--resume")[0] == 0
    verbs = [
        json.loads(line)["text"].split()[1] for line in Path("out.jsonl").read_text().splitlines()
    ]
    assert verbs == ["bought", "bought", "got", "got"]


def test_workers_run_a_file_and_a_lambda(folder):
    options = Options(method=[NAME, lambda texts: [text.upper() for text in texts]])
    rewrite_file("in.jsonl", "out.jsonl", options, workers=2, chunk_size=1)
    assert Path("out.jsonl").read_text().count("I BOUGHT") == 4
    lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent to another process"):
        rewrite_file("in.jsonl", "no.jsonl", Options(method=lambda t: lock and t), workers=2)


def test_the_server_offers_an_installed_method_and_no_request_names_code(installed):
    Path("trap.py").write_text("open('ran', 'w').close()")
    engine = Engine()
    offer = load_offer(engine, chains=["tiny"], find_names=False)
    assert "tiny" in offer.controls()["methods"]
    with pytest.raises(InputError, match="not started with"):
        offer.resolve(Choices(method="plain,python:trap.py:f"))
    with pytest.raises(InputError, match="entry point"):
        load_offer(engine, chains=["python:trap.py:f"])
    engine.close()
    assert not Path("ran").exists()
