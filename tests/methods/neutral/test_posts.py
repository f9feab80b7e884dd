"""Whole posts, and the people in them. All are model-written."""

import pytest

import unprofile
from unprofile.methods.checks.surface import surface_fault

POSTS = [
    (
        "So my husband (34M) and I (31F) have been married for 6 years and he's never once "
        "forgotten my birthday!! He came home at 9, ate his dinner and went straight to bed. I've "
        'tried talking to him but he just says "it\'s not a big deal" and changes the subject. I '
        "work as an RN so I can't exactly take a day off to sulk lol. Am I crazy??",
        "So my partner and I have been married for 6 years and they have never once forgotten my "
        "birthday. They came home at 9, ate their dinner and went straight to bed. I have tried "
        'talking to them but they just say "it\'s not a big deal" and change the subject. I work '
        "as an RN so I cannot exactly take a day off to sulk. Am I crazy?",
    ),
    (
        "Our daughter Mia is 3 and she's started biting at daycare 😩 My wife thinks it's a phase. "
        "I'm not so sure, she bit a boy really hard on Tuesday. Any advice would be AMAZING.",
        "Our daughter Mia is 3 and she has started biting at daycare. My partner thinks it is a "
        "phase. I am not so sure, they bit a boy very hard on Tuesday. Any advice would be great.",
    ),
    (
        "I was diagnosed with POTS in 2019 and put on an extremely high dose of salt. Honestly "
        "it's helped a lot. I'm allergic to 🥜 and 🦐, and I was very close to my grandmother who "
        "had the same thing. My resting HR is <90 now which is awesome!",
        "I was diagnosed with POTS in 2019 and put on a very high dose of salt. It has helped a "
        "lot. I am allergic to 🥜 and 🦐, and I was very close to my grandmother who had the same "
        "thing. My resting HR is <90 now which is great.",
    ),
    (
        "Hi all, kindly help. I am having 5 years of experience and I passed out from college in "
        "2017. My manager wants to prepone the release but he hasn't discussed about it with the "
        "client. Please revert back if you've faced the same.",
        "Hi all, please help. I have 5 years of experience and I graduated from college in 2017. "
        "My manager wants to move up the release but he has not discussed it with the client. "
        "Please reply if you have faced the same.",
    ),
    (
        "my gf doesnt like it when i go out w/ my friends, she reckons im gonna cheat or "
        "somethin 🙄 we've been together 2 yrs and i love her but its getting kinda exhausting "
        "tbh. what would you do",
        "My partner does not like it when I go out with my friends, my partner thinks I am going "
        "to cheat or something 🙄 we have been together 2 years and I love them but it is getting "
        "kind of exhausting. What would you do?",
    ),
    (
        "**Update:** I talked to my boyfriend and he's agreed to see someone. He works nights and "
        "rarely sleeps, which doesn't help.\n\n> you're better off alone!!\n\nMaybe!! But I'd "
        "rather try first.",
        "**Update:** I talked to my partner and they have agreed to see someone. They work nights "
        "and rarely sleep, which does not help.\n\n> you're better off alone!!\n\nMaybe. But I "
        "would rather try first.",
    ),
    (
        "I'm the only woman on my team and my boss keeps asking me to take notes. My husband says "
        "I should just tell him no, but he doesn't have to work with him.",
        "I am the only woman on my team and my boss keeps asking me to take notes. My partner says "
        "I should just tell them no, but they do not have to work with them.",
    ),
]


@pytest.fixture(scope="module")
def neutral():
    return unprofile.Rewriter(method="neutral", mask="email")


@pytest.mark.parametrize(("post", "expected"), POSTS, ids=range(len(POSTS)))
def test_whole_posts(neutral, post, expected):
    assert neutral.rewrite([post])[0].text == expected


def test_a_post_reads_the_same_alone_and_in_a_batch(neutral):
    assert [r.text for r in neutral.rewrite([post for post, _ in POSTS])] == [e for _, e in POSTS]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("took our son to the doctor. He has an ear infection.", "They have an ear infection."),
        ("loves our dog. He walks him every day.", "They walk him every day."),
        (
            "and I adopted a cat. He hides under the bed all day.",
            "They hide under the bed all day.",
        ),
        ("is away, so I thank dave for lending me his car.", "for lending me their car."),
        ("met his boss. He is always making him stay late.", "always making them stay late."),
        ("is away. Our son is ill. He has a cold.", "He has a cold."),
        ("is away. My brother came over and he cooked.", "and he cooked."),
    ],
)
def test_a_pronoun_stays_only_where_it_is_plainly_someone_elses(neutral, rest, expected):
    (result,) = neutral.rewrite([f"My husband {rest}"])
    assert result.text.startswith("My partner ") and result.text.endswith(expected)
    assert result.text.lower().count("partner") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My wife made her bed.", "My partner made their bed."),
        ("My wife sings and dances. She sings and dances.", "They sing and dance."),
        ("My wife is here. She likes books and films.", "They like books and films."),
        ("My wife is here. She and I left.", "My partner and I left."),
        (
            "My husband called. The shops shut, and they owe him money.",
            "they owe my partner money.",
        ),
        ("My wife found out about my girlfriend.", "My spouse found out about my partner."),
    ],
)
def test_the_form_that_a_partners_pronoun_takes(neutral, text, expected):
    assert neutral.rewrite([text])[0].text.endswith(expected)


def test_a_deletion_that_would_make_an_order_is_refused(neutral):
    assert surface_fault("Honestly, try it.", "Try it.") == "command"
    assert neutral.rewrite(["Anyway, I left. Oh, notice the cold more now."])[0].text == (
        "I left. Oh, notice the cold more now."
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He ignores your plans or your past, and he lies.", None),
        ("The speaker was prone to um and er.", None),
        ("They logged the IP addresses.", None),
        ("Typically speaking, it rains.", None),
        ("The soup was fairly tasty.", None),
        ("Villages that ain't big still have a pub.", None),
        ("What I mean is that...", None),
        ("Yahoo! Mail is down.", None),
        ("skater83: not today.", None),
        ("We played a while... listened to music too.", None),
        ("Name | pics | 4.", None),
        ("He is a man whos mother cooks.", None),
        ("Amazing how fast it goes.", None),
        ("Well that is you're choice.", "you're choice."),
        ("It is bad... very bad.", "very bad."),
        ("The printer goes brrrrr.", "goes brr."),
        ("Just an FYI, it rains.", None),
        ("If you ask, is this the time?, it is not.", None),
        ("They are the most tiring and amazing creatures.", None),
        ("Name | 3 | 101", None),
        (":0( As I said, it broke.", None),
        ("HOW CAN A DOG HAVE A LID?", "a dog have a lid?"),
        ("THERE IS A NEW SHOW TONIGHT!!", "There is a new show tonight."),
        ("They recall how calm you were...not how you left.", None),
        ("If so, it would not be... and if not, it is over.", None),
        ('It felt like I was "reborn" hahaha...as if.', '"reborn" as if.'),
        ("It helps but tbh it is slow.", "It helps but it is slow."),
        ("Thats gotta hurt.", "That has to hurt."),
    ],
)
def test_a_word_with_another_reading_keeps_it(neutral, text, expected):
    assert neutral.rewrite([text])[0].text.endswith(expected or text)
