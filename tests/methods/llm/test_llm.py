import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.mock_chat import completion
from unprofile import InputError, Rewriter, Status, UnprofileError, fit, rewrite
from unprofile.methods.llm.passage import Passage
from unprofile.text.edits import apply_edits

FORMAL, SIMPLE = "We purchased an automobile.", "We bought a car."


@pytest.fixture
def run(chat_server):
    return lambda texts, **more: rewrite(texts, **{"method": "llm", **chat_server.settings, **more})


# The checks still take "cancelled" for "postponed", and an invented "playing".
@pytest.mark.parametrize(("split", "missed"), [("dev", 2), ("test", 0)])
def test_unsound_answers_are_refused_and_sound_ones_taken(chat_server, run, split, missed):
    lines = Path(__file__).with_name(f"answers_{split}.txt").read_text("utf-8").splitlines()
    passages, sound, _, unsound = zip(*(line.split("|") for line in lines[1:]), strict=True)

    def accepted(answers):
        chat_server.reply = dict(zip(passages, answers, strict=True)).get
        results = run(passages, mask="email", on_failure="keep", llm_tries=1)
        return [result.text for result in results if result.status is not Status.FALLBACK]

    assert len(accepted(unsound)) <= missed
    assert len(accepted(sound)) >= 0.9 * len(sound)


@pytest.mark.parametrize(
    ("passage", "answer", "fault"),
    [
        ("The film was okay.", "The film was good.", "degree"),
        ("The tea came hot.", "The tea came warm.", "degree"),
        ("The film was okay.", "The film was fine.", None),
        ("Your back will thank you.", "You will thank your back.", "roles"),
        ("Here you can purchase stamps.", "You can buy stamps here.", None),
        ("Tenants there keep large dogs.", "Tenants there can keep large dogs.", "mood"),
        ("The move will probably cost more.", "The move might cost more.", "mood"),
        ("It will fail, if it even starts.", "It will fail, even if it starts.", "mood"),
        ("We were able to locate the key.", "We could find the key.", None),
        ("Nobody but the cook was rude.", "Nobody, but the cook was rude.", "qualifier"),
        ("The noise annoys our neighbor.", "The noise annoys our neighbors.", "plural"),
        (
            "Call the landlord today and see what they say, then write to the council.",
            "Call the landlord today, then write to the council.",
            "omission",
        ),
        ("The rooms are cheap for a reason, I think.", "The rooms are cheap, I think.", "omission"),
        ("A large number of our guests left the hall.", "Many of our guests left the hall.", None),
        ("The bus is sometimes late.", "The bus is often late.", "qualifier"),
        ("The bus is occasionally late.", "The bus is sometimes late.", None),
        ("I left the club in part for my health.", "I left the club for my health.", "qualifier"),
        ("They clipped my cats claws.", "They cut my cat's claws.", None),
        (
            "The office party on the boat was fun.",
            "The party on the office boat was fun.",
            "compound",
        ),
        ("The office party was enjoyable.", "The party at the office was fun.", None),
    ],
)
def test_small_shifts_of_meaning_are_refused(chat_server, run, passage, answer, fault):
    chat_server.reply = lambda _: answer
    result = run(passage, on_failure="keep", llm_tries=1)
    expected = (passage, f"no answer passed: {fault}") if fault else (answer, "")
    assert (result.text, result.reason) == expected


@pytest.mark.parametrize("first", ["We sold a car.", "", completion("We bought a car", "length")])
def test_a_failed_answer_is_asked_for_again(chat_server, run, first):
    chat_server.reply_in_turn(first, f'Here is the plain version:\n\n"{SIMPLE}"')
    assert (run(FORMAL).text, chat_server.passages) == (SIMPLE, [FORMAL] * 2)


def test_only_the_failed_sentence_falls_back_to_neutral(chat_server, run):
    chat_server.reply = lambda passage: SIMPLE if passage == FORMAL else "You hate it."
    text = f"{FORMAL}\n\nMy husband looooves it!!"
    result = run(text)
    assert result.text == f"{SIMPLE}\n\n{rewrite('My husband looooves it!!').text}"
    assert (result.status, len(chat_server.requests)) == (Status.FALLBACK, 4)
    assert result.reason.startswith("no answer passed")
    assert [text[f.start : f.end] for f in result.fallbacks] == ["My husband looooves it!!"]
    assert apply_edits(text, result.edits) == result.text
    assert run(text, on_failure="blank").text.strip() == SIMPLE
    with pytest.raises(UnprofileError, match="no sound answer"):
        run(text, on_failure="error")


def test_the_model_sees_no_identifier_even_one_that_is_kept(chat_server, run):
    text = "Anna Schmidt purchased it at https://shop.example/a1, so ask a@b.example for `id_7`."
    chat_server.reply = lambda passage: passage.replace("purchased", "bought")
    result = run(text, mask="name", keep="email")
    assert chat_server.passages[0] == "[name] purchased it at [url], so ask [email] for [code]."
    assert result.text == text.replace("Anna Schmidt purchased", "[name] bought")


@pytest.mark.parametrize(
    "answer",
    ["Write to me or call [phone].", "Write to [phone] or call [email].", "Write to a@b.example."],
)
def test_an_answer_must_keep_each_mask(chat_server, run, answer):
    chat_server.reply_in_turn(answer)
    result = run("Write to ann@mail.example or call 020 7946 0958.")
    assert result.text == "Write to [email] or call [phone]."
    assert result.reason.endswith("protected text")


PIECES = ["tea", " ", "[", "]", "[url]", "[a b]", "www.a.org/x", "`[c]`", "@ann", '"', ":", "{x}"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1))
def test_an_echo_is_restored_to_the_passage(pieces):
    passage = Passage(" ".join("".join(pieces).split()))
    assert passage.restore(passage.sent) == passage.text


def test_of_sound_answers_the_one_with_fewest_facts_is_taken(chat_server, run):
    telling, vague = "As a teenager, I was very tired.", "As a young person, I was tired."
    chat_server.reply_in_turn(telling, vague)
    assert run("As an adolescent, I was weary.", mask="email").text == vague
    chat_server.reply_in_turn(telling)
    assert run("As an adolescent, I was weary.", mask="email").text == telling


def test_of_sound_answers_the_one_with_least_signal_is_taken(chat_server, run, tmp_path):
    words = {"a": ["tasty", "good"], "b": ["fine", "good"]}
    rows = [
        {"text": f"Dish {n} was {words[side][n % 4 // 2]}.", "side": side}
        for n, side in enumerate("ab" * 200)
    ]
    profile = fit(rows, "side", output=tmp_path / "profile", method="llm", seed=0)
    chat_server.reply_in_turn("The soup was tasty.", "The soup was good.")
    assert run("The soup was tasty.", profile=profile).text == "The soup was good."


def test_the_prompt_is_a_file_of_the_users(chat_server, run, tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Be plain.\n\nIN: Howdy.\nOUT: Hello.\n")
    run(FORMAL, llm_prompt=prompt)
    sent = [tuple(message.values()) for message in chat_server.requests[0]["messages"]]
    expected = [("system", "Be plain."), ("user", "Howdy."), ("assistant", "Hello.")]
    assert sent == [*expected, ("user", FORMAL)]
    for content in (b"", b"Be plain.\nIN: Howdy.", b"\xff\xfe\x00", b"a" * 200_000):
        prompt.write_bytes(content)
        with pytest.raises(InputError, match="prompt"):
            run(FORMAL, llm_prompt=prompt)


def test_a_model_must_be_named():
    with pytest.raises(InputError, match="No language model is named"):
        Rewriter(method="llm")


def test_the_command_names_a_remote_model_and_resumes_after_a_failure(chat_server, command):
    texts = [f"We purchased {number} chairs." for number in range(2, 6)]
    Path("in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    call = ["rewrite", "in.jsonl", "-o", "out.jsonl", "-m", "llm", "--chunk-size", 2]
    call += ["--llm", "big:cloud", "--llm-url", chat_server.url]
    assert command(*call)[0] == 2 and not chat_server.requests
    chat_server.reply = lambda p: (500, {}, {}) if "5" in p else p.replace("purchased", "bought")
    assert command(*call, "--llm-remote")[0] == 1 and not Path("out.jsonl").exists()
    chat_server.reply = lambda passage: passage.replace("purchased", "bought")
    status, _, messages = command(*call, "--llm-remote", "--resume")
    assert (status, Path("out.jsonl").read_text().count("bought")) == (0, 4)
    assert chat_server.passages.count(texts[0]) == 1
    assert f"Language model: big:cloud at {chat_server.url} (text leaves this machine)" in messages
