import tomllib

import yaml

from unprofile.tables.table import read_table


def test_a_list_of_lines_has_a_row_a_line(saved, copy):
    path = saved("t.txt", "so good, really\r\nnot bad, no\r\nlast")
    assert read_table(path).column("text") == ["so good, really", "not bad, no", "last"]
    assert copy(path, change=lambda t: t.replace(" ", "\n")).read_bytes() == path.read_bytes()


def test_wrapped_paragraphs_stay_whole(saved, copy):
    path = saved("t.txt", "one that is\r\nwrapped\r\n\r\ntwo\r\n")
    assert read_table(path).column("text") == ["one that is\nwrapped", "two"]
    assert copy(path).read_bytes() == path.read_bytes().upper()


def test_markdown_keeps_its_code_and_front_matter(saved, copy):
    layout = "---\nauthor: x\n---\n# {0}\n\n```py\na\n\nb\n```\n\n    c\n\n- {0}\n\n    {0}\n"
    assert copy(saved("t.md", layout.format("word"))).read_text() == layout.format("WORD")


def test_a_fence_that_never_closes_hides_nothing(saved, copy):
    assert (
        copy(saved("t.md", "```\nmy own words\n\nmore\n")).read_text()
        == "```\nMY OWN WORDS\n\nMORE\n"
    )


def test_front_matter_still_parses(saved, rewritten):
    text = (
        "---\ndate: 2024-03-09\nauthors:\n  - name: Imogen Thackeray\n    main: true\n"
        "reviewers: [Desmond Okonjo, 'Owen Garrity']\nsummary: |\n  Ring 07700 900412.\n"
        "permalink: /about/\n---\n"
    )
    before = yaml.safe_load(text[:-4])
    assert yaml.safe_load(rewritten(saved("y.md", text))[0].read_text()[:-4]) == before | {
        "authors": [{"name": "[name]", "main": True}],
        "reviewers": ["[name]", "[name]"],
        "summary": "Ring [phone].\n",
    }
    text = "+++\nweight = 3\n[author]\nname = 'Owen Garrity'\nmore = { phone = 7700900412 }\n+++\n"
    assert tomllib.loads(rewritten(saved("t.md", text))[0].read_text().strip("+\n")) == {
        "weight": 3,
        "author": {"name": "[name]", "more": {"phone": "[phone]"}},
    }


def test_markup_survives_and_loses_only_what_is_personal(saved, rewritten):
    layout = (
        "- [ ] I ran `ls /home/{0}/src` for [the form](../guide/so-good.md) and [the list][1].\n\n"
        "<!-- more -->\n\n[1]: {1}\n\n```sh\ncd C:\\Users\\{0}\\src --retries 3\n```\n"
    )
    output, _ = rewritten(saved("t.md", layout.format("dokonjo", "https://example.org/me")))
    assert output.read_text() == layout.format("[name]", "[url]")
