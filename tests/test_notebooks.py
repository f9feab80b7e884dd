"""pandas, Polars, Arrow, Hugging Face datasets and Jupyter."""

import copy
import pickle
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from unprofile import InputError, Rewriter, rewrite, rewrite_column

TEXTS, PLAIN = ["my wife luvs it!!", None], ["My partner loves it.", None]
EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_a_whole_table_is_refused(table):
    with pytest.raises(InputError, match="one column"):
        rewrite(table({"text": TEXTS}), method="plain")


def test_a_column_of_results_is_saved_without_the_old_words():
    frame = pd.DataFrame({"new": rewrite(pd.Series(TEXTS), method="plain")})
    for saved in (frame.to_csv(), frame.to_json(), frame.to_html()):
        assert PLAIN[0] in saved and "wife" not in saved


@pytest.mark.parametrize("dtype", [None, object, "string", "category"])
def test_a_pandas_column_keeps_its_index_and_its_gaps(dtype):
    new = rewrite_column(pd.Series(TEXTS, [7, 3], dtype, "body"), method="plain")
    assert (new[7], pd.isna(new[3]), new.name) == (PLAIN[0], True, "body")


@pytest.mark.parametrize(
    "make", [list, pa.array, lambda v: pa.chunked_array([v]), lambda v: pl.Series("body", v)]
)
def test_a_column_comes_back_as_its_own_kind(make):
    new, expected = (
        rewrite_column(make(TEXTS), method="plain", authors=make(["a", "b"])),
        make(PLAIN),
    )
    assert type(new) is type(expected) and list(new) == list(expected)
    assert rewrite(make(TEXTS), method="plain")[0].text == PLAIN[0]


@pytest.mark.parametrize("settings", [{}, {"batched": True}, {"batched": True, "num_proc": 2}])
def test_a_rewriter_maps_a_dataset(settings):
    import datasets

    dataset = datasets.Dataset.from_dict({"body": TEXTS, "id": [1, 2]})
    mapped = dataset.map(Rewriter(method="plain"), fn_kwargs={"column": "body"}, **settings)
    assert mapped.to_dict() == {"body": PLAIN, "id": [1, 2]}


def test_a_used_rewriter_is_pickled_with_its_secret(tmp_path):
    (tmp_path / "a").write_text("soup")
    (tmp_path / "b").write_text("stew\nbroth\nrice\nbread\npie")
    lists = [f"{name}={tmp_path / name}" for name in "ab"]
    rewriter = Rewriter(method=["neutral", "random", lambda texts: texts], word_lists=lists)
    texts = [f"The soup at table {number} was sooo nice!" for number in range(12)]
    results = rewriter.rewrite(texts)
    assert pickle.loads(pickle.dumps(rewriter)).rewrite(texts) == results
    assert copy.deepcopy(rewriter).rewrite(texts) == results


def test_a_result_shows_its_edits_on_request_and_keeps_markup_as_text():
    result = rewrite("<script>x</script> my wife luvs it", method="plain")
    assert ">wife</del>" in result.diff()._repr_html_()
    for page in (result._repr_html_(), result.diff()._repr_html_()):
        assert "&lt;script&gt;" in page and "<script>" not in page


def test_no_view_of_a_result_quotes_the_original_unasked():
    import pandas

    results = rewrite(["My wife Sue has lupus."], method="plain")
    frame = pandas.DataFrame(results)
    assert list(frame.columns) == ["text", "status", "reason", "remains"]
    shown = [repr(results), results._repr_html_(), frame.to_csv(), pandas.Series(results).to_json()]
    for view in shown:
        assert "partner" in view and not any(word in view for word in ("wife", "Sue", "lupus"))
    assert "lupus" in [edit.before for edit in pickle.loads(pickle.dumps(results))[0].edits]


def test_the_example_notebook_runs():
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": EXAMPLES}}).execute()
    shown = [out for cell in notebook.cells for out in cell.get("outputs", ())]
    assert sum("text/html" in out.get("data", ()) for out in shown) == 4
