"""The places of CSV, JSON and Parquet files in which a name can stand."""

import json
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

SAID = "The radiator in the waiting room was cold."
# <m> stands for the name, <e> for an e-mail address made of it, and <s> for a harmless sentence.
TEXTS = {
    "title.csv": "Calls taken by <m>\n\nid,day,text\n1,Mon,<s>\n",
    "details.csv": "Interviewer:,<m>\nid,day,text\n1,Mon,<s>\n",
    "remark.csv": "# exported by <m>\nid,text\n1,<s>\n",
    "title.tsv": "Calls taken by <m>\n\nid\tday\ttext\n1\tMon\t<s>\n",
    "heading.csv": "text,<m>\n<s>,1\n",
    "question.csv": "StartDate,text\nStart Date,How did <m> treat you?\n1,<s>\n",
    "joined header.csv": "text,Score from <m>\n<s>,1\ntext,Score from <m>\n<s>,2\n",
    "first row.csv": "1,Please ask <m> about it.\n2,<s>\n",
    "first name.csv": "<m>,<s>\nOwen Garrity,<s>\n",
    "only column.csv": "I spoke to <m> about the lift\n<s>\n",
    "doubtful header.csv": "<m>\nheating\nparking\n",
    "remark.jsonl": '// exported by <m>\n{"text": "<s>"}\n',
    "key.jsonl": '{"text": "<s>", "<m>": 1}\n',
    "inner key.jsonl": '{"text": "<s>", "votes": {"<e>": true}}\n',
    "repeated key.jsonl": '{"text": "I spoke to <m>.", "text": "<s>"}\n',
    "mixed types.jsonl": '{"text": "<s>", "by": 4}\n{"text": "<s>", "by": {"name": "<m>"}}\n',
    "mixed text.jsonl": '{"text": "<s>"}\n{"text": {"body": "ok", "author": "<m>"}}\n',
    "before the rows.json": '{"owner": "<m>", "data": [{"text": "<s>"}]}',
    "after the rows.json": '{"data": [{"text": "<s>"}], "title": "Chat with <m>"}',
    "key of the rows.json": '{"<m>": [{"text": "<s>"}]}',
    "row key.json": '{"<m>": {"text": "<s>"}, "b": {"text": "<s>"}}',
    "row address.json": '{"<e>": {"text": "<s>"}, "bo@example.org": {"text": "<s>"}}',
    "index.json": '{"columns": ["text"], "index": ["<m>"], "data": [["<s>"]]}',
    "levels.json": '{"columns": ["text"], "index": [[1, "<m>"]], "data": [["<s>"]]}',
    "split heading.json": '{"columns": ["text", "<m>"], "data": [["<s>", 1]]}',
    "index by column.json": '{"text": {"<m>": "<s>"}, "n": {"<m>": 1}}',
    "heading by column.json": '{"text": ["<s>"], "<m>": [1]}',
    "mention.js": 'window.YTD.tweets.part0 = [{"full_text": "<s>", "user": {"name": "<m>"}}]',
}


def _chat(**turn):
    return {"messages": [{"role": "user", "content": SAID}, turn]}


def _call(arguments):
    function = {"name": "book", "arguments": json.dumps(arguments)}
    return _chat(role="assistant", tool_calls=[{"type": "function", "function": function}])


RECORDS = {
    "system prompt": lambda name: _chat(role="system", content=f"The customer is {name}."),
    "argument": lambda name: _call({"guest": name}),
    "key of an argument": lambda name: _call({"shares": {name: 1}}),
    "JSON twice over": lambda name: _call({"body": json.dumps({"to": [name]})}),
    "result": lambda name: _chat(role="tool", content=json.dumps([{"note": f"Ring {name} now."}])),
    "tokens": lambda name: {"id": 1, "tokens": f"I spoke to {name} about it".split()},
    "words": lambda name: {"words": [{"word": f" {w}"} for w in f"We met {name} there".split()]},
    "field's name": lambda name: {"text": SAID, "scores": [{name: 1}]},
    "wide object": lambda name: {
        "text": SAID,
        "n": {**dict.fromkeys(map(str, range(250)), 1), "by": name},
    },
}


def _table(more, **settings):
    return pa.table({"text": [SAID], "more": more}, **settings)


def _frame(change):
    change(frame := pd.DataFrame({"text": [SAID]}))
    return pa.Table.from_pandas(frame)


def _features(name):
    return json.dumps({"info": {"features": {"more": {"names": [name], "_type": "ClassLabel"}}}})


TABLES = {
    "metadata": lambda name: _table([1], metadata={"author": name}),
    "class label": lambda name: _table([0], metadata={"huggingface": _features(name)}),
    "field's metadata": lambda name: _table(
        [1],
        schema=pa.schema([("text", pa.string()), pa.field("more", "i1", metadata={"by": name})]),
    ),
    "attributes": lambda name: _frame(lambda frame: frame.attrs.update(by=name)),
    "index": lambda name: _frame(lambda frame: setattr(frame, "index", [name])),
    "heading": lambda name: _frame(lambda frame: frame.insert(1, name, [1])),
    "category": lambda name: _table(pa.DictionaryArray.from_arrays([0], ["x", name])),
    "map's key": lambda name: _table(pa.array([[(name, 1)]], pa.map_(pa.string(), pa.int8()))),
    "map's value": lambda name: _table(pa.array([[("by", name)]], pa.map_("string", "string"))),
    "JSON column": lambda name: _table(pa.array([json.dumps({"author": name})], pa.json_())),
    "bytes": lambda name: _table([f"I spoke to {name} about it.".encode()]),
}


def _write_text(text, path, name):
    address = name.lower().replace(" ", ".") + "@example.org"
    path.write_text(text.replace("<m>", name).replace("<e>", address).replace("<s>", SAID), "utf-8")


def _write_line(make, path, name):
    path.write_text(json.dumps(make(name)) + "\n")


def _write_table(make, path, name):
    table = pa.Table.from_pylist([made]) if isinstance(made := make(name), dict) else made
    pq.write_table(table, path, compression="none")


PLACES = {
    **{place: partial(_write_text, text) for place, text in TEXTS.items()},
    **{f"{place}.jsonl": partial(_write_line, make) for place, make in RECORDS.items()},
    **{f"{p}.parquet": partial(_write_table, make) for p, make in (RECORDS | TABLES).items()},
}
