"""The chat client, against the replies that Ollama, llama.cpp, vLLM and LM Studio give."""

import logging
import socket
import threading
import time

import pytest

from tests.mock_chat import completion
from unprofile import InputError, ModelError, Options
from unprofile.models import chat
from unprofile.models.chat import CUT_OFF, EMPTY, TOO_LONG, Chat, Question

QUESTION = Question([{"role": "user", "content": "A private remark."}], 20)
FULL = {"error": {"message": "Context size has been exceeded."}}


@pytest.fixture
def ask(chat_server):
    return lambda **more: Chat(Options(**chat_server.settings | more)).ask([QUESTION])[0]


@pytest.mark.parametrize(
    "reply",
    [
        " Fine.\n",
        "<think>Hm.\nLet me see.</think>\n\nFine.",
        "The template opened this.</think>Fine.",
        completion("Fine.", reasoning_content="Hm."),
        completion([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Fine."}]),
    ],
)
def test_reasoning_is_no_part_of_the_answer(chat_server, ask, reply):
    chat_server.reply_in_turn(reply)
    assert ask() == ("Fine.", "")


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("", EMPTY),
        (completion(None), EMPTY),
        ("<think>Never closed", EMPTY),
        (completion("It was", "length"), CUT_OFF),
        ((400, {"error": {"type": "exceed_context_size_error"}}, {}), TOO_LONG),
        ((500, {"error": {"type": "exceed_context_size_error"}}, {}), TOO_LONG),
        ((400, {"message": "This model's maximum context length is 2048 tokens."}, {}), TOO_LONG),
        ({"error": "The model is loaded with context length of only 512 tokens."}, TOO_LONG),
    ],
)
def test_an_answer_that_cannot_be_used_says_why(chat_server, ask, reply, fault):
    chat_server.reply_in_turn(reply)
    assert ask() == ("", fault)
    assert len(chat_server.requests) == 1


def test_a_model_that_reasons_is_given_room(chat_server, ask):
    chat_server.reply_in_turn(completion("", "length", reasoning="Hm"), "On context length.")
    assert ask().text == "On context length."
    first, second = (request["max_tokens"] for request in chat_server.requests)
    assert first == 20 and second > 1000


def test_a_model_that_reasons_gets_what_is_left_of_a_small_context(chat_server, ask):
    too_much = (400, {"message": "This model's maximum context length is 2048 tokens."}, {})
    chat_server.refuse = lambda request: request.get("max_tokens", 0) > 2048 and too_much
    chat_server.reply_in_turn(completion("", "length", reasoning="Hm"), "Fine.")
    assert ask() == ("Fine.", "")


@pytest.mark.parametrize("status", [500, 400])
def test_requests_that_fill_a_shared_context_are_sent_singly(chat_server, monkeypatch, status):
    monkeypatch.setattr(chat, "RETRY_WAITS", (0.05,) * 10)
    context = threading.Lock()

    def reply(passage):
        if not context.acquire(blocking=False):
            return status, FULL, {}
        time.sleep(0.02)
        context.release()
        return passage

    chat_server.reply, texts = reply, list("abcdefghijkl")
    questions = [Question([{"role": "user", "content": text}], 20) for text in texts]
    assert [a.text for a in Chat(Options(**chat_server.settings)).ask(questions)] == texts
    assert len(chat_server.requests) > len(texts)


def test_a_context_that_stays_full_fails_only_that_question(chat_server, ask):
    chat_server.reply_in_turn((500, FULL, {}))
    assert (ask(), len(chat_server.requests)) == (("", TOO_LONG), 3)


@pytest.mark.parametrize(
    ("refusal", "refused"),
    [
        ((400, {"error": 'Error rendering prompt: "System role not supported"'}, {}), 1),
        ({"error": "Only user and assistant roles are supported!"}, 1),
        ((500, {"error": {"message": "Conversation roles must alternate"}}, {}), 1),
        ((500, "Internal Server Error", {}), 3),
    ],
)
def test_a_template_with_no_system_role_still_gets_instructions(chat_server, refusal, refused):
    chat_server.refuse = lambda request: request["messages"][0]["role"] == "system" and refusal
    question = Question([{"role": "system", "content": "Be plain."}, *QUESTION.messages], 20)
    answers = Chat(Options(**chat_server.settings)).ask([question] * 2)
    assert answers == [("Be plain.\n\nA private remark.", "")] * 2
    assert len(chat_server.requests) == refused + 2


def test_a_busy_server_is_asked_again_when_it_says(chat_server, ask, monkeypatch):
    waits = []
    monkeypatch.setattr(chat.time, "sleep", waits.append)
    chat_server.reply_in_turn((429, {}, {"Retry-After": "7"}), (503, {}, {}), "Fine.")
    assert (ask().text, waits) == ("Fine.", [7, 0])


@pytest.mark.parametrize(
    ("status", "advice", "requests"),
    [
        (200, "not answer with a chat completion", 1),
        (307, "ends in /v1", 1),
        (401, "UNPROFILE_LLM_KEY", 1),
        (404, "server's models", 1),
        (429, "rate of requests", 3),
        (500, "server's log", 3),
    ],
)
def test_a_failure_quotes_neither_key_nor_text(
    chat_server, ask, monkeypatch, caplog, status, advice, requests
):
    monkeypatch.setenv("UNPROFILE_LLM_KEY", "sk-secret")
    caplog.set_level(logging.DEBUG)
    body = {"error": {"message": "sk-secret sent A private remark."}}
    chat_server.reply_in_turn((status, body, {"Location": f"{chat_server.url}/chat/completions"}))
    with pytest.raises(ModelError, match=advice) as caught:
        ask()
    assert [h["Authorization"] for h in chat_server.headers] == ["Bearer sk-secret"] * requests
    assert not any(word in f"{caught.value}{caplog.text}" for word in ("secret", "private"))


def test_a_silent_server_times_out(chat_server, ask):
    released = threading.Event()
    chat_server.reply = lambda passage: released.wait() and passage
    with pytest.raises(ModelError, match="Raise `llm_timeout`"):
        ask(llm_timeout=0.05)
    released.set()


def test_a_server_that_is_not_running_is_named(ask):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match=r"Nothing answers at .* Start its server"):
            ask(llm_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")


def test_a_proxy_never_carries_a_loopback_request(ask, monkeypatch):
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        assert ask().text == "A private remark."


# Making a client sends nothing to a remote address, so these are only read.
@pytest.mark.parametrize(
    ("model", "url"),
    [
        *(("m", url) for url in ("https://models.invalid/v1", "http://localhost.invalid")),
        *((model, None) for model in ("m:9b-cloud", "m:cloud ", "m: Cloud\t", "m:cloud\u00a0")),
    ],
)
def test_text_leaves_the_machine_only_by_the_users_say(chat_server, model, url):
    url = url or chat_server.url
    with pytest.raises(InputError, match=r"off this machine.*llm_remote"):
        Chat(Options(llm=model, llm_url=url))
    assert "leaves this machine" in str(Chat(Options(llm=model, llm_url=url, llm_remote=True)))


def test_a_model_that_ollama_passes_on_is_remote_whatever_its_name(chat_server, ask):
    made_earlier = Chat(Options(**chat_server.settings))
    chat_server.show = {"remote_host": "https://models.invalid:443", "remote_model": "big"}
    for attempt in (lambda: ask(llm=" mock "), lambda: made_earlier.ask([QUESTION])):
        with pytest.raises(InputError, match=r"off this machine.*llm_remote"):
            attempt()
    assert not chat_server.requests and chat_server.shown == [{"model": "mock"}] * 3
    assert "leaves this machine" in str(Chat(Options(**chat_server.settings, llm_remote=True)))


@pytest.mark.parametrize(
    "show", [{"template": "x"}, {"error": "Unexpected endpoint"}, (501, [], {}), (400, None, {})]
)
def test_a_server_that_names_no_other_host_is_local(chat_server, ask, show):
    chat_server.show = show
    assert ask().text == "A private remark."


def test_no_text_is_sent_while_the_server_cannot_say_where_it_goes(chat_server, ask):
    chat_server.show = (500, {"error": "template: bad"}, {})
    with pytest.raises(ModelError, match="HTTP 500"):
        ask()
    assert not chat_server.requests


@pytest.mark.parametrize(
    "url", ["localhost:1", "ftp://localhost", "http://me:secret@localhost", "http://[::1]?k=secret"]
)
def test_an_odd_address_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="not a plain http") as caught:
        Chat(Options(llm="m", llm_url=url))
    assert "secret" not in str(caught.value)
