"""The user's own method: a function that takes a list of strings and returns as many."""

import traceback
from collections.abc import Iterable, Mapping, Sequence, Set

from unprofile.errors import InputError
from unprofile.methods import plain
from unprofile.methods.base import Row
from unprofile.methods.vetting import Rewording, Vetting, settle
from unprofile.options import Options
from unprofile.result import Rewrite
from unprofile.text.edits import diff_edits
from unprofile.text.sentences import split_sentences
from unprofile.user_code import load_function, short_name

_CONTRACT = "It must take a list of strings and return as many, in the same order."


class PluggedIn:
    def __init__(self, name: str, options: Options) -> None:
        self._name, self._function = name, load_function(name)
        self._reason, self._on_failure = short_name(name), options.on_failure
        self._vetting = Vetting() if options.check_meaning else None
        self._fallback = plain.build(name, options)

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        pairs = list(zip(rows, self._call([row.text for row in rows]), strict=True))
        if self._vetting is None:
            return [
                Rewrite.from_edits(r.text, diff_edits(r.text, new, self._reason))
                for r, new in pairs
            ]
        parts = [_aligned(row.text, new) for row, new in pairs]
        sources = [
            row.text[p.start : p.end] for row, own in zip(rows, parts, strict=True) for p in own
        ]
        faults = iter(self._vetting.faults(sources, [part.text for own in parts for part in own]))
        proposals = [[part._replace(fault=next(faults)) for part in own] for own in parts]
        return settle(rows, proposals, self._reason, self._on_failure, self._fallback)

    def _call(self, texts: list[str]) -> list[str]:
        count = len(texts)
        try:
            returned = self._function(texts)
            is_listing = isinstance(returned, Iterable) and not isinstance(
                returned, str | Mapping | Set
            )
            results = list(returned) if is_listing else None
        except (Exception, SystemExit) as error:  # The user's code may raise anything.
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{type(error).__name__} at {place.filename}:{place.lineno}: {error}"
            raise InputError(f"The method {self._name} failed ({cause}).", _CONTRACT) from error
        if results is None:
            fault = f"a value of type {type(returned).__name__}"
        elif len(results) != count:
            fault = f"{len(results):,} results for {count:,} texts"
        elif odd := [result for result in results if not isinstance(result, str)]:
            fault = f"a result of type {type(odd[0]).__name__}"
        else:
            return list(map(str, results))
        raise InputError(f"The method {self._name} returned {fault}.", _CONTRACT)


def _aligned(before: str, after: str) -> list[Rewording]:
    """Pair the sentences if their number is unchanged, so that a fault costs only its sentence."""
    old, new = split_sentences(before), split_sentences(after)
    if len(old) != len(new):
        return [Rewording(0, len(before), after)]
    return [Rewording(*span, after[start:end]) for span, (start, end) in zip(old, new, strict=True)]


def build(name: str, options: Options) -> PluggedIn:
    return PluggedIn(name, options)
