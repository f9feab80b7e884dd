"""Stop a translation as soon as it loops, since one loop keeps its whole batch running."""

from collections.abc import Sequence
from threading import Event
from typing import Any

_MIN_TOKENS, _MIN_ROUNDS, _MAX_PERIOD = 10, 3, 8


class LoopWatch:
    """CTranslate2's callback for one batch of greedy translations."""

    def __init__(self, sources: Sequence[Sequence[str]], abandoned: Event) -> None:
        self._abandoned = abandoned
        # A source that repeats itself is not watched, since its translation may rightly repeat too.
        self._outputs: dict[int, list[int]] = {
            index: [] for index, source in enumerate(sources) if not _repeats(source)
        }

    def __call__(self, step: Any) -> bool:
        if self._abandoned.is_set():
            return True
        output = self._outputs.get(step.batch_id)
        if output is None:
            return False
        output.append(step.token_id)
        return len(output) >= _MIN_TOKENS and _ends_in_loop(output)


def _repeats(tokens: Sequence[str]) -> bool:
    triples = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
    return len(set(triples)) < len(triples)


def _ends_in_loop(tokens: list[int]) -> bool:
    for period in range(1, _MAX_PERIOD + 1):
        length = max(_MIN_TOKENS, _MIN_ROUNDS * period)
        if len(tokens) >= length and tokens[-length:-period] == tokens[period - length :]:
            return True
    return False
