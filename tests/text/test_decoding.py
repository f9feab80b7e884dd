import random

import pytest

from unprofile import InputError
from unprofile.text.decoding import find_codec

WESTERN = ["café", "it’s", "“fine”", "£12", "€5", "Zoë Müller", "20°C", "½", "déjà vu", "¿qué?"]
SCRIPTS = {
    "cp1251": "Иван Петров",
    "cp1256": "كان الطعام لذيذا جدا والخدمة ممتازة",
    "cp932": "とても美味しかったです。また来たいと思います。",
    "cp949": "음식이 정말 맛있었고 가격도 저렴했습니다",
}


@pytest.mark.parametrize("codec", ["cp1252", "utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("words", WESTERN)
def test_one_accent_is_enough(codec, words):
    assert find_codec([f"id,text\n1,we said {words}\n".encode(codec)], "t.csv") == codec


@pytest.mark.parametrize("codec", SCRIPTS)
def test_other_scripts_are_told_among_english_columns(codec):
    rows = f"17,2024-01-01,{SCRIPTS[codec]},we liked the soup but not the bread\n" * 9
    assert find_codec([rows.encode(codec)], "t.csv") == codec


def test_what_fits_no_encoding_names_the_setting():
    with pytest.raises(InputError, match="`encoding`"):
        find_codec([random.Random(0).randbytes(3000)], "t.csv")
