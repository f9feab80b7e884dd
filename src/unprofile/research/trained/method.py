"""Rewrite rows with a trained baseline, sentence by sentence."""

from collections.abc import Sequence

import torch

from unprofile.methods.base import Row
from unprofile.models.runtime import torch_device
from unprofile.research.lexical.classes import NOT_FOR_RELEASE, choose_targets
from unprofile.research.trained.network import pad
from unprofile.research.trained.pivot import TRANSLATOR, Pivot
from unprofile.research.trained.sentences import MAX_TOKENS, TokenisedSentence, read_sentences
from unprofile.research.trained.stored import Trained
from unprofile.research.trained.vocabulary import END
from unprofile.result import Rewrite, Status
from unprofile.text.edits import Edit, apply_edits

_BATCH = 256


class TrainedMethod:
    def __init__(self, trained: Trained) -> None:
        self._trained = trained
        self._device = torch_device()
        self._model = trained.model.to(self._device)
        self._pivot = Pivot() if trained.model.pivots else None
        self.details = {"note": NOT_FOR_RELEASE}
        if self._pivot:
            self.details["pivot translator"] = TRANSLATOR

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        targets = [choose_targets(row, [self._trained.classes])[0][1] for row in rows]
        by_row = [read_sentences(row.text) for row in rows]
        jobs = {
            (sentence, target): None
            for sentences, target in zip(by_row, targets, strict=True)
            for sentence in sentences
            if len(sentence.tokens) <= MAX_TOKENS
        }
        outputs = self._transfer(list(jobs))
        return [
            self._assemble(row.text, [(each, outputs.get((each, target))) for each in sentences])
            for row, sentences, target in zip(rows, by_row, targets, strict=True)
        ]

    @torch.inference_mode()
    def _transfer(
        self, jobs: list[tuple[TokenisedSentence, int]]
    ) -> dict[tuple[TokenisedSentence, int], list[str]]:
        vocabulary, sentences = self._trained.vocabulary, [sentence for sentence, _ in jobs]
        if self._pivot:
            translations = self._pivot.translate(sentences)
            sources = list(map(vocabulary.encode_translation, sentences, translations))
        else:
            sources = list(map(vocabulary.encode, sentences))
        order, outputs = sorted(range(len(jobs)), key=lambda i: len(sources[i])), {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            targets = torch.tensor([jobs[i][1] for i in batch], device=self._device)
            written = self._model.transfer(pad([sources[i] for i in batch], self._device), targets)
            for i, ids in zip(batch, written.tolist(), strict=True):
                outputs[jobs[i]] = vocabulary.decode(ids[: ids.index(END)], sentences[i])
        return outputs

    def _assemble(
        self, text: str, pairs: list[tuple[TokenisedSentence, list[str] | None]]
    ) -> Rewrite:
        edits: list[Edit] = []
        fault = ""
        for sentence, output in pairs:
            if not output:
                fault = "the model wrote nothing for a sentence"
            elif [t for t in output if t in sentence.protected] != list(sentence.protected):
                fault = "the model lost a link, code or placeholder"
            else:
                edits += sentence.edits_to(output, self._trained.name)
        if fault:
            return Rewrite(apply_edits(text, edits), Status.FALLBACK, fault, tuple(edits))
        return Rewrite.from_edits(text, edits)
