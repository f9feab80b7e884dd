"""The encoder-decoder that all baselines share: LSTMs with attention and tied embeddings."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.vocabulary import (
    END,
    PAD,
    SLOTS,
    START,
    TAG,
    UNKNOWN,
    TrainedVocabulary,
)

State = tuple[Tensor, Tensor]
#: Attention learns a bias for each distance between source and output position, up to this one.
_MAX_OFFSET = 8


class EncodedSentences(NamedTuple):
    """For each window of a sentence: the encoder's state, its words, and whether it is there."""

    states: Tensor
    words: Tensor
    present: Tensor

    def rows(self, chosen: Tensor) -> "EncodedSentences":
        return EncodedSentences(*(part[chosen] for part in self))


class RecurrentEncoder(nn.Module):
    def __init__(self, vocabulary: TrainedVocabulary, sizes: Sizes) -> None:
        super().__init__()
        self.window = sizes.window
        self.embedding = nn.Embedding(vocabulary.read, sizes.embedding)
        self.dropout = nn.Dropout(sizes.dropout)
        # Two one-way LSTMs ignore padding without packed sequences, which are slow on a CPU.
        self.rightward, self.leftward = (
            nn.LSTM(sizes.embedding, sizes.hidden // 2, sizes.layers, batch_first=True)
            for _ in range(2)
        )

    def forward(self, ids: Tensor) -> EncodedSentences:
        present = ids != PAD
        words = self.dropout(self.embedding(ids)) * present[..., None]
        places = torch.arange(ids.shape[1], device=ids.device)
        mirror = ((present.sum(1, keepdim=True) - 1 - places) % ids.shape[1])[..., None]
        leftward = self.leftward(words.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        states = torch.cat([self.rightward(words)[0], leftward], -1)
        states = states.masked_fill(~present[..., None], -1.0)

        window = self.window or ids.shape[1]
        spare = -ids.shape[1] % window
        states, words, present = (
            functional.pad(part, (0, 0, 0, spare), value=blank).unflatten(1, (-1, window))
            for part, blank in ((states, -1.0), (words, 0.0), (present[..., None].float(), 0.0))
        )
        counts = present.sum(2)
        return EncodedSentences(
            states.amax(2), words.sum(2) / counts.clamp(min=1).sqrt(), counts[..., 0] > 0
        )


class Decoder(nn.Module):
    """Writes in one of `styles` styles, which shift its input and its choice of words."""

    def __init__(self, encoder: RecurrentEncoder, written: int, styles: int, sizes: Sizes) -> None:
        super().__init__()
        self.embedding = nn.Parameter(encoder.embedding.weight[:written].detach().clone())
        self.style = nn.Parameter(torch.zeros(styles, sizes.embedding))
        self.style_bias = nn.Parameter(torch.zeros(styles, written))
        self.bias = nn.Parameter(torch.zeros(written))
        self.style_gate = nn.Parameter(torch.zeros(styles, sizes.embedding))
        self.window = sizes.window
        self.offsets = nn.Parameter(
            -torch.arange(-_MAX_OFFSET, _MAX_OFFSET + 1.0).abs() * sizes.monotony
        )
        self.gate = nn.Linear(2 * sizes.hidden, 1)
        self.begin = nn.Linear(sizes.hidden + sizes.embedding, 2 * sizes.hidden)
        self.lstm = nn.LSTM(sizes.embedding, sizes.hidden, sizes.layers, batch_first=True)
        self.query = nn.Linear(sizes.hidden, sizes.hidden, bias=False)
        self.mix = nn.Linear(2 * sizes.hidden, sizes.embedding)
        self.norm = nn.LayerNorm(sizes.embedding)
        self.dropout = nn.Dropout(sizes.dropout)

    @torch.no_grad()
    def start_from(self, counts: Tensor) -> None:
        """Set the biases from each class's word counts, which training would take long to find."""
        pooled = (counts.sum(0) + 1) / (counts.sum() + counts.shape[1])
        # Each class is given a few more sightings of every word, at the pooled rate.
        shares = (counts + 5) / (counts.sum(1, keepdim=True) + 5 / pooled)
        self.bias[:] = (pooled.log() - pooled.log().mean()) / 2
        self.style_bias[: len(counts)] = (shares / pooled).log()

    def forward(
        self, memory: EncodedSentences, styles: Tensor, target: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The logits and the hidden states at each place of `target`, given its earlier words."""
        words = functional.embedding(after_start(target), self.embedding)
        return self._advance(memory, styles, words, self._first_state(memory), 0)[:2]

    def unroll(
        self, memory: EncodedSentences, styles: Tensor, length: int, temperature: float
    ) -> tuple[Tensor, Tensor]:
        """Decode greedily.

        Return one-hot words that carry their softmax's gradient, and the states.
        """
        state = self._first_state(memory)
        word = self.embedding[START].expand(len(styles), 1, -1)
        mixes, hiddens = [], []
        for place in range(length):
            logits, hidden, state = self._advance(memory, styles, word, state, place)
            soft = (logits / temperature).softmax(-1)
            hard = torch.zeros_like(soft).scatter_(-1, logits.argmax(-1, keepdim=True), 1.0)
            mixes.append(hard + soft - soft.detach())
            hiddens.append(hidden)
            word = mixes[-1] @ self.embedding
        return torch.cat(mixes, 1), torch.cat(hiddens, 1)

    @torch.no_grad()
    def generate(
        self,
        memory: EncodedSentences,
        styles: Tensor,
        source: Tensor,
        temperature: float = 0.0,
        may_tag: bool = False,
    ) -> Tensor:
        """Padded sentences that each close with END. At temperature 0 the search is greedy."""
        forbidden = torch.zeros(len(source), len(self.bias), dtype=torch.bool, device=source.device)
        forbidden[:, SLOTS.start : SLOTS.stop] = True
        forbidden.scatter_(1, source.clamp(max=SLOTS.stop), False)
        forbidden[:, [PAD, START, UNKNOWN]] = True
        forbidden[:, TAG] = not may_tag
        limits = (source != PAD).sum(1) * 5 // 4 + 2
        state, word = self._first_state(memory), torch.full_like(styles, START)
        words: list[Tensor] = []
        ended = torch.zeros_like(styles, dtype=torch.bool)
        while not ended.all():
            last = self.embedding[word][:, None]
            logits, _, state = self._advance(memory, styles, last, state, len(words))
            logits = logits[:, 0].masked_fill(forbidden, -torch.inf)
            if temperature:
                word = torch.multinomial((logits / temperature).softmax(-1), 1)[:, 0]
            else:
                word = logits.argmax(-1)
            word = word.masked_fill(limits <= len(words), END).masked_fill(ended, PAD)
            words.append(word)
            ended |= word == END
        return torch.stack(words, 1)

    def _first_state(self, memory: EncodedSentences) -> State:
        weights = memory.present / memory.present.sum(1, keepdim=True)
        summary = (torch.cat([memory.states, memory.words], -1) * weights[..., None]).sum(1)
        hidden, cell = self.begin(summary).expand(self.lstm.num_layers, -1, -1).chunk(2, -1)
        return hidden.tanh(), cell.contiguous()

    def _advance(
        self, memory: EncodedSentences, styles: Tensor, words: Tensor, state: State, place: int
    ) -> tuple[Tensor, Tensor, State]:
        style = self.style[styles][:, None]
        hidden, state = self.lstm(self.dropout(words) + style, state)
        scores = self.query(hidden) @ memory.states.mT
        written, read = (torch.arange(size, device=words.device) for size in scores.shape[1:])
        offsets = read * self.window + self.window // 2 - written[:, None] - place
        scores = scores + self.offsets[offsets.clamp(-_MAX_OFFSET, _MAX_OFFSET) + _MAX_OFFSET]
        attention = scores.masked_fill(~memory.present[:, None], -torch.inf).softmax(-1)
        context = self.dropout(torch.cat([hidden, attention @ memory.states], -1))
        # Adding the attended words to the output teaches copying in a few hundred steps, and the
        # gate lets a style refuse a word. A model with no window gets neither, since its one vector
        # for a sentence is meant to be a bottleneck.
        attended = attention @ memory.words * bool(self.window)
        gate = (self.gate(context) + attended @ self.style_gate[styles][..., None]).sigmoid()
        output = self.norm(self.mix(context) + gate * attended + style) / style.shape[-1] ** 0.5
        bias = self.bias + self.style_bias[styles][:, None]
        return output @ self.embedding.T + bias, hidden, state


class EncoderDecoder(nn.Module):
    def __init__(self, vocabulary: TrainedVocabulary, styles: int, sizes: Sizes) -> None:
        super().__init__()
        self.encoder = RecurrentEncoder(vocabulary, sizes)
        self.decoder = Decoder(self.encoder, vocabulary.written, styles, sizes)

    def loss(self, source: Tensor, styles: Tensor, target: Tensor) -> Tensor:
        return word_loss(self.decoder(self.encoder(source), styles, target)[0], target)

    @torch.no_grad()
    def generate(
        self, source: Tensor, styles: Tensor, temperature: float = 0.0, may_tag: bool = False
    ) -> Tensor:
        return self.decoder.generate(self.encoder(source), styles, source, temperature, may_tag)


class Convolutions(nn.Module):
    """Kim's text classifier, over any sequence of vectors."""

    def __init__(self, width: int, outputs: int, filters: int = 32) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(width, filters, n, padding=n // 2) for n in (1, 3))
        self.output = nn.Linear(filters * len(self.filters), outputs)

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        vectors = (vectors * present[..., None]).mT
        found = torch.cat([each(vectors) for each in self.filters], 1)
        found = found.masked_fill(~present[:, None], -torch.inf).amax(-1)
        return self.output(functional.leaky_relu(found))


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[PAD] * (width - len(row))] for row in rows], device=device)


def after_start(target: Tensor) -> Tensor:
    """Shift the target right, so that each place holds the word before it."""
    return functional.pad(target[:, :-1], (1, 0), value=START)


def word_loss(logits: Tensor, target: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, 1), target.flatten(), ignore_index=PAD)
