from types import SimpleNamespace

import huggingface_hub
import pytest

from unprofile import InputError, ModelError
from unprofile.models import hub, runtime

SMALL = ["config.json", "tokenizer_config.json", "source.spm", "vocab.json"]
UNWANTED = ["modeling_own.py", "tf_model.h5", "training_args.bin", "onnx/config.json"]


@pytest.fixture
def repository(monkeypatch, tmp_path):
    """A stand-in for the hub's client, which lists `files` and records what is downloaded."""
    state = SimpleNamespace(files=[], downloaded=[])

    def model_info(name, **settings):
        siblings = [SimpleNamespace(rfilename=file, size=1) for file in state.files]
        return SimpleNamespace(sha="0" * 40, siblings=siblings)

    def download(name, file, **settings):
        state.downloaded.append(file)
        return tmp_path / file

    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return state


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
    assert list(dict.fromkeys(repository.downloaded)) == SMALL + (wanted or offered)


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


@pytest.mark.parametrize(("name", "value"), [("THREADS", "0"), ("THREADS", "x"), ("DEVICE", "tpu")])
def test_a_bad_setting_is_named(monkeypatch, tmp_path, name, value):
    monkeypatch.setenv(f"UNPROFILE_{name}", value)
    with pytest.raises(InputError, match=f"UNPROFILE_{name}"):
        runtime.open_engine("Encoder", tmp_path)
