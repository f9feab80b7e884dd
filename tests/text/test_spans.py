import pytest

from unprofile.text.spans import find_identifiers, find_spans


@pytest.mark.parametrize(
    ("kind", "span"),
    [
        ("email", "first.last+tag@mail.example.co.uk"),
        ("email", "sample [at] example [dot] org"),
        ("handle", "@some_one"),
        ("handle", "@someone@social.example"),
        ("handle", "u/some-one"),
        ("phone", "+44 20 7946 0958"),
        ("phone", "020 7946 0958"),
        ("phone", "(202) 555-0143"),
        ("phone", "202.555.0143"),
        ("phone", "2025550143"),
        ("phone", "555-0143"),
        ("url", "https://example.org/a_(b)?c=1&d=2"),
        ("url", "www.example.org/x"),
        ("url", "example.com"),
        ("code", "`git push -f`"),
        ("code", "```\nreally = True!!\n```"),
        ("placeholder", "{{ user.name }}"),
        ("placeholder", "%(count)d"),
        ("placeholder", "${HOME}"),
        ("placeholder", "<b>"),
        ("path", "/var/log/App.log"),
    ],
)
def test_spans_are_found_whole(kind, span):
    text = f"Try {span}, then stop."
    assert [(text[s.start : s.end], s.kind) for s in find_spans(text)] == [(span, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "It ran from 1999-2004 and cost 1,250,000.",
        "Meet on 2024-01-02 or 01.02.2024 @5pm.",
        "It holds 500-1000 people, 100% sure.",
        "Pi is 3.14159265358 or so.",
        "ISBN 978-3-16-148410-0",
    ],
)
def test_numbers_and_dates_are_not_identifiers(text):
    assert find_identifiers(text) == []
