import random
import shutil
import threading
import warnings
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import nltk
import pytest
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from nltk.translate.meteor_score import single_meteor_score

from unprofile import InputError, ModelError
from unprofile.audit import wordnet
from unprofile.audit.cost import meteor_scores
from unprofile.models import hub

PAIRS = [
    ("the large car was quick", "the big auto was fast"),
    ("she bought two presents for the children", "for the kids she got two gifts"),
    ("the geese were better", "a goose is good"),
    ("nothing alike", ""),
]


def test_meteor_agrees_with_nltks_own_reader(tmp_path, monkeypatch):
    if (place := wordnet.find_wordnet()) is None:
        pytest.skip("WordNet is not installed")
    folder = tmp_path / "wordnet"
    if place.is_dir():
        shutil.copytree(place, folder)
    else:
        shutil.unpack_archive(place, tmp_path)
    # NLTK needs this file to start, though METEOR never reads it, and Debian leaves it out.
    (folder / "lexnames").write_text("".join(f"{n} x.{n} 0\n" for n in range(45)))
    monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(tmp_path)])
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda self: None)
    with warnings.catch_warnings(action="ignore"):
        reference = WordNetCorpusReader(str(folder), None)
    ours = wordnet.load_wordnet(place)

    words = random.Random(0).sample(sorted(reference.all_lemma_names()), 200)
    for word in [*words, *(word + "s" for word in words), "geese", "better", "s", "."]:
        theirs, mine = (
            {lemma.name() for synset in reader.synsets(word) for lemma in synset.lemmas()}
            for reader in (reference, ours)
        )
        assert mine == theirs
    expected = [single_meteor_score(a.split(), b.split(), wordnet=reference) for a, b in PAIRS]
    assert meteor_scores(PAIRS, ours) == expected
    assert meteor_scores(PAIRS, wordnet.WordNet(None))[0] < expected[0]


@pytest.fixture
def server(tmp_path):
    """The address of a folder that holds a one-synset wordnet.zip."""
    files = {
        "index.noun": "car n 1 0 1 0 00000000\n",
        "data.noun": "00000000 06 n 02 car 0 auto 0\n",
    }
    with zipfile.ZipFile(tmp_path / "wordnet.zip", "w") as archive:
        for name in wordnet._FILES:
            archive.writestr(f"wordnet/{name}", files.get(name, ""))
    (tmp_path / "page.html").write_text("Please sign in.")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def test_a_fetched_copy_is_found_and_a_bad_download_leaves_nothing(
    server, empty_cache, monkeypatch
):
    monkeypatch.delenv("UNPROFILE_WORDNET", raising=False)
    for name in ("missing.zip", "page.html"):
        with pytest.raises(ModelError, match="could not be downloaded"):
            wordnet.fetch_wordnet(f"{server}/{name}")
    with hub.offline(), pytest.raises(ModelError, match="makes no downloads"):
        wordnet.fetch_wordnet(f"{server}/wordnet.zip")
    assert not empty_cache.exists()
    assert wordnet.fetch_wordnet(f"{server}/wordnet.zip") == wordnet.find_wordnet()
    assert meteor_scores([("auto", "car")], wordnet.WordNet(wordnet.find_wordnet())) == [0.5]


def test_a_wrong_setting_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("UNPROFILE_WORDNET", str(tmp_path))
    with pytest.raises(InputError, match="UNPROFILE_WORDNET"):
        wordnet.find_wordnet()
