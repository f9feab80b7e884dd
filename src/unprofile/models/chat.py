"""A client of the OpenAI chat protocol, which Ollama, llama.cpp, vLLM and LM Studio all speak."""

import ipaddress
import json
import os
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple

import httpx2

from unprofile.errors import InputError, ModelError, Phrase, Setting
from unprofile.options import DEFAULT_LLM_URL, Options

KEY_VARIABLE = "UNPROFILE_LLM_KEY"
#: Seconds before each new try, where the server names no wait of its own.
RETRY_WAITS = (1, 3, 9, 27)
CUT_OFF, EMPTY, TOO_LONG = "cut off", "empty answer", "too long for the model"
_LONGEST_WAIT = 120
_CONNECT_SECONDS = 10
_REQUESTS_AT_ONCE = 8
_REASONING_TOKENS = 3000
# Some chat templates write the opening tag themselves, so the answer holds only the closing one.
_REASONING = re.compile(r"\A.*(?:</(?:think|thinking|reasoning)>|\[/THINK\])", re.DOTALL)
_OPEN_REASONING = re.compile(r"\A\s*(?:<(?:think|thinking|reasoning)>|\[THINK\]).*", re.DOTALL)
# Each server has its own words for this, and its own status: 400, 500 or even 200.
_CONTEXT_LIMIT = re.compile(
    r"context[ _](?:size|length|window)|maximum model length|KV size|max_tokens must be at least",
    re.IGNORECASE,
)
# llama.cpp and LM Studio share one context among all requests, and drop them all when it is full.
_CROWDED = re.compile(r"context size has been exceeded|KV size", re.IGNORECASE)
_TEMPLATE_FAULT = re.compile(r"template|system role|roles must alternate", re.IGNORECASE)
# Ollama passes a model with this tag on to its own cloud, and ignores spaces round the tag.
_CLOUD_TAG = re.compile(r"(?::\s*|-)cloud$", re.IGNORECASE)
_ONE_AT_A_TIME = threading.Lock()
_URL, _MODEL = Setting("llm_url"), Setting("llm")

Messages = Sequence[dict[str, str]]


class Question(NamedTuple):
    messages: Messages
    #: The limit for the answer itself. A model that reasons first is given more.
    max_tokens: int
    temperature: float = 0.0
    seed: int = 0


class Answer(NamedTuple):
    text: str
    #: Why there is no text, if there is none.
    fault: str = ""


class Chat:
    def __init__(self, options: Options) -> None:
        self.model, self._timeout = (options.llm or "").strip(), options.llm_timeout
        if not self.model:
            fix = Phrase("Name one that your server has, as in {}.", Setting("llm", "llama3.2"))
            raise InputError("No language model is named.", fix)
        self._url = _base_url(options.llm_url or DEFAULT_LLM_URL)
        self._is_loopback = _is_loopback(httpx2.URL(self._url).host)
        self._may_leave = options.llm_remote
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{KEY_VARIABLE} holds a space or an odd character.", "Set it again.")
        # What the server's answers have shown of it so far.
        self._reasons = self._is_crowded = self._refuses_system = False
        self.is_remote = not self._is_loopback or _CLOUD_TAG.search(self.model) is not None
        self._check_destination()

    def __str__(self) -> str:
        return f"{self.model} at {self._url}" + " (text leaves this machine)" * self.is_remote

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """Return the answers in order. A failure that every question would meet is raised."""
        if not questions:
            return []
        # This is checked each time, since a name can pass to a remote model while a server runs.
        self._check_destination()
        with self._client() as client:
            # The first question goes alone, since it loads the model and shows a wrong call at
            # once.
            first = self._answer(client, questions[0])
            pool = ThreadPoolExecutor(_REQUESTS_AT_ONCE)
            try:
                return [first, *pool.map(lambda each: self._answer(client, each), questions[1:])]
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    def _client(self) -> httpx2.Client:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        timeout = httpx2.Timeout(self._timeout, connect=_CONNECT_SECONDS)
        # A proxy from the environment would carry a loopback request off the machine.
        # Redirects are not followed, since one could lead anywhere.
        return httpx2.Client(headers=headers, timeout=timeout, trust_env=not self._is_loopback)

    def _check_destination(self) -> None:
        self.is_remote = self.is_remote or self._is_passed_on()
        if self.is_remote and not self._may_leave:
            fix = Phrase("If that is what you want, add {}.", Setting("llm_remote", True))
            raise InputError(
                f"{self.model} at {self._url} would take the text off this machine.", fix
            )

    def _is_passed_on(self) -> bool:
        """Whether Ollama has another host run the model. Other servers say nothing of one."""
        with self._client() as client:
            url = f"{self._url.removesuffix('/v1')}/api/show"
            response = self._post(client, url, {"model": self.model})
        # A server that fails to answer may still pass text on, so it is refused.
        if _is_busy_or_broken(response):
            raise self._refusal(response.status_code)
        with suppress(ValueError, AttributeError):
            return bool(response.json().get("remote_host"))
        return False

    def _answer(self, client: httpx2.Client, question: Question) -> Answer:
        has_room_to_reason, url = self._reasons, f"{self._url}/chat/completions"
        messages = _without_system(question.messages) if self._refuses_system else question.messages
        body = question._asdict() | {"messages": messages, "model": self.model, "stream": False}
        body["max_tokens"] = question.max_tokens + _REASONING_TOKENS * has_room_to_reason
        response = self._post(client, url, body)
        if has_room_to_reason and _complains(response, _CONTEXT_LIMIT):
            # vLLM refuses a limit that its context can't hold. Given none, it uses what is left.
            del body["max_tokens"]
            response = self._post(client, url, body)
        if _complains(response, _CONTEXT_LIMIT):
            return Answer("", TOO_LONG)
        may_be_template = _is_error(response) and response.status_code in (200, 400, 422, 500)
        if may_be_template and messages[0]["role"] == "system":
            # Gemma's template refuses that role, and not every server passes on the reason.
            self._refuses_system = True
            return self._answer(client, question)
        if not response.is_success:
            raise self._refusal(response.status_code)
        content, has_reasoned, is_cut_off = self._read(response)
        if is_cut_off and has_reasoned and not has_room_to_reason:
            self._reasons = True
            return self._answer(client, question)
        return Answer("", CUT_OFF) if is_cut_off else Answer(content, "" if content else EMPTY)

    def _post(self, client: httpx2.Client, url: str, body: dict[str, Any]) -> httpx2.Response:
        """Post, and retry while waiting may help. Return the last response."""
        waits, has_timed_out = iter(RETRY_WAITS), False
        while True:
            wait = next(waits, None)
            try:
                with _ONE_AT_A_TIME if self._is_crowded else nullcontext():
                    response = client.post(url, content=json.dumps(body))
            except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
                fix = Phrase("Start its server, or give the right address with {}.", _URL)
                raise ModelError(f"Nothing answers at {self._url} ({error}).", fix) from None
            except httpx2.TimeoutException:
                if has_timed_out or wait is None:
                    fix = Phrase("Raise {}, or choose a smaller model.", Setting("llm_timeout"))
                    cause = f"{self} gave no answer in {self._timeout:g} seconds."
                    raise ModelError(cause, fix) from None
                has_timed_out = True
            except httpx2.RequestError:
                if wait is None:
                    raise ModelError(f"{self} keeps hanging up.", "See its server's log.") from None
            else:
                if wait is None or not _is_passing(response):
                    return response
                if _complains(response, _CROWDED):
                    self._is_crowded = True
                if (named := response.headers.get("Retry-After", "")).isdecimal():
                    wait = min(int(named), _LONGEST_WAIT)
            time.sleep(wait)

    def _refusal(self, status: int) -> ModelError:
        """Explain a refusal. The server's words are left out, as they may quote the text or key."""
        fix: str | Phrase = "See its server's log."
        if status in (401, 403):
            fix = f"Set {KEY_VARIABLE} to a key that it accepts."
        elif status in (400, 404, 405) or 300 <= status < 400:
            advice = "Check {} against the server's models, and {}, which usually ends in /v1."
            fix = Phrase(advice, _MODEL, _URL)
        elif status == 429:
            fix = "It limits the rate of requests. Try again later."
        return ModelError(f"{self} failed with HTTP {status}.", fix)

    def _read(self, response: httpx2.Response) -> tuple[str, bool, bool]:
        """The answer without its reasoning, whether it had any, and whether it was cut off."""
        try:
            choice = response.json()["choices"][0]
            message: dict[str, Any] = choice["message"]
            whole = message.get("content") or ""
            if isinstance(whole, list):
                whole = "".join(part["text"] for part in whole if part["type"] == "text")
            content = _OPEN_REASONING.sub("", _REASONING.sub("", whole))
        except (ValueError, LookupError, TypeError, AttributeError):
            fix = Phrase("Check {}, which usually ends in /v1, and the server's log.", _URL)
            raise ModelError(f"{self} did not answer with a chat completion.", fix) from None
        has_reasoned = (
            content != whole or message.get("reasoning_content") or message.get("reasoning")
        )
        return content.strip(), bool(has_reasoned), choice.get("finish_reason") == "length"


def _base_url(address: str) -> str:
    fix = Phrase("Write {} as in {}, and put a key in {}.", _URL, DEFAULT_LLM_URL, KEY_VARIABLE)
    # The error does not quote the address, since that may hold a key.
    wrong = InputError("The language model's address is not a plain http or https one.", fix)
    try:
        url = httpx2.URL(address.strip())
    except httpx2.InvalidURL:
        raise wrong from None
    is_plain = not (url.userinfo or url.query or url.fragment) and (url.port or 0) < 2**16
    if url.scheme not in ("http", "https") or not url.host or not is_plain:
        raise wrong
    return str(url).rstrip("/").removesuffix("/chat/completions")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _without_system(messages: Messages) -> Messages:
    """Move the system message into the first user message, as Gemma's makers advise."""
    if messages[0]["role"] != "system":
        return messages
    system, first, *rest = messages
    return [first | {"content": f"{system['content']}\n\n{first['content']}"}, *rest]


def _is_error(response: httpx2.Response) -> bool:
    """Whether the response is an error. LM Studio gives some errors the status 200."""
    return not response.is_success or (
        '"error"' in response.text and '"choices"' not in response.text
    )


def _complains(response: httpx2.Response, complaint: re.Pattern[str]) -> bool:
    return _is_error(response) and complaint.search(response.text) is not None


def _is_passing(response: httpx2.Response) -> bool:
    if _complains(response, _CROWDED):
        return True
    is_lasting = _complains(response, _CONTEXT_LIMIT) or _complains(response, _TEMPLATE_FAULT)
    return _is_busy_or_broken(response) and not is_lasting


def _is_busy_or_broken(response: httpx2.Response) -> bool:
    # 501 is one way to say that there is no such route.
    return response.status_code in (408, 429, 500) or response.status_code > 501
