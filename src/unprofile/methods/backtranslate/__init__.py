"""Adelani et al.'s method: translate to a pivot language and back, here with checks."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby

from unprofile.errors import Phrase, Setting, UnprofileError
from unprofile.methods.backtranslate.judges import Checked, Unchecked
from unprofile.methods.backtranslate.pieces import (
    TranslationUnit,
    find_pieces,
    fit_to_place,
    rewrap,
    unwrap,
)
from unprofile.methods.backtranslate.search import RoundTrip, SentenceSearch, search
from unprofile.methods.base import Row
from unprofile.methods.plain import Plain
from unprofile.models.translation.choice import choose_routes
from unprofile.models.translation.routes import Route
from unprofile.options import Options
from unprofile.result import Fallback, Rewrite, Status
from unprofile.text.doc import Doc
from unprofile.text.edits import Edit, apply_edits, diff_edits

REASON = "back-translation"
_HOMEWARD_BEAM = 4


class BackTranslate:
    def __init__(self, routes: Sequence[Route], options: Options) -> None:
        self.details = {
            "translator": ", ".join(dict.fromkeys(route.name for route in routes)),
            "pivots": ",".join(route.pivot for route in routes),
        }
        self._vocabulary = routes[0].outward.vocabulary
        self._attempts = _attempts(routes, options)
        self._on_failure = options.on_failure
        chain = list(options.method)
        earlier = chain[: chain.index("backtranslate")] if "backtranslate" in chain else []
        self._follows_plain = "plain" in earlier or "neutral" in earlier
        self._judge = Checked(self._follows_plain) if options.verify else Unchecked()

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        count_tokens = cache(lambda word: len(self._vocabulary.encode(word)))
        pieces = {row.text: find_pieces(row.text, count_tokens) for row in rows}
        originals = {text[p.start : p.end]: None for text, found in pieces.items() for p in found}
        sources = {original: self._judge.prepare(unwrap(original)) for original in originals}
        searches = search(sources.values(), self._attempts, self._judge)
        outcomes = {original: searches[source] for original, source in sources.items()}
        results = {text: self._assemble(text, found, outcomes) for text, found in pieces.items()}
        return [results[row.text] for row in rows]

    def _assemble(
        self, text: str, pieces: list[TranslationUnit], outcomes: dict[str, SentenceSearch]
    ) -> Rewrite:
        edits: list[Edit] = []
        fallbacks: list[Fallback] = []
        is_cased = text != text.lower()
        paired = [(piece, outcomes[text[piece.start : piece.end]]) for piece in pieces]
        for failed, group in groupby(paired, key=lambda pair: pair[1].accepted is None):
            run = list(group)
            if failed:
                fallbacks += [
                    Fallback(piece.start, piece.end, f"no back-translation passed: {outcome.fault}")
                    for piece, outcome in run
                ]
                edits += self._fall_back(text, [piece for piece, _ in run], pieces, run[0][1].fault)
                continue
            for (start, end, continues), outcome in run:
                if outcome.accepted == outcome.source:
                    # At most it was tidied for the translator, and that must not count as a
                    # rewrite.
                    continue
                before = text[start:end]
                after = fit_to_place(before, str(outcome.accepted), continues or is_cased)
                edits += diff_edits(before, rewrap(before, after), REASON, start)
        rewritten = apply_edits(text, edits)
        if fallbacks:
            reason = fallbacks[0].reason
            return Rewrite(rewritten, Status.FALLBACK, reason, tuple(edits), tuple(fallbacks))
        if rewritten == text:
            return Rewrite(text, Status.UNCHANGED, "came back the same")
        return Rewrite(rewritten, Status.REWRITTEN, "", tuple(edits))

    def _fall_back(
        self, text: str, run: list[TranslationUnit], pieces: list[TranslationUnit], fault: str
    ) -> list[Edit]:
        """Edits for neighbouring pieces, none of which has an acceptable round trip."""
        if self._on_failure == "error":
            raise UnprofileError(
                f"A sentence has no acceptable back-translation (first fault: {fault}).",
                Phrase("Try more pivots, or another value for {}.", Setting("on_failure")),
            )
        if self._on_failure == "keep" or (self._on_failure == "plain" and self._follows_plain):
            return []
        if self._on_failure == "blank":
            return [Edit(start, end, text[start:end], "", "blanked") for start, end, _ in run]
        if run == pieces:
            return list(Plain().rewrite_doc(Doc(text)).edits)
        start, end = run[0].start, run[-1].end
        before = text[start:end]
        after = Plain().rewrite_doc(Doc(before)).text
        if after:
            after = fit_to_place(before, after, run[0].continues or text != text.lower())
        return diff_edits(before, after, "plain", start)


def _attempts(routes: Sequence[Route], options: Options) -> list[RoundTrip]:
    if not options.verify:
        beams = [options.beam or route.outward.beam for route in routes]
        return [RoundTrip(route, beam, beam, 1) for route, beam in zip(routes, beams, strict=True)]
    if options.beam:
        return [RoundTrip(route, options.beam, options.beam, options.beam) for route in routes]
    # Only the translation back yields candidates, so only it is worth a wider beam.
    return [RoundTrip(route, 1, _HOMEWARD_BEAM, _HOMEWARD_BEAM) for route in routes]


def build(name: str, options: Options) -> BackTranslate:
    translator = None if options.translator is None else str(options.translator)
    return BackTranslate(choose_routes(translator, list(options.pivot)), options)
