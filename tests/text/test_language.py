import pytest

from unprofile.text.language import is_clearly_foreign


@pytest.mark.parametrize(
    "text",
    [
        "Das Essen war kalt und der Kellner war unfreundlich.",
        "No me gusta la comida.",
        "Je n'aime pas ce restaurant.",
        "Il cibo era freddo e il cameriere scortese.",
        "Het eten was koud en de ober was onvriendelijk.",
        "Yemek çok soğuktu ve garson kabaydı.",
        "Makanannya dingin dan pelayannya tidak ramah",
        "Еда была холодной, see https://example.org/the/menu",
        "खाना ठंडा था",
        "很好",
        "Die Suppe war kalt. " * 500,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_foreign(text):
    assert is_clearly_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok",
        "dat boi finna go 2 da sto",
        "dem dey wit ma ppl",
        "thank u, ur gonna luv it",
        "creme brulee, foie gras",
        "los angeles, las vegas",
        "The menu said 你好 at the top.",
        "¯\\_(ツ)_/¯",
        "ＧＲＥＡＴ ｆｏｏｄ",
        "ud83d ude0d ud83d ude0d",
        "Die Suppe war kalt. " * 500 + "The soup was cold. " * 500,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_english_or_too_little_to_tell(text):
    assert not is_clearly_foreign(text)
