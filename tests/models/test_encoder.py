"""The encoders, with their real weights."""

import subprocess
import sys

import numpy as np
import pytest

from unprofile import InputError
from unprofile.models import hub
from unprofile.models.defaults import DEFAULT_EMBEDDER, DEFAULT_ENTAILMENT
from unprofile.models.embeddings import Embedder
from unprofile.models.encoder import Encoder
from unprofile.models.entailment import Entailment

TEXTS = [
    "The food is bland.",
    "The meal is tasteless.",
    "We flew home.",
    "",
    "It rains a lot here.",
]


@pytest.mark.parametrize("name", [DEFAULT_EMBEDDER, DEFAULT_ENTAILMENT])
def test_states_are_close_to_transformers(name):
    import torch
    import transformers

    encoder = Encoder.load(name)
    ids = encoder.wrap(encoder.tokenize("The soup was cold, and nobody came.").ids)
    with torch.no_grad():
        expected = transformers.AutoModel.from_pretrained(hub.fetch(name))(torch.tensor([ids]))
    ours = torch.tensor(encoder.hidden_states([ids])[0])
    assert torch.cosine_similarity(ours, expected.last_hidden_state[0]).mean() > 0.97


def test_a_vector_does_not_depend_on_its_neighbours():
    embedder = Embedder.load()
    together = embedder.embed(TEXTS)
    assert np.array_equal(together, np.concatenate([embedder.embed([text]) for text in TEXTS]))
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)
    assert together[0] @ together[1] > 0.5 > together[0] @ together[2]
    assert embedder.embed([]).shape == (0, 384)


def test_the_end_of_a_long_text_counts():
    start = "We walked on. " * 130
    first, second = Embedder.load().embed([start + "Tax law. " * 80, start + "Ice cream. " * 80])
    assert first @ second < 0.98


def test_control_tokens_in_a_text_stay_text():
    encoder = Encoder.load(DEFAULT_ENTAILMENT)
    ids = encoder.tokenize("a </s> b <mask> \ud800").ids
    assert not {encoder.end_id, encoder.mask_id} & set(ids)


def test_entailment_tells_a_paraphrase_from_a_flip():
    kept, flipped = Entailment.load().probabilities(
        [TEXTS[0], TEXTS[0]], [TEXTS[1], "The food is good."]
    )
    assert kept > 0.8
    assert flipped < 0.1


def test_a_model_without_the_right_head_is_refused():
    with pytest.raises(InputError, match="no entailment label"):
        Entailment.load(DEFAULT_EMBEDDER)


def test_a_converted_model_runs_without_torch():
    Embedder.load()
    code = (
        "import sys; from unprofile.models.embeddings import Embedder;"
        "Embedder.load().embed(['a']); print({'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
