import json
import logging
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from unprofile import Edit, rewrite
from unprofile.rewriter import Rewriter
from unprofile.text.edits import apply_edits
from unprofile.web import limits
from unprofile.web.engine import Engine

JSON = {"Content-Type": "application/json"}
SECRET = "My Secret Sentence"


def post(client, *texts, **settings):
    return client.post("/v1/rewrite", json={"texts": texts, **settings})


def test_results_equal_the_librarys_in_order(client):
    texts = ["😍 my husband loved it!!!", "", "It closes at four.", "Write to jo@example.com"]
    results = post(client, *texts).json()["results"]
    expected = rewrite(texts, method="plain")
    assert [(r["text"], r["status"], r["reason"]) for r in results] == [
        (r.text, r.status, r.reason) for r in expected
    ]
    assert "partner" in results[0]["text"]
    for text, result in zip(texts, results, strict=True):
        assert apply_edits(text, [Edit(**edit) for edit in result["edits"]]) == result["text"]


def test_no_texts_give_no_results(client):
    assert post(client).json() == {"results": []}


def test_options_apply_to_their_request_only(client):
    text = "I live in Leeds. Ask at jo@example.com."
    chosen = post(client, text, mask="place", keep=["email"], method="plain", seed=7)
    assert chosen.json()["results"][0]["text"] == "I live in [place]. Ask at jo@example.com."
    assert post(client, text).json()["results"][0]["text"] == "I live in a city. Ask at [email]."


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "I live in a city."),
        ({"mask": [], "mask_as": None}, "I live in a city."),
        ({"mask_as": "label"}, "I live in [place]."),
        ({"mask": ["place"]}, "I live in [place]."),
        ({"mask": ["email"]}, "I live in Leeds."),
    ],
)
def test_every_kind_is_hidden_unless_some_are_named(client, settings, expected):
    (result,) = post(client, "I live in Leeds.", **settings).json()["results"]
    assert result["text"] == expected
    left = [(fact["text"], fact["is_unsure"]) for fact in result["remains"]]
    assert left == [("Leeds", False)] * ("Leeds" in expected)


def test_options_route_lists_what_was_started(client):
    options = client.get("/v1/options").json()
    assert (options["methods"], options["pivots"], options["profiles"]) == (["plain"], [], [])
    defaults = options["defaults"]
    assert (defaults["method"], defaults["mask"], defaults["mask_as"]) == (["plain"], [], None)
    text = "I live in Leeds."
    assert post(client, text, **defaults).json() == post(client, text).json()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("method", "backtranslate"),
        ("method", ["plain", SECRET]),
        ("pivot", "de"),
        ("profile", "../profiles/mine"),
        ("translator", "google-t5/t5-small"),
        ("mask", SECRET),
    ],
)
def test_only_what_the_server_started_with_can_be_chosen(client, field, value):
    answer = post(client, "Hello", **{field: value})
    assert answer.status_code == 422
    assert f"`{field}` names something that this server was not started with" in answer.text
    assert SECRET.lower() not in answer.text.lower()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (f'{{"texts": ["{SECRET}"', 400, "not valid JSON: Expecting ',' delimiter (line 1"),
        (f'{{"texts": ["{SECRET} é"]}}'.encode("cp1252"), 400, "not UTF-8"),
        ("[" * 100_000, 400, "nested too deeply"),
        ('{"texts": [], "seed": ' + "9" * 5000 + "}", 400, "too many digits"),
        ("", 422, "must be a JSON object"),
        (f'["{SECRET}"]', 422, "must be a JSON object"),
        (f'{{"texts": "{SECRET}"}}', 422, "texts: Input should be a valid list"),
        (f'{{"texts": ["a", {{"b": "{SECRET}"}}]}}', 422, "texts[1]: Input should be a valid str"),
        (f'{{"text": "{SECRET}"}}', 422, "Unknown field `text`"),
        (f'{{"texts": [], "{SECRET}": 1}}', 422, "Unknown field."),
        ('{"texts": [], "vectors": "vectors.txt"}', 422, "Unknown field `vectors`"),
        (f'{{"texts": [], "strength": "{SECRET}"}}', 422, "strength: Input should be 'light'"),
        (f'{{"texts": ["{SECRET} \\ud83d"]}}', 422, "texts[0]"),
        ('{"texts": [], "threshold": NaN}', 422, "threshold"),
        ('{"texts": [], "method": "plain,plain"}', 422, "twice"),
        (json.dumps({"texts": ["a"] * (limits.MAX_TEXTS + 1)}), 413, "at most 1000 items"),
        (json.dumps({"texts": [SECRET * 6000]}), 413, "at most 100000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_gets_its_cause_and_no_echo(client, body, status, cause):
    answer = client.post("/v1/rewrite", content=body, headers=JSON)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]
    assert SECRET not in answer.text


def test_a_body_that_is_not_declared_as_json_is_explained(client):
    answer = client.post("/v1/rewrite", content='{"texts": []}')
    assert answer.status_code == 415
    assert "Content-Type: application/json" in answer.text


def test_a_bug_is_logged_without_the_text(client, monkeypatch, caplog):
    def fail(self, texts):
        raise KeyError(texts[0])

    monkeypatch.setattr(Rewriter, "rewrite", fail)
    caplog.set_level(logging.DEBUG)
    answer = post(client, SECRET)
    assert answer.status_code == 500
    assert "KeyError" in caplog.text
    assert SECRET not in caplog.text + answer.text
    monkeypatch.undo()
    assert post(client, SECRET).status_code == 200


def test_health_answers_and_a_full_queue_refuses_while_a_model_works(
    start_server, gate, wait_until
):
    client = start_server(Engine(max_waiting=3))
    with ThreadPoolExecutor(4) as pool:
        answers = [pool.submit(post, client, "Room 0 is free.")]
        gate.wait_for_work()
        answers += [pool.submit(post, client, f"Room {n} is free.") for n in (1, 2, 3)]
        wait_until(lambda: client.get("/health").json()["waiting"] == 3)
        refused = post(client, "One too many.")
        gate.opened.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    texts = [answer.result().json()["results"][0]["text"] for answer in answers]
    assert texts == [f"Room {n} is free." for n in range(4)]
    assert [len(batch) for batch in gate.batches] == [1, 3]


def test_work_is_dropped_when_its_client_leaves(start_server, gate, wait_until):
    engine = Engine()
    client = start_server(engine)
    engine.rewrite(["First."], Rewriter(method="plain").options)
    gate.wait_for_work()
    with ThreadPoolExecutor(1) as pool:
        impatient = pool.submit(client.post, "/v1/rewrite", json={"texts": ["Gone."]}, timeout=1)
    assert isinstance(impatient.exception(), httpx2.ReadTimeout)
    wait_until(lambda: client.get("/health").json()["waiting"] == 0)
    gate.opened.set()
    post(client, "Last.")
    assert gate.batches == [["First."], ["Last."]]


def test_concurrent_clients_get_their_own_answers(client):
    def ask(number):
        texts = [
            f"Order {number} has part {part}, see www.example.com" for part in range(number % 5)
        ]
        results = post(client, *texts, mask=["url"] if number % 2 else []).json()["results"]
        expected = rewrite(texts, method="plain", mask=["url"] if number % 2 else [])
        return [r["text"] for r in results] == [r.text for r in expected]

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(ask, range(120)))


def test_the_schema_holds_the_public_routes_only(client):
    schema = client.get("/openapi.json")
    assert "--" not in schema.text
    assert set(schema.json()["paths"]) == {"/health", "/v1/options", "/v1/rewrite"}
    assert client.get("/docs").status_code == 404
