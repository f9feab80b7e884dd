"""All that a caller of release 0.1.0 could use is still there. Additions are free."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASED = set((HERE / "surface.txt").read_text().splitlines())
REQUIRED = " is required"


@pytest.fixture(scope="module")
def current():
    # A process of its own shows what a first import gives, whatever other tests have imported.
    script = [sys.executable, HERE / "surface.py"]
    output = subprocess.run(script, stdout=subprocess.PIPE, text=True, check=True).stdout
    return set(output.splitlines())


@pytest.mark.parametrize("kind", ["command", "python", "route", "variable"])
def test_nothing_is_gone(current, kind):
    promised = {fact for fact in RELEASED if fact.startswith(kind) and not fact.endswith(REQUIRED)}
    assert promised
    assert not promised - current, "\n".join(sorted(promised - current))


def test_nothing_released_asks_more_of_its_caller(current):
    demands = [fact for fact in current - RELEASED if fact.endswith(REQUIRED)]
    assert [fact for fact in demands if fact.partition(": ")[0] in RELEASED] == []
