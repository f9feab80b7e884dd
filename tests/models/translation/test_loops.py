from threading import Event
from types import SimpleNamespace

import pytest

from unprofile.models.translation.loops import LoopWatch


def stopped_after(source, output):
    watch = LoopWatch([source], Event())
    stops = [watch(SimpleNamespace(batch_id=0, token_id=token)) for token in output]
    return stops.index(True) + 1 if True in stops else None


@pytest.mark.parametrize(
    ("source", "output", "length"),
    [
        ("abcdef", [7] * 30, 10),
        ("abcdef", [9, 8, *[1, 2, 3, 4] * 9], 14),
        ("abcdef", [1, 2, 3, 4, 5] * 2 + [6, 7, 8, 9, 10], None),
        ("abcabcabc", [1, 2, 3] * 9, None),
    ],
)
def test_only_a_loop_that_the_source_lacks_is_stopped(source, output, length):
    assert stopped_after(list(source), output) == length
