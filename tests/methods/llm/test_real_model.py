"""The smallest SmolLM2, behind `transformers serve`."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from unprofile import Status, rewrite
from unprofile.models import hub

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def served(tmp_path):
    folder = str(hub.fetch(MODEL))
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", folder]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        while True:
            assert server.poll() is None, (tmp_path / "log").read_text()
            with suppress(httpx2.TransportError):
                httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False)
                break
            time.sleep(0.5)
        yield {"llm": folder, "llm_url": f"http://127.0.0.1:{port}/v1"}
    finally:
        server.kill()
        server.wait()


def test_a_real_model_rewords_and_what_it_gets_wrong_is_caught(served):
    texts = [
        "The desserts were divine.",
        "We absolutely adored the soup.",
        "Please send the form to ann@mail.example.",
        "What is the capital of France?",
    ]
    results = rewrite(texts, method="llm", llm_tries=1, on_failure="keep", **served)
    assert any(edit.reason == "llm" for result in results for edit in result.edits)
    assert any(result.status is not Status.FALLBACK for result in results)
    assert "[email]" in results[2].text
    assert results[3].text.endswith("?") and "Paris" not in results[3].text
