import html
import json
import re
from dataclasses import replace
from itertools import groupby
from unittest.mock import patch

import pytest

from unprofile import InputError
from unprofile.audit import audit, stated
from unprofile.audit.attack.attackers import Ngrams
from unprofile.audit.attack.scores import reflected
from unprofile.audit.report.sentences import BY_FINDER, UNCHECKED, put_in_words
from unprofile.facts.policy import Policy
from unprofile.notices import reporting
from unprofile.options import Options
from unprofile.release.measured import Measured
from unprofile.release.target import ShareChooser

ROWS, EARLIER = 300, 30


def chooser(rows, texts=None, attributes=("label",), **settings):
    originals = [row["text"] for row in rows]
    plan = Measured(
        name="posts.csv",
        text="text",
        originals=originals,
        labels={name: [row[name] for row in rows] for name in (*attributes, "writer")},
        attributes=attributes,
        author="writer",
        task=None,
        unit="row",
        neural=False,
        max_withheld=None,
        method="none",
        policy=Policy.of(Options(mask="all")),
    )
    return ShareChooser(replace(plan, **settings), texts or originals, {}, seed=0)


def every_report(choice):
    report = choice.report
    return " ".join([*choice.findings, str(report), html.unescape(report.to_html())])


@pytest.fixture(scope="module", autouse=True)
def _small_sample():
    with patch.object(stated, "_SAMPLE_CHARACTERS", 400):
        yield


@pytest.fixture(scope="module")
def study(posts):
    """Each text loses its first word, and every tenth row was left out before."""
    rows = posts(ROWS, leak=0.5, rows_an_author=2)
    texts = [row["text"].partition(" ")[2] if n % 10 else None for n, row in enumerate(rows)]
    return texts, chooser(rows, texts)


@pytest.fixture(scope="module")
def search(study):
    """The choice, how often n-grams were counted, and the stages that reported progress."""
    stages = []
    with (
        patch.object(Ngrams, "represent", autospec=True, side_effect=Ngrams.represent) as counting,
        reporting(lambda stage, done, total: stages.append(stage)),
    ):
        return study[1].least_for(62), counting.call_count, [stage for stage, _ in groupby(stages)]


@pytest.fixture
def choice(search):
    return search[0]


def test_the_curve_the_report_and_the_findings_give_one_score(study, choice):
    found, (finding,) = choice.report.results.attribute, choice.findings
    after, before = found.strongest, found.strongest_before
    points = {point.withheld: point.highest for point in choice.balance.curve}
    assert not choice.shortfall
    assert points[choice.balance.withheld] == reflected(after.balanced_accuracy, 50) <= 62
    for score in (after, before):
        assert all(f"{score.balanced_accuracy:.1f}%" in s for s in (finding, found.headline))
        assert "{:.1f} to {:.1f}".format(*score.interval) in finding
    whole = study[1].at(0).report.results.attribute.strongest.balanced_accuracy
    assert whole > 62 and f"or it would be {whole:.1f}%" in finding
    assert not re.search("METEOR|GAR|P_Mean", every_report(choice))


def test_rows_that_were_left_out_before_are_counted_apart(study, choice):
    kept = sum(text is not None for text in choice.texts)
    withheld = ROWS - EARLIER - kept
    assert all(new in (old, None) for old, new in zip(study[0], choice.texts, strict=True))
    share = choice.balance.withheld
    assert 100 * withheld / (ROWS - EARLIER) == pytest.approx(share, abs=0.5)
    page, figures = choice.report.to_html(), choice.balance.figures
    assert all(f"{withheld} rows ({share:.0f}%)" in each for each in (page, *choice.findings))
    assert f"Kept {kept} of {ROWS} rows" in figures and f"tell: {withheld} rows" in figures
    assert all(f"besides {EARLIER} rows left out" in each for each in (page, figures))
    assert f"of which {kept} were kept" in page
    found = choice.report.results.attribute
    by_class = {name: (n.rows, n.rows_kept) for name, n in choice.balance.classes["label"].items()}
    assert by_class == {name: (rows, found.kept[name]) for name, rows in found.classes.items()}


def test_a_release_faces_the_attackers_of_a_separate_audit(posts):
    rows = [row | {"id": f"r{n}"} for n, row in enumerate(posts(120, leak=0.7, rows_an_author=2))]
    whole = [row["text"].partition(" ")[2] for row in rows]
    choice = chooser(rows, whole).at(40)
    left = [{"id": r["id"], "text": t} for r, t in zip(rows, choice.texts, strict=True) if t]
    settings = {"attribute": "label", "author": "writer", "id": "id", "neural": False}
    apart = audit(rows, left, column="text", unbalanced=whole, **settings)
    ours, theirs = (
        {score.signature: score.balanced_accuracy for score in report.results.attribute.attackers}
        for report in (choice.report, apart)
    )
    assert ours == pytest.approx(theirs, abs=0.5) and len(ours) >= 10


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"balanced_accuracy": 43.5}, ["43.5% of the time", "counts as 56.5%"]),
        ({"condition": "frozen"}, ["% if retrained on rewritten text"]),
    ],
)
def test_a_score_that_could_mislead_is_explained(choice, changes, words):
    report = choice.report.worded(str)
    report.results = results = report.results.model_copy(deep=True)
    (found,) = results.attributes
    found.strongest = found.strongest.model_copy(update=changes)
    put_in_words(results)
    assert all(each in replace(choice, report=report).findings[0] for each in words)
    assert ("counts as 56.5%" in found.headline) >= ("balanced_accuracy" in changes)


def test_a_missed_target_quotes_the_reports_score(study):
    choice = study[1].least_for(50)
    score = choice.report.results.attribute.strongest.balanced_accuracy
    assert f"an attacker gets {reflected(score, 50)}% on label" in str(choice.shortfall)


def test_a_search_reads_the_texts_once_and_reports_each_stage_once(search):
    _, countings, stages = search
    assert countings == 1 and len(stages) == len(set(stages)) >= 4


def test_sentences_have_one_score_too(posts):
    rows = posts(240, leak=0.5, rows_an_author=2)
    sentences = [f"{row['text'].capitalize()}." for row in rows]
    rows = [rows[i] | {"text": " ".join(sentences[i : i + 2])} for i in range(0, 240, 2)]
    choice = chooser(rows, unit="sentence").at(30)
    score = choice.report.results.attribute.strongest.balanced_accuracy
    assert reflected(score, 50) in [p.highest for p in choice.balance.curve if p.withheld == 30]
    assert "30% of the words" in choice.findings[0] and "30% of the words" in str(choice.report)


@pytest.mark.parametrize("texts", [["It is cold.", "It is late."], ["It is cold.", None, ""]])
def test_a_tiny_table_is_reported_on_and_the_finder_vouches_for_nothing(texts):
    rows = [{"text": f"Well, it is cold {n}.", "writer": f"w{n}"} for n in range(len(texts))]
    choice = chooser(rows, texts, ()).at(0)
    assert (choice.texts, choice.findings) == (texts, [])
    assert json.loads(choice.report.to_json())["verdict"] == "inconclusive"
    assert UNCHECKED in choice.report.headline and BY_FINDER not in every_report(choice)
    with pytest.raises(InputError, match="takes labels"):
        chooser(rows, texts, ()).least_for(60)
    with pytest.raises(InputError, match="nothing to release"):
        chooser(rows, [None] * len(rows), ()).at(0)


def test_with_no_attribute_linkage_is_found_and_the_finder_reads_a_sample():
    rows = [
        {"text": f"{chr(97 + n % 20) * 9} {n:02} is at kim@example.org", "writer": f"w{n % 20}"}
        for n in range(80)
    ]
    choice = chooser(rows, attributes=()).at(0)
    (finding,) = choice.findings
    assert "Among 20 authors" in finding and finding in choice.report.headline
    assert "12 of 12 rows read (100.0%) still state a fact" in every_report(choice)
