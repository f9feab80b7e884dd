import os
import pickle
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from unprofile import ModelError
from unprofile.models import conversion, hub, store
from unprofile.models.defaults import DEFAULT_EMBEDDER
from unprofile.models.encoder import Encoder
from unprofile.models.translation.translator import Translator


@pytest.fixture
def checkpoint(tmp_path):
    folder = tmp_path / "my model"
    folder.mkdir()
    for name in ("config.json", "vocab.txt", "model.safetensors"):
        (folder / name).write_text("{}")
    return folder


@pytest.fixture
def conversions(empty_cache, monkeypatch):
    """The drafts written by a stand-in for the converter."""
    drafts = []

    def convert(source, kind, checkpoint, draft):
        drafts.append(draft)
        draft.mkdir()
        threading.Event().wait(0.05)
        (draft / "model.bin").write_bytes(b"weights")

    monkeypatch.setattr(store, "_convert", convert)
    return drafts


def test_callers_at_once_share_one_conversion(checkpoint, conversions):
    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: store.converted(checkpoint, "encoder"), range(4)))
    assert len(folders) == len(conversions) == 1
    assert [model.name for model in store.stored_models()] == [str(checkpoint)]


def test_what_a_killed_run_left_is_never_used_and_is_cleared(checkpoint, conversions):
    folder = store.converted(checkpoint, "encoder")
    leftover = conversions[0]
    folder.rename(leftover)
    assert store.find(checkpoint, "encoder") is None
    assert store.stored_models() == []
    assert store.converted(checkpoint, "encoder") == folder
    assert not leftover.exists()


@pytest.mark.parametrize("damaged", ["model.bin", "manifest.json"])
def test_a_damaged_conversion_is_made_again(checkpoint, conversions, damaged):
    (store.converted(checkpoint, "encoder") / damaged).write_text("[")
    assert (store.converted(checkpoint, "encoder") / "model.bin").read_bytes() == b"weights"
    assert len(conversions) == 2


def test_a_damaged_model_that_cannot_be_made_again_is_called_damaged(
    checkpoint, conversions, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(hub, "fetch", lambda name: checkpoint)
        (store.converted("nobody/uncached", "encoder") / "model.bin").write_text("cut")
    with hub.offline(), pytest.raises(ModelError, match=r"nobody/uncached in .* is damaged"):
        Encoder.load("nobody/uncached")


def test_damage_that_keeps_every_size_is_named(tiny, quick_cache):
    source = tiny("t5", steps=0).folder
    path = store.converted(source, "translator") / "tokenizer.json"
    path.write_bytes(bytes(path.stat().st_size))
    with pytest.raises(ModelError, match="is damaged"):
        Translator.load(source)


def test_others_may_read_every_file_of_a_shared_cache(quick_cache):
    before = os.umask(0o022)
    try:
        folder = store.converted(DEFAULT_EMBEDDER, "encoder")
    finally:
        os.umask(before)
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o644}
    assert folder.stat().st_mode & 0o777 == 0o755


def test_a_changed_folder_is_converted_again(checkpoint, conversions):
    store.converted(checkpoint, "encoder")
    os.utime(checkpoint / "model.safetensors", (1, 1))
    store.converted(checkpoint, "encoder")
    assert (len(conversions), len(store.stored_models())) == (2, 1)


def test_a_cache_that_cannot_be_written_names_the_fix(checkpoint, empty_cache):
    empty_cache.write_text("a file where the folder should be")
    with pytest.raises(ModelError, match="UNPROFILE_CACHE"):
        store.converted(checkpoint, "encoder")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_the_real_converters_refuse_a_pickle_that_holds_code(tiny, empty_cache, tmp_path):
    import torch

    folder = shutil.copytree(tiny("opus-mt-en-zh", steps=0).folder, tmp_path / "trapped")
    torch.save({"weight": Trap(tmp_path / "ran")}, folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match=r"could not be converted: .*[Ww]eights.only"):
        store.converted(folder, "encoder")
    with pytest.raises(pickle.UnpicklingError, match=r"[Ww]eights.only"):
        conversion.convert("translator", folder, tmp_path / "draft")
    assert not (tmp_path / "ran").exists()
    assert [path.suffix for path in empty_cache.glob("models/*/*")] in ([], [".lock"])


def test_a_checkpoint_with_weights_missing_is_refused(tiny, quick_cache, tmp_path):
    from safetensors.torch import load_file, save_file

    folder = shutil.copytree(tiny("t5", steps=0).folder, tmp_path / "partial")
    weights = load_file(tiny("t5", steps=0).folder / "model.safetensors")
    del weights["encoder.final_layer_norm.weight"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(ValueError, match="lacks 1 weights"):
        store.converted(folder, "translator")
