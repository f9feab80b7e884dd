"""What a round trip must satisfy, with the checks and without."""

import re
from collections.abc import Sequence

from unprofile.methods.backtranslate.search import PROTECTED_TEXT
from unprofile.methods.checks.meaning import MeaningCheck
from unprofile.methods.checks.statement import Statement, forms_of
from unprofile.methods.checks.surface import surface_fault
from unprofile.methods.editing.realising import finish
from unprofile.methods.plain import Plain
from unprofile.models.translation.vocabulary import UNKNOWN
from unprofile.text.clauses import is_finite_verb
from unprofile.text.doc import Doc
from unprofile.text.english import FUNCTION_WORDS, SUBJECTS
from unprofile.text.protection import protect
from unprofile.text.spans import find_spans, has_prose
from unprofile.text.tokens import Kind

_LONGEST_FRAGMENT = 4


class Unchecked:
    """Accepts any translation that is not empty, as the paper does."""

    def prepare(self, text: str) -> str:
        return text

    def is_translatable(self, source: str) -> bool:
        return True

    def finish(self, source: str, translation: str) -> str:
        if UNKNOWN in source or UNKNOWN not in translation:
            return translation
        return re.sub(f" ?{UNKNOWN}(?= |$)|{UNKNOWN}", "", translation).strip()

    def faults(self, sources: Sequence[str], candidates: Sequence[str]) -> list[str | None]:
        return [None if has_prose(candidate) else "length" for candidate in candidates]

    def is_final(self, source: str, candidate: str) -> bool:
        return True


class Checked:
    def __init__(self, keep_plain: bool) -> None:
        self._meaning = MeaningCheck()
        # A translator brings back "very", "!" and "don't", which an earlier `plain` removed.
        self._plain = Plain() if keep_plain else None

    def prepare(self, text: str) -> str:
        """Fix capitals and spacing, to match the prose that the models were trained on."""
        doc = protect(Doc(text))
        finish(doc)
        return re.sub(r" (?=!+\Z)", "", doc.text)

    def is_translatable(self, source: str) -> bool:
        """Whether it is long enough or has a verb.

        Fragments come back as guesses: "Card only" as "Card just".
        """
        tokens = [token for token in protect(Doc(source)) if token.kind is not Kind.MARK]
        has_verb = any(is_finite_verb(t) or "'" in t.low or t.low in SUBJECTS for t in tokens)
        return has_verb or len(tokens) > _LONGEST_FRAGMENT

    def finish(self, source: str, translation: str) -> str:
        # A faulty translation is not tidied, so that the checks see its fault.
        if self._plain and not surface_fault(source, translation):
            return self._plain.rewrite_doc(Doc(translation)).text
        return self.prepare(translation)

    def faults(self, sources: Sequence[str], candidates: Sequence[str]) -> list[str | None]:
        faults = [
            surface_fault(source, candidate)
            or (PROTECTED_TEXT if _protected(source) != _protected(candidate) else None)
            for source, candidate in zip(sources, candidates, strict=True)
        ]
        alive = [index for index, fault in enumerate(faults) if fault is None]
        found = self._meaning.faults([sources[i] for i in alive], [candidates[i] for i in alive])
        for index, fault in zip(alive, found, strict=True):
            faults[index] = fault
        return faults

    def is_final(self, source: str, candidate: str) -> bool:
        """Whether the candidate has a new word. One in the author's own words hides little."""
        own = Statement(source).forms
        return any(
            len(word) > 2 and word not in FUNCTION_WORDS and own.isdisjoint(forms_of(word))
            for word in Statement(candidate).words
        )


def _protected(text: str) -> list[str]:
    return [text[start:end] for start, end, _ in find_spans(text)]
