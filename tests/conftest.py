"""Fixtures for the whole suite."""

import copy
import logging
import os
import sys

import pytest

from tests.mock_chat import MockChat
from unprofile.cli.app import main
from unprofile.models import hub
from unprofile.notices import logger


def pytest_configure(config):
    """Two workers share the cores, so each of them starts with one thread."""
    if config.getoption("numprocesses"):
        for name in ("UNPROFILE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ.setdefault(name, "1")


@pytest.fixture(autouse=True)
def _process_state_restored(monkeypatch):
    """The command redirects the logger, and the server forbids downloads, for the whole process."""
    monkeypatch.setattr(logger, "handlers", list(logger.handlers))
    monkeypatch.setattr(logger, "propagate", True)
    monkeypatch.setattr(hub, "_downloads_forbidden", False)
    level = logger.level
    logger.setLevel(logging.INFO)
    yield
    logger.setLevel(level)


@pytest.fixture(scope="session")
def _known_tags():
    return {}


@pytest.fixture
def remembered_tags(_known_tags, monkeypatch):
    """The real tagger reads each text only once, however many tests use that text."""
    from unprofile.models.tagger import Tagger

    tag = Tagger.tag

    def remembering(tagger, texts, leads):
        pairs = list(zip(texts, leads, strict=True))
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in _known_tags]:
            _known_tags.update(zip(new, tag(tagger, *zip(*new, strict=True)), strict=True))
        return [copy.deepcopy(_known_tags[pair]) for pair in pairs]

    monkeypatch.setattr(Tagger, "tag", remembering)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A cache of converted models with nothing in it."""
    monkeypatch.setenv("UNPROFILE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run `unprofile` in the test's folder. Gives the exit status, the output and the messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["unprofile", *map(str, arguments)])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def chat_server(monkeypatch):
    """A mock language model, which echoes each passage until it is told otherwise."""
    monkeypatch.setattr("unprofile.models.chat.RETRY_WAITS", (0, 0))
    monkeypatch.delenv("UNPROFILE_LLM_KEY", raising=False)
    with MockChat() as server:
        yield server
        server.shutdown()
