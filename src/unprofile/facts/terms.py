"""The user's own words: those to always mask, and those to never touch."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from unprofile.errors import InputError
from unprofile.facts.lists import Lexicon, key_of
from unprofile.facts.words import Words
from unprofile.options import FACT_KINDS
from unprofile.text.fact import Fact
from unprofile.text.identifiers import Span, outermost

#: The kind of a term that was given none.
TERM = "term"
MAX_TERMS_BYTES = 20_000_000
MAX_TERM_WORDS = 30
_KEEP = "keep"
_EXPRESSION = re.compile("/(.+)/")
_FORMAT = "Write one term a line, after `keep:` to leave it alone or a kind such as `name:`."


@dataclass(frozen=True)
class Terms:
    """Terms match whole words, whatever their case, accents, spaces and hyphens."""

    masked: Lexicon = field(default_factory=Lexicon)
    kept: Lexicon = field(default_factory=Lexicon)
    #: Regular expressions, each with its kind or with "keep".
    patterns: Sequence[tuple[re.Pattern[str], str]] = ()

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Terms":
        kinds: dict[str, str] = {}
        patterns = []
        for number, line in enumerate(_read_lines(Path(path).expanduser()), 1):
            if not line.strip() or line.startswith("# "):
                continue
            kind, term = _split(line)
            key, where = key_of(term), f"Line {number:,} of {path}"
            if _EXPRESSION.fullmatch(term.strip()):
                patterns.append((pattern_of(term.strip(), where), kind))
                continue
            if not any(map(str.isalnum, key)):
                raise InputError(f"{where} holds no word.", _FORMAT)
            if key.count(" ") >= MAX_TERM_WORDS:
                raise InputError(f"{where} has more than {MAX_TERM_WORDS} words.", _FORMAT)
            if (kinds.setdefault(key, kind) == _KEEP) != (kind == _KEEP):
                raise InputError(f"{where} has a term that is both masked and kept.", "Choose one.")
        if not (kinds or patterns):
            raise InputError(f"{path} lists no terms.", _FORMAT)
        sections: dict[str, list[str]] = {}
        for key, kind in kinds.items():
            sections.setdefault(kind, []).append(key)
        kept = sections.pop(_KEEP, [])
        return cls(Lexicon(sections), Lexicon({_KEEP: kept}), patterns)

    @property
    def keeps_any(self) -> bool:
        return bool(self.kept.headings) or any(kind == _KEEP for _, kind in self.patterns)

    def find_masked(self, words: Words) -> list[Fact]:
        entries = self.masked.find(words) if self.masked.headings else ()
        matches = (span for span in self._matches(words.text) if span.kind != _KEEP)
        found = [words.fact_at(*span, TERM) for span in matches]
        return found + [words.fact(first, stop, kind, TERM) for first, stop, _, kind in entries]

    def find_kept(self, words: Words) -> list[Span]:
        entries = self.kept.find(words) if self.kept.headings else ()
        spans = [Span(words.starts[e.first], words.ends[e.stop - 1], _KEEP) for e in entries]
        return outermost(spans + [span for span in self._matches(words.text) if span.kind == _KEEP])

    def _matches(self, text: str) -> Iterator[Span]:
        for pattern, kind in self.patterns:
            for match in pattern.finditer(text):
                # Spaces at its ends belong to no word.
                if words := match[0].strip():
                    start = text.index(words, match.start())
                    yield Span(start, start + len(words), kind)


def pattern_of(term: str, where: str) -> re.Pattern[str]:
    """For whole words, or for a regular expression between slashes. Case doesn't count."""
    words = r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", term.strip())))
    expression = _EXPRESSION.fullmatch(term)
    try:
        return re.compile(expression[1] if expression else rf"(?<!\w){words}(?!\w)", re.IGNORECASE)
    except re.error as error:
        raise InputError(f"{where} is no regular expression: {error.msg}.", "Mend it.") from None


def _split(line: str) -> tuple[str, str]:
    prefix, colon, term = line.partition(":")
    kind = prefix.strip().lower().replace("organization", "organisation")
    if colon and kind in (_KEEP, "mask", *FACT_KINDS):
        return TERM if kind == "mask" else kind, term
    return TERM, line


def _read_lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MAX_TERMS_BYTES:
            raise InputError(
                f"{path} is larger than {MAX_TERMS_BYTES:,} bytes.", "List fewer terms."
            )
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.", "Check the path.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    return text.splitlines()
