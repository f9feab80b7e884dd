"""The examples in the README and the manual must be right, and their links must resolve.

Examples are found by their form:

- a table with the columns Before and After. A column With may give a row's flags;
- a quoted sentence in the text: "Great soup" becomes "The soup is great";
- a line of a Python block whose comment is a value: `result.text  # 'It is fine.'`;
- a `curl` call of the API, followed by a JSON block;
- every command of a walk-through, in order. In a console block, the lines that follow a command
  must be among those that it prints. There "..." stands for any text, and pseudonyms may differ.

The first two use the default method, or the one that their section is named after.
"""

import ast
import json
import re
import shlex
import shutil
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import unprofile
from unprofile.registry import METHODS
from unprofile.web.app import create_app
from unprofile.web.engine import Engine
from unprofile.web.warm_up import load_offer

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)
SENTENCE = r'"([A-Z][^" ]* [^"]+)"'
BECOMES = re.compile(rf"{SENTENCE}(?: and {SENTENCE} both)? becomes? {SENTENCE}")
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
PSEUDONYM = re.compile(r"(?<=[a-z]-)[0-9a-f]{8,}")
WALK_THROUGHS = ["releasing", "posting", "training-data", "researching"]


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


def steps_of(page):
    """Each command as its words, with the lines of output that the page shows for it."""
    for language, code in BLOCK.findall(page):
        code = code.replace("\\\n", "")
        if language == "sh":
            yield from ((shlex.split(line), []) for line in code.splitlines())
        elif language == "console":
            for step in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
                line, *shown = step.splitlines()
                yield shlex.split(line), shown


def made_quick(arguments):
    """Attacks are slow and have their own tests, so here they get few rows and no neural judge."""
    if "--target" in arguments:
        return [*arguments, "--dry-run"]
    if "examples/survey.csv" in arguments:
        survey = Path("examples/survey.csv")
        survey.write_text("".join(survey.read_text().splitlines(keepends=True)[:37]))
    return arguments + ["--no-neural"] * (arguments[0] in ("release", "audit", "compare"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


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


@pytest.mark.parametrize("name", WALK_THROUGHS)
def test_a_walk_through(command, remembered_tags, monkeypatch, name):
    # A fresh install has no WordNet, which also takes seconds to load.
    monkeypatch.setattr("unprofile.audit.cost.metrics.find_wordnet", lambda: None)
    steps = list(steps_of(PAGES[f"docs/{name}.md"]))
    assert len(steps) >= 3
    for (program, *arguments), shown in steps:
        if program == "cat":
            printed = Path(*arguments).read_text("utf-8")
        else:
            assert program == "unprofile"
            status, output, messages = command(*made_quick(arguments))
            assert status == 0, messages
            printed = output + messages
        for line in shown:
            pattern = ".*".join(map(re.escape, PSEUDONYM.sub("", line).split("...")))
            assert re.search(f"^{pattern}$", PSEUDONYM.sub("", printed), re.MULTILINE), printed


@pytest.mark.parametrize(("call", "answer"), found_by(api_examples))
def test_a_call_of_the_api(call, answer):
    address = next(word for word in call if word.startswith("http"))
    body = json.loads(call[call.index("-d") + 1])
    with closing(Engine()) as engine:
        app = create_app(engine, load_offer(engine, chains=[body.get("method", "neutral")]))
        assert TestClient(app).post(address, json=body).json() == json.loads(answer)


def test_examples_of_each_form_are_found():
    for find in (table_examples, quoted_examples, python_examples, api_examples):
        assert found_by(find)


def test_every_relative_link_resolves():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("training/*.md")]:
        for path, anchor in LINK.findall(BLOCK.sub("", page.read_text("utf-8"))):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target.read_text("utf-8"))):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
