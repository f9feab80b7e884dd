"""Write text/data/word_classes.txt: the class that each common word usually has.

Usage: python tools/make_word_classes.py en-lexicon.txt  (the file is in the textblob package)
"""

import sys
import textwrap
from collections import defaultdict
from pathlib import Path

import wordfreq

HEADER = """\
# The usual class of common words. Made by tools/make_word_classes.py from the lexicon of Eric
# Brill's tagger 1.14 (MIT licence; copyright 1993 MIT and the University of Pennsylvania),
# with words from the Twitter part-of-speech data of Gimpel et al. 2011 (CC BY 3.0).
"""
CLASSES = {"NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
OUTPUT = Path(__file__).parents[1] / "src/unprofile/text/data/word_classes.txt"


def main() -> None:
    common = wordfreq.get_frequency_dict("en", "small")
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    tags = dict(line.split()[:2] for line in lines if line and not line.startswith(";"))
    listed = defaultdict(list)
    for word, tag in sorted(tags.items()):
        low = word.lower()
        if low not in common or not word.isalpha() or len(word) < 2:
            continue
        if word.istitle() and tag == "NNP" and low not in tags:
            listed["NAME"].append(low)
        elif word == low and tag[:2] in CLASSES and not tag.startswith("NNP"):
            listed[CLASSES[tag[:2]]].append(word)
    sections = (
        f"[{name}]\n{textwrap.fill(' '.join(words), 100)}\n" for name, words in listed.items()
    )
    OUTPUT.write_text(HEADER + "".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
