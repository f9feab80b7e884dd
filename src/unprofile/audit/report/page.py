"""The report as one HTML page, with no scripts and nothing to fetch."""

import io
import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from unprofile.audit.attack.scores import REPLICATES
from unprofile.audit.report import sentences
from unprofile.audit.report.plot import save_privacy_utility
from unprofile.audit.results import CONDITIONS, Results
from unprofile.profiles.ngrams import normalise

_SHOWN_CHARACTERS = 700
_PIECE = re.compile(r"\s*(?:\w+(?:['’]\w+)*|\S)")


def render_page(data: Results, examples: Mapping[int, tuple[str, str]] | None) -> str:
    """Without `examples`, the page quotes no row."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count"] = "{:,}".format
    page = environment.get_template("report.html").render(
        data=data,
        sentences=sentences,
        figure=sentences.with_interval,
        conditions=CONDITIONS,
        replicates=REPLICATES,
        plot=lambda attribute: _plot(data, attribute.name),
        diffs=None if examples is None else {row: _diff(*pair) for row, pair in examples.items()},
    )
    # A lone surrogate in a user's text could not be saved.
    return page.encode("utf-8", "replace").decode()


def _plot(data: Results, attribute: str) -> str:
    save_privacy_utility({"": data}, attribute, output := io.StringIO())
    # Matplotlib escapes the names that it draws.
    return output.getvalue()[output.getvalue().index("<svg") :]


def _diff(before: str, after: str) -> dict[str, Any]:
    """Both texts as (space, words, whether they differ). Case and spacing are no difference."""
    old, new = (_PIECE.findall(text[:_SHOWN_CHARACTERS]) for text in (before, after))
    matcher = SequenceMatcher(None, [*map(normalise, old)], [*map(normalise, new)], autojunk=False)
    codes = matcher.get_opcodes()
    cut = max(len(before), len(after)) > _SHOWN_CHARACTERS
    # The two cuts fall at different words, which is no change of the rewrite's.
    if cut and len(codes) > 1 and codes[-1][0] != "equal" and codes[-1][1] > len(old) / 2:
        codes.pop()
    return {
        "before": [_part(old[i:j], tag) for tag, i, j, _, _ in codes if i < j],
        "after": [_part(new[i:j], tag) for tag, _, _, i, j in codes if i < j],
        "cut": cut,
        "same": normalise(before) == normalise(after),
    }


def _part(pieces: list[str], tag: str) -> tuple[str, str, bool]:
    text = "".join(pieces)
    return text[: len(text) - len(text.lstrip())], text.lstrip(), tag != "equal"
