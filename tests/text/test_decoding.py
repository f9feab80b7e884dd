import random

import pytest

from unprofile import InputError
from unprofile.text.decoding import find_codec

WESTERN = ["café", "it’s", "“fine”", "£12", "€5", "Zoë Müller", "20°C", "½", "déjà vu", "¿qué?"]
SCRIPTS = {
    "cp1251": "Иван Петров",
    "cp1253": "Το φαγητό ήταν πολύ καλό",
    "cp1255": "שלום עולם",
    "cp1250": "Łukasz Wałęsa był zadowolony",
    "mac-roman": "José Peña said it’s “fine”",
    "gb18030": "这家餐厅的菜很好吃",
    "big5": "這家餐廳的菜很好吃",
    "cp1256": "كان الطعام لذيذا جدا والخدمة ممتازة",
    "cp932": "とても美味しかったです。また来たいと思います。",
    "cp949": "음식이 정말 맛있었고 가격도 저렴했습니다",
}


@pytest.mark.parametrize("codec", ["cp1252", "utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("words", WESTERN)
def test_one_accent_is_enough(codec, words):
    assert find_codec([f"id,text\n1,we said {words}\n".encode(codec)], "t.csv") == codec


@pytest.mark.parametrize("count", [1, 9])
@pytest.mark.parametrize("codec", SCRIPTS)
def test_other_scripts_are_told_among_english_columns(codec, count):
    rows = f"17,2024-01-01,{SCRIPTS[codec]},we liked the soup but not the bread\n" * count
    assert find_codec([rows.encode(codec)], "t.csv") == codec


@pytest.mark.parametrize(
    "content", [random.Random(0).randbytes(3000), "id,text\n1,we said €5\n".encode("mac-roman")]
)
def test_what_fits_no_encoding_or_several_names_the_setting(content):
    with pytest.raises(InputError, match="`encoding`"):
        find_codec([content], "t.csv")
