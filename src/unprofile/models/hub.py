"""Get a checkpoint's files from the Hugging Face hub, once, or from a folder."""

import json
import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from unprofile.errors import InputError, ModelError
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


class ModelUnavailableError(ModelError):
    """The hub does not serve the model, or cannot be reached."""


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
        return folder
    return cached_snapshot(os.fspath(name)) or _download(os.fspath(name))


def fetch_config(name: str | os.PathLike[str]) -> dict:
    """The model's config.json alone, so that a wrong model is refused before its download."""
    if local_folder(name):
        path = fetch(name) / "config.json"
    elif snapshot := cached_snapshot(os.fspath(name)):
        path = snapshot / "config.json"
    else:
        _list_files(os.fspath(name))
        path = _download_file(os.fspath(name), "config.json", None)
    try:
        config = json.loads(path.read_text(encoding="utf-8"))
    except ValueError:
        config = None
    if not isinstance(config, dict):
        raise InputError(f"{path} is not a model's configuration. Save or download it again.")
    return config


def cached_snapshot(name: str) -> Path | None:
    """The model's folder in the hub's cache, if it is all there. Makes no request."""
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError as error:
        raise InputError(f"{name!r} is not a hub name: {error}") from error
    if isinstance(config, str) and not _missing_part(Path(config).parent):
        return Path(config).parent
    return None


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


def _download(name: str) -> Path:
    revision, sizes = _list_files(name)
    weights = _weight_files(sizes)
    if not weights or "config.json" not in sizes:
        raise ModelError(f"{name} has no transformers checkpoint. Choose another model.")
    small = _matching(sizes, _SMALL_FILES)
    megabytes = sum(sizes[file] for file in small + weights) / 1e6
    logger.info(f"Downloading {name}{f' ({megabytes:,.0f} MB)' if megabytes else ''}, once.")
    # The weights come last, so that an interrupted download never looks whole.
    for file in small + weights:
        _download_file(name, file, revision)
    # Only a request for the default branch records where it points, which offline use needs.
    return _download_file(name, "config.json", None).parent


def _list_files(name: str) -> tuple[str | None, dict[str, int]]:
    if _downloads_forbidden:
        raise ModelUnavailableError(
            f"{name} is not cached, and this process makes no downloads. "
            f"Run `unprofile models fetch {name}` first."
        )
    from huggingface_hub import model_info

    try:
        info = model_info(name, files_metadata=True, timeout=_LISTING_TIMEOUT)
    except Exception as error:  # The client raises its own errors and its HTTP library's.
        raise _unavailable(name, error) from error
    return info.sha, {file.rfilename: file.size or 0 for file in info.siblings or ()}


def _download_file(name: str, file: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, file, revision=revision))
    except Exception as error:
        if isinstance(error, OSError) and error.errno and error.filename:
            raise ModelError(
                f"{name} could not be saved: {error}. Set HF_HOME to a folder with room."
            ) from error
        raise _unavailable(name, error) from error


def _unavailable(name: str, error: Exception) -> ModelUnavailableError:
    if status := getattr(getattr(error, "response", None), "status_code", None):
        cause = f"The hub does not serve {name} (HTTP {status}). Check the name"
    elif "Offline" in type(error).__name__:
        cause = f"{name} is not cached, and HF_HUB_OFFLINE is set. Unset it"
    else:
        cause = f"{name} is not cached, and the hub cannot be reached. Connect once"
    return ModelUnavailableError(f"{cause}, or give a folder that holds the model.")


def _matching(files: Iterable[str], patterns: Collection[str]) -> list[str]:
    return [file for file in files if "/" not in file and any(fnmatch(file, p) for p in patterns)]


def _weight_files(files: Collection[str]) -> list[str]:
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
    return None if _weight_files(files) else "model.safetensors or pytorch_model.bin"
