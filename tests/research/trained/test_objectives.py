"""Each baseline trains for seconds on a toy corpus, and its own objective must do its job.

Class 0 says "lovely" and class 1 "solid"; both also say "good". The toy pivot language has one
word for all three.
"""

import random

import pytest
import torch

from unprofile.research.trained import tag_gen, unmt
from unprofile.research.trained.baseline import Example, find_baseline
from unprofile.research.trained.network import pad
from unprofile.research.trained.sizes import Sizes
from unprofile.research.trained.training import as_batch, train
from unprofile.research.trained.vocabulary import END, FIRST_WORD, PAD, TAG, TrainedVocabulary

NOUNS = ["soup", "bread", "wine", "cake", "room", "view"]
WORDS = ["the", "was", "good", "lovely", "solid", *NOUNS]
ID = {word: FIRST_WORD + number for number, word in enumerate(WORDS)}
MARKERS = torch.tensor([ID["lovely"], ID["solid"]])
VOCABULARY = TrainedVocabulary(WORDS, ["bon"])
NOUN, ADJECTIVE = 1, 3
CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("UNPROFILE_THREADS", "1")
    monkeypatch.setenv("UNPROFILE_DEVICE", "cpu")


def toy(pivots=False, marked=1.0, count=400):
    draws, examples = random.Random(0), []
    for number in range(count):
        label = number % 2
        adjective = int(MARKERS[label]) if draws.random() < marked else ID["good"]
        sentence = [ID["the"], ID[draws.choice(NOUNS)], ID["was"], adjective, END]
        source = [*sentence[:ADJECTIVE], VOCABULARY.written, END] if pivots else sentence
        examples.append(Example(source, sentence, label))
    return examples


def trained(name, examples, steps=300, window=1, **settings):
    sizes = Sizes(32, 32, window=window, steps=steps, batch=32, learning_rate=0.01)
    torch.manual_seed(0)
    model = find_baseline(name)(VOCABULARY, 2, sizes)
    model.start_from(examples)
    vars(model).update(settings)
    train(model, examples, sizes, seed=0)
    return model


def share(truths):
    return truths.float().mean().item()


def adjectives(model, examples):
    """The adjectives written for the other class, and that class's own. Nouns must survive."""
    batch = as_batch(examples, CPU)
    output = model.transfer(batch.source, 1 - batch.labels)
    assert share(output[:, NOUN] == batch.sentence[:, NOUN]) > 0.9
    return output[:, ADJECTIVE], MARKERS[1 - batch.labels]


def moved(model, examples):
    written, wanted = adjectives(model, examples)
    return share(written == wanted)


def test_cae_moves_sentences_only_when_it_must_fool_the_discriminators():
    examples = toy(marked=0.5)
    marked = [each for each in examples if each.sentence[ADJECTIVE] != ID["good"]]
    assert moved(trained("cae", examples, 400, window=0, weight=2.0), marked) > 0.9
    assert moved(trained("cae", examples, 400, window=0, weight=0.0), marked) < 0.1


def test_bst_decoders_take_up_their_class_words_when_the_classifier_has_a_say():
    examples = toy(pivots=True, marked=0.3)
    assert moved(trained("bst", examples), examples) > 0.9
    assert moved(trained("bst", examples, weight=0.0), examples) < 0.1


def test_unmt_moves_sentences_through_back_translation():
    examples = toy()
    assert moved(trained("unmt", examples, 200), examples) > 0.9
    nothing = torch.zeros((), requires_grad=True)
    denoising_only = trained("unmt", examples, 200, back_translation_loss=lambda batch: nothing)
    assert moved(denoising_only, examples) < 0.7


def test_unmt_noise_drops_and_shuffles_locally_and_keeps_the_end():
    torch.manual_seed(0)
    words = list(range(FIRST_WORD, FIRST_WORD + 10))
    rows = unmt.drop_and_shuffle(pad([[*words, END], [END]] * 100, CPU), 0.1, 3).tolist()
    assert all(row[0] == END for row in rows[1::2])
    kept = [row[: row.index(END)] for row in rows[::2]]
    assert all(PAD not in row and len(set(row)) == len(row) for row in kept)
    assert 8.5 < sum(map(len, kept)) / len(kept) < 9.5
    jumps = [a - b for row in kept for i, a in enumerate(row) for b in row[i + 1 :]]
    assert 0 < max(jumps) < 3


def test_dls_prior_draws_the_latent_sentence_toward_the_other_class():
    examples = toy()
    assert moved(trained("dls", examples, 200, word_blank=0.0), examples) > 0.9
    assert moved(trained("dls", examples, 200, word_blank=0.0, weight=0.0), examples) < 0.1


def test_tag_gen_tags_the_other_class_and_generates_the_target():
    examples = toy(marked=0.5)
    model, batch = trained("tag-gen", examples), as_batch(examples, CPU)
    marked = batch.sentence[:, ADJECTIVE] != ID["good"]
    tagged = model.tagger.generate(batch.source, 1 - batch.labels, may_tag=True)
    assert torch.equal(tagged[:, ADJECTIVE] == TAG, marked)
    assert TAG not in model.tagger.generate(batch.source, batch.labels, may_tag=True)
    written, wanted = adjectives(model, examples)
    assert torch.equal(written, wanted.where(marked, ID["good"]))


def test_tag_gen_gives_a_run_of_markers_one_tag():
    assert tag_gen.tag([50, 51, 52, 53, 54, END], {(50,), (51,), (53, 54)}) == [TAG, 52, TAG, END]


def test_adv_drives_its_adversary_to_an_even_guess():
    examples = toy(pivots=True)
    batch = as_batch(examples, CPU)

    def belief_in_the_truth(model):
        beliefs = model.adversary(model.decode(batch)[1]).softmax(1)
        return beliefs.gather(1, batch.labels[:, None]).mean().item()

    hiding = trained("adv", examples)
    assert belief_in_the_truth(trained("adv", examples, weight=0.0)) > 0.65
    assert abs(belief_in_the_truth(hiding) - 0.5) < 0.02
    adjectives(hiding, examples)


def test_smdsp_prefers_the_word_that_both_classes_use():
    examples = toy(pivots=True, marked=0.85)
    fair, _ = adjectives(trained("smdsp", examples, 500), examples)
    likeliest, _ = adjectives(trained("smdsp", examples, 500, weight=0.0), examples)
    assert share(fair == ID["good"]) > 0.9
    assert share(likeliest == ID["good"]) < 0.1


@pytest.mark.parametrize("window", [0, 1, 3])
def test_padding_changes_no_score(window):
    torch.manual_seed(0)
    network = find_baseline("unmt")(VOCABULARY, 2, Sizes(16, 16, 2, window)).network.eval()
    short, styles = toy()[0].sentence, torch.zeros(2, dtype=torch.long)
    together, alone = pad([short, short[:-1] * 3 + [END]], CPU), pad([short], CPU)
    padded, _ = network.decoder(network.encoder(together), styles, together)
    exact, _ = network.decoder(network.encoder(alone), styles[:1], alone)
    assert torch.allclose(padded[0, : len(short)], exact[0], atol=1e-4)
