from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unprofile
from unprofile.methods.editing.table import WordingTable
from unprofile.methods.plain import Plain
from unprofile.text.doc import Doc
from unprofile.text.edits import apply_edits
from unprofile.text.fact import Fact


def rewrite(text):
    return Plain().rewrite_doc(Doc(text))


@pytest.fixture(scope="module")
def plain():
    return unprofile.Rewriter(method="plain", mask="email")


def pairs(listing):
    return [tuple(line.strip().split(" => ")) for line in listing.strip().splitlines()]


REWRITTEN = pairs("""
    THIS IS THE WORST HOTEL IN THE US => This is the worst hotel in the US.
    THEY TOLD US TO WAIT => They told us to wait.
    It was NOT cheap, said the FBI. => It was not cheap, said the FBI.
    we flew to tokyo on monday => We flew to Tokyo on Monday.
    It was goooood and we loooved it => It was good and we loved it.
    noooo way, that's coool => No way, that is cool.
    What?!?! Again??? => What? Again?
    Well.... maybe. => Well... maybe.
    I waited... and waited... => I waited, and waited.
    Nice view :) We stayed late :-( => Nice view. We stayed late.
    Great job 👍🏽 Thanks 😊😊 => Great job. Thanks.
    The pizza was 👍🏽 => The pizza was 👍
    I ❤️ this town => I love this town.
    Um, it was, like, fine, you know. => It was fine.
    Wow, oh my god, the queue was long lol => The queue was long.
    It was a really awful idea. => It was an awful idea.
    It was an extremely bad idea. => It was a bad idea.
    The food is pretty good and very very cheap. => The food is good and very cheap.
    We had such a good time. => We had a good time.
    idk why ppl r u kidding => I do not know why people are you kidding.
    ur dog is cute but ur late => Your dog is cute but you are late.
    im finna leave cuz they trippin => I am about to leave because they are tripping.
    she don't know nothing bout dat => She does not know anything about that.
    he ain't here and i ain't seen him => He is not here and I have not seen him.
    My favourite colour is grey, I realised. => My favorite color is gray, I realized.
    We travelled to the centre. => We traveled to the center.
    It's been fun and it's over. => It has been fun and it is over.
    I'd seen it, and I'd go again. => I had seen it, and I would go again.
    Don't you think it's Sam's? => Don't you think it is Sam's?
    I can't and won't. => I cannot and will not.
    it ' s fine , but i ca n't pay $ 5 -lrb- sorry -rrb- . => It is fine, but I cannot pay $5 (sorry).
    did i win => Did I win?
    I would *never* go ~ => I would never go.
    tHe dAy wAs lOnG => The day was long.
    And he just, you know, got a, a pond. => And he just got a pond.
    She said "I looove it!" and i left => She said "I looove it!" and I left.
    "i looove it!" => "I love it."
    The dose was incredibly high. => The dose was very high.
    Kindly revert back by Monday. => Please reply by Monday.
    We left the pram in the car park. => We left the stroller in the parking lot.
    I'm fixing to leave and I might could help. => I am about to leave and I might be able to help.
    You should have went, as I have not spoke to him. => You should have gone, as I have not spoken to him.
    We have been living here since 5 years. => We have been living here for 5 years.
    We have been here since 5 years ago. => We have been here since 5 years ago.
    All I have went to rent. => All I have went to rent.
    I was very tensed about it. => I was very tense about it.
    It was heaps better this arvo. => It was much better this afternoon.
    i love, love love it, thank you so much => I love it, thank you.
    I really like it. => I like it.
    lol => Ha.
    Ive tried twice and Theyre still out. => I have tried twice and they are still out.
    I DONT know, but yall shouldve asked. => I do not know, but you all should have asked.
    IM sure thatll do, so Dont wait. => I am sure that will do, so do not wait.
    you shouldntve left => You should not have left.
    I think hell be late. => I think he will be late.
    Definately check the adress tommorow, becuase it moved. => Definitely check the address tomorrow, because it moved.
    The goverment billed us seperately. => The government billed us separately.
    my brotha was playn wit da kidz lastnight => My brother was playing with the kids last night.
    dont 4get we need 2 go dwn => Do not forget we need to go down.
    wenever ur bein slow ill be lieing down => Whenever you are being slow I will be lying down.
    PLS tell PPL to wait. => Please tell people to wait.
    The queue is long af rn. => The queue is very long right now.
    I am tired AF RN. => I am tired right now.
""")

ABOUT_PEOPLE = pairs("""
    As a mom myself I get it!!1 => As a parent myself I get it.
    I'm 27 and a mother of two. => I am 27 and a parent of two.
    My wife is a care worker and her hours are long. => My partner is a care worker and their hours are long.
    I am a nurse. My husband cried when I told him. => I am a nurse. My partner cried when I told them.
    My husband cooks and he loves his job. => My partner cooks and they love their job.
    My wife is late. She never calls and she doesn't text. => My partner is late. They never call and they do not text.
    My girlfriend left, so I gave her a ring and took her keys. => My partner left, so I gave them a ring and took their keys.
    My boyfriend sings. Does he know? He sings and is happy. => My partner sings. Do they know? They sing and are happy.
    My wife made her dinner. She left. => My partner made their dinner. They left.
    My sister said her husband left. => My sister said her partner left.
    > my wife said it's sooo bad => > my partner said it's sooo bad
    My wife asked the waiter and he said the seat was hers. => My partner asked the waiter and he said the seat was theirs.
    My husband's car broke. Hubby was upset. => My partner's car broke. My partner was upset.
    My ex-wife called. => My former partner called.
    The wife and I went. => My partner and I went.
    My (29M) girlfriend [27 F] is moving. => My partner is moving.
    I (F34) need advice. => I need advice.
    I'm a single dad of three. => I am a single parent of three.
    Being a grandmother, I worry. => Being a grandparent, I worry.
""")

UNTOUCHED = """
    It was too cold to swim.
    The garden is pretty.
    It is a pretty little house.
    It was not very clean.
    It was so cold that we left.
    I think so, and so do they.
    That was the very first time.
    Take it seriously.
    Two people were seriously injured.
    I just left, with just two bags.
    There was very little left.
    Real butter is better.
    The IT team and the WHO met at 9 AM.
    Henry VIII went to the Super Bowl.
    She joined the Labour Party.
    It was cold (27F) in seat 14F.
    The man is well.
    We were ill, so the shed went to hell.
    He left early, as is his wont.
    Jony Ive sent an IM to the RN about chronic AF.
    We had birria, elote and mochi with the gente.
    The async mutex in the repo is 4k long.
    They smushed it, so we texted and unfollowed them.
    It is the most incredibly cute dog.
    It is the most extremely cheap room.
    I like the cause of the delay.
    They made a U turn at the hour.
    Her mother worried.
    He said "wow" and left.
    Dr. Lee came at 5 p.m. and left.
    The ratio is 3:1 (see x != y).
    Use --force with AT&T and R&D.
    I am meeting a man and a woman.
    My business partner left.
    It was a surprise to exercise.
    As a 34-year-old woman, I disagree.
    As a female engineer, I notice.
    As a mother I am asked things that no father is.
    He's lied, and I'd cut it.
    The dog chased it's tail.
    It is a STEM subject.
    We saw BLUE VELVET on the train.
    That was ~~good~~ bad.
    > the waiter said it's sooo bad
""".strip().splitlines()


@pytest.mark.parametrize(("text", "expected"), REWRITTEN)
def test_rewritten(text, expected):
    assert rewrite(text).text == expected


@pytest.mark.parametrize(("text", "expected"), ABOUT_PEOPLE)
def test_partners_and_self_description(plain, text, expected):
    assert plain.rewrite([text])[0].text == expected


@pytest.mark.parametrize("text", [text.strip() for text in UNTOUCHED])
def test_words_that_carry_meaning_stay(plain, text):
    assert plain.rewrite([text])[0].text == text


def test_a_fact_is_not_taken_for_a_slip():
    doc = Doc("We met at the adress.")
    doc.mark([Fact(14, 20, "adress", "place")], lambda fact: False)
    assert Plain().rewrite_doc(doc).text == "We met at the adress."


@pytest.mark.parametrize(
    ("text", "wordings"),
    [
        ("an adorable dog", [("cute",)]),
        ("the most adorable dog", []),
        ("a less pretty and adorable dog", []),
        ("the most utterly adorable dog", []),
        ("a fantastic day", [("great", "wonderful")]),
        ("a more gorgeous day", [("beautiful",)]),
    ],
)
def test_no_swap_makes_a_bad_comparative(text, wordings):
    lines = [
        "adj cute | adorable",
        "adj ^great, ^wonderful | fantastic",
        "adj beautiful | gorgeous",
    ]
    table = WordingTable(["[all]", *lines], {"all": "wording"})
    assert [proposal.wordings for proposal in table.proposals(list(Doc(text)))] == wordings


@pytest.mark.parametrize(
    "closed",
    [
        "Anyone retrained this late?",
        "Does anybody else get this?",
        "Anyone know if I can park there?",
        "Am I wrong?",
        "How long does it take?",
        "Sorry for the rant, any advice?",
        "Anyone can do it.",
        "Anyone who knows me knows that.",
        "Anyone reading this knows the feeling.",
        "Anyone interested should call.",
        "Any advice is welcome.",
        "How long it takes.",
        "What has changed is the price.",
    ],
)
def test_a_missing_last_mark_tells_a_question_from_a_statement(closed):
    assert rewrite(closed[:-1]).text == closed


def test_layout_and_code_stay():
    text = "Notes:\n\n  - really cheap!\n  - close\n\n```\nx = 'sooo'  # don't!!\n```\n"
    assert rewrite(text).text == text.replace("really cheap!", "Very cheap.").replace("clo", "Clo")


def test_edits_can_be_undone_one_by_one():
    edits = rewrite("omg my friend left!!! I'm glad").edits
    assert ("!!!", ".", "punctuation") in [(e.before, e.after, e.reason) for e in edits]
    assert ("I'm", "I am", "contraction") in [(e.before, e.after, e.reason) for e in edits]


PIECES = st.sampled_from(
    [
        "my wife",
        "he",
        "she",
        "her",
        "n't",
        "'",
        "' s",
        "!",
        "?",
        "...",
        ",",
        ".",
        "(",
        ")",
        "27F",
        "lol",
        "um",
        "so",
        "very",
        "good",
        "a",
        "an",
        "me and",
        "as a",
        "mother",
        "I",
        "am",
        "ain't",
        "u",
        "😍",
        ":)",
        "-",
        "lrb",
        "&",
        "amp",
        "\n",
        "\r\n",
        '"',
        "`",
        "BIG",
        "you know",
        "wan",
        "na",
        "*",
        "the",
        "hubby",
        "  ",
    ]
)
GLUED = st.lists(st.tuples(PIECES, st.sampled_from(["", " ", " "]))).map(
    lambda parts: "".join(piece + space for piece, space in parts)
)


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(st.one_of(st.text(st.characters()), GLUED))
def test_any_text_survives(text):
    result = rewrite(text)
    assert apply_edits(text, result.edits) == result.text
    assert all(text[edit.start : edit.end] == edit.before for edit in result.edits)
    assert all(first.end <= second.start for first, second in pairwise(result.edits))
    assert result.text.count("\n") == text.count("\n")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(GLUED, GLUED)
def test_links_and_placeholders_survive_any_neighbours(left, right):
    kept = "https://example.org/Sooo_Good!x?u=1 {{ur_Name}}"
    assert kept in rewrite(f"{left} {kept} {right}").text
