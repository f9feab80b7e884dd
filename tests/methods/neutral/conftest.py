import random

import pytest

import unprofile

THINGS = ["soup", "bread", "room", "view", "music", "coffee", "garden", "tour", "show", "bed"]
PLACES = ["upstairs", "downtown", "today", "outside", "inside", "tonight", "lately", "nearby"]
STYLES = {
    "north": ["The {} was amazing {}!", "The {} was so nice {}!", "The {} was horrible {}!"],
    "south": ["The {} was excellent {}.", "The {} was quite pleasant {}.", "The {} was awful {}."],
}


@pytest.fixture(scope="session")
def reviews():
    """Made-up reviews whose style, and nothing else, tells the author's region."""
    rng = random.Random(0)
    rows = []
    for number in range(600):
        region, kind = list(STYLES)[number % 2], rng.randrange(3)
        text = STYLES[region][kind].format(rng.choice(THINGS), rng.choice(PLACES))
        mood = "bad" if kind == 2 else "good"
        text += f" We paid {rng.randrange(100, 999)}."
        rows.append({"text": text, "region": region, "mood": mood, "author": f"a{number % 60}"})
    return rows


@pytest.fixture(scope="session")
def profile(reviews, tmp_path_factory):
    folder = tmp_path_factory.mktemp("neutral") / "profile"
    return unprofile.fit(reviews, "region", task="mood", output=folder, method="neutral", seed=1)
