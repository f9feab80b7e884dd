import numpy as np
import pytest

from unprofile.profiles.guide_folds import FOLDS, FoldTable, text_key


@pytest.mark.parametrize("size", [0, 1, 30, 3000])
def test_known_texts_get_their_fold_and_others_any(size):
    rng = np.random.default_rng(size)
    folds = {f"text {number}": int(rng.integers(FOLDS)) for number in range(size)}
    table = FoldTable.build({text_key(text): fold for text, fold in folds.items()}, rng)
    assert {text: table.fold_of(f" {text.upper()}!") for text in folds} == folds
    others = np.bincount([table.fold_of(f"other {number}") for number in range(2000)])
    assert others.min() > 2000 / FOLDS * 0.8
