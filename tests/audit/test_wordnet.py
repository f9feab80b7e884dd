import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from unprofile import InputError, ModelError
from unprofile.audit.cost import wordnet
from unprofile.audit.cost.metrics import meteor_scores
from unprofile.models import hub


def test_the_installed_copy_gives_meteor_its_synonyms():
    if (place := wordnet.find_wordnet()) is None:
        pytest.skip("WordNet is not installed")
    reader = wordnet.load_wordnet(place)
    assert reader.get_version().startswith("3.")
    pairs = [("the car was quick", "the auto was fast"), ("she got a gift", "she got a present")]
    assert min(meteor_scores(pairs, reader)) > 0.9 > max(meteor_scores(pairs, None))


@pytest.fixture
def server(tmp_path):
    """The address of a folder that holds a one-synset wordnet.zip."""
    files = {
        "index.noun": "car n 1 0 1 0 00000000\n",
        "data.noun": "00000000 06 n 02 car 0 auto 0 000 | a vehicle\n",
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
    assert meteor_scores([("auto", "car")], wordnet.load_wordnet(wordnet.find_wordnet())) == [0.5]


def test_a_wrong_setting_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("UNPROFILE_WORDNET", str(tmp_path))
    with pytest.raises(InputError, match="UNPROFILE_WORDNET"):
        wordnet.find_wordnet()
