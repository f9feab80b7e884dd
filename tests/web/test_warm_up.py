"""A server with a profile and a real translator, through the API and the page."""

import pytest
from playwright.sync_api import expect

from unprofile import InputError, Options
from unprofile.fitting.fit import fit
from unprofile.web.engine import Engine
from unprofile.web.warm_up import load_offer

GUSHING = "The soup at table 3 was wonderful and lovely and fabulous!!!"


@pytest.fixture(scope="module")
def profile(reviews, tmp_path_factory):
    folder = tmp_path_factory.mktemp("profiles") / "diners"
    return fit(reviews, "group", output=folder, method="neutral", seed=0).folder


@pytest.fixture(scope="module")
def full_offer(engine, profile):
    options = Options(translator="google/flan-t5-base", pivot="es,fr")
    return load_offer(
        engine, options=options, chains=["neutral"], profiles=[profile], find_names=False
    )


@pytest.fixture
def server(start_server, full_offer):
    return start_server(offer=full_offer)


def test_a_profile_is_chosen_by_name_and_never_by_path(server, profile):
    options = server.get("/v1/options")
    assert (options.json()["profiles"], options.json()["pivots"]) == (["diners"], ["es", "fr"])
    assert str(profile.parent) not in options.text
    for choice, status in [("diners", 200), ("", 200), (str(profile), 422)]:
        body = {"texts": [GUSHING], "profile": choice}
        assert server.post("/v1/rewrite", json=body).status_code == status


def test_only_the_pivots_named_at_the_start_can_be_chosen(server):
    body = {"texts": ["The house is small."], "method": "backtranslate"}
    assert server.post("/v1/rewrite", json={**body, "pivot": "de"}).status_code == 422
    answer = server.post("/v1/rewrite", json={**body, "pivot": "es", "verify": False, "beam": 1})
    assert "small" in answer.json()["results"][0]["text"]


def test_the_signal_is_a_strength_and_no_class(server):
    body = {
        "text": GUSHING,
        "draft": server.post("/editor/draft", json={"text": GUSHING}).json()["draft"],
    }
    answer = server.post(
        "/editor/draft", json={**body, "action": {"typed": "The table was there."}}
    )
    original, final = answer.json()["signal"]
    assert 1 >= original > final >= 0
    assert "gushing" not in answer.text + server.get("/v1/options").text
    assert "terse" not in answer.text


def test_two_profiles_of_one_name_are_refused(engine, profile):
    with pytest.raises(InputError, match="Two profiles are named 'diners'"):
        load_offer(engine, chains=["plain"], profiles=[profile, profile], find_names=False)


def test_back_translation_is_not_downloaded_unasked(monkeypatch, empty_cache):
    monkeypatch.setattr("unprofile.web.warm_up.DEFAULT_METHOD", "plain")
    monkeypatch.setattr("unprofile.models.hub.cached_snapshot", lambda name: None)
    fresh = Engine()
    assert load_offer(fresh, find_names=False).methods == ("plain",)
    assert list(empty_cache.rglob("model.bin")) == []
    fresh.close()


def test_the_page_shows_the_signal_and_translates_with_a_kept_fact(open_page, server):
    page = open_page(server)
    page.get_by_text("Settings").first.click()
    expect(page.locator("#text-settings [name=pivot]")).to_be_disabled()
    page.locator("#original").fill("I live in London.")
    expect(page.locator("#signal")).to_be_visible()
    page.locator("#facts .chip").click()
    page.get_by_role("button", name="Original").click()
    expect(page.locator("#final")).to_have_value("I live in London.")
    page.select_option("#text-settings [name=profile]", "None")
    expect(page.locator("#signal")).to_be_hidden()
    page.select_option("#text-settings [name=method]", "Back-translation")
    with page.expect_request(lambda sent: '"pivot":"fr"' in (sent.post_data or "")):
        page.select_option("#text-settings [name=pivot]", "French")
    expect(page.locator("#copy")).to_be_enabled(timeout=60_000)
    assert "London" in page.input_value("#final")


def test_a_table_is_released_with_the_profile_and_the_neural_models(server, reviews, open_study):
    study = open_study(server, {"reviews.csv": reviews.read_bytes()})
    state = study.run(roles={"group": "attribute"}, neural=True)
    assert "with a profile" in state["steps"][0]
    assert b"with a profile" in study.download("public")["statement.md"]
    assert b"MiniLM" in study.download("private")["report.json"]
