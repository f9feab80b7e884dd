"""What the server makes of a post and its author's choices, asked as the page asks."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile import Rewrite, Status
from unprofile.facts.finder import Finder
from unprofile.methods.plain import Plain
from unprofile.text.edits import apply_edits
from unprofile.text.fact import Fact
from unprofile.web.editor.own_edits import differences
from unprofile.web.limits import MAX_DRAFT_LENGTH

POST = "We had soup. I'm 34 and I live in Leeds. It rained all day."


class Post:
    def __init__(self, client, text, **settings):
        self.client, self.text, self.settings, self.view = client, text, settings, {"draft": {}}
        self.send()

    def ask(self, route, **body):
        body |= {"draft": self.view["draft"], **self.settings}
        answer = self.client.post(f"/editor/{route}", json=body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def send(self, text=None, **body):
        self.text = text or self.text
        self.view = self.ask("draft", text=self.text, **body)
        return self.final

    @property
    def final(self):
        return self.view["final"]

    def listed(self, state):
        return [spot["before"] for spot in self.view["spots"] if spot["state"] == state]

    def options(self, words):
        spot = next(spot for spot in self.view["spots"] if words in spot["before"])
        return {o["title"]: o for o in spot["options"] or self.ask("fact", fact=spot["fact"])}

    def choose(self, words, title):
        return self.send(action=self.options(words)[title]["action"])

    def type(self, old, new=""):
        return self.send(action={"typed": self.final.replace(old, new)})

    def hide(self, words, pane="final"):
        lead, _, trail = (self.final if pane == "final" else self.text).partition(words)
        return self.send(
            action={"hide": {"pane": pane, "lead": lead, "words": words, "trail": trail}}
        )


@pytest.fixture
def post(client):
    return lambda text, **settings: Post(client, text, **settings)


@pytest.mark.parametrize("chosen", [{}, {"mask": "email"}, {"mask_as": "numbered"}])
def test_with_no_choice_the_page_gets_what_the_api_gives(post, client, chosen):
    text = "🎂 My wife Ann (31F) is a nurse &amp; she is sooo tired of Leeds!!"
    result = client.post("/v1/rewrite", json={"texts": [text], **chosen}).json()["results"][0]
    view = post(text, **chosen).view
    assert view["final"] == result["text"]
    for pane, whole in [("original", text), ("final", result["text"])]:
        assert "".join(words for words, _ in view["pieces"][pane]) == whole
    assert "Leeds" in [words for words, spot in view["pieces"]["original"] if spot is not None]


@pytest.mark.parametrize(
    ("words", "title", "result"),
    [
        ("Leeds", "Original", "I live in Leeds."),
        ("Leeds", "Label", "I live in [place]."),
        ("34", "Original", "I am 34 and I live in a city."),
        ("34", "Vaguer words", "I am an adult and I live in a city."),
        ("Leeds", "Nothing", ""),
    ],
)
def test_each_fact_has_its_own_choice(post, words, title, result):
    draft = post(POST)
    assert draft.choose(words, title).split() == f"We had soup. {result} It rained all day.".split()
    assert [name for name, o in draft.options(words).items() if o["is_current"]] == [title]
    assert draft.listed("check") == []


def test_what_the_default_left_out_shows_as_nothing(post):
    options = post("I'm gay and Muslim, and I was born in Pakistan.").options("gay")
    assert [name for name, option in options.items() if option["is_current"]] == ["Nothing"]


def test_a_wording_for_several_facts_is_listed_once(post):
    spots = post("My wife (41F) left.").view["spots"]
    assert [(s["before"], s["after"]) for s in spots] == [
        ("wife", "partner"),
        ("41", ""),
        ("F", ""),
    ]


def test_a_partners_pronouns_and_name_follow_the_choice(post):
    draft = post("My husband Tariq cooks. He is tired. I thanked Tariq.")
    assert (
        draft.choose("husband", "Label")
        == "My [family] cooks. They are tired. I thanked my partner."
    )
    assert (
        draft.choose("husband", "Original")
        == "My husband cooks. He is tired. I thanked my husband."
    )


def test_a_fact_that_went_with_another_offers_that_ones_choices(post):
    draft = post("I am a nurse in Leeds. It rained.")
    assert draft.choose("nurse", "Nothing") == "It rained."
    assert draft.choose("Leeds", "Original") == "I am a nurse in a city. It rained."


def test_vaguer_words_are_never_a_label_and_are_not_flagged_again(post):
    draft = post("I am a woman. I am pregnant and I have asthma. Write to a@b.org.", mask="url")
    assert "Vaguer words" not in draft.options("a@b.org")
    for words in draft.listed("check"):
        assert "[" not in draft.choose(words, "Vaguer words").removesuffix("[email].")
    assert draft.listed("check") == []
    assert not re.search("woman|pregnant|asthma", draft.final)


def test_an_unsure_word_is_offered_and_hidden_only_on_request(post, monkeypatch):
    fact = Fact(6, 13, "Reading", "place", score=0.2)
    monkeypatch.setattr(
        Finder, "find", lambda _, docs, turns=None: [[fact] * ("R" in d.original) for d in docs]
    )
    draft = post("I saw Reading. I was reading.")
    assert (draft.listed("check"), draft.final) == (["Reading"], draft.text)
    assert draft.choose("Reading", "Label") == "I saw [place]. I was reading."


@pytest.mark.parametrize("is_marked", [True, False])
def test_no_names_changes_what_is_marked_and_not_what_is_hidden(start_server, offer, is_marked):
    client = start_server(offer=replace(offer, marks_public_names=is_marked))
    assert Post(client, "I love Taylor Swift.").listed("check") == ["Taylor Swift"] * is_marked
    assert Post(client, "I love Taylor Swift.", mask="name").final == "I love [name]."


@pytest.mark.parametrize("pane", ["original", "final"])
def test_selected_words_are_hidden_whole_and_at_every_mention(post, pane):
    draft = post("🎂 omg the red kayak sank. We loved that Red  kayak.")
    assert draft.hide("ed kay", pane) == "The [term] sank. We loved that [term]."
    assert draft.send(f"{draft.text} A red kayak!").endswith("A [term].")


def test_a_typed_fact_is_offered_and_can_be_hidden(post):
    draft = post("We had soup.")
    assert draft.type("soup.", "soup. I live in Leeds.") == "We had soup. I live in Leeds."
    assert draft.listed("check") == ["Leeds"]
    assert draft.send(action=draft.view["hide_all"]) == "We had soup. I live in a city."
    assert draft.send(action=draft.view["sentences"][0]["reset"]) == "We had soup."


def test_no_choice_reaches_the_next_post(post):
    draft = post("I was sooo tired in Leeds, by the kayak.")
    draft.choose("Leeds", "Original")
    draft.choose("sooo", "Original")
    draft.hide("kayak")
    assert draft.type("tired", "weary") == "I was sooo weary in Leeds, by the [term]."
    following = "The kayak is sold. I was sooo tired in Leeds."
    assert draft.send(following, is_pasted_over=True) == post(following).final
    assert draft.view["is_new"]


def test_a_corrected_post_that_is_pasted_over_keeps_only_what_hides(post):
    draft = post("I live in Leeds, and every day I go out in the kayak.")
    draft.choose("Leeds", "Original")
    draft.hide("kayak")
    result = draft.send(draft.text.replace("day", "week"), is_pasted_over=True)
    assert result == "I live in a city, and every week I go out in the [term]."


def test_an_undone_edit_stays_undone_at_every_strength(start_server, neutral_offer):
    draft = Post(start_server(offer=neutral_offer), "We purchased fabulous buns in Leeds.")
    draft.choose("fabulous", "Original")
    for draft.settings["strength"] in ("strong", "light", "standard"):
        assert "fabulous buns in a city" in draft.send()


@pytest.mark.parametrize(
    ("changes", "result"),
    [
        (["We had soup. I paddle, a red kayak. It rained."], "We had soup. I paddle. It rained."),
        (["We had pie. I paddle a red old kayak. It hailed."], "We had pie. I paddle. It hailed."),
        (
            ["We had soup. It rained.", "I paddle a red kayak. We had soup."],
            "I paddle. We had soup.",
        ),
        (["It rained. We had soup. I paddle a red kayak."], "It rained. We had soup. I paddle."),
    ],
)
def test_deleted_words_stay_out_when_the_original_changes(post, changes, result):
    draft = post("We had soup. I paddle a red kayak. It rained.")
    draft.type(" a red kayak")
    assert [draft.send(text) for text in changes][-1].replace(",", "") == result


def test_other_wordings_keep_the_meaning_and_bring_nothing_back(start_server, neutral_offer):
    text = "We had soup. My wife and my sister purchased fabulous buns in Leeds by kayak!!"
    draft = Post(start_server(offer=neutral_offer), text)
    draft.type(" by kayak")
    options = draft.ask("wordings", sentence=1)
    assert [option["words"] for option in options] == [
        "My partner and my sister purchased fabulous buns in a city!!",
        "My partner and my sister purchased fabulous buns in a city.",
    ]
    assert draft.send(action=options[0]["action"]) == f"We had soup. {options[0]['words']}"


def test_a_sentence_that_was_not_rewritten_says_why(post, monkeypatch):
    foreign = post("Сегодня очень хорошая погода, и мы идём гулять.")
    assert foreign.view["sentences"][0]["warning"] == "Not rewritten: not English"
    fallen = Rewrite("It rained.", Status.FALLBACK, "negation")
    monkeypatch.setattr(Plain, "rewrite", lambda self, rows: [fallen])
    assert post(fallen.text).view["sentences"][0]["warning"] == "Fell back: negation"


def test_a_text_too_long_for_the_editor_is_refused(client):
    answer = client.post("/editor/draft", json={"text": "a" * (MAX_DRAFT_LENGTH + 1)})
    assert answer.status_code == 413
    assert "20,000" in answer.text


PIECES = st.lists(st.sampled_from(["a", "b c", " ", "  ", "\n", ".", "it's", "😀"])).map("".join)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(PIECES, PIECES)
def test_differences_turn_one_text_into_the_other(before, after):
    assert apply_edits(before, differences(before, after)) == after


SENTENCES = [
    "omg I'm 34 and I live in Leeds!!",
    "My husband Tariq is sooo tired 😍",
    "we took the kayak out, and it was lovely\n",
    "I have diabetes so I skipped the cake.",
]


def restless_session(post, seed, steps):
    draw, draft = random.Random(seed), post(" ".join(SENTENCES))
    draft.hide("kayak")
    draft.choose("Leeds", "Label")

    def spliced(text, inserts):
        edges = [match.start() for match in re.finditer(r"^|(?<!\w)|\b", text)]
        first = draw.randrange(len(edges))
        end = edges[min(first + draw.choice([0, 0, 1, 4]), len(edges) - 1)]
        return text[: edges[first]] + draw.choice(inserts) + text[end:]

    for _ in range(steps):
        spot, action = draw.choice(draft.view["spots"]), draw.randrange(4)
        if action == 0:
            draft.send(spliced(draft.text, [", ", " ", "\n", f" {draw.choice(SENTENCES)} "]))
        elif action == 1:
            typed = spliced(draft.final, [" ", " x ", " 😀 ", ". New one "])
            assert draft.send(action={"typed": typed}) == typed
        elif action == 2:
            options = spot["options"] or draft.ask("fact", fact=spot["fact"])[1:]
            draft.send(action=draw.choice(options)["action"])
        else:
            draft.settings["mask_as"] = draw.choice(["general", "label", "numbered"])
            draft.send()
        assert not re.search(r"\b(kayak|Leeds)\b", draft.final)
        assert "".join(words for words, _ in draft.view["pieces"]["final"]) == draft.final


def test_typing_is_kept_exactly_and_hidden_words_never_return(post):
    restless_session(post, seed=0, steps=20)
