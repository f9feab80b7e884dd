"""The shipped tagger, with its real weights."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile import ModelError
from unprofile.models import tagger
from unprofile.models.tagger import FOLDER, WINDOW, Tagger
from unprofile.options import FACT_KINDS
from unprofile.text.identifiers import IDENTIFIER_KINDS


def likeliest(text, lead=""):
    (tags,) = Tagger.load().tag([text], [lead])
    labels = [Tagger.load().labels[best] for best in tags.probabilities.argmax(axis=1)]
    pairs = zip(tags.offsets, labels, strict=True)
    return {text[start:end]: label for (start, end), label in pairs if label != "none"}


def test_it_knows_every_kind_but_contact_details_and_is_small():
    kinds = {label.removeprefix("public-").partition("/")[0] for label in Tagger.load().labels[1:]}
    assert kinds == set(FACT_KINDS) - set(IDENTIFIER_KINDS)
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 30_000_000


@pytest.mark.parametrize("filler", [0, 33, 38, 39, 46, 47, 200])
def test_a_fact_is_found_wherever_the_windows_fall(filler):
    text = "We walked on. " * filler + "My sister has asthma. " + "We walked on. " * 40
    assert likeliest(text) == {"sister": "family/relative", "asthma": "health/condition"}


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.integers(0, 120), st.integers(0, 900))
def test_windows_read_each_piece_once_and_none_is_too_long(first, count):
    windows = tagger._windows(first, first + count)
    read = [piece for _, start, stop, _ in windows for piece in range(start, stop)]
    assert read == list(range(first, first + count))
    for low, start, stop, high in windows:
        assert 0 <= low <= start < stop <= high <= low + WINDOW


def test_a_text_is_tagged_alike_whatever_its_neighbours():
    texts = ["My wife is a vet.", "", "It rains a lot here.", "My son is in Leeds."]
    together = Tagger.load().tag(texts, [""] * 4)
    for text, tags in zip(texts, together, strict=True):
        assert np.array_equal(tags.probabilities, Tagger.load().tag([text], [""])[0].probabilities)


@pytest.mark.parametrize("name", [path.name for path in FOLDER.iterdir()])
@pytest.mark.parametrize("harm", ["gone", "changed"])
def test_missing_or_damaged_weights_are_refused(tmp_path, name, harm):
    path = shutil.copytree(FOLDER, tmp_path / "weights") / name
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0x40
    path.unlink() if harm == "gone" else path.write_bytes(content)
    with pytest.raises(ModelError, match=r"missing or damaged.*Install unprofile again"):
        Tagger(path.parent)


def test_masking_needs_no_download_and_no_torch(tmp_path, monkeypatch):
    for variable in ("HF_HOME", "UNPROFILE_CACHE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    code = (
        "import sys, unprofile as u; print(u.rewrite('I am a nurse.', method='plain', mask='all'),"
        "{'torch', 'transformers'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert (output, list(tmp_path.iterdir())) == ("I am a [job]. set()\n", [])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_a_process_that_is_forked_after_tagging_tags_too(monkeypatch):
    monkeypatch.setenv("UNPROFILE_THREADS", "8")
    code = (
        "import multiprocessing, unprofile as u\n"
        "def mask(text): return u.rewrite(text, method='none', mask='all').text\n"
        "mask('Hello.')\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "    print(pool.apply_async(mask, ['I am a nurse.']).get(120))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "I am a [job].\n"
