"""Downloads, by the hub's real client from a mock hub on this machine."""

import errno
import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, file_download, hf_api

from unprofile import InputError, ModelError, extras
from unprofile.models import hub
from unprofile.models.translation.choice import choose_routes

COMMIT = "a" * 40
SMALL = ["config.json", "tokenizer_config.json", "source.spm", "vocab.json"]
UNWANTED = ["modeling_own.py", "tf_model.h5", "training_args.bin", "onnx/config.json"]


class MockHub(BaseHTTPRequestHandler):
    def do_GET(self):
        state = self.server.state
        state.requests.append((self.path, self.headers["User-Agent"]))
        status, body = state.statuses.pop(0) if state.statuses else 200, b"{}"
        if "/tree/" in self.path:
            tree = [{"type": "file", "path": file, "size": 2, "oid": "0"} for file in state.files]
            body = json.dumps(tree).encode()
        elif self.path.startswith("/api/"):
            siblings = [{"rfilename": file, "size": 2} for file in state.files]
            body = json.dumps({"id": "any", "sha": COMMIT, "siblings": siblings}).encode()
        elif self.command == "GET":
            state.downloaded.append(self.path.partition(f"{COMMIT}/")[2])
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(self.path.encode()).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def repository(monkeypatch, tmp_path, empty_cache):
    """Every model has `files`. The first requests are answered with `statuses`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), MockHub)
    files = [*SMALL, "model.safetensors"]
    server.state = SimpleNamespace(files=files, statuses=[], requests=[], downloaded=[])
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    address = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(hf_api.api, "endpoint", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "downloads"))
    monkeypatch.setattr(hub, "RETRY_WAITS", (0, 0))
    yield server.state
    server.shutdown()
    server.server_close()


def test_weights_that_only_torch_reads_are_not_fetched_without_it(repository, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    repository.files = ["config.json", "tokenizer.json", "pytorch_model.bin"]
    with pytest.raises(ModelError, match=r"torch's format.*\[research\]"):
        hub.fetch("some/model")
    assert repository.downloaded == []


@pytest.mark.parametrize(
    ("offered", "wanted"),
    [
        (["pytorch_model.bin", "model.safetensors"], ["model.safetensors"]),
        (["pytorch_model.bin"], ["pytorch_model.bin"]),
        (["model-1-of-1.safetensors", "model.safetensors.index.json"], None),
    ],
)
def test_only_needed_files_are_fetched_and_weights_last(repository, offered, wanted):
    repository.files = offered + UNWANTED + SMALL
    hub.fetch("nobody/uncached")
    assert sorted(repository.downloaded) == sorted(SMALL + (wanted or offered))
    assert repository.downloaded[-1] == (wanted or offered)[-1]


@pytest.mark.parametrize("statuses", [[429, 503], [200, 500]])
def test_a_busy_hub_is_asked_again(repository, statuses):
    repository.statuses = statuses
    assert (hub.fetch("nobody/uncached") / "model.safetensors").exists()


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refusal_leads_on_to_the_next_translator(repository, empty_cache, status):
    repository.statuses = [status] * 3
    with pytest.raises(ModelError, match=rf"not serve google/flan-t5-base \(HTTP {status}"):
        choose_routes(None, [])
    assert len(list(empty_cache.glob("refused*/*"))) == 2


@pytest.mark.parametrize("status", [400, 429, 500, 503])
def test_another_failure_starts_no_other_download_and_is_forgotten(repository, empty_cache, status):
    repository.statuses = [status] * 3
    with pytest.raises(ModelError, match=f"opus-mt-en-zh .HTTP {status}.. Try again later"):
        choose_routes(None, [])
    assert all("opus-mt" in path for path, _ in repository.requests)
    assert list(empty_cache.glob("refused*/*")) == []


def test_a_full_disk_is_named(repository, empty_cache, monkeypatch):
    def write(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(file_download, "http_get", write)
    with pytest.raises(ModelError, match="opus-mt-en-zh could not be saved: the disk is full"):
        choose_routes(None, [])
    assert list(empty_cache.glob("refused*/*")) == []


def test_a_download_that_lost_its_weights_is_not_called_uncached(repository):
    (hub.fetch("nobody/uncached") / "model.safetensors").resolve().unlink()
    with hub.offline(), pytest.raises(ModelError, match=r"lacks its model\.safetensors"):
        hub.fetch("nobody/uncached")
    assert (hub.fetch("nobody/uncached") / "model.safetensors").exists()


def test_importing_the_package_turns_the_clients_telemetry_off():
    code = "import unprofile, huggingface_hub.constants as c; assert c.HF_HUB_DISABLE_TELEMETRY"
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0


def test_a_client_that_was_imported_first_sends_no_telemetry(repository, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    hub.fetch("nobody/uncached")
    assert not any("torch" in agent or "agent" in path for path, agent in repository.requests)


def test_a_cached_model_needs_no_request():
    folder = hub.fetch("sentence-transformers/all-MiniLM-L6-v2")
    with hub.offline():
        assert hub.fetch("sentence-transformers/all-MiniLM-L6-v2") == folder
        with pytest.raises(ModelError, match="models fetch nobody/uncached"):
            hub.fetch("nobody/uncached")
    assert not hub.downloads_forbidden()


@pytest.mark.parametrize("name", ["", "./missing", "/no/such/folder", "a b", "a/b/c", "a--b/c"])
def test_a_name_that_is_neither_folder_nor_hub_name_is_refused(repository, name):
    with pytest.raises(InputError, match="hub name"):
        hub.fetch(name)


def test_a_folder_without_weights_says_what_is_missing(tmp_path):
    for name in SMALL:
        (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=r"has no model\.safetensors"):
        hub.fetch(tmp_path)
