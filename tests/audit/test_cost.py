import pytest
from typer.testing import CliRunner

from unprofile import InputError
from unprofile.audit import audit
from unprofile.audit.cost import metrics
from unprofile.audit.cost.cola import read_cola
from unprofile.audit.cost.p_mean import p_mean
from unprofile.audit.spacing import detokenise, opening_passages
from unprofile.cli.app import app
from unprofile.models import hub, judges
from unprofile.models.defaults import DEFAULT_EMBEDDER
from unprofile.profiles.ngrams import normalise

BEFORE = ["The food is very bland.", "We waited an hour for a table.", "The staff were rude."]
KEPT = ["The food is really bland.", "We waited for a table for an hour.", "The staff was rude."]
LOST = ["The food is very good.", "Trains run on time in Japan.", ""]


def test_real_models_tell_kept_meaning_from_lost(monkeypatch):
    options = {"similarity_model": DEFAULT_EMBEDDER}
    # GAR has its own test, and its published judge is a large download.
    monkeypatch.setattr(metrics.Cost, "_gar", lambda *_: metrics.not_measured("Not tested.", ""))
    kept, lost = (audit(BEFORE, after, **options).to_dict()["cost"] for after in (KEPT, LOST))
    assert lost["similarity"]["value"] < 40 < 90 < kept["similarity"]["value"]
    assert (lost["entailment"]["value"], kept["entailment"]["value"]) == (0, 100)
    assert lost["meteor"]["value"] < kept["meteor"]["value"]
    assert "all-MiniLM-L6-v2" in kept["similarity"]["signature"]
    assert "independent judge" in kept["entailment"]["note"]


def test_what_cannot_be_had_is_not_measured_and_names_its_fix(empty_cache, monkeypatch):
    monkeypatch.setattr(hub, "cached_snapshot", lambda name: None)
    with hub.offline():
        report = audit(BEFORE, KEPT)
    found = report.to_dict()["cost"]
    for name in ("similarity", "entailment", "gar", "p_mean"):
        assert (found[name]["value"], found[name]["status"]) == (None, "not measured")
    assert found["gar"]["fix"] == "unprofile judge COLA_FILE"
    assert found["similarity"]["fix"].startswith("unprofile models fetch sentence-transformers/")
    assert "Synonyms were left out" in str(report)


def test_one_command_trains_the_judge_that_audits_then_use(
    posts, save, tiny_encoder, converted_here, monkeypatch
):
    def cola(rows):
        return [{"text": row["text"], "acceptable": int(row["label"] == "a")} for row in rows]

    train, dev = save("train.jsonl", cola(posts(1000))), save("dev.jsonl", cola(posts(50, seed=1)))
    arguments = ["judge", train, "--dev", dev, "--encoder", tiny_encoder, "--epochs", "6"]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert "Accuracy on 50 sentences: 100.0%" in result.output
    assert judges.GrammarJudge.load().name.startswith("tiny-bert+cola(1000 rows")

    monkeypatch.setattr(hub, "cached_snapshot", lambda name: None)
    rows = posts(60, seed=2)
    spoiled = [row["text"].replace("zzyzx", "qwerty") for row in rows]
    with hub.offline():
        found = audit(rows, spoiled, attribute="label", task="topic", sample=40).to_dict()
    gar, meteor, mean = (found["cost"][name] for name in ("gar", "meteor", "p_mean"))
    assert gar["value"] < 10 < 30 < gar["original"] < 70
    assert gar["signature"].endswith("rows=40/60")
    f1 = [found[section]["frozen"]["f1"] for section in ("attribute", "task")]
    assert mean["value"] == pytest.approx(p_mean(*f1, meteor["value"], gar["value"]), abs=0.01)
    untouched = p_mean(100, found["task"]["original"]["f1"], meteor["original"], gar["original"])
    assert 99 < meteor["original"] < 100
    assert mean["original"] == pytest.approx(untouched, abs=0.01)


def test_cola_is_read_as_published(tmp_path):
    path = tmp_path / "in_domain_train.tsv"
    path.write_text('x1\t1\t\t"Go," she said.\r\nx1\t0\t*\t"Said ""go"" the."\r\n')
    assert read_cola(path) == (['"Go," she said.', 'Said "go" the.'], [True, False])
    path.write_text("sentence\tlabel\nIt rains here.\t1\nIt pours there.\t2\n")
    with pytest.raises(InputError, match="must be 1"):
        read_cola(path)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ((87.92, 97.55, 100, 86.18), 73.95),
        ((82.37, 95.45, 52.42, 88.83), 63.58),
        ((72.85, 92.22, 34.40, 95.57), 62.34),
        ((33.64, 79.49, 36.30, 55.32), 59.37),  # Tag&Gen, for which the paper prints 58.93.
    ],
)
def test_p_mean_follows_the_papers_yelp_table(columns, expected):
    assert p_mean(*columns) == pytest.approx(expected, abs=0.01)


def test_a_sample_is_sized_by_tokens_and_stated(posts, scrub, monkeypatch):
    monkeypatch.setitem(metrics._TOKENS, "meteor", 23 * 40)
    rows = posts(100)
    meteor = audit(rows, scrub(rows), neural=False).to_dict()["cost"]["meteor"]
    assert meteor["signature"].endswith("rows=40/100")


def test_long_texts_are_cut_at_the_same_sentence():
    before = " ".join(f"well , this is really point {n} ." for n in range(30))
    old, new = opening_passages(before, before.replace("well , ", "").replace("really ", ""), 40)
    assert old.split()[-2:] == new.split()[-2:]
    assert old.endswith(".")
    assert 13 < len(old.split()) <= 40


def test_tokenised_text_is_shown_to_models_as_prose():
    tokenised = "i did n't pay $ 3.50 ( a so-so deal ) . `` fine '' , he said"
    assert detokenise(normalise(tokenised)) == 'I didn\'t pay $3.50 (a so-so deal). "fine", he said'
