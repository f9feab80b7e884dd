"""Write text/data/names.txt: common words that three public word lists only ever capitalise.

Usage: python tools/make_names.py WORDNET_FOLDER
"""

import sys
import textwrap
from pathlib import Path

import wordfreq
from tokenizers import Tokenizer

from unprofile.text.english import is_common_word

HEADER = """\
# Made by tools/make_names.py from WordNet 3.0 (Princeton University) and the vocabularies of
# bert-base-cased and roberta-base.
"""
# Capitalised in those lists, but ordinary words or chat spellings in informal text.
ORDINARY = "aka asap bros imma nope grande"
# Listed in lower case too, for senses that are rare.
ALWAYS = "English French Las Los San Japan Jewish TV TVs BBQ UK USA DVD ATM"


def wordnet_words(folder: Path) -> set[str]:
    found = set()
    for part in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{part}").read_text().splitlines():
            if not line.startswith(" "):
                fields = line.split()
                found.update(w.split("(")[0] for w in fields[4 : 4 + 2 * int(fields[3], 16) : 2])
    return found


def main() -> None:
    known = wordnet_words(Path(sys.argv[1]))
    bert = set(Tokenizer.from_pretrained("google-bert/bert-base-cased").get_vocab())
    pieces = Tokenizer.from_pretrained("FacebookAI/roberta-base").get_vocab()
    roberta = {piece[1:] for piece in pieces if piece.startswith("Ġ")}
    lower_case = {word for word in known | bert | roberta if word.islower()} | {*ORDINARY.split()}
    names = {name.lower(): name for name in ALWAYS.split()}
    # A word must be in two lists; sorting lets "NASA" give way to a form such as "Nasa" if listed.
    for word in sorted((known & bert) | (known & roberta) | (bert & roberta)):
        low = word.lower()
        if (
            word.isascii()
            and word.isalpha()
            and len(word) > (2 if word.isupper() else 3)
            and low not in lower_case
            and not is_common_word(low)
            and wordfreq.zipf_frequency(low, "en") >= 3
        ):
            names[low] = word
    target = Path(__file__).parents[1] / "src/unprofile/text/data/names.txt"
    target.write_text(HEADER + textwrap.fill(" ".join(sorted(names.values())), 100) + "\n")


if __name__ == "__main__":
    main()
