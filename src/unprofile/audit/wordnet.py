"""WordNet's synonyms, for METEOR: found where NLTK or the system keeps them, or fetched.

NLTK's own reader takes seconds to start and cannot open Debian's copy, which has no `lexnames`.
This one answers the single question that METEOR asks, in the same way.
"""

import io
import os
import re
import tempfile
import urllib.request
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from pathlib import Path

from unprofile.errors import InputError, ModelError
from unprofile.models import hub
from unprofile.models.store import cache_folder

URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
SYSTEM_FOLDERS = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "/usr/local/WordNet-3.0/dict",
)
_PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_FILES = [name for part in _PARTS for name in (f"index.{part}", f"data.{part}", f"{part}.exc")]
_MAX_DOWNLOAD_BYTES = 50_000_000
_ADJECTIVE_MARKER = re.compile(r"\(\w+\)$")


@dataclass(frozen=True)
class _Lemma:
    word: str

    def name(self) -> str:
        return self.word


@dataclass(frozen=True)
class _Synset:
    words: list[_Lemma]

    def lemmas(self) -> list[_Lemma]:
        return self.words


class WordNet:
    """Stands in for NLTK's reader in its METEOR. Without a `place` it knows no synonyms."""

    def __init__(self, place: Path | None) -> None:
        self._parts = []
        self._known: dict[str, list[_Synset]] = {}
        self.version: str | None = None
        if place is None:
            return
        files = _read_files(place)
        for part, code in _PARTS.items():
            index, exceptions = (
                dict(line.partition(" ")[::2] for line in files[name].decode().splitlines())
                for name in (f"index.{part}", f"{part}.exc")
            )
            self._parts.append((code, index, exceptions, files[f"data.{part}"]))
        version = re.search(rb"WordNet (\d\S*)", files["data.adv"][:4000])
        self.version = version[1].decode() if version else "unknown"

    def synsets(self, word: str) -> list[_Synset]:
        if word not in self._known:
            self._known[word] = [_Synset([_Lemma(name) for name in set(self._synonyms(word))])]
        return self._known[word]

    def _synonyms(self, word: str) -> Iterator[str]:
        from nltk.corpus.reader.wordnet import WordNetCorpusReader

        for code, index, exceptions, data in self._parts:
            rules = WordNetCorpusReader.MORPHOLOGICAL_SUBSTITUTIONS[code]
            regular = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
            for form in [word, *(exceptions[word].split() if word in exceptions else regular)]:
                if form and form in index:
                    entry = index[form].split()
                    for offset in map(int, entry[-int(entry[1]) :]):
                        fields = data[offset : data.index(b"\n", offset)].decode().split()
                        for name in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
                            yield _ADJECTIVE_MARKER.sub("", name)


def find_wordnet() -> Path | None:
    """A folder or zip file that holds WordNet. Makes no request."""
    if setting := os.environ.get("UNPROFILE_WORDNET"):
        if not _holds_wordnet(Path(setting)):
            raise InputError(
                f"UNPROFILE_WORDNET is {setting!r}, which holds no WordNet. Set it to the folder "
                "with index.noun and data.noun, or to NLTK's wordnet.zip."
            )
        return Path(setting)
    import nltk

    places = [cache_folder() / "wordnet.zip"]
    for root in nltk.data.path:
        places += [Path(root, "corpora", "wordnet"), Path(root, "corpora", "wordnet.zip")]
    return next(filter(_holds_wordnet, [*places, *map(Path, SYSTEM_FOLDERS)]), None)


@cache
def load_wordnet(place: Path | None) -> WordNet:
    return WordNet(place)


def fetch_wordnet(url: str = URL) -> Path:
    """Download NLTK's copy into the cache."""
    fix = "Install Debian's wordnet-base, or set UNPROFILE_WORDNET to a copy."
    if hub.downloads_forbidden():
        raise ModelError(f"This process makes no downloads. {fix}")
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content = response.read(_MAX_DOWNLOAD_BYTES)
        _read_files(io.BytesIO(content))
    except (OSError, HTTPException, zipfile.BadZipFile, KeyError) as error:
        raise ModelError(f"WordNet could not be downloaded from {url} ({error}). {fix}") from error
    target = cache_folder() / "wordnet.zip"
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        Path(scratch, "draft").write_bytes(content)
        return Path(scratch, "draft").replace(target)


def _holds_wordnet(place: Path) -> bool:
    if os.path.isdir(place):
        return all(os.path.isfile(place / name) for name in _FILES)
    try:
        with zipfile.ZipFile(place) as archive:
            return {f"wordnet/{name}" for name in _FILES} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _read_files(place: Path | io.BytesIO) -> dict[str, bytes]:
    if isinstance(place, Path) and place.is_dir():
        return {name: (place / name).read_bytes() for name in _FILES}
    with zipfile.ZipFile(place) as archive:
        return {name: archive.read(f"wordnet/{name}") for name in _FILES}
