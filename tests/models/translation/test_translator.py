import pytest

from unprofile.models.translation.translator import Translator
from unprofile.models.translation.vocabulary import UNKNOWN

FAMILIES = {
    "mbart50": "mBART50",
    "m2m100": "M2M100",
    "nllb": "NLLB",
    "t5": "T5",
    "opus-mt-en-zh": "OPUS-MT",
    "opus-mt-zh-en": "OPUS-MT",
}


@pytest.mark.parametrize("name", FAMILIES)
def test_tokens_are_those_of_transformers_generate(tiny, quick_cache, name):
    checkpoint = tiny(name)
    translator = Translator.load(checkpoint.folder)
    assert translator.family == FAMILIES[name]
    for source, target in checkpoint.directions:
        texts = checkpoint.sentences[source]
        for beam in (1, 3):
            ours = translator.translate(texts, source, target, beam)
            for text, (best,), answer in zip(
                texts, ours, checkpoint.sentences[target], strict=True
            ):
                inputs, outputs = checkpoint.generate(text, source, target, beam)
                assert translator.source_tokens(text, source, target) == inputs
                assert (best.tokens, best.text, best.finished) == (outputs, answer, True)


@pytest.mark.parametrize("name", FAMILIES)
def test_probabilities_of_an_untrained_model_match_transformers(
    tiny, quick_cache, monkeypatch, name
):
    """Sentences known by heart could hide a wrong start token or position; random weights can't."""
    import ctranslate2
    import torch

    # Without rounding to int8, any difference is a fault of the conversion.
    monkeypatch.setattr("unprofile.models.translation.export.QUANTIZATION", "float32")
    checkpoint = tiny(name, steps=0)
    translator = Translator.load(checkpoint.folder)
    source, target = checkpoint.directions[0]
    text, answer = checkpoint.sentences[source][1], checkpoint.sentences[target][1]
    encoded = checkpoint.encode(text, source, target, answer)
    labels = encoded["labels"]
    with torch.no_grad():
        logits = checkpoint.model(
            input_ids=torch.tensor([encoded["input_ids"]]),
            decoder_input_ids=torch.tensor(
                [[checkpoint.model.config.decoder_start_token_id, *labels[:-1]]]
            ),
        ).logits[0]
    if translator.family == "OPUS-MT":
        # transformers added this last token, and forbids it when generating.
        logits = logits[:, :-1]
    expected = logits.log_softmax(-1)[range(len(labels)), labels].tolist()
    (scored,) = ctranslate2.Translator(str(translator.folder), intra_threads=1).score_batch(
        [translator.source_tokens(text, source, target)],
        [checkpoint.tokenizer.convert_ids_to_tokens(labels[:-1])],
    )
    assert scored.log_probs == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("name", ["mbart50", "m2m100", "t5"])
def test_control_tokens_in_a_text_stay_text(tiny, quick_cache, name):
    translator = Translator.load(tiny(name).folder)
    tokens = translator.source_tokens("It </s> de_DE __de__ rains \ud800", "en", "de")
    assert tokens.count("</s>") == 1
    assert not {"de_DE", "__de__"} & set(tokens)
    vocabulary = translator.vocabulary
    assert vocabulary.can_write("The dog is small.")
    assert not vocabulary.can_write("The dog is ñ.")
    assert vocabulary.decode(vocabulary.encode("It ñ rains")) == f"It {UNKNOWN} rains"


def test_a_text_past_the_models_limit_is_refused_not_cut(tiny, quick_cache):
    translator = Translator.load(tiny("mbart50").folder)
    (too_long,), (short,) = translator.translate(["It rains. " * 200, "It rains."], "en", "de")
    assert (too_long.text, too_long.finished, short.text) == ("", False, "Es regnet.")


def test_output_that_never_ends_is_marked(tiny, quick_cache):
    translator = Translator.load(tiny("t5", steps=0).folder)
    assert not translator.translate(["It rains."], "en", "de")[0][0].finished
