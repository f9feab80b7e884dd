from unprofile.tables import read_table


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
