"""Vaguer words, for facts that are given."""

from dataclasses import replace

import pytest

from tests.facts.markup import unmark
from unprofile.facts.masking import hiding_edits
from unprofile.text.edits import apply_edits

VAGUER = {
    "I'm a {age:34-year-old} {job:nurse} in {place:Leeds}.": "I work in healthcare in a city.",
    "I'm a {job:night nurse}.": "I work in healthcare.",
    "She told my {family:husband} {name:Tom}.": "She told my partner.",
    "My {family:wife} is an {job:engineer}.": "My partner is a technical worker.",
    "I'm {age:34} and I like it here.": "I'm in my thirties and I like it here.",
    "I'm {age:34} and I rent a flat.": "I rent a flat.",
    "As a {gender:woman}, I walk home early.": "I walk home early.",
    "My {family:wife} ({age:34}{gender:F}) is away.": "My partner is away.",
    "I'm a {family:single} {gender:mum} of {family:three}.": "I'm a parent.",
    "my {family:mum} and {family:dad} came": "my parents came",
    "Our {age:4yo} is away.": "Our child is away.",
    "i have {health:anxiety} and {health:ibs}": "i have health conditions",
    "We moved from {place:Leeds} to {place:Bristol}.": "We moved from a city to another city.",
    "I teach at {organisation:Elm Road School}.": "I teach at a school.",
    "I left on {date:3 June 2023}.": "I left in 2023.",
    "I'm a {gender:dad} to {family:3} great {family:kids}.": "I'm a parent to great children.",
}
# Vaguer words would be false in these.
LABELLED = {
    "I am the only {gender:female} {job:engineer} here.": "I am the only [gender] [job] here.",
    "I am an {job:amateur astronomer}.": "I am an [job].",
    "I'm a {job:retired teacher}.": "I'm a [job].",
    "I don't live in {place:Leeds}.": "I don't live in [place].",
    "My eldest {family:daughter} is away.": "My eldest [family] is away.",
    "My {family:eldest daughter} is away.": "My [family] is away.",
    "My {family:other son} is away.": "My [family] is away.",
    "We went to the {place:Elm County Fair} wit Jo.": "We went to the [place] wit Jo.",
    "My {family:ex wife} is away.": "My [family] is away.",
    "I have two {family:sons} and a {family:daughter}.": "I have two [family] and a [family].",
}


@pytest.mark.parametrize(("marked", "vaguer"), (VAGUER | LABELLED).items())
def test_general_words_are_true_or_give_way_to_a_label(marked, vaguer):
    text, facts = unmark(marked)
    assert apply_edits(text, hiding_edits(text, facts, "general")) == vaguer


def test_a_fact_that_the_tagger_is_unsure_of_gets_its_label():
    text, (fact,) = unmark("I work for {organisation:Halvorsen}.")
    edits = [hiding_edits(text, [replace(fact, score=score)], "general") for score in (0.5, 0.95)]
    assert [edit.after for (edit,) in edits] == ["[organisation]", "an organisation"]
