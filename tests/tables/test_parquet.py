import datetime
import json
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.tables.new_table import write_table
from unprofile import InputError
from unprofile.tables.paths import Number
from unprofile.tables.table import read_table


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int32(), pa.string())]
)
def test_types_and_other_cells_are_exact(tmp_path, copy, kind):
    def table(texts):
        return pa.table(
            {
                "small": pa.array([1, None], pa.int8()),
                "price": pa.array([Decimal("1.50"), None], pa.decimal128(9, 2)),
                "at": pa.array([1_700_000_000_123_456_789, 0], pa.timestamp("ns", "Asia/Tokyo")),
                "day": [datetime.date(2024, 2, 29), None],
                "blob": [b"\xff\x00", b""],
                "text": pa.array(texts, kind),
            }
        )

    pq.write_table(table(["so good", None]), tmp_path / "t.parquet", compression="zstd")
    output = copy(tmp_path / "t.parquet")
    assert pq.read_table(output).equals(table(["SO GOOD", None]))
    assert pq.read_metadata(output).row_group(0).column(0).compression == "ZSTD"


def test_nested_fields_are_rewritten_and_dropped(tmp_path, copy):
    rows = [{"n": n, "turns": [{"who": "a", "say": f"hi {n}"}]} for n in range(5000)]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "t.parquet", row_group_size=3000)
    output = copy(tmp_path / "t.parquet", "turns.say", drop=["turns.who"], drop_rows=[2])
    expected = [{"n": n, "turns": [{"say": f"HI {n}"}]} for n in range(5000) if n != 1]
    assert pq.read_table(output).to_pylist() == expected


def test_pandas_reads_back_its_index_after_a_drop(tmp_path, copy):
    frame = pd.DataFrame({"text": ["so good"], "age": [31]}, index=pd.Index(["x"], name="key"))
    frame.to_parquet(tmp_path / "t.parquet")
    back = pd.read_parquet(copy(tmp_path / "t.parquet", drop=["age"]))
    assert back.to_dict("index") == {"x": {"text": "SO GOOD"}}


def test_converting_takes_a_type_only_if_it_loses_nothing(tmp_path):
    columns = {
        "whole": [Number("1"), None],
        "real": [Number("1"), Number("1.50")],
        "huge": [Number("1"), Number("9" * 30)],
        "long": [Number("0.5"), Number(str(2**53 + 1))],
        "mixed": [True, Number("2")],
        "nested": [{"a": Number("1")}, {"b": "x"}],
    }
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    write_table(tmp_path / "t.parquet", list(columns), rows)
    assert pq.read_table(tmp_path / "t.parquet").to_pydict() == {
        "whole": [1, None],
        "real": [1.0, 1.5],
        "huge": ["1", "9" * 30],
        "long": ["0.5", str(2**53 + 1)],
        "mixed": ["true", "2"],
        "nested": [{"a": 1, "b": None}, {"a": None, "b": "x"}],
    }


def test_a_damaged_file_is_named(saved):
    with pytest.raises(InputError, match="not a Parquet file"):
        read_table(saved("t.parquet", "id,text\n1,hi\n"))


@pytest.mark.parametrize("codec", ["lz4", "lz4_raw", "brotli"])
def test_every_compression_is_written_back(tmp_path, copy, codec):
    pq.write_table(pa.table({"text": ["so good"]}), tmp_path / "t.parquet", compression=codec)
    assert pq.read_table(copy(tmp_path / "t.parquet"))["text"].to_pylist() == ["SO GOOD"]


@pytest.mark.parametrize(("unit", "time"), [("ns", 1_700_000_000_123_456_789), ("ms", 2**48)])
def test_a_struct_of_timestamps_is_kept_and_converted(tmp_path, copy, rewritten, unit, time):
    kind = pa.struct([("at", pa.timestamp(unit)), ("text", pa.string())])
    post = pa.array([{"at": time, "text": "so good"}], kind)
    pq.write_table(pa.table({"post": post}), path := tmp_path / "t.parquet")
    copied = pq.read_table(copy(path, "post.text"))["post"].chunk(0)
    assert (copied.field("at").cast("int64")[0].as_py(), copied.field("text")[0].as_py()) == (
        time,
        "SO GOOD",
    )
    assert '{"post": {"at": "' in rewritten(path, ".jsonl")[0].read_text()


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl"])
def test_a_pseudonym_fits_its_type_or_is_null(tmp_path, rewritten, suffix):
    columns = {
        "user_id": pa.array([48211937, 48211937, 59322048], pa.int32()),
        "device_id": pa.array([48211937] * 3, pa.int64()),
        "dob": [datetime.date(1981, 2, 14)] * 3,
        "latitude": [52.367812] * 3,
        "text": ["The soup was cold."] * 3,
    }
    fields = [field.with_nullable(False) for field in pa.table(columns).schema]
    pq.write_table(pa.table(columns, pa.schema(fields)), path := tmp_path / "t.parquet")
    if suffix == ".jsonl":
        write_table(path := tmp_path / "t.jsonl", list(columns), pa.table(columns).to_pylist())
    output, _ = rewritten(path, ".parquet")
    new = pq.read_table(output).to_pydict()
    assert 48211937 != new["user_id"][0] == new["user_id"][1] != new["user_id"][2]
    assert new["device_id"][0] >= 10**14
    assert new["latitude"] == [None] * 3
    assert "1981" not in str(new["dob"])
    assert not pq.read_metadata(output).row_group(0).column(3).statistics.has_min_max


def test_only_the_metadata_that_gives_types_stays(tmp_path, rewritten):
    frame = pd.DataFrame({"text": ["It was cold."], "n": pd.array([1], "Int8")})
    frame.attrs["by"] = "the night shift"
    table = pa.Table.from_pandas(frame)
    features = {"info": {"features": {"n": {"names": ["neg", "pos"], "_type": "ClassLabel"}}}}
    metadata = {**table.schema.metadata, "huggingface": json.dumps(features), "by": "night"}
    pq.write_table(table.replace_schema_metadata(metadata), path := tmp_path / "t.parquet")
    output, summary = rewritten(path)
    assert json.loads(pq.read_schema(output).metadata[b"huggingface"]) == features
    assert (pd.read_parquet(output)["n"].dtype, pd.read_parquet(output).attrs) == ("Int8", {})
    assert b"night" not in output.read_bytes()
    assert summary.left_out == ["the file's own metadata"]
