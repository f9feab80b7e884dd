import ctranslate2
import pytest

from unprofile import InputError, ModelError
from unprofile.models import runtime, store
from unprofile.models.embeddings import Embedder


@pytest.fixture
def driver_without_cublas(monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda _: {"int8_float32"})
    monkeypatch.setattr(runtime, "_CUBLAS", "libcublas.so.absent")
    monkeypatch.delenv("UNPROFILE_DEVICE", raising=False)
    runtime._probe.cache_clear()
    store._load.cache_clear()
    yield
    runtime._probe.cache_clear()


def test_a_driver_without_cublas_gives_the_cpu_and_one_notice(driver_without_cublas, caplog):
    assert Embedder.load().embed(["It works."]).shape == (1, 384)
    assert runtime.device() == "cpu"
    assert sum("Running on the CPU" in message for message in caplog.messages) == 1


def test_cuda_by_name_is_never_replaced(driver_without_cublas, monkeypatch):
    monkeypatch.setenv("UNPROFILE_DEVICE", "cuda")
    with pytest.raises(ModelError, match=r"libcublas.*Install cuBLAS 12"):
        runtime.device()


@pytest.mark.parametrize(("name", "value"), [("THREADS", "0"), ("THREADS", "x"), ("DEVICE", "tpu")])
def test_a_bad_setting_is_named(monkeypatch, tmp_path, name, value):
    monkeypatch.setenv(f"UNPROFILE_{name}", value)
    with pytest.raises(InputError, match=f"UNPROFILE_{name}"):
        runtime.open_engine("Encoder", tmp_path)
