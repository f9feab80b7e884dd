import json

import pytest

from unprofile import InputError
from unprofile.tables import read_table

A, B = "the soup was cold", "we would go again"
LAYOUTS = {
    "numbers.jsonl": '{"n":1.50,"big":123456789012345678901234567890,"text":"<a>"}\r\n\r\n'
    '{ "text" : "<b>", "n": 1E3, "e": "\\u00e9", "x": NaN }',
    "array.json": '[\n  {"n": 1.50, "text": "<a>"},\n  {"text": "<b>"}\n]\n',
    "array.jsonl": '[{"text": "<a>"}, {"text": "<b>"}]',
    "lines.json": '{"text": "<a>"}\n{"text": "<b>"}\n',
    "indented.jsonl": '{\n "text": "<a>"\n}\n{\n "text": "<b>"\n}\n',
    "wrapped.json": '{"total": 2.0, "data": [{"text": "<a>"}, {"text": "<b>"}], "next": null}',
    "keyed.json": '{"a1": {"text": "<a>"}, "b2": {"text": "<b>"}}',
    "by-column.json": '{"id":{"0":1.50,"1":2},"text":{"0":"<a>","1":"<b>"}}',
    "lists.json": '{"id": [1, 2], "text": ["<a>", "<b>"]}',
    "strings.json": '["<a>", "<b>"]',
    "nested.jsonl": '{"id": 1, "post": {"body": "<a>"}}\n{"post": {"n": 0.10, "body": "<b>"}}\n',
    "key-case.jsonl": '{"text": "<a>"}\n{"Text ": "<b>"}\n',
    "commented.jsonl": '// exported today\n{"text": "<a>"},\n{"text": "<b>"}\n',
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_only_the_text_changes(saved, copy, name):
    path = saved(name, LAYOUTS[name].replace("<a>", A).replace("<b>", B))
    table = read_table(path)
    column = table.text_column()
    assert table.column(column) == [A, B]
    expected = LAYOUTS[name].replace("<a>", A.upper()).replace("<b>", B.upper())
    assert copy(path, column).read_bytes() == expected.encode()


@pytest.mark.parametrize("name", [name for name in LAYOUTS if "comment" not in name])
@pytest.mark.parametrize("dropped", [1, 2])
def test_dropping_a_row_leaves_valid_json(saved, copy, name, dropped):
    path = saved(name, LAYOUTS[name].replace("<a>", A).replace("<b>", B))
    column = read_table(path).text_column()
    output = copy(path, column, str, drop_rows=[dropped])
    assert json.loads(output.read_text())
    assert (A in output.read_text(), B in output.read_text()) == (dropped == 2, dropped == 1)


@pytest.mark.parametrize(
    ("path", "texts"),
    [
        ("turns.say", ["HI", "BYE"]),
        ("Turns[].Say", ["HI", "BYE"]),
        ("$.turns[*].say", ["HI", "BYE"]),
        ("turns/say", ["HI", "BYE"]),
        ("turns[1].say", ["hi", "BYE"]),
        ("turns.0.say", ["HI", "bye"]),
    ],
)
def test_paths_reach_into_lists(saved, copy, path, texts):
    record = {"turns": [{"who": "a", "say": "hi"}, {"who": "b", "say": "bye"}]}
    output = copy(saved("t.jsonl", json.dumps(record) + "\n"), path, drop=["turns.who"])
    assert json.loads(output.read_text()) == {"turns": [{"say": text} for text in texts]}


def test_a_repeated_key_keeps_no_original(saved, copy):
    output = copy(saved("t.jsonl", '{"text": "first", "text": "second"}\n'))
    assert output.read_text() == '{"text": "SECOND", "text": "SECOND"}\n'


def test_a_field_that_first_appears_late_is_a_column(saved):
    path = saved("t.jsonl", '{"text": "a"}\n' * 500 + '{"text": "b", "age": 31}\n')
    assert read_table(path).column("age") == [None] * 500 + ["31"]


def test_a_long_array_is_streamed_across_buffers(saved, copy):
    rows = [{"n": n, "text": "word " * (n % 70)} for n in range(4000)]
    output = copy(saved("t.json", json.dumps(rows, indent=1)))
    assert json.loads(output.read_text()) == [{**row, "text": row["text"].upper()} for row in rows]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.jsonl", '{"text": "a"}\n{"text": "secret\n{"text": "c"}\n', "line 2: it is not valid"),
        ("t.jsonl", '{"text": "a"}\n"secret"\n', "line 2: it is not an object"),
        ("t.jsonl", '{"text": "a"}\n{"text": "b"} secret\n', "line 2: more follows"),
        ("t.json", '[\n{"text": "a"},\n{"text": secret}\n]', "not valid JSON at line 3"),
        ("t.json", '[\n{"text": "secret"}', "not valid JSON at line 2"),
        ("t.jsonl", '{"a": ' * 5000 + "1" + "}" * 5000, "nested over 100 deep"),
        ("t.json", "[" * 5000 + "]" * 5000, "nested over 100 deep"),
    ],
    ids=range(7),
)
def test_bad_json_is_reported_by_line(saved, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read_table(saved(name, content))
    assert "secret" not in str(caught.value)
