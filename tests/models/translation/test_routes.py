import shutil

import pytest

from unprofile import InputError, ModelError, Rewriter
from unprofile.models import store
from unprofile.models.translation.routes import open_routes


@pytest.fixture
def opus_pair(tiny):
    return [tiny(name).folder for name in ("opus-mt-en-zh", "opus-mt-zh-en")]


@pytest.mark.parametrize("name", ["mbart50", "m2m100", "nllb", "opus-mt-en-zh"])
def test_each_family_round_trips_through_chinese_by_default(tiny, opus_pair, quick_cache, name):
    rewriter = Rewriter(method="backtranslate", translator=tiny(name).folder, verify=False)
    (result,) = rewriter.rewrite(["- The house is small.\r\n- It rains."])
    assert (result.text, result.reason) == (
        "- The house is small.\r\n- It rains.",
        "came back the same",
    )
    assert rewriter.details["pivots"] == "zh"
    assert str(tiny(name).folder) in rewriter.details["translator"]


def test_an_opus_pair_may_be_named_by_either_half_or_both(opus_pair, quick_cache):
    there, back = map(str, opus_pair)
    for name in (there, back, f"{there},{back}", f"{back},{there}"):
        (route,) = open_routes(name, [])
        assert route.name == f"{there} and {back}"
        assert route.outward.source_tokens("It rains.", "en", "zh")[0] == ">>cmn_Hans<<"


def test_half_of_an_opus_pair_is_refused(opus_pair, quick_cache, tmp_path):
    alone = shutil.copytree(opus_pair[0], tmp_path / "opus-mt-en-zh")
    with pytest.raises(InputError, match="FROM_ENGLISH,TO_ENGLISH"):
        open_routes(str(alone), [])
    with pytest.raises(InputError, match="not a way from English and back"):
        open_routes(f"{alone},{alone}", [])


def test_a_pivot_may_be_given_by_the_models_own_code(tiny, quick_cache):
    short, own = open_routes(str(tiny("nllb").folder), ["de", "deu_latn"])
    texts = [route.outward.translate(["It rains."], "en", route.pivot) for route in (short, own)]
    assert [text[0][0].text for text in texts] == ["Es regnet.", "Es regnet."]


def test_a_missing_pivot_is_refused_with_those_that_exist(tiny, quick_cache):
    with pytest.raises(InputError, match=r"no pivot sw\. Choose from: de, zh;"):
        open_routes(str(tiny("nllb").folder), ["de", "sw"])


def test_a_t5_refuses_a_pivot_before_it_is_converted(tiny, quick_cache):
    with pytest.raises(InputError, match="es, fr, de, ro"):
        open_routes(str(tiny("t5", steps=0).folder), ["zh"])
    assert store.stored_models() == []


def test_a_model_that_fails_the_known_answers_is_refused_and_not_kept(tiny, quick_cache):
    with pytest.raises(ModelError, match="known-answer round trip through zh"):
        open_routes(str(tiny("mbart50", steps=0).folder), [])
    assert store.stored_models() == []
