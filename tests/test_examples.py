"""Every example in the README and the manual that shows output is run, and must be right.

Examples are found by their form:

- a table with the columns Before and After. A column With may give a row's flags;
- a quoted sentence in the text: "Great soup" becomes "The soup is great";
- a line of a Python block whose comment is a value: `result.text  # 'It is fine.'`;
- a console block, in which each `$ unprofile ...` is followed by its standard output;
- a `curl` call of the API, followed by a JSON block.

The first two use the default method, or the one that their section is named after.
"""

import ast
import json
import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

import unprofile
from tests.promise.surface import serving
from unprofile.registry import METHODS

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)
SENTENCE = r'"([A-Z][^" ]* [^"]+)"'
BECOMES = re.compile(rf"{SENTENCE}(?: and {SENTENCE} both)? becomes? {SENTENCE}")


def found_by(find):
    """Parameters for a test: all that `find` yields from each page."""
    return [
        pytest.param(*example, id=f"{name}-{number}")
        for name, page in PAGES.items()
        for number, example in enumerate(find(page), 1)
    ]


def sections(page):
    """Each section's text without its code, and the flags that its heading implies."""
    for section in re.split(r"^#+ ", BLOCK.sub("", page), flags=re.MULTILINE):
        heading = section.partition("\n")[0].strip("` ")
        yield section, ["--method", heading] if heading in METHODS else []


def cells(line):
    return [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]


def table_examples(page):
    for section, flags in sections(page):
        for table in TABLE.findall(section):
            header, _, *rows = map(cells, table.splitlines())
            if {"Before", "After"} <= set(header):
                for row in (dict(zip(header, row, strict=True)) for row in rows):
                    own_flags = shlex.split(row.get("With", "").replace("`", ""))
                    yield row["Before"].strip("`"), row["After"].strip("`"), flags + own_flags


def quoted_examples(page):
    for section, flags in sections(page):
        for *originals, after in BECOMES.findall(" ".join(section.split())):
            yield from ((before, after, flags) for before in originals if before)


def shown_values(code):
    """The comments of a Python block that are a value and not a remark, by line number."""
    values, lines = {}, code.splitlines()
    for statement in ast.parse(code).body:
        rest = lines[statement.end_lineno - 1].encode()[statement.end_col_offset :].decode()
        if isinstance(statement, ast.Expr) and (comment := rest.strip(" #")):
            try:
                values[statement.lineno] = compile(comment, "comment", "eval")
            except SyntaxError:
                continue
    return values


def python_examples(page):
    for language, code in BLOCK.findall(page):
        if language == "python" and shown_values(code):
            yield (code,)


def console_examples(page):
    for _, code in BLOCK.findall(page):
        if code.startswith("$ "):
            steps = re.split(r"^\$ ", code.replace("\\\n", ""), flags=re.MULTILINE)[1:]
            yield ([step.split("\n", 1) for step in steps],)


def api_examples(page):
    for (_, call), (language, answer) in pairwise(BLOCK.findall(page)):
        if call.startswith("curl ") and language == "json":
            yield shlex.split(call.replace("\\\n", "")), answer


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def output_of(command):
    def run(*arguments):
        status, output, messages = command(*arguments)
        assert status == 0, messages
        return output

    return run


@pytest.mark.parametrize(("before", "after", "flags"), found_by(table_examples))
def test_a_row_of_a_table(output_of, before, after, flags):
    assert output_of("rewrite", "--text", before, *flags) == f"{after}\n"


@pytest.mark.parametrize(("before", "after", "flags"), found_by(quoted_examples))
def test_a_quoted_sentence(output_of, before, after, flags):
    # A quotation inside a sentence leaves out its full stop.
    assert output_of("rewrite", "--text", before, *flags).rstrip(".\n") == after.rstrip(".")


@pytest.mark.parametrize("code", found_by(python_examples))
def test_a_python_block(code):
    values, names = shown_values(code), {}
    # The lines after the last value may need files that only the reader has.
    for statement in (each for each in ast.parse(code).body if each.lineno <= max(values)):
        if statement.lineno in values:
            shown = eval(values[statement.lineno], vars(unprofile) | names)
            assert eval(ast.unparse(statement), names) == shown
        else:
            exec(ast.unparse(statement), names)


@pytest.mark.parametrize("steps", found_by(console_examples))
def test_a_console_block(output_of, steps):
    for line, shown in steps:
        program, *arguments = shlex.split(line, comments=True)
        assert program == "unprofile"
        assert output_of(*arguments).splitlines() == shown.splitlines()


@pytest.mark.parametrize(("call", "answer"), found_by(api_examples))
def test_a_call_of_the_api(call, answer):
    path = next(urlsplit(word).path for word in call if word.startswith("http"))
    body = json.loads(call[call.index("-d") + 1])
    with serving(body.get("method", "neutral")) as address:
        response = httpx2.post(address + path, json=body, timeout=120, trust_env=False)
    assert response.json() == json.loads(answer)


def test_the_readmes_examples_are_found():
    assert list(table_examples(PAGES["README.md"]))
    assert list(python_examples(PAGES["README.md"]))
    assert list(console_examples(PAGES["README.md"]))
