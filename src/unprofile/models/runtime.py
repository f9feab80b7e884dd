"""Where models run: the device, and how many threads they get."""

import math
import os
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, ModelError

DEVICES = ("auto", "cpu", "cuda")
_MAX_DEFAULT_THREADS = 16
_MAX_WORKERS = 4


def thread_count() -> int:
    """UNPROFILE_THREADS, or else the cores that this process may use."""
    setting = os.environ.get("UNPROFILE_THREADS", "").strip()
    if not setting:
        return min(_usable_cores(), _MAX_DEFAULT_THREADS)
    if not setting.isdecimal() or not 1 <= int(setting) <= 1024:
        raise InputError(f"UNPROFILE_THREADS is {setting!r}. Set it to a number from 1 to 1024.")
    return int(setting)


def device() -> str:
    """Either "cuda" or "cpu": UNPROFILE_DEVICE, or else CUDA where there is one."""
    setting = os.environ.get("UNPROFILE_DEVICE", "").strip().lower() or "auto"
    if setting not in DEVICES:
        raise InputError(f"UNPROFILE_DEVICE is {setting!r}. Choose from: {', '.join(DEVICES)}.")
    if setting == "cpu":
        return "cpu"
    import ctranslate2

    if ctranslate2.get_cuda_device_count():
        return "cuda"
    if setting == "cuda":
        raise ModelError("UNPROFILE_DEVICE is cuda, but no CUDA device was found. Unset it.")
    return "cpu"


def open_engine(kind: str, folder: Path) -> Any:
    """Load a converted model as a CTranslate2 "Encoder" or "Translator"."""
    import ctranslate2

    place, threads = device(), thread_count()
    # Batches side by side beat threads within one batch, and workers share the weights.
    workers = 1 if place == "cuda" else math.gcd(threads, _MAX_WORKERS)
    if place == "cpu" and threads <= _MAX_WORKERS:
        workers = threads
    try:
        return getattr(ctranslate2, kind)(
            str(folder),
            place,
            # T5 overflows in float16, so whatever is not int8 stays float32.
            compute_type="int8_float32"
            if "int8_float32" in ctranslate2.get_supported_compute_types(place)
            else "float32",
            inter_threads=workers,
            intra_threads=threads // workers,
        )
    except (RuntimeError, ValueError) as error:
        fix = "Set UNPROFILE_DEVICE=cpu" if place == "cuda" else "Delete that folder and run again"
        raise ModelError(f"The model in {folder} could not be loaded: {error}. {fix}.") from error


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        # A container sees all of its host's cores, whatever its quota.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return min(cores or 1, math.ceil(int(quota) / int(period)))
    except (OSError, ValueError):
        return cores or 1
