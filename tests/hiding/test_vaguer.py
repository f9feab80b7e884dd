"""Vaguer words, for facts that are given."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.facts.markup import unmark
from unprofile import Fact
from unprofile.facts.senses import SENSES, is_vague
from unprofile.hiding.hider import hide_each
from unprofile.methods.editing.choosing import Chooser
from unprofile.models.tagger import Tagger
from unprofile.text.doc import Doc
from unprofile.text.edits import apply_edits

VAGUER = {
    # Nouns take their article and their number.
    "I have {health/condition:lupus}.": "I have a health problem.",
    "i have {health/condition:anxiety} and {health/condition:ibs}": "i have health problems",
    "I get really bad {health/condition:acne}.": "I get a really bad health problem.",
    "She had two {health/condition:seizures}.": "She had two health problems.",
    "My {health/condition:anxiety} spikes at night.": "My health problem spikes at night.",
    "{health/treatment:Therapy} helps.": "Treatment helps.",
    "He is an {job/title:engineer}.": "He is a technical worker.",
    "I'm a {job/title:night nurse}.": "I work in healthcare.",
    "I work as a {job/title:lamplighter}.": "I work in a certain field.",
    "We live on {money/support:food stamps}.": "We live on financial support.",
    "He went to {legal/custody:prison}.": "He got into legal trouble.",
    "I am a {gender/person:man} who knits.": "I am a person who knits.",
    "I'm a {family/single:single} {gender/person:mum} of three.": "I'm a parent of three.",
    # Adjectives and verbs keep their form.
    "I am so {health/ill:depressed}.": "I am so unwell.",
    "I got {gender/expecting:pregnant} soon.": "I was expecting a child soon.",
    "I left an {health/harmful:abusive} home.": "I left a hurtful home.",
    "I got {job/dismiss:laid off} today.": "I got put out of work today.",
    "They {job/dismiss:fired} me today.": "They put me out of work today.",
    "He has {health/suffer:relapsed} again.": "He has had a health problem again.",
    "I {job/idle:retired} last year.": "I stopped working last year.",
    "We got {family/together:married} there.": "We made a commitment there.",
    # What only states a fact goes.
    "I'm {age:34} and I rent a flat.": "I rent a flat.",
    "I'm {age:34} and live alone.": "I live alone.",
    "I'm {age:34}. The rent is high.": "The rent is high.",
    "I rent a flat and I'm {identity/origin:Polish}.": "I rent a flat.",
    "As a {gender/person:woman}, the walk is long.": "The walk is long.",
    "{job/title:Nurse} here, the rota is bad.": "The rota is bad.",
    "My {family:wife} ({age:34}{gender:F}) is away.": "My partner is away.",
    "I run the {place:Swindon} depot.": "I run the depot.",
    "I have a few {identity/orientation:gay} and {identity/orientation:bi} friends.": (
        "I have a few friends."
    ),
    "I got promoted to {job/title:manager}.": "I got promoted.",
    # Ages, dates and places.
    "I'm {age:34}, so I know.": "I'm an adult, so I know.",
    "I left when I was {age:nineteen}.": "I left when I was younger.",
    "I turned {age:40} today.": "I had a birthday today.",
    "Our {age:4yo} is away.": "Our child is away.",
    "I left on {date:3 June 2023}.": "I left in the 2020s.",
    "We moved from {place:Leeds} to {place:Bristol}.": "We moved from a city to another city.",
    "I don't live in {place:Leeds}.": "I don't live in a certain city.",
    "I teach at {organisation:Elm Road School}.": "I teach at a school.",
    # Names.
    "{name:Helen}, my {family:wife}, booked it.": "My partner booked it.",
    "My sister - {name:Joan} - lent it.": "My sister lent it.",
    "Me and {family:hubby} {name:Rob} went.": "Me and my partner went.",
    "My boss {name:Al} came. {name:Al}'s car is red.": "My boss came. My boss's car is red.",
    "I met {name:Ann} and {name:Tom}.": "I met someone and someone else.",
    "I have a cat named {name:Maha}.": "I have a cat.",
    "Thanks, {name:Ann}.": "Thanks.",
}
# Vaguer words would be false or unclear in these.
LABELLED = {
    "I am the only {job/title:engineer} here.": "I am the only [job] here.",
    "It was {health/other:suicide}.": "It was [health].",
    "See #{job/title:Nurse}Life.": "See #[job]Life.",
    "We call her {name:Maha}.": "We call her [name].",
    "My {family:mum} likes my {family:dad}.": "My parent likes my [family].",
    "{name:Al}, {name:Bo} and {name:Cy} came.": "[name], [name] and [name] came.",
}


def hide_chosen(text, facts, style):
    return hide_each(Doc(text), dict.fromkeys(facts, style), Chooser(None))


@pytest.mark.parametrize(("marked", "vaguer"), (VAGUER | LABELLED).items())
def test_general_words_are_true_or_give_way_to_a_label(marked, vaguer):
    assert hide_chosen(*unmark(marked), "general").text == vaguer


def test_no_fact_is_invented_from_a_word_that_the_tagger_doubts():
    text, (fact,) = unmark("I liked the {health/device:ribeye}.")
    hidden = [hide_chosen(text, [replace(fact, score=s)], "general").text for s in (0.35, 0.9)]
    assert hidden == ["I liked the [health].", "I liked the medical aid."]


def test_each_sense_of_the_tagger_has_words_and_a_definition():
    learned = {label for label in Tagger.load().labels if re.search("/(?!other)", label)}
    guide = (Path(__file__).parents[2] / "training/SENSES.md").read_text("utf-8")
    assert learned == set(SENSES) == set(re.findall(r"(?m)^\| `(\w+/\w+)`", guide))


@pytest.mark.parametrize(
    ("words", "is_own"),
    [("healthcare workers", True), ("put out of work", True), ("nurse", False), ("IT", False)],
)
def test_the_words_that_hiding_writes_are_told_from_facts(words, is_own):
    assert is_vague(Fact(0, len(words), words, "job")) == is_own


KINDS = [*SENSES, "name", "place", "organisation", "age", "date", "id"]
FACTS = st.sampled_from(KINDS).map(lambda kind: f"{{{kind}:zq7}}")
WORDS = st.sampled_from(
    [
        "I",
        "am",
        "a",
        "my",
        "the",
        "was",
        "got",
        "he",
        "her",
        "and",
        ",",
        ".",
        "(",
        ")",
        "-",
        "'s",
        "in",
        "of",
        "as",
        "only",
        "\n",
        "😀",
    ]
)


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.tuples(FACTS | WORDS | WORDS, st.sampled_from([" ", " ", ""])), max_size=12),
    st.sampled_from(["general", "removed", "numbered"]),
)
def test_no_fact_outlives_any_sentence(parts, style):
    text, facts = unmark("".join(part + gap for part, gap in parts))
    result = hide_chosen(text, facts, style)
    assert "zq7" not in result.text.lower()
    assert apply_edits(text, result.edits) == result.text
