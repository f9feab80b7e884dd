import random
import sys

import pytest

from unprofile import InputError
from unprofile.profiles.corpus import Corpus
from unprofile.research.vectors import training
from unprofile.research.vectors.contexts import ParsedWord, dependency_pairs, read_parses
from unprofile.research.vectors.sources import load_vectors

EXPECTED_PAIRS = {
    ("sleep", "cats/nsubj"),
    ("cats", "sleep/nsubj-1"),
    ("sleep", "mats/prep_on"),
    ("mats", "sleep/prep_on-1"),
}


def conllu(*words):
    return "".join(f"{n}\t{w}\t_\t_\t_\t_\t{h}\t{r}\t_\t_\n" for n, w, h, r in words) + "\n"


def test_both_styles_of_parse_collapse_prepositions_alike(tmp_path):
    path = tmp_path / "parses.conllu"
    path.write_text(
        "# text = Cats sleep on mats.\n"
        + conllu(
            ("1-2", "Catssleep", "_", "_"),
            (1, "Cats", 2, "nsubj"),
            (2, "sleep", 0, "root"),
            (3, "on", 4, "case"),
            (4, "mats", 2, "obl"),
            (5, ".", 2, "punct"),
        )
    )
    assert set(dependency_pairs(read_parses(str(path), []))) == EXPECTED_PAIRS
    as_spacy = [
        ParsedWord("cats", 1, "nsubj"),
        ParsedWord("sleep", None, "ROOT"),
        ParsedWord("on", 1, "prep"),
        ParsedWord("mats", 2, "pobj"),
    ]
    assert set(dependency_pairs([as_spacy])) == EXPECTED_PAIRS


def test_spacy_parses_the_texts():
    pytest.importorskip("en_core_web_lg")
    parses = read_parses("en_core_web_lg", ["Cats sleep on mats."])
    assert set(dependency_pairs(parses)) == EXPECTED_PAIRS


@pytest.mark.parametrize(
    "content", ["plain prose\n", conllu((1, "a", "_", "_")), conllu((1, "a", 7, "det"))]
)
def test_a_file_that_is_not_parsed_conllu_is_refused(tmp_path, content):
    (tmp_path / "bad").write_text(content)
    with pytest.raises(InputError, match="not parsed CoNLL-U at line"):
        list(read_parses(str(tmp_path / "bad"), []))


@pytest.mark.parametrize(("parsed", "has_gensim"), [(True, True), (False, True), (False, False)])
def test_words_that_fill_one_role_get_similar_vectors(tmp_path, monkeypatch, parsed, has_gensim):
    if not has_gensim:
        monkeypatch.setitem(sys.modules, "gensim", None)
    draw = random.Random(0).choice
    groups = (["cats", "dogs"], ["chase", "watch"], ["mice", "birds"])
    triples = [[draw(group) for group in groups] for _ in range(200)] + [["zed", "chase", "mice"]]
    parses = tmp_path / "parses.conllu"
    parses.write_text(
        "".join(
            conllu((1, s, 2, "nsubj"), (2, v, 0, "root"), (3, o, 2, "obj")) for s, v, o in triples
        )
    )
    corpus = Corpus([" ".join(triple) for triple in triples], {})
    training.train_vectors(corpus, tmp_path, 1, str(parses) if parsed else None)

    name = training.DEPENDENCY_FILE if parsed else training.POSITIONAL_FILE
    cats, dogs, mice = load_vectors(str(tmp_path / name)).lookup(["cats", "dogs", "mice"])
    assert cats @ dogs > 0.7 > cats @ mice
    for file in (name, training.SKIP_GRAM_FILE):
        known = load_vectors(str(tmp_path / file)).lookup(["cats", "zed"]).any(axis=1)
        assert known.tolist() == [True, False]
