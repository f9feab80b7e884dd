import bz2
import gzip
import lzma
import sys

import numpy as np
import pytest

from unprofile import InputError, ModelError
from unprofile.research.vectors import files as vectors_files
from unprofile.research.vectors.sources import DEFAULT_VECTORS, load_vectors

WORDS = ["Tea", "tea", "café", "Paris"]
MATRIX = np.array([[9, 9, 9], [3, 4, 0], [0, 0, -2], [1, 0, 0]], np.float32)
EXPECTED = np.array([[0.6, 0.8, 0], [0, 0, -1], [1, 0, 0], [0, 0, 0]])
ASKED = ["tea", "café", "paris", "unheard"]


def save(path, **settings):
    vectors = pytest.importorskip("gensim.models").KeyedVectors(3)
    vectors.add_vectors(WORDS, MATRIX)
    vectors.save_word2vec_format(str(path), **settings)
    return path


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("settings", [{}, {"binary": True}, {"write_header": False}])
def test_every_format_is_told_by_its_content(tmp_path, settings, pack):
    path = save(tmp_path / "vectors", **settings)
    path.write_bytes(pack(path.read_bytes()))
    assert load_vectors(str(path)).lookup(ASKED) == pytest.approx(EXPECTED)


def test_gensim_reads_what_is_written(tmp_path):
    vectors_files.write_vectors(tmp_path / "v.bin", WORDS, MATRIX)
    oracle = pytest.importorskip("gensim.models").KeyedVectors
    read = oracle.load_word2vec_format(str(tmp_path / "v.bin"), binary=True)
    assert (read[WORDS] == MATRIX).all()


def test_glove_with_spaced_entries_and_windows_line_ends(tmp_path):
    (tmp_path / "glove.txt").write_bytes(b"\xef\xbb\xbftea 1 0\r\n. . . 1 1\r\nale 0 1\r\n\r\n")
    found = load_vectors(str(tmp_path / "glove.txt")).lookup(["tea", "ale"])
    assert found.tolist() == [[1, 0], [0, 1]]


def test_only_the_first_words_of_a_huge_file_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors_files, "MAX_WORDS", 2)
    assert list(vectors_files.read_vectors(save(tmp_path / "v"))) == ["tea", "café"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "does not begin"),
        (b"just some prose\n", "line 1 is not"),
        (b"tea 1 0\nale 1\n", "line 2 is not"),
        (b"tea 1 nan\n", "not finite"),
        (b"3 2\ntea 1 0\n", "announces 3 words but holds 1"),
        (b"1 2\ntea \x00\x00\x80", "cut short"),
        (b"1 999999999999\n", "dimensions"),
        (b"PK\x03\x04", "unpacked"),
        (gzip.compress(b"tea 1 0\n" * 99, mtime=0)[:-9], "ended before"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_vectors(str(tmp_path / "bad"))


def test_a_mistyped_path_is_not_sought_on_the_hub():
    with pytest.raises(InputError, match="no word vectors at"):
        load_vectors("data/glove.txt")


def test_missing_spacy_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ModelError, match="pip install spacy"):
        load_vectors("en_core_web_md")


@pytest.mark.parametrize("source", [DEFAULT_VECTORS, "en_core_web_lg"])
def test_pretrained_vectors_know_synonyms(source):
    if source != DEFAULT_VECTORS:
        pytest.importorskip(source)
    vectors = load_vectors(source)
    sofa, couch, tax = vectors.lookup(["sofa", "couch", "tax"])
    assert sofa @ couch > 0.7 > sofa @ tax
    assert vectors.lookup([]).shape == (0, len(sofa))
