"""Files that release 0.1.0 stored still open, and give what they gave then.

`make_stored.py` made them. None depends on what `plain` and `neutral` write or on what is flagged.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from unprofile import InputError, Options, Rewriter, fit, rewrite
from unprofile.audit import audit, score_sheets
from unprofile.compare import compare
from unprofile.models.embeddings import Embedder
from unprofile.models.judges import GrammarJudge
from unprofile.profiles.guide import Guide
from unprofile.profiles.ngrams import count_ngrams, normalise
from unprofile.research.trained.baseline import find_baseline
from unprofile.research.trained.pivot import Pivot
from unprofile.research.trained.sentences import read_sentences, tokenise
from unprofile.research.trained.sizes import Sizes
from unprofile.research.words import word_keys
from unprofile.run import rewrite_file
from unprofile.tables.table import read_table

STORED = Path(__file__).with_name("stored")


def stored_json(name):
    return json.loads((STORED / name).read_bytes())


RESULTS = stored_json("results.json")
TEXTS = RESULTS["texts"]
#: Translations from which the stored decoders write what they wrote then.
FRENCH = [
    "la soupe était très agréable .",
    "the room was very clean and the room was very clean .",
    "le gâteau était doux et chaleureux .",
]


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    # Threads only slow networks this small.
    monkeypatch.setenv("UNPROFILE_THREADS", "1")


@pytest.fixture
def stored_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("UNPROFILE_CACHE", str(tmp_path / "cache"))


def rewritten(texts=TEXTS, **options):
    return [result.text for result in rewrite(texts, seed=7, **options)]


def leaves(value, path=""):
    """Each plain value in a JSON document, with its path. A list's items share one path."""
    if isinstance(value, dict):
        return [leaf for key, item in value.items() for leaf in leaves(item, f"{path}/{key}")]
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item, f"{path}/[]")]
    return [(path, value)]


def fields(document):
    """The paths of a JSON document, with the type of each value that is not null."""
    found = set()
    for path, value in leaves(document):
        if value is not None:
            found.add((path, "number" if type(value) in (int, float) else type(value).__name__))
    return found


def lost_fields(then, now):
    # Lists of remarks are empty when there is nothing to say, and METEOR's depend on WordNet.
    optional = ("/warnings/[]", "/notes/[]", "/meteor/note", "/meteor/fix")
    return sorted(each for each in fields(then) - fields(now) if not each[0].endswith(optional))


@pytest.mark.parametrize("text", RESULTS["tokens"], ids=lambda text: text.split()[0])
def test_the_tokenisers_that_profiles_depend_on(text):
    counts = count_ngrams([normalise(text)])
    assert RESULTS["tokens"][text] == {
        "normalised": normalise(text),
        "ngrams": "|".join(sorted(counts.words + counts.characters)),
        "words": " ".join(word_keys(text)),
        "tokens": " ".join(tokenise(text)),
        "sentences": [" ".join(sentence.tokens) for sentence in read_sentences(text)],
    }


@pytest.mark.parametrize("method", RESULTS["profile"]["rewrites"])
def test_a_profiles_words_and_vectors(method):
    expected = RESULTS["profile"]["rewrites"][method]
    assert rewritten(method=method, profile="profile", threshold=-1) == expected


def test_a_profiles_guide():
    guide, then = Guide.load("profile"), RESULTS["profile"]
    folds = map(guide.folds.fold_of, read_table("posts.csv").column("text"))
    assert "".join(map(str, folds)) == then["folds"]
    for name, weights in {"scores": guide.weights, "task scores": guide.task_weights}.items():
        scores = [guide.score(weights, text).ravel() for text in TEXTS]
        np.testing.assert_allclose(scores, then[name], atol=1e-5)


def test_neutral_takes_the_profile():
    [result] = Rewriter(profile="profile").rewrite(["The soup was lovely!!!"])
    assert "soup" in result.text


@pytest.mark.parametrize("method", RESULTS["baselines"]["rewrites"])
def test_a_trained_baseline(method, monkeypatch):
    # The translator is not stored, and its close calls differ between processors.
    monkeypatch.setattr(Pivot, "translate", lambda *_: [line.split() for line in FRENCH])
    assert rewritten(method=method, profile="baselines") == RESULTS["baselines"]["rewrites"][method]


def test_the_presets_that_a_training_checkpoint_is_tied_to():
    for name, presets in RESULTS["baselines"]["presets"].items():
        assert list(find_baseline(name).presets) == [
            Sizes(**sizes) for sizes in json.loads(presets)
        ]


def test_a_training_checkpoint(monkeypatch):
    small = replace(find_baseline("unmt").presets[0], **RESULTS["baselines"]["small"])
    monkeypatch.setattr(find_baseline("unmt"), "presets", (small, small))
    steps = []
    settings = {"method": "unmt", "seed": 1, "progress": lambda _, done, total: steps.append(done)}
    fit("posts.csv", "side", output="resumed", resume=True, **settings)
    assert steps == [196, 197, 198, 199, 200]
    assert rewritten(method="unmt", profile="resumed") == RESULTS["baselines"]["rewrites"]["unmt"]


def test_a_run_checkpoint():
    options = Options(method="random", word_lists=("north=north.txt", "south=south.txt"), seed=7)

    # One output never mixes two versions' rewrites.
    with pytest.raises(InputError, match="the version of unprofile"):
        rewrite_file("posts.csv", "resumed.csv", options, chunk_size=20, resume=True)
    assert Path(".checkpoint.resumed.csv").exists()


def test_a_log(command):
    # Only the log can tell that a row fell back.
    log = Path("log.jsonl")
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    lines[0] |= {"status": "fallback", "reason": "a check failed", "flags": "fallback"}
    log.write_text("".join(json.dumps(line) + "\n" for line in lines))
    export = ["review", "export", "posts.csv", "rewritten.csv", "--log", log]
    assert command(*export, "--flag", "fallback", "-o", "sheet.csv")[0] == 0
    assert read_table("sheet.csv").column("id") == read_table("review.xlsx").column("id")[:1]


def test_a_filled_review_sheet(command):
    assert command("review", "merge", "rewritten.csv", "review.xlsx", "-o", "again.csv")[0] == 0
    assert Path("again.csv").read_bytes() == Path("merged.csv").read_bytes()


def test_a_rating_key_its_sheets_and_their_json():
    assert dict(leaves(stored_json("ratings.json"))).items() <= (
        dict(leaves(score_sheets("sheets"))).items()
    )


def test_the_audit_json():
    then = stored_json("audit.json")
    report = audit("posts.csv", "rewritten.csv", attribute="side", task="mood", neural=False)
    now = json.loads(report.to_json())
    assert lost_fields(then, now) == []
    assert 0 <= report.results.attribute.retrained.balanced_accuracy <= 100
    assert (now["format"], now["rows"], now["verdict"]) == (1, then["rows"], then["verdict"])

    def scores(document):
        attackers = document["attribute"]["attackers"]
        return {(a["attacker"], a["condition"]): a["balanced_accuracy"] for a in attackers}

    assert scores(then).items() <= scores(now).items()


def test_the_compare_json():
    then = stored_json("compare.json")
    comparison = compare("posts.csv", "side", method="plain", neural=False, seed=1)
    now = json.loads(comparison.to_json())
    assert lost_fields(then, now) == []
    assert (now["format"], now["rows"]) == (1, then["rows"])
    assert (comparison.recommended, comparison.commands) == (now["recommended"], now["commands"])


def test_a_converted_encoder(stored_cache, monkeypatch):
    # Processors without VNNI clip sums of int8, which a network this small does not even out.
    monkeypatch.setattr("ctranslate2.get_supported_compute_types", lambda _: {"float32"})
    embeddings = Embedder.load("example/tiny-encoder").embed(TEXTS)
    np.testing.assert_allclose(embeddings, RESULTS["models"]["embeddings"], atol=0.03)


def test_a_converted_translator(stored_cache):
    trips = RESULTS["models"]["round trips"]
    translator = {"translator": "example/tiny-translator", "pivot": "de", "verify": False}
    assert rewritten(list(trips), method="backtranslate", **translator) == list(trips.values())


def test_a_trained_grammar_judge(stored_cache):
    judge, accepted = GrammarJudge.load(), RESULTS["models"]["accepted"]
    assert judge.name == RESULTS["models"]["judge"]
    assert judge.accepts(list(accepted)).tolist() == list(accepted.values())
