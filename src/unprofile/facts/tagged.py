"""Turn what the tagger makes of each word piece into facts of whole words."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import gazetteer
from unprofile.models.tagger import Tagger, Tags
from unprofile.result import Fact
from unprofile.text.english import words

#: A word is a fact when the tagger gives that at least this probability. A miss costs more than
#: a needless mask, so it is well under a half.
THRESHOLD = 0.3
_PUBLIC = "public-"
# No fact starts or ends with one of these. In capitals they are other words: "SO", "IT", "ME".
_LINKS = words("a an the my our his her their of in on at to for with from by and or as i is was")
# "Anxiety and IBS" are two facts, where "Reid, Webb and Alvarez" may be one firm.
_LISTING, _LISTED = words("and or ,"), words("family gender job health identity place age")
_CURRENCY_SIGNS = frozenset("$£€₹¥")
# The "'s" of "Parkinson's" and "Macy's" belongs to the fact, and that of "Tom's" does not.
_OWN_THEIR_S = ("health", "organisation", "place")
# What belongs to a fact when it touches one: the rest of a password, of "jo.bakes" or of "he/him".
_REST_OF_CODE = re.compile(r"[^\s=:,;\"'`()\[\]<>{}]{1,100}(?<![.!?])")
_REST = {
    "id": _REST_OF_CODE,
    "secret": _REST_OF_CODE,
    "name": re.compile(r"(?:[._#][a-z\d]{1,30}\b){1,5}"),
    "gender": re.compile(r"(?:/[a-z]{2,6}\b){1,2}"),
}
_AGE_AND_SEX = re.compile(
    r"(?i)(?P<age>\d\d) ?/? ?(?P<gender>[mf]|nb)|(?P<gender_>[mf]) ?/? ?(?P<age_>\d\d)"
)


def find_tagged(
    analyses: Sequence[Analysis], leads: Sequence[str], wanted: Collection[str]
) -> list[list[Fact]]:
    """Facts of every kind. Where the kind is a close call, it falls on a wanted one."""
    tagger = Tagger.load()
    kinds = list(dict.fromkeys(label.removeprefix(_PUBLIC) for label in tagger.labels[1:]))
    # Columns: each kind, well-known names included, and then all well-known names.
    summing = np.array(
        [
            [*(label.removeprefix(_PUBLIC) == kind for kind in kinds), label.startswith(_PUBLIC)]
            for label in tagger.labels
        ],
        np.float32,
    )
    is_wanted = np.array([kind in wanted for kind in kinds])
    found = []
    all_tags = tagger.tag([analysis.text for analysis in analyses], leads)
    for analysis, tags in zip(analyses, all_tags, strict=True):
        summed = tags._replace(probabilities=tags.probabilities @ summing)
        beliefs = _by_word(analysis, summed)
        facts = _facts(analysis, beliefs, kinds, is_wanted)
        found.append([part for fact in facts for part in _parts(analysis, fact, wanted)])
    return found


def _by_word(analysis: Analysis, tags: Tags) -> dict[int, np.ndarray]:
    """For each word that may be a fact, the beliefs of its most telling piece."""
    scores, beliefs = tags.probabilities[:, :-1].sum(axis=1), {}
    likely = np.flatnonzero(scores >= THRESHOLD)
    for piece in likely[np.argsort(scores[likely], kind="stable")]:
        for word in range(*analysis.word_range(*tags.offsets[piece])):
            beliefs[word] = tags.probabilities[piece]
    return beliefs


def _facts(
    analysis: Analysis, beliefs: dict[int, np.ndarray], kinds: list[str], is_wanted: np.ndarray
) -> Iterator[Fact]:
    def kind_of(word: int) -> str:
        of_wanted = beliefs[word][:-1] * is_wanted
        return kinds[(of_wanted if of_wanted.sum() >= THRESHOLD else beliefs[word][:-1]).argmax()]

    # A mask is no fact, and a fact does not run on to the next line.
    found = sorted(w for w in beliefs if analysis.words[w][0] not in "[]\n")
    found = [w for w in found if analysis.words[w] not in _LISTING or kind_of(w) not in _LISTED]
    runs = groupby(enumerate(found), lambda pair: (pair[1] - pair[0], kind_of(pair[1])))
    for (_, kind), pairs in runs:
        if run := _trimmed(analysis, [word for _, word in pairs], kind):
            strongest = max((beliefs[word] for word in run), key=lambda row: row[:-1].sum())
            score = min(1.0, float(strongest[:-1].sum()))
            start, end = analysis.starts[run[0]], analysis.ends[run[-1]]
            if kind in _REST and (kind != "name" or analysis.text[start].islower()):
                start, end = _widened(analysis.text, start, end, _REST[kind])
            elif kind == "money" and analysis.word(run[0] - 1) in _CURRENCY_SIGNS:
                start = analysis.starts[run[0] - 1]
            yield replace(
                analysis.fact_at(start, end, kind),
                score=round(score, 3),
                is_public=bool(strongest[-1] > score / 2),
            )


def _trimmed(analysis: Analysis, run: list[int], kind: str) -> list[int]:
    def can_bound(index: int) -> bool:
        word, typed = analysis.words[index], analysis.typed(index)
        if word in _LINKS:
            return typed.isupper() and (len(word) > 1 or (kind == "name" and word != "i"))
        return word[0].isalnum()

    if not (inner := [index for index in run if can_bound(index)]):
        return []
    first, last = inner[0], inner[-1]
    last += last < run[-1] and kind in _OWN_THEIR_S and analysis.words[last + 1] == "'s"
    return list(range(first, last + 1))


def _widened(text: str, start: int, end: int, rest: re.Pattern[str]) -> tuple[int, int]:
    if before := rest.match(text[max(0, start - 100) : start][::-1]):
        start -= len(before[0])
    after = rest.match(text, end)
    return start, after.end() if after else end


def _parts(analysis: Analysis, fact: Fact, wanted: Collection[str]) -> Iterator[Fact]:
    """Some facts hold one of another kind: "25F", "Leeds Infirmary"."""
    if fact.kind in ("age", "gender") and (tag := _AGE_AND_SEX.fullmatch(fact.text)):
        for name, text in tag.groupdict().items():
            if text:
                start, end = (fact.start + at for at in tag.span(name))
                yield replace(fact, start=start, end=end, text=text, kind=name.rstrip("_"))
    elif fact.kind == "organisation" and "place" in wanted and fact.kind not in wanted:
        for entry in gazetteer().find(body := Analysis(fact.text)):
            town = body.fact(entry.first, entry.stop, "place")
            start, end = fact.start + town.start, fact.start + town.end
            yield replace(fact, start=start, end=end, text=town.text, kind="place")
    else:
        yield fact
