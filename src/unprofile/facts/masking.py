"""Replace identifiers with placeholders such as [email], before any method runs."""

from collections.abc import Collection, Sequence

from unprofile.result import Rewrite
from unprofile.text.edits import Edit
from unprofile.text.spans import Span, find_spans


class Masker:
    def __init__(self, kinds: Collection[str]) -> None:
        self._kinds = kinds
        self._name_finder = None
        if "name" in kinds:
            from unprofile.models.names import NameFinder

            self._name_finder = NameFinder.load()

    def mask(self, texts: Sequence[str]) -> list[Rewrite]:
        names = self._name_finder.find(texts) if self._name_finder else [[] for _ in texts]
        return [self._mask_one(text, found) for text, found in zip(texts, names, strict=True)]

    def _mask_one(self, text: str, entities: Sequence[Span]) -> Rewrite:
        spans = find_spans(text)
        if entities:
            taken = {index for span in spans for index in range(span.start, span.end)}
            spans += [span for span in entities if taken.isdisjoint(range(span.start, span.end))]
        edits = [
            Edit(start, end, text[start:end], f"[{kind}]", f"masked {kind}")
            for start, end, kind in sorted(spans)
            if kind in self._kinds
        ]
        return Rewrite.from_edits(text, edits)
