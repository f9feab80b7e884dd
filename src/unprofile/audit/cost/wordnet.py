"""WordNet's synonyms, for METEOR: found where NLTK or the system keeps them, or fetched."""

import io
import os
import urllib.request
import warnings
import zipfile
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from unprofile.errors import InputError, ModelError
from unprofile.models import hub
from unprofile.models.store import cache_folder
from unprofile.publish import atomic_output

URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
SYSTEM_FOLDERS = [
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "/usr/local/WordNet-3.0/dict",
]
_PARTS = ("noun", "verb", "adj", "adv")
_FILES = [name for part in _PARTS for name in (f"index.{part}", f"data.{part}", f"{part}.exc")]
_MAX_DOWNLOAD_BYTES = 50_000_000


class WordNet(WordNetCorpusReader):
    """NLTK's reader without its two needs that Debian's copy lacks and METEOR doesn't share."""

    def open(self, file: str) -> Any:
        if file == "lexnames":  # The names of WordNet's 45 topics.
            return io.StringIO("".join(f"{number} topic 0\n" for number in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """No mapping of senses to those of NLTK's own copy."""


def find_wordnet() -> Path | None:
    """A folder or zip file that holds WordNet. Makes no request."""
    if setting := os.environ.get("UNPROFILE_WORDNET"):
        if not _holds_wordnet(Path(setting)):
            raise InputError(
                f"UNPROFILE_WORDNET is {setting!r}, which holds no WordNet.",
                "Set it to the folder with index.noun and data.noun, or to NLTK's wordnet.zip.",
            )
        return Path(setting)
    places = [cache_folder() / "wordnet.zip"]
    for root in nltk.data.path:
        places += [Path(root, "corpora", "wordnet"), Path(root, "corpora", "wordnet.zip")]
    return next(filter(_holds_wordnet, [*places, *map(Path, SYSTEM_FOLDERS)]), None)


@cache
def load_wordnet(place: Path | None) -> WordNet | None:
    if place is None:
        return None
    place = place.resolve()
    nltk.data.path.append(str(place if place.is_dir() else place.parent))  # NLTK reads only there.
    with warnings.catch_warnings(action="ignore"):  # That no other language is loaded.
        return WordNet(str(place) if place.is_dir() else f"{place}/wordnet/", None)


def fetch_wordnet(url: str = URL) -> Path:
    """Download NLTK's copy into the cache."""
    fix = "Install Debian's wordnet-base, or set UNPROFILE_WORDNET to a copy."
    if hub.downloads_forbidden():
        raise ModelError("This process makes no downloads.", fix)
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content = response.read(_MAX_DOWNLOAD_BYTES)
        if not _holds_wordnet(io.BytesIO(content)):
            raise OSError("the answer is not WordNet")
    except (OSError, HTTPException) as error:
        raise ModelError(f"WordNet could not be downloaded from {url} ({error}).", fix) from error
    cache_folder().mkdir(parents=True, exist_ok=True)
    with atomic_output(target := cache_folder() / "wordnet.zip", force=True) as draft:
        draft.write_bytes(content)
    return target


def _holds_wordnet(place: Path | io.BytesIO) -> bool:
    if isinstance(place, Path) and os.path.isdir(place):
        return all(os.path.isfile(place / name) for name in _FILES)
    try:
        with zipfile.ZipFile(place) as archive:
            return {f"wordnet/{name}" for name in _FILES} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False
