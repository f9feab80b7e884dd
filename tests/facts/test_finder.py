from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.facts.markup import mark, unmark
from unprofile import Options, rewrite
from unprofile.facts.finder import Finder
from unprofile.facts.policy import Policy
from unprofile.text.doc import Doc

PLAIN = [
    "My {family:sister} {name:Priya} is a {job:pharmacist} in {place:Tucson}.",
    "I work at {organisation:Halvorsen Logistics}, and I'm {age:52}.",
    "I ({age:25}{gender:F}) take {health:lamotrigine} for my {health:epilepsy}.",
    "I am {identity:Catholic}, and I earn {money:$61,000}.",
    "I was {legal:arrested} in {date:2014}.",
    "My passport number is {id:X4419A}, and the password is {secret:k3ttle!Moth}.",
    "find me as {name:ana.throws.pots} on there",
    "I am sick of waiting, and my doctor said that the bus is late.",
    "I am [age] and my [family 1] is a [job].",
]
TERSE = [
    "Well, I'm {age:34} and tired.",
    "i am {age:twenty-two years old}",
    "Im in my {age:late 20s}",
    "Me ({age:25}{gender:F}) and a friend",
    "{age:34 year old} {gender:mum} here",
    "our {age:4yo} wont sleep",
    "{job:Nurse}, {age:29}, {place:Bristol}.",
    "{gender:dad} of {family:two}, {age:41}, {place:derby}",
    "As a {gender:woman} in {job:tech} I am paid less.",
    "I am the only {gender:female} {job:engineer} at the {place:Swindon} depot.",
    "i 'm a {gender:guy} who cooks",
    "I’m {gender:six months pregnant}.",
    "MY {family:HUSBAND} {name:TOM} AGREED",
    "i do part time at {organisation:tesco}",
    "My {family:sister} is a {job:primary school teacher}.",
    "I work as a {job:puppeteer}.",
    "i work in a {job:warehouse} in {place:doncaster}",
    "She studied at {organisation:Queen Mary University of London}.",
    "told {name:gareth} and he just shrugged",
    "Ask {name:Mrs A. Okafor}, or write to {place:12 Oak Street}, {place:SN1 4QT}.",
    "My {family:son} {name:Will} says he will come, but {name:Will} never does.",
    "My staff no. is {id:448210} and my card is {id:4111 1111 1111 1111}.",
    "Pay {id:GB82 WEST 1234 5698 7654 32} from {id:203.0.113.7}.",
    "Run `ping {id:203.0.113.7}` first.",
    "Born on {date:3 June 1990}, and hired in {date:2015}.",
    "My {family:father} has {health:Parkinson's disease}.",
    "im on {health:sertraline} for my {health:anxiety}",
    "I'm {identity:gay} and {identity:Muslim}, from {place:Pakistan}.",
    "I earn {money:£24k} a year.",
    "Busy week #{family:Married}Life",
    "my {family:partner} agrees",
    "{family:hubs} and i agree",
    "currently {gender:28 weeks} and so tired",
    "i sit at the {place:tilbury} depot",
    "I have {health:type 2}. Has anyone flown with {health:diabetes} or {health:insulin}?",
    "3 yrs {health:sober} today, and I have been {health:clean} since then",
    "even us {job:nurses} get tired",
    "It is hard for {job:taxi drivers} like me.",
    "Finally landed a {job:librarian} job, and it beats my {job:cashier}'s wage",
    "{job:Plumber} life never stops",
    "Studied art - now {job:electrician}.",
    "Still freelancing as {job:translator} on the side.",
    "There is {money:40k} left on the mortgage.",
    "I start my new job in {date:September}.",
    "Sorry for the long post, been a {job:paramedic} for ages.",
    "ok so been a {job:welder} too long",
    "My {family:wife} cannot work because of her {health:MS}.",
    "My {family:dad}'s {health:stroke} was mild.",
    "I feel my {health:MS} in the heat.",
    "{family:wife} has {health:lupus}, {family:son} is {health:autistic}",
    "It is {money:£650} rent, or {money:$1200} a month in rent.",
]
UNSTATED = [
    "The nurse was kind and the doctor explained everything.",
    "I love Italian food, especially chicken Kiev and Yorkshire pudding.",
    "Parkinson's disease is named after a surgeon.",
    "I'm 20 minutes away, and 99.9% sure.",
    "I'm a fan of the girl next door.",
    "She is pregnant, and her husband is 34.",
    "My motherboard and my song.",
    "Run `echo my wife` first.",
    "He acts as a man would, or dressed as a woman.",
    "im a keen baker but a terrible cook",
    "i will mark the date and pay the bill",
    "I plant tomatoes in May, walk 10000 steps and spent £30 on yarn.",
    "we're skint rn",
    "I like our tech hubs.",
    "mom-and-pop stores are closing",
    "Write it as MM/DD/YY.",
    "Festivals teach resilience.",
    "one of my girl pals",
    "I'm 3 weeks behind.",
    "Has anyone flown with diabetes?",
    "The driver was sober, and the car stayed clean for two days.",
    "We need nurses, and teachers like them.",
    "I start my seeds in March.",
    "The coach has worked hard and been a teacher to many.",
    "The swimmer changed her stroke.",
    "I finished my MS in the spring, so I have an MS in physics.",
]


def found(texts, mask="all"):
    facts = Finder(Policy.of(Options(mask=mask))).find([Doc(text) for text in texts])
    return [[fact for fact in each if not fact.is_unsure] for each in facts]


def marked(text):
    return mark(text, found([text])[0])


@pytest.mark.parametrize("expected", PLAIN)
def test_a_plain_fact_is_found_exactly(expected):
    assert marked(unmark(expected)[0]) == expected


# The two shares leave room for close calls, which differ between processors.
def test_nine_terse_facts_in_ten_are_hidden_whole():
    texts, stated = zip(*map(unmark, TERSE), strict=True)
    missed = [
        fact.text
        for facts, ours in zip(stated, found(texts), strict=True)
        for fact in facts
        if not any(one.start <= fact.start and fact.end <= one.end for one in ours)
    ]
    assert len(missed) <= sum(map(len, stated)) / 10, missed


def test_most_near_misses_are_left():
    taken = [text for text in UNSTATED if marked(text) != text]
    assert len(taken) < len(UNSTATED) / 2, taken


def test_a_fact_has_the_taggers_score_unless_a_pattern_found_it():
    (facts,) = found(["My sister wed on 3 June 2019."])
    assert [fact.kind for fact in facts] == ["family", "date"]
    assert 0.8 < facts[0].score <= facts[1].score == 1
    assert any(fact.score < 0.8 for facts in found(UNSTATED) for fact in facts)


def test_a_name_is_hidden_wherever_it_stands_but_not_the_word_that_it_is_spelt_like():
    text = "My friend Hope Quillane came. I hope so. quillane.txt, QUILLANE, Hope and glory."
    left = rewrite(text, method="none", mask="name").text
    assert "quillane" not in left.lower() and "Hope" not in left and "I hope so" in left


OPINIONS = ["I can't stand {} any more.", "I think {} is wrong about this.", "I saw {} on the bus."]


@pytest.mark.parametrize("name", ["Zoë Müller", "Carol Whitfield", "Denise", "Martin Schulte"])
@pytest.mark.parametrize("sentence", OPINIONS)
def test_a_person_is_not_well_known_just_for_being_talked_about(sentence, name):
    assert name.split()[0] not in rewrite(sentence.format(name), method="none").text
    assert "Donald Trump" in rewrite(sentence.format("Donald Trump"), method="none").text


def test_a_journey_is_no_job():
    assert rewrite("I drive to Otley every Monday.", method="none").text.startswith("I drive to")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_are_part_of_their_word_however_they_are_typed(form):
    expected = normalize(form, "My {family:fiancé} {name:Zoë} is from {place:Bogotá}.")
    assert marked(unmark(expected)[0]) == expected


def test_a_town_inside_an_organisation_is_found_when_only_places_are_wanted():
    (facts,) = found(["I work at Leeds General Infirmary."], "place")
    assert [fact.text for fact in facts] == ["Leeds"]


PIECES = "I'm a my wife Tom 25 ( f) . 😀 at in Leeds St 's as by trade Ltd #NurseLife ² İ \ud800"
PIECES += " é\u0301 \u200b [ name]"


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " ", "\n", "-"]), max_size=20))
def test_facts_are_sorted_disjoint_and_true_to_the_text(pieces):
    for text in ("".join(pieces), " ".join(pieces)):
        (facts,) = found([text])
        ends = [0, *(end for fact in facts for end in (fact.start, fact.end)), len(text)]
        assert ends == sorted(ends)
        assert all(fact.text and text[fact.start : fact.end] == fact.text for fact in facts)
