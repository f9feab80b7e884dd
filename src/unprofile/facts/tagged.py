"""Turn what the tagger makes of each word piece into facts of whole words."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from unprofile.facts.fame import well_known
from unprofile.facts.lists import gazetteer
from unprofile.facts.second_thoughts import can_be, is_habit, may_be_home
from unprofile.facts.words import Words
from unprofile.models.tagger import Tagger, Tags
from unprofile.text import english
from unprofile.text.fact import THRESHOLD, Fact
from unprofile.text.numbers import is_number
from unprofile.text.people import people

#: From this probability up to the threshold, a word is reported as one that may be a fact.
_UNSURE = 0.2
#: A name counts as well known when the "public-" labels have this share of its probability.
_WELL_KNOWN = 0.65
#: Vaguer words assert what a thing is, so they need a sense with this probability.
_LIKELY_SENSE = 0.06
#: In a foreign text, or for a lone number, only these kinds are believed, and only above this
#: score.
_NEED_NO_CONTEXT, _WITHOUT_CONTEXT = ("name", "place", "id", "secret"), 0.9
_PUBLIC = "public-"
# No fact starts or ends with one of these. In capitals they are other words: "SO", "IT", "ME".
_LINKS = english.words(
    "a an the my our his her their of in on at to for with from by and or as i is was"
)
# "Anxiety and IBS" are two facts, where "Reid, Webb and Alvarez" may be one firm.
_LISTING, _LISTED = (
    english.words("and or ,"),
    english.words("family gender job health identity place age"),
)
_CURRENCY_SIGNS = frozenset("$£€₹¥")
# The "'s" of "Parkinson's" and "Macy's" belongs to the fact, and that of "Tom's" does not.
_OWN_THEIR_S = ("health", "organisation", "place")
# Characters that belong to a fact if they touch it, as in a password, "jo.bakes" or "he/him".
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


class _Labels:
    """The tagger's labels, such as "none", "public-name" and "health/medicine", by kind."""

    def __init__(self, labels: Sequence[str], wanted: Collection[str]) -> None:
        kind_of = [label.removeprefix(_PUBLIC).partition("/")[0] for label in labels]
        self.kinds = list(dict.fromkeys(kind_of[1:]))
        self.senses = [label.partition("/")[2] for label in labels]
        #: A matrix with a row for each label, which has a 1 in the column of that label's kind.
        self.of_kind = np.equal.outer(kind_of, self.kinds).astype(np.float32)
        self.is_public = np.char.startswith(labels, _PUBLIC)
        self._is_wanted = np.array([kind in wanted for kind in self.kinds])

    def kind(self, belief: np.ndarray) -> str:
        """Return the likeliest kind. In a close call, a kind that is to be hidden wins."""
        by_kind = belief @ self.of_kind
        of_wanted = by_kind * self._is_wanted
        return self.kinds[(of_wanted if of_wanted.sum() >= THRESHOLD else by_kind).argmax()]

    def senses_of(self, belief: np.ndarray, kind: str) -> list[str]:
        """Return the likely senses within a kind, with the likeliest first."""
        own = belief * self.of_kind[:, self.kinds.index(kind)]
        ranked = np.argsort(-own, kind="stable")[:3]
        return [self.senses[label] for label in ranked if own[label] >= _LIKELY_SENSE] or ["other"]


def find_tagged(
    texts: Sequence[Words], leads: Sequence[str], wanted: Collection[str]
) -> list[list[Fact]]:
    """Facts of every kind, and after them the words that may be facts."""
    tagger = Tagger.load()
    labels, found = _Labels(tagger.labels, wanted), []
    all_tags = tagger.tag([words.text for words in texts], leads)
    for words, lead, tags in zip(texts, leads, all_tags, strict=True):
        beliefs = _by_word(words, tags)
        sure = {word: belief for word, belief in beliefs.items() if _score(belief) >= THRESHOLD}
        # The word beside a fact is often in doubt, and says nothing once the fact is hidden.
        unsure = {w: b for w, b in beliefs.items() if sure.keys().isdisjoint((w - 1, w, w + 1))}
        facts = [*_facts(words, sure, labels), *_facts(words, unsure, labels)]
        if words.doc.is_foreign or not (lead or any(map(str.isalpha, words.text))):
            facts = [f for f in facts if f.kind in _NEED_NO_CONTEXT and f.score > _WITHOUT_CONTEXT]
        found.append([part for fact in facts for part in _parts(fact, wanted)])
    names = {f.text for facts in found for f in facts if f.is_public and f.kind == "name"}
    known = well_known(names, tagger, labels.is_public)
    return [
        [replace(f, is_public=False) if f.kind == "name" and f.text not in known else f for f in fs]
        for fs in found
    ]


def _score(belief: np.ndarray) -> float:
    return round(1 - float(belief[0]), 3)


def _by_word(words: Words, tags: Tags) -> dict[int, np.ndarray]:
    """Give each word that may be a fact the probabilities of its most telling piece."""
    scores, beliefs = 1 - tags.probabilities[:, 0], {}
    likely = np.flatnonzero(scores >= _UNSURE)
    for piece in likely[np.argsort(scores[likely], kind="stable")]:
        for word in range(*words.word_range(*tags.offsets[piece])):
            beliefs[word] = tags.probabilities[piece]
    return beliefs


def _facts(words: Words, beliefs: dict[int, np.ndarray], labels: _Labels) -> Iterator[Fact]:
    kinds = {word: labels.kind(belief) for word, belief in beliefs.items()}
    for word in kinds:
        # Forms put the surname first, in capitals: "PIKE, JOAN".
        is_surname = words.key(word + 1) == "," and kinds.get(word + 2) == "name"
        if is_surname and words.typed(word).isupper() and words.typed(word + 2).isupper():
            kinds[word] = "name"
        elif words.key(word - 1) == "of" and words.key(word - 2) in people():
            # "A mother of two" counts children.
            kinds[word] = "family" if is_number(words.keys[word]) else kinds[word]
    # A mask is no fact, and a fact does not run on to the next line.
    found = sorted(w for w in beliefs if words.keys[w][0] not in "[]\n")
    found = [w for w in found if words.keys[w] not in _LISTING or kinds[w] not in _LISTED]
    runs = groupby(enumerate(found), lambda pair: (pair[1] - pair[0], kinds[pair[1]]))
    for (_, kind), pairs in runs:
        if (run := _trimmed(words, [word for _, word in pairs], kind)) and can_be(words, run, kind):
            strongest = max((beliefs[word] for word in run), key=_score)
            start, end = words.starts[run[0]], words.ends[run[-1]]
            if kind in _REST and (kind != "name" or words.text[start].islower()):
                start, end = _widened(words.text, start, end, _REST[kind])
            elif words.key(run[-1] + 1) == "." and _is_shortened(words, run[-1]):
                end = words.ends[run[-1] + 1]
            elif kind == "money" and words.key(run[0] - 1) in _CURRENCY_SIGNS:
                start = words.starts[run[0] - 1]
            sense, *others = labels.senses_of(np.mean([beliefs[w] for w in run], axis=0), kind)
            is_public = strongest @ labels.is_public > _WELL_KNOWN * _score(strongest)
            is_implied = sense == "work" and len(run) == 1 and is_habit(words, run[0])
            yield replace(
                words.fact_at(start, end, kind, sense),
                score=_UNSURE if is_implied else _score(strongest),
                is_public=bool(is_public) and not may_be_home(words, run, kind),
                other_details=tuple(other for other in others if other != "relative"),
            )


def _is_shortened(words: Words, word: int) -> bool:
    """Whether the full stop after it is its own, as in "S. and C. came"."""
    is_short = len(words.keys[word]) == 1 or words.keys[word] in ("mr", "mrs", "jr", "sr", "st")
    return is_short and words.typed(word).istitle() and words.typed(word + 2).islower()


def _trimmed(words: Words, run: list[int], kind: str) -> list[int]:
    def can_bound(index: int) -> bool:
        word, typed = words.keys[index], words.typed(index)
        if word in _LINKS:
            return typed.isupper() and (len(word) > 1 or (kind == "name" and word != "i"))
        return word[0].isalnum()

    if not (inner := [index for index in run if can_bound(index)]):
        return []
    first, last = inner[0], inner[-1]
    last += last < run[-1] and kind in _OWN_THEIR_S and words.keys[last + 1] == "'s"
    return list(range(first, last + 1))


def _widened(text: str, start: int, end: int, rest: re.Pattern[str]) -> tuple[int, int]:
    if before := rest.match(text[max(0, start - 100) : start][::-1]):
        start -= len(before[0])
    after = rest.match(text, end)
    return start, after.end() if after else end


def _parts(fact: Fact, wanted: Collection[str]) -> Iterator[Fact]:
    """Split a fact that holds one of another kind, such as "25F" or "Leeds Infirmary"."""
    if fact.kind in ("age", "gender") and (tag := _AGE_AND_SEX.fullmatch(fact.text)):
        for name, text in tag.groupdict().items():
            if text:
                start, end = (fact.start + at for at in tag.span(name))
                yield replace(
                    fact, start=start, end=end, text=text, kind=name.rstrip("_"), detail=""
                )
    elif fact.kind == "organisation" and "place" in wanted and fact.kind not in wanted:
        for entry in gazetteer().find(body := Words.of(fact.text)):
            town = body.fact(entry.first, entry.stop, "place")
            start, end = fact.start + town.start, fact.start + town.end
            yield replace(fact, start=start, end=end, text=town.text, kind="place")
    else:
        yield fact
