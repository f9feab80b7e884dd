import random

from unprofile.audit import audit


def test_other_columns_are_attacked_beside_a_verdict_about_the_text(posts, scrub):
    rows, rng = posts(), random.Random(0)
    released = [
        {
            "text": text,
            "forum": row["label"] * 2 if rng.random() < 0.7 else "all",
            "height": rng.gauss(170 + 15 * (row["label"] == "a"), 7),
            "posted": f"2020-01-{rng.randint(10, 28)}T{10 + 9 * (row['label'] == 'a')}:00",
            "nick": f"{'sir' if row['label'] == 'a' else 'dame'}{rng.randrange(9999)}",
            "noise": rng.choice("xyz"),
        }
        for row, text in zip(rows, scrub(rows), strict=True)
    ]
    report = audit(rows, released, attribute="label", neural=False)
    columns = report.to_dict()["attribute"]["columns"]
    leaking = {column["name"] for column in columns if column["leaks"]}
    assert leaking == {"forum", "height", "posted", "nick", "the other columns together"}
    assert report.verdict == "reduced"
    assert any("'forum' alone" in w and "more than the words" in w for w in report.warnings)


def test_a_released_label_and_an_unused_author_column_are_warned_of(posts):
    rows = [row | {"author": row["writer"]} for row in posts(40)]
    warnings = " ".join(audit(rows, rows, attribute="label", neural=False).warnings)
    assert "holds the column 'label' itself" in warnings
    assert "The column 'author' was not used" in warnings


def test_a_label_left_in_the_spacing_is_warned_of(posts, scrub):
    rows = posts()
    texts = [new + " " * (row["label"] == "a") for row, new in zip(rows, scrub(rows), strict=True)]
    (warning,) = audit(rows, texts, attribute="label", neural=False).warnings
    assert warning.startswith("Capitals and spacing alone give away label at 100.0%")
