"""A client of the OpenAI chat protocol, which Ollama, llama.cpp, vLLM and LM Studio all speak."""

import ipaddress
import json
import os
import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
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
_CONTEXT_LIMIT = re.compile(r"context[ _](?:size|length|window)|maximum model length", re.I)
_URL, _MODEL = Setting("llm_url"), Setting("llm")

Messages = Sequence[dict[str, str]]


class Question(NamedTuple):
    messages: Messages
    #: For the answer itself. A model that reasons first is given more.
    max_tokens: int
    temperature: float = 0.0
    seed: int = 0


class Answer(NamedTuple):
    text: str
    #: Why there is no text, if there is none.
    fault: str = ""


class Chat:
    def __init__(self, options: Options) -> None:
        if not options.llm:
            fix = Phrase("Name one that your server has, as in {}.", Setting("llm", "llama3.2"))
            raise InputError("No language model is named.", fix)
        self.model, self._timeout = options.llm, options.llm_timeout
        self._url = _base_url(options.llm_url or DEFAULT_LLM_URL)
        is_loopback = _is_loopback(httpx2.URL(self._url).host)
        # Ollama passes a model with this tag on to its own cloud.
        self.is_remote = not is_loopback or re.search(r"[:-]cloud$", self.model, re.I) is not None
        if self.is_remote and not options.llm_remote:
            fix = Phrase("If that is what you want, add {}.", Setting("llm_remote", True))
            raise InputError(
                f"{self.model} at {self._url} would take the text off this machine.", fix
            )
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{KEY_VARIABLE} holds a space or an odd character.", "Set it again.")
        # A proxy from the environment would carry a loopback request off the machine.
        self._uses_proxy = not is_loopback
        self._reasons = False

    def __str__(self) -> str:
        return f"{self.model} at {self._url}" + " (text leaves this machine)" * self.is_remote

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """The answers, in order. A failure that would meet every question is raised."""
        if not questions:
            return []
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        timeout = httpx2.Timeout(self._timeout, connect=_CONNECT_SECONDS)
        # Redirects are not followed, since one could lead anywhere.
        with httpx2.Client(headers=headers, timeout=timeout, trust_env=self._uses_proxy) as client:
            # One first, which loads the model and shows a wrong call at once.
            first = self._answer(client, questions[0])
            pool = ThreadPoolExecutor(_REQUESTS_AT_ONCE)
            try:
                return [first, *pool.map(lambda each: self._answer(client, each), questions[1:])]
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    def _answer(self, client: httpx2.Client, question: Question) -> Answer:
        has_room_to_reason = self._reasons
        body = {
            **question._asdict(),
            "model": self.model,
            "max_tokens": question.max_tokens + _REASONING_TOKENS * has_room_to_reason,
            "stream": False,
        }
        response = self._post(client, json.dumps(body))
        if _exceeds_context(response):
            return Answer("", TOO_LONG)
        content, has_reasoned, is_cut_off = self._read(response)
        if is_cut_off and has_reasoned and not has_room_to_reason:
            self._reasons = True
            return self._answer(client, question)
        return Answer("", CUT_OFF) if is_cut_off else Answer(content, "" if content else EMPTY)

    def _post(self, client: httpx2.Client, body: str) -> httpx2.Response:
        waits, has_timed_out = iter(RETRY_WAITS), False
        while True:
            wait = next(waits, None)
            try:
                response = client.post(f"{self._url}/chat/completions", content=body)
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
                if response.is_success or _exceeds_context(response):
                    return response
                is_passing = response.status_code in (408, 429) or response.is_server_error
                if wait is None or not is_passing:
                    raise self._refusal(response.status_code)
                if (named := response.headers.get("Retry-After", "")).isdecimal():
                    wait = min(int(named), _LONGEST_WAIT)
            time.sleep(wait)

    def _refusal(self, status: int) -> ModelError:
        """The server's own words are left out: they may quote the text or the key."""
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
    # It is not repeated, since it may hold a key.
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


def _exceeds_context(response: httpx2.Response) -> bool:
    is_error = not response.is_success or '"choices"' not in response.text
    return is_error and _CONTEXT_LIMIT.search(response.text) is not None
