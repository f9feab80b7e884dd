from unprofile.profiles.vocabulary import shareable


def test_rows_are_counted_and_not_uses():
    rows = [["common", "rare", "rare", "rare"]] * 4 + [["common"]]
    assert shareable(rows, None) == {"common"}


def test_one_authors_word_is_withheld_however_often_it_is_used():
    rows = [["ours", "mine"]] * 50 + [["ours"]]
    assert shareable(rows, ["ann"] * 50 + ["bo"]) == {"ours"}


def test_rows_without_an_author_count_as_one_author():
    rows = [["both", "nameless"]] * 9 + [["both"]]
    assert shareable(rows, [None] * 9 + ["bo"]) == {"both"}
    assert shareable(rows, [None] * 10) == {"both", "nameless"}
