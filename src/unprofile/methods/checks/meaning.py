"""The checks that need a model: embedding similarity, then entailment both ways."""

from collections.abc import Sequence

from unprofile.models.embeddings import Embedder
from unprofile.models.entailment import Entailment

MIN_SIMILARITY = 0.7
MIN_ENTAILMENT = 0.95


class MeaningCheck:
    def __init__(
        self, min_similarity: float = MIN_SIMILARITY, min_entailment: float = MIN_ENTAILMENT
    ) -> None:
        self._embedder, self._entailment = Embedder.load(), Entailment.load()
        self._min_similarity, self._min_entailment = min_similarity, min_entailment

    def faults(self, sources: Sequence[str], candidates: Sequence[str]) -> list[str | None]:
        """Return the first check that each pair fails: "similarity", "entailment" or None."""
        faults: list[str | None] = [None] * len(sources)
        alive = [
            i for i, pair in enumerate(zip(sources, candidates, strict=True)) if len(set(pair)) > 1
        ]
        vectors = self._embedder.embed([side[i] for side in (sources, candidates) for i in alive])
        cosines = (vectors[: len(alive)] * vectors[len(alive) :]).sum(axis=1)
        for index, cosine in zip(alive, cosines, strict=True):
            if cosine < self._min_similarity:
                faults[index] = "similarity"
        for premises, hypotheses in ((candidates, sources), (sources, candidates)):
            alive = [index for index in alive if faults[index] is None]
            probabilities = self._entailment.probabilities(
                [premises[index] for index in alive], [hypotheses[index] for index in alive]
            )
            for index, probability in zip(alive, probabilities, strict=True):
                if probability < self._min_entailment:
                    faults[index] = "entailment"
        return faults
