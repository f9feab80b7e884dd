"""One thread does all model work, so the event loop stays free and requests can share a batch."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, TypeVar

from unprofile.options import Options
from unprofile.registry import is_slow
from unprofile.result import Rewrite
from unprofile.rewriter import Rewriter
from unprofile.web.limits import MAX_WAITING

# One turn's work. A longer request goes back to the end of the queue, so it starves nobody.
BATCH_TEXTS = 64
_SLOW_BATCH_TEXTS = 10
_CHARACTERS_A_TEXT = 200
_KEPT_REWRITERS = 32
#: The name of every thread that may be inside a model.
MODEL_THREAD = "unprofile-models"

T = TypeVar("T")


class Busy(Exception):
    """The server has no room for more work."""


@dataclass(eq=False)
class _Call:
    function: Callable[[], Any]
    future: Future[Any] = field(default_factory=Future)


@dataclass(eq=False)
class _Request:
    texts: Sequence[str]
    options: Options
    results: list[Rewrite] = field(default_factory=list)
    future: Future[Any] = field(default_factory=Future)


_Share = tuple[_Request, list[str]]


def turn_size(options: Options) -> int:
    """How many texts of ordinary length make a turn."""
    return _SLOW_BATCH_TEXTS if is_slow(options.method) else BATCH_TEXTS


def _next_turn(texts: Sequence[str], options: Options, taken: Sequence[str]) -> list[str]:
    """The first of `texts` that fit into a turn beside those already taken."""
    room = turn_size(options) * _CHARACTERS_A_TEXT - sum(map(len, taken))
    fitting = []
    for text in texts[: BATCH_TEXTS - len(taken)]:
        if room <= 0:
            break
        fitting.append(text)
        room -= len(text)
    return fitting


class Engine:
    """Futures stay pending until they are answered, so `cancel` always drops the remaining work."""

    def __init__(self, max_waiting: int = MAX_WAITING) -> None:
        self._max_waiting = max_waiting
        self._queue: deque[_Call | _Request] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._build = lru_cache(maxsize=_KEPT_REWRITERS)(Rewriter)
        self._thread = threading.Thread(target=self._work, name=MODEL_THREAD, daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        with self._changed:
            return sum(not task.future.done() for task in self._queue)

    def rewriter(self, options: Options) -> Rewriter:
        """For start-up, and for functions given to `call`.

        Without a seed the secret is new each time. A lasting one would let any client replay the
        method on guesses at another client's original.
        """
        return self._build(replace(options, seed=None)).reseeded(options.seed)

    def rewrite(self, texts: Sequence[str], options: Options) -> Future[list[Rewrite]]:
        return self._admit(_Request(texts, options))

    def call(self, function: Callable[[], T], *, may_refuse: bool = True) -> Future[T]:
        return self._admit(_Call(function), may_refuse)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for task in self._queue:
                task.future.cancel()
            self._changed.notify()

    def _admit(self, task: _Call | _Request, may_refuse: bool = True) -> Future[Any]:
        with self._changed:
            if self._closed:
                task.future.cancel()
                return task.future
            if may_refuse and self.waiting >= self._max_waiting:
                raise Busy(f"{self._max_waiting} requests are waiting. Try again in a moment.")
            self._queue = deque(other for other in [*self._queue, task] if not other.future.done())
            self._changed.notify()
        return task.future

    def _work(self) -> None:
        while self._take_turn():
            pass

    def _take_turn(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._closed)
            if self._closed:
                return False
            task = self._queue.popleft()
            if task.future.done():
                return True
            batch = self._gather(task) if isinstance(task, _Request) else []
        if isinstance(task, _Request):
            self._run(batch)
            return True
        try:
            _settle(task.future.set_result, task.function())
        except BaseException as error:  # A Rust library's panic is no `Exception`.
            _settle(task.future.set_exception, error)
        return True

    def _gather(self, first: _Request) -> list[_Share]:
        """The first request's next texts, and those of waiting requests with equal options."""
        # A model's output can vary with its batch, so a seeded request shares with nobody.
        others = self._queue if first.options.seed is None else ()
        alike = [
            other
            for other in others
            if isinstance(other, _Request)
            and other.options == first.options
            and not other.future.done()
        ]
        batch: list[_Share] = []
        taken: list[str] = []
        for request in [first, *alike]:
            texts = _next_turn(request.texts[len(request.results) :], first.options, taken)
            taken += texts
            if request is not first:
                if not texts:
                    continue
                self._queue.remove(request)
            batch.append((request, texts))
        return batch

    def _run(self, batch: list[_Share]) -> None:
        try:
            rewriter = self.rewriter(batch[0][0].options)
            results = iter(rewriter.rewrite([text for _, texts in batch for text in texts]))
        except BaseException as error:
            if len(batch) == 1:
                _settle(batch[0][0].future.set_exception, error)
            else:
                # Only the request that caused the error may see it.
                for share in batch:
                    self._run([share])
            return
        for request, texts in batch:
            request.results += [next(results) for _ in texts]
            if len(request.results) == len(request.texts):
                _settle(request.future.set_result, request.results)
            else:
                self._admit(request, may_refuse=False)


def _settle(setter: Callable[[Any], None], outcome: object) -> None:
    # The client may have left in the meantime.
    with suppress(InvalidStateError):
        setter(outcome)
