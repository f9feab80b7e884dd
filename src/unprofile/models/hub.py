"""Get a checkpoint's files from the Hugging Face hub, once, or from a folder."""

import errno
import json
import os
import re
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, ModelError
from unprofile.extras import RESEARCH, require_extra
from unprofile.notices import logger

_HUB_NAME = re.compile(r"(?:\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)
_VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model", "*.spm")
_SMALL_FILES = (
    *_VOCABULARIES,
    "config.json",
    "generation_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    "target_vocab.json",
)
# In order of preference: (the single file, the index of a sharded one, its shards).
_WEIGHT_FORMATS = (
    ("model.safetensors", "model.safetensors.index.json", "model-*.safetensors"),
    ("pytorch_model.bin", "pytorch_model.bin.index.json", "pytorch_model-*.bin"),
)
_LISTING_TIMEOUT = 30
_REFUSALS = (401, 403, 404)
#: Seconds before each new try, when the hub is busy.
RETRY_WAITS = (1, 3, 9)


class ModelUnavailableError(ModelError):
    """The model is not cached, and cannot be downloaded now."""


class ModelRefusedError(ModelUnavailableError):
    """The hub does not serve the model, so asking again soon is of no use."""


_downloads_forbidden = False


def forbid_downloads() -> None:
    """From now on, in this process, only cached models and folders can be had."""
    global _downloads_forbidden
    _downloads_forbidden = True


def downloads_forbidden() -> bool:
    return _downloads_forbidden


@contextmanager
def offline() -> Iterator[None]:
    """Forbid downloads, in every thread, for the length of a block."""
    global _downloads_forbidden
    before, _downloads_forbidden = _downloads_forbidden, True
    try:
        yield
    finally:
        _downloads_forbidden = before


def local_folder(name: str | os.PathLike[str]) -> Path | None:
    """The folder that `name` stands for, or None if it is a hub name."""
    path = Path(name).expanduser()
    if os.fspath(name) and os.path.isdir(path):
        return path.resolve()
    if not _HUB_NAME.fullmatch(os.fspath(name)) or os.path.isfile(path):
        raise InputError(
            f"{os.fspath(name)!r} is neither a folder nor a hub name. Give a checkpoint's folder, "
            "or a name such as google/flan-t5-base."
        )
    return None


def fetch(name: str | os.PathLike[str]) -> Path:
    """A folder with the model's configuration, tokenizer and weights. Never any of its code."""
    if folder := local_folder(name):
        if missing := _missing_part(folder):
            raise InputError(
                f"{folder} has no {missing}. Give a folder made by transformers' save_pretrained."
            )
    elif not (folder := cached_snapshot(os.fspath(name))):
        return _download(os.fspath(name))
    _require_readable(os.fspath(name), [path.name for path in folder.iterdir()])
    return folder


def fetch_config(name: str | os.PathLike[str]) -> dict:
    """The model's config.json alone, so that a wrong model is refused before its download."""
    folder = fetch(name) if local_folder(name) else cached_snapshot(os.fspath(name))
    path = (folder or _download_files(os.fspath(name), ["config.json"])) / "config.json"
    try:
        config = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        config = None
    if not isinstance(config, dict):
        raise InputError(f"{path} is not a model's configuration. Save or download it again.")
    return config


def cached_snapshot(name: str) -> Path | None:
    """The model's folder in the hub's cache, if it is all there. Makes no request."""
    folder = _snapshot(name)
    return folder if folder and not _missing_part(folder) else None


def delete_download(name: str) -> int:
    """Delete the model from the hub's cache. Returns the bytes freed."""
    from huggingface_hub import CacheNotFound, scan_cache_dir

    try:
        cache = scan_cache_dir()
    except CacheNotFound:
        return 0
    repos = [repo for repo in cache.repos if (repo.repo_type, repo.repo_id) == ("model", name)]
    plan = cache.delete_revisions(*(rev.commit_hash for repo in repos for rev in repo.revisions))
    plan.execute()
    return plan.expected_freed_size


def _snapshot(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError as error:
        raise InputError(f"{name!r} is not a hub name: {error}") from error
    return Path(config).parent if isinstance(config, str) else None


def _download(name: str) -> Path:
    from huggingface_hub import model_info

    info = _request(model_info, name, files_metadata=True, timeout=_LISTING_TIMEOUT)
    sizes = {file.rfilename: file.size or 0 for file in info.siblings or ()}
    weights = weight_files(sizes)
    if not weights or "config.json" not in sizes:
        raise ModelError(f"{name} has no transformers checkpoint.", "Choose another model.")
    files = _matching(sizes, _SMALL_FILES) + weights
    _require_readable(name, files)
    megabytes = sum(sizes[file] for file in files) / 1e6
    logger.info(f"Downloading {name}{f' ({megabytes:,.0f} MB)' if megabytes else ''}, once.")
    # The weights or their index come last, so that an interrupted download never looks whole.
    _download_files(name, files[:-1], show_progress=len(weights) > 1)
    return _download_files(name, files, show_progress=True)


def _require_readable(name: str, files: Collection[str]) -> None:
    """Refuse files that a plain install cannot read, and name the extra that can."""
    if _matching(weight_files(files), ["*.bin"]):
        require_extra(RESEARCH, f"{name}, whose weights are in torch's format,", "torch")
    if not _matching(files, ["tokenizer.json", "vocab.txt"]):
        require_extra(RESEARCH, f"{name}, which has no tokenizer.json,", "transformers")


def _download_files(name: str, files: list[str], show_progress: bool = False) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    with nullcontext() if show_progress and sys.stderr.isatty() else disable_progress_bars():
        return Path(_request(snapshot_download, name, allow_patterns=files))


def _request(call: Callable[..., Any], name: str, **settings: Any) -> Any:
    """Call the hub's client, and again while the hub is busy."""
    from huggingface_hub import constants

    if _downloads_forbidden:
        raise ModelUnavailableError(
            f"{_cache_state(name)}, and this process makes no downloads.",
            f"Run `unprofile models fetch {name}` first.",
        )
    # The client may have been imported before this package set its environment variable.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    waits = iter(RETRY_WAITS)
    while True:
        try:
            return call(name, **settings)
        except Exception as error:  # The client raises its own errors and its HTTP library's.
            status, wait = _status(error), next(waits, None)
            if wait is None or not (status == 429 or status >= 500):
                raise _explained(name, error) from error
            logger.info(f"The hub is busy (HTTP {status}). Trying again in {wait} s.")
            time.sleep(wait)


def _status(error: BaseException | None) -> int:
    """The HTTP status behind an error, or 0."""
    if error is None:
        return 0
    return getattr(getattr(error, "response", None), "status_code", 0) or _status(error.__cause__)


def _explained(name: str, error: Exception) -> ModelError:
    from huggingface_hub import is_offline_mode

    code, status = getattr(error, "errno", None), _status(error)
    # The client's Rust downloader reports a full disk in words only.
    is_full = code in (errno.ENOSPC, errno.EDQUOT) or "No space left" in str(error)
    if is_full or (code and getattr(error, "filename", None)):
        cause = f"{name} could not be saved: {'the disk is full' if is_full else error}."
        return ModelError(cause, "Set HF_HOME to a folder that has room and can be written to.")
    if status in _REFUSALS:
        cause, fix = f"The hub does not serve {name} (HTTP {status}).", "Check the name"
    elif status:
        cause, fix = f"The hub is failing to serve {name} (HTTP {status}).", "Try again later"
    elif is_offline_mode():
        cause, fix = f"{_cache_state(name)}, and HF_HUB_OFFLINE is set.", "Unset it"
    else:
        cause, fix = f"{_cache_state(name)}, and the hub cannot be reached.", "Connect once"
    kind = ModelRefusedError if status in _REFUSALS else ModelUnavailableError
    return kind(cause, f"{fix}, or give a folder that holds the model.")


def _cache_state(name: str) -> str:
    folder = _snapshot(name)
    missing = folder and _missing_part(folder)
    return f"The download of {name} lacks its {missing}" if missing else f"{name} is not cached"


def _matching(files: Iterable[str], patterns: Collection[str]) -> list[str]:
    return [file for file in files if "/" not in file and any(fnmatch(file, p) for p in patterns)]


def weight_files(files: Collection[str]) -> list[str]:
    """Those of these files that hold one copy of the weights, and last their index, if any."""
    for single, index, shards in _WEIGHT_FORMATS:
        if single in files:
            return [single]
        if index in files and (parts := _matching(files, [shards])):
            return [*parts, index]
    return []


def _missing_part(folder: Path) -> str | None:
    files = [path.name for path in folder.iterdir() if path.exists()]
    if "config.json" not in files:
        return "config.json"
    if not _matching(files, _VOCABULARIES):
        return "tokenizer files"
    return None if weight_files(files) else "model.safetensors or pytorch_model.bin"
