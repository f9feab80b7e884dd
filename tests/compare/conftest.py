import random

import pytest


@pytest.fixture(scope="session")
def reviews():
    """Invented rows, whose side shows only in what `plain` removes."""
    draw, rows = random.Random(0), []
    things = ["soup", "bread", "salad", "coffee", "table", "music", "garden", "menu"]
    days = ["Monday", "Tuesday", "Friday", "Sunday"]
    for number in range(240):
        side, mood = ("north", "south")[number % 2], draw.choice(["good", "bad"])
        first, second = draw.sample(things, 2)
        degree, end = ("really ", "!") if side == "north" else ("", ".")
        text = f"On {draw.choice(days)} the {first} and the {second} were {degree}{mood}{end}"
        rows.append({"text": text, "side": side, "mood": mood, "author": f"a{number % 120}"})
    return rows


@pytest.fixture(autouse=True)
def _tagged_once(remembered_tags):
    """These tests audit the same rows again and again."""
