"""Where models run: the device, and how many threads they get."""

import ctypes
import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, ModelError
from unprofile.notices import logger

DEVICES = ("auto", "cpu", "cuda")
_MAX_DEFAULT_THREADS = 16
_MAX_WORKERS = 4
#: CTranslate2 looks for this library only at its first matrix product, long after a model loads.
_CUBLAS = "cublas64_12.dll" if os.name == "nt" else "libcublas.so.12"


def thread_count() -> int:
    """UNPROFILE_THREADS, or else the cores that this process may use."""
    setting = os.environ.get("UNPROFILE_THREADS", "").strip()
    if not setting:
        return min(_usable_cores(), _MAX_DEFAULT_THREADS)
    if not setting.isdecimal() or not 1 <= int(setting) <= 1024:
        raise InputError(f"UNPROFILE_THREADS is {setting!r}. Set it to a number from 1 to 1024.")
    return int(setting)


def device() -> str:
    """Where CTranslate2 runs, "cuda" or "cpu": UNPROFILE_DEVICE, or else CUDA where it works."""
    return _probe(_device_setting())


def torch_device() -> Any:
    """Where torch runs, which brings CUDA libraries of its own. Also sets its threads."""
    import torch

    torch.set_num_threads(thread_count())
    return torch.device(
        "cuda" if _device_setting() != "cpu" and torch.cuda.is_available() else "cpu"
    )


def quiet_transformers() -> Any:
    """The library, without the warnings and progress bars that it prints as it loads a model."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def open_engine(kind: str, folder: Path) -> Any:
    """Load a converted model as a CTranslate2 "Encoder" or "Translator"."""
    import ctranslate2

    place, threads = device(), thread_count()
    # Several batches at once are faster than several threads on one, and workers share the weights.
    workers = 1 if place == "cuda" else math.gcd(threads, _MAX_WORKERS)
    if place == "cpu" and threads <= _MAX_WORKERS:
        workers = threads
    # Loading starts OpenMP on the thread that loads, and a fork of that thread would hang. So a
    # spare thread does it.
    with ThreadPoolExecutor(1) as loader:
        loading = loader.submit(
            getattr(ctranslate2, kind),
            str(folder),
            place,
            # T5 overflows in float16, so whatever is not int8 stays float32.
            compute_type="int8_float32"
            if "int8_float32" in ctranslate2.get_supported_compute_types(place)
            else "float32",
            inter_threads=workers,
            intra_threads=threads // workers,
        )
    try:
        return loading.result()
    except (RuntimeError, ValueError) as error:
        if place == "cpu":
            raise
        cause = f"The model in {folder} could not be loaded on the GPU: {error}."
        raise ModelError(cause, "Set UNPROFILE_DEVICE=cpu.") from error


def _device_setting() -> str:
    setting = os.environ.get("UNPROFILE_DEVICE", "").strip().lower() or "auto"
    if setting not in DEVICES:
        raise InputError(f"UNPROFILE_DEVICE is {setting!r}.", f"Choose from: {', '.join(DEVICES)}.")
    return setting


@cache
def _probe(setting: str) -> str:
    import ctranslate2

    if setting == "cpu" or (setting == "auto" and not ctranslate2.get_cuda_device_count()):
        return "cpu"
    try:
        ctranslate2.get_supported_compute_types("cuda")
        ctypes.CDLL(_CUBLAS, winmode=0)
    except (OSError, RuntimeError, ValueError) as error:
        cause = f"CUDA cannot be used ({error})."
        if setting == "cuda":
            raise ModelError(cause, "Install cuBLAS 12, or unset UNPROFILE_DEVICE.") from error
        logger.info(f"{cause} Running on the CPU; a GPU needs its driver and cuBLAS 12.")
        return "cpu"
    return "cuda"


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        # A container sees all of its host's cores, whatever its quota.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return min(cores or 1, math.ceil(int(quota) / int(period)))
    except (OSError, ValueError):
        return cores or 1
