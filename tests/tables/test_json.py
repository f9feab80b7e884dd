import base64
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from unprofile import InputError
from unprofile.tables import Reading
from unprofile.tables.table import read_table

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


@pytest.mark.parametrize("columns", [[], ["text"]])
def test_each_value_of_a_repeated_key_is_rewritten(saved, rewritten, columns):
    path = saved("t.jsonl", '{"text": "My wife left.", "text": "My husband came."}\n')
    output, _ = rewritten(path, columns=columns)
    assert output.read_text() == '{"text": "My partner left.", "text": "My partner came."}\n'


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


@pytest.fixture
def through(tmp_path, rewritten):
    """Rewrite one record, saved in a format and written to another, and read it back."""

    def run(record, source=".jsonl", target=None, **settings):
        if (path := tmp_path / f"t{source}").suffix == ".parquet":
            pq.write_table(pa.Table.from_pylist([record]), path)
        else:
            path.write_text(json.dumps(record) + "\n")
        output, summary = rewritten(path, target, **settings)
        is_parquet = output.suffix == ".parquet"
        new = pq.read_table(output).to_pylist()[0] if is_parquet else json.loads(output.read_text())
        return new, summary

    return run


WAYS = [(".jsonl", None), (".parquet", None), (".jsonl", ".parquet"), (".parquet", ".jsonl")]
SLANG, PLAIN = "ugh my wife hated the soup sooo much", "My partner hated the soup so much."


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("turns", "who", "said", "roles"),
    [
        ("messages", "role", "content", ["user", "assistant", "tool"]),
        ("conversations", "from", "value", ["human", "gpt", "observation"]),
    ],
)
def test_only_the_user_is_reworded(through, way, turns, who, said, roles):
    result = json.dumps({"customer": "Imogen Thackeray", "user_id": 48211937, "state": "open"})
    texts = [SLANG, "ugh that is sooo far from 07700 900412", result]
    record = {turns: [{who: r, said: text} for r, text in zip(roles, texts, strict=True)]}
    new = through(record, *way)[0][turns]
    assert [turn[who] for turn in new] == roles
    assert [turn[said] for turn in new[:2]] == [PLAIN, "ugh that is sooo far from [phone]"]
    result = json.loads(new[2][said])
    assert (result["customer"][:5], result["state"]) == ("name-", "open")
    assert result["user_id"] >= 10**14


@pytest.mark.parametrize("opening", [SLANG, [{"type": "text", "text": SLANG}]])
def test_content_blocks_keep_their_types_and_functions(through, opening):
    call = {"type": "tool_use", "id": "toolu_01A9", "name": "look_up", "input": {"n": 2}}
    asked = {**call, "input": {"n": 2, "email": "ann@example.org", "age": 52}}
    answer = {
        "type": "tool_result",
        "tool_use_id": "toolu_01A9",
        "content": "ugh it is sooo late now",
    }
    turns = [("user", opening), ("assistant", [asked]), ("user", [answer])]
    record = {"messages": [{"role": role, "content": content} for role, content in turns]}
    first, (used,), (result,) = (turn["content"] for turn in through(record)[0]["messages"])
    assert first in (PLAIN, [{"type": "text", "text": PLAIN}])
    assert (used["input"].pop("email")[:6], used["input"].pop("age")) == ("email-", "[age]")
    assert (used, result) == (call, answer)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("columns", [[], ["text"]])
def test_tokens_follow_their_text_and_their_ids_go(through, way, columns):
    record = {"text": SLANG, "tokens": SLANG.split(), "input_ids": [9, 800, 7], "tags": [0, 1]}
    new, summary = through(record, *way, columns=columns)
    assert (new["text"], " ".join(new["tokens"]).split()) == (PLAIN, PLAIN.split())
    assert (len(new["tokens"]), new["input_ids"], new["tags"]) == (8, [], [0, 1])
    assert (summary.columns, summary.warnings) == (["text"], [])
    assert way[1] or "token ids" in summary.left_out[0]


@pytest.mark.parametrize(
    ("tokens", "new"),
    [
        ("my wife hated the so ##up", "My partner hated the so ##up."),
        ("▁my ▁wife ▁hated ▁the ▁so up", "▁My ▁partner ▁hated ▁the ▁so up."),
    ],
)
def test_tokens_alone_are_one_text(through, tokens, new):
    assert through({"id": 1, "sentence": tokens.split()})[0]["sentence"] == new.split()


def test_a_styled_text_is_rewritten_whole(through):
    def message(who):
        link = {"type": "bold", "text": who}
        entities = [{"type": "plain", "text": "I said that my "}, link]
        return {"text": ["I said that my ", link], "text_entities": entities}

    assert through(message("wife left."))[0] == message("partner left.")


def test_the_keys_of_two_people_stay_apart(through, saved, rewritten):
    names = ["Imogen Thackeray", "Desmond Okonjo"]
    scores = through({"text": PLAIN, "scores": dict(zip(names, (1, 2), strict=True))})[0]["scores"]
    assert [(key[:5], score) for key, score in scores.items()] == [("[name", 1), ("[name", 2)]
    path = saved("t.json", json.dumps({name: {"text": PLAIN} for name in names}))
    assert [key[:5] for key in json.loads(rewritten(path)[0].read_text())] == ["name-"] * 2


def test_a_participant_has_the_pseudonym_of_a_sender(saved, rewritten):
    messages = [{"sender_name": "Joan Pike", "content": PLAIN}]
    chat = {"participants": [{"name": "Joan Pike"}], "messages": messages, "version": "1.0"}
    new = json.loads(rewritten(saved("t.json", json.dumps(chat)))[0].read_text())
    assert new["participants"][0]["name"] == new["messages"][0]["sender_name"] != "Joan Pike"
    assert new["version"] == "1.0"


@pytest.mark.parametrize("orient", ["table", "split", "columns", "index", "records"])
def test_a_harmless_frame_comes_out_as_it_was(saved, rewritten, orient):
    frame = pd.DataFrame({"text": [PLAIN, "It was cold."], "avg_logprob": [0.5, 1.5]}, ["a", "b"])
    path = saved("t.json", frame.to_json(orient=orient))
    output, summary = rewritten(path)
    assert (output.read_text(), summary.rows) == (path.read_text(), 2)


@pytest.mark.parametrize("source", [".jsonl", ".parquet"])
def test_a_picture_in_a_row_goes_or_loses_its_metadata(through, source):
    (exif := Image.Exif())[315] = "Imogen Thackeray"
    Image.new("RGB", (4, 4)).save(file := io.BytesIO(), "JPEG", exif=exif)
    url = "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
    record = {"text": PLAIN, "image": url if source == ".jsonl" else file.getvalue()}
    new, summary = through(record, source)
    assert (len(new["image"]), summary.left_out[0][:9]) == (0, "pictures,")
    kept = through(record, source, reading=Reading(keep_pictures=True))[0]["image"]
    kept = base64.b64decode(kept.partition(",")[2]) if source == ".jsonl" else kept
    assert Image.open(io.BytesIO(kept)).size == (4, 4)
    assert b"Thackeray" not in kept
