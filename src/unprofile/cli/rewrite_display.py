"""What `rewrite` shows on standard error: the changes, and the closing count."""

import re
import sys
from collections.abc import Sequence

from unprofile.options import Options
from unprofile.run.flags import FLAGS
from unprofile.run.summary import Summary
from unprofile.tables.names import listing
from unprofile.text.edits import diff_edits

# Escape sequences in a text must not drive the terminal.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_PREVIEWED_TEXTS = 5
_PREVIEWED_CHARACTERS = 2000
_MISSES = "Some stated facts are never found, so read the text before you publish it."
_FATES = {"blank": "Blanked", "drop": "Dropped"}


class DiffView:
    """Shows every change as it comes, or keeps the first few to show at the end."""

    def __init__(self, show_all: bool, numbered: bool) -> None:
        from rich.console import Console

        self._console = Console(stderr=True, highlight=False, soft_wrap=True)
        self._show_all, self._numbered = show_all, numbered
        self._preview: list[tuple[int, str, str]] = []
        self._hidden = 0

    def add(self, row: int, before: str, after: str) -> None:
        if self._show_all:
            self._show(row, before, after)
        elif len(self._preview) < _PREVIEWED_TEXTS and len(before) <= _PREVIEWED_CHARACTERS:
            self._preview.append((row, before, after))
        else:
            self._hidden += 1

    def finish(self) -> None:
        for change in self._preview:
            self._show(*change)
        if self._hidden:
            self._console.print(f"--diff shows {self._hidden:,} more.", style="dim")

    def _show(self, row: int, before: str, after: str) -> None:
        from rich.text import Text

        line, position = Text(), 0
        if self._numbered:
            line.append(f"{row}: ", "dim")
        coloured = self._console.color_system is not None and not self._console.no_color
        for edit in diff_edits(before, after, ""):
            line.append(_printable(before[position : edit.start]))
            for text, style, marks in (
                (edit.before, "red strike", "[-{}-]"),
                (edit.after, "green", "{{+{}+}}"),
            ):
                if text:
                    line.append(("{}" if coloured else marks).format(_printable(text)), style)
            position = edit.end
        self._console.print(line.append(_printable(before[position:])))


def print_facts(facts: Sequence[tuple[str, str]], options: Options) -> None:
    """Each fact that is left, by kind and words, with the option that hides it."""
    lines = []
    for kind, words in dict.fromkeys(facts):
        if kind == "unsure":
            remedy = "if it is a fact, --terms FILE"
        elif kind in options.keep:
            remedy = f"leave out --keep {kind}"
        else:
            remedy = f"--mask {kind}"
        lines.append(f'  {kind}: "{_printable(" ".join(words.split()))}" ({remedy})')
    if lines:
        print("Still stated, and how to hide it:", *lines, sep="\n", file=sys.stderr)


def print_summary(
    summary: Summary, flagged: str, review: object, is_table: bool, names_facts: bool
) -> None:
    where = f" (column {listing(summary.columns)})" if is_table and summary.columns else ""
    lines = [
        f"{_rows(summary.rows)}{where}: {summary.rewritten:,} rewritten, {summary.fallback:,} "
        f"fell back, {summary.unchanged:,} unchanged, {summary.skipped:,} skipped."
    ]
    if summary.pseudonymised:
        advice = "To leave one as it is, use --keep-column."
        lines.append(f"Replaced by pseudonyms: {listing(summary.pseudonymised)}. {advice}")
    if summary.left_out:
        lines.append(f"Left out of the output: {'; '.join(summary.left_out)}.")
    lines += [_printable(f"{old} is now {new}.") for old, new in summary.renamed.items()]
    if summary.resumed:
        lines.append(f"Resumed after {_rows(summary.resumed)}.")
    lines += [f"{name.capitalize()}: {value}" for name, value in summary.details.items()]
    if summary.flagged_rows:
        why = ", ".join(f"{summary.flagged[f]:,} {FLAGS[f]}" for f in FLAGS if f in summary.flagged)
        count = _rows(summary.flagged_rows)
        if flagged in _FATES:
            lines.append(f"{_FATES[flagged]} {count} ({why}).")
        else:
            advice = " Use --review FILE to correct them, or --flagged blank." if is_table else ""
            lines.append(f"{count} may still tell something ({why}).{'' if review else advice}")
    if summary.hidden:
        lines.append(f"Rows in which facts were hidden: {_by_kind(summary.hidden)}.")
    if summary.facts and not names_facts:
        advice = "To hide every kind, leave out --mask and --keep."
        lines.append(f"Rows that still state a fact: {_by_kind(summary.facts)}. {advice}")
    lines.append(_MISSES)
    if review:
        lines.append(f"The review sheet {review} holds original text. Keep it private.")
    print("\n".join(lines), file=sys.stderr)


def _by_kind(counts: dict[str, int]) -> str:
    kinds = sorted(counts.items(), key=lambda count: (-count[1], count[0]))
    return ", ".join(f"{kind} {count:,}" for kind, count in kinds)


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
