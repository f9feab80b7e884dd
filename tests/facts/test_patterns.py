"""What has a shape is found with no help from the tagger."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import iban

from tests.facts.markup import mark, unmark
from unprofile.facts.patterns import find_shapes
from unprofile.facts.words import Words

# Each fact is written {kind:words}, and nothing else in the text may be found.
SHAPES = [
    "Pay {id:GB82 WEST 1234 5698 7654 32} from {id:203.0.113.7}, not from 127.0.0.1.",
    "card {id:4111-1111-1111-1111}, cvv {id:737}",
    "They want {id:2341 2341 2346} or {id:2 95 10 99 126 111 93}.",
    "Je suis infirmière à {place:Lyon} et mon mari s'appelle {name:Luc}.",
    "ref {id:AB/2231/907} and {id:K482193(7)}",
    "It is {id:nine one six two, five five five five, five five five five, four four four four}.",
    "Born on {date:3 June 1990}, wed on {date:4/5/19}",
    "on the {date:twenty-first of May, two thousand and four}",
    "since {date:October nineteen seventy-one}",
    "They were awarded {money:EUR 4,000}, and owe {money:$12,431.50}.",
    "Write to {place:Flat 2, 12 Oak Street}, {place:SN1 4QT}.",
    "at {place:77 S. Alder Blvd #4}, Boise, {place:OR 97201}",
    "It is {place:number nine, Acacia Avenue}.",
    "my password is {secret:tr0ub4dor&3}, sadly",
    'set {"api_key": "{secret:plain words}"} and SMTP_PASS={secret:swordfish}',
    "The PIN is {secret:482913}.",
    "postgres://app:{secret:swordfish}@db/prod",
    "Authorization: Bearer {secret:abcdefgh.ijklmnop.qrstuvwx}",
    "{secret:-----BEGIN PRIVATE KEY-----\nMIIEabc\nxyz=\n-----END PRIVATE KEY-----} was pasted",
    "use {secret:q7Lm2Zx9Pv4Tn8Rb1Kc6Wd} now",
    "see /Users/{name:kofi.m}/Desktop or D:\\Users\\{name:Ann Lee}\\cv",
    "That's {name:W-H-Y-T-E}, or {name:B as in boy, E as in egg and A as in apple}.",
    "{name:Lee}, {name:L E E}.",
    '"lat": {place:52.39}, "lon": {place:-0.7263}, "handle": "{name:redkite}", "plan": "pro"',
    "'coordinates': [{place:52.39}, {place:-0.72}], 'user_id': {id:8812}, 'town': '{place:Diss}'",
]
NO_SHAPES = [
    "2 may be enough, and we march 10 miles.",
    "I walk 10000 steps, spent £30 on yarn and give it 10/10.",
    "It is a 5 minute drive down the 2 lane road.",
    "The password is wrong, and the secret is patience.",
    "password = os.environ['PASSWORD'], token=${TOKEN}, pwd=****, password: [secret]",
    "Choose A, B, C, D or the U S A, I-I-I mean it.",
    "See /home/user/app and example.org/users/ann.",
    "an internationalisation_and_localisation_module, v1.2.3, 1920x1080",
    '"name": "numpy", "author": "assistant", "users": 3, "user": "[name]", "handle": null',
]


def marked(text):
    return mark(text, find_shapes(Words.of(text)))


@pytest.mark.parametrize("expected", SHAPES + NO_SHAPES)
def test_shapes_and_their_near_misses(expected):
    assert marked(unmark(expected)[0]) == expected


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.sampled_from([("NO", 11), ("CH", 17), ("DE", 18), ("FR", 23), ("PL", 24)]),
    st.text("0123456789", min_size=24, max_size=24),
    st.integers(1, 9),
    st.sampled_from([" ", "-", ""]),
    st.sampled_from([str.upper, str.lower]),
)
def test_an_iban_is_found_whole_in_any_case_or_grouping(layout, numbers, size, gap, case):
    country, account = layout[0], numbers[: layout[1]]
    digits = iban.calc_check_digits(f"{country}00{account}")
    groups = [account[at : at + size] for at in range(0, len(account), size)]
    typed = case(gap.join([country + digits, *groups]))
    assert marked(f"Pay {typed}, please.") == f"Pay {{id:{typed}}}, please."
