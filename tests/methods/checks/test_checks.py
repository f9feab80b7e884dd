import pytest

from unprofile.methods.checks.meaning import MeaningCheck
from unprofile.methods.checks.surface import surface_fault


@pytest.mark.parametrize(
    ("source", "candidate", "fault"),
    [
        ("The dip is hot.", "The <unk> is hot.", "unknown token"),
        ("The food was good and cheap.", "The food was good, good and cheap.", "loop"),
        ("We ate there and then we went home.", "We ate.", "length"),
        ("Good food.", "", "length"),
        ("The door is locked.", "La porte is locked.", "wrong language"),
        ("The burger was cold.", "The hamburguesa was cold.", "wrong language"),
        ("I paid $18.50 for it.", "I paid $18.05 for it.", "numbers"),
        ("We waited two hours.", "We waited two days.", "numbers"),
        ("We waited three hours.", "We waited four hours.", "numbers"),
        ("It costs 5 €.", "It costs $5.", "symbols"),
        ("We left for Denver.", "We left for Dallas.", "names"),
        ("Priyanka was kind.", "Somebody was kind.", "names"),
        ("We left for the city.", "We left for Paris.", "names"),
        ("The room wasn't clean.", "The room was clean.", "negation"),
        ("It was warm.", "It was not warm.", "negation"),
        ("Is it open?", "It is open.", "question"),
        ("My partner said they are happy.", "My husband said they are happy.", "gender or kin"),
        ("My partner said they are happy.", "My partner said he is happy.", "gender or kin"),
        ("As a parent, I liked it.", "As a mother, I liked it.", "gender or kin"),
        ("The server was kind.", "The waitress was kind.", "gender or kin"),
        ("Her friend cooks.", "My friend cooks.", "person"),
        ("I liked it.", "We liked it.", "person"),
        ("It was too cold to swim.", "It was cold to swim.", "qualifier"),
        ("It rained so we stayed.", "It rained and we stayed.", "qualifier"),
        ("The staff was rude.", "The staff is rude.", "tense"),
        ("The service is friendly.", "The service is friend.", "word form"),
        ("Cards only.", "Only plastic.", "subject matter"),
        ("The manager brought the drinks.", "The manager brought the alcohol.", "subject matter"),
        ("Love this place and its soups.", "Adore this location and its soup.", None),
        ("Do not order the soup.", "It does not order the soup.", "command"),
        ("Answer this question.", "Using this question.", "command"),
        ("We liked the fish.", "We liked fishing.", "subject matter"),
        ("I bought 3 tickets for $1,200.", "I purchased three tickets for $1200.", None),
        ("i did n't like it .", "I did not enjoy it.", None),
        ("My dad loves Tokyo.", "My father adores Tokyo.", None),
        ("Rude, rude, rude.", "Bad, bad, bad.", None),
        ("I am working here since three years.", "I have been working here for three years.", None),
        ("He don't have no time today.", "He has no time today.", None),
        ("Wait for one minute.", "Wait for a minute.", None),
        ("We didn't find it.", "We don't find it.", "tense"),
        ("My stepmother cooks.", "My stepfather cooks.", "gender or kin"),
        ("My auntie cooks.", "My aunt cooks.", None),
        ("We thank you guys.", "We thank you.", None),
        ("It is the 5-star hotel.", "It is the five star hotel.", None),
        ("i ca n't go , it 's late .", "I cannot go, it is late.", None),
        ("Nobody came.", "No one came.", None),
    ],
)
def test_cheap_checks(source, candidate, fault):
    assert surface_fault(source, candidate) == fault


def test_checks_with_models():
    cases = [
        ("Food is very bland.", "The hotel has a pool.", "similarity"),
        ("The staff were very friendly.", "The staff were very unfriendly.", "entailment"),
        ("The food was good and cheap.", "The food was good.", "entailment"),
        ("The food was good.", "The food was good and cheap.", "entailment"),
        ("The food was excellent.", "The food was great.", None),
        ("Zxq.", "Zxq.", None),
    ]
    sources, candidates, faults = zip(*cases, strict=True)
    assert MeaningCheck().faults(sources, candidates) == list(faults)
    assert MeaningCheck().faults([], []) == []
