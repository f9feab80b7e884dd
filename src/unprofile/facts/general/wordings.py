"""Vaguer words for each kind of fact, given only where they will be true and fit the sentence."""

import re
from collections.abc import Callable
from typing import NamedTuple

from unprofile.facts.analysis import Analysis
from unprofile.facts.general.context import Context, up_to
from unprofile.facts.general.details import years_in
from unprofile.facts.lists import is_function_word, lexicon
from unprofile.result import Fact
from unprofile.text.english import DETERMINERS
from unprofile.text.numbers import DECADES

OWNERS = ("my", "our", "your", "his", "her", "their", "'s")
KIN = {
    **{one: one for one in ("partner", "child", "parent", "sibling", "relative")},
    **{many: many for many in ("children", "parents", "siblings", "relatives")},
    "child by age": "child",
}
_PLAIN_FIELDS = (
    *("healthcare", "care", "education", "technology", "research", "finance", "retail"),
    *("hospitality", "transport", "public service", "media"),
)
_WORKERS = {field: f"{field} worker" for field in _PLAIN_FIELDS} | {
    "law": "legal worker",
    "engineering": "technical worker",
    "design": "creative worker",
    "a trade": "tradesperson",
}
PLACES = {
    **{size: size for size in ("city", "town", "region", "country")},
    "state": "US state",
    "country in Africa": "African country",
    "country in Asia": "Asian country",
    "country in Europe": "European country",
    "country in North America": "country in the Americas",
    "country in South America": "country in the Americas",
    "country in Oceania": "country in Oceania",
}
# "My boy" is as often a friend.
_UNSURE_KIN = ("eldest", "oldest", "youngest", "boy", "girl")
_NOT_YET_A_JOB = "student|trainee|apprentice|future|aspiring|amateur|wannabe|volunteer|hobby"
_NEW_CLAUSE = "END|(?:, )?(?:so|but|because|(?:and|,) (?:i|my|we|it|he|she))"


class FactPhrase(Context):
    """A fact, with the modifiers that go along with it."""

    def __init__(
        self, analysis: Analysis, first: int, stop: int, fact: Fact, is_list: bool
    ) -> None:
        super().__init__(analysis, first, stop)
        self.head = fact
        #: It stands for several facts of one kind, as "anxiety and IBS" does.
        self.is_list = is_list

    def word_before(self, distance: int) -> str:
        return self.analysis.word(self.first - distance)

    @property
    def is_whole(self) -> bool:
        """Whether no noun follows, as one does in "Leeds fan" or "cancer ward"."""
        if self.precedes(r"last|next|right|nights|days|full|part|\w+ing"):
            return True
        return self.next != "'s" and is_function_word(self.next)


class Wording(NamedTuple):
    """New words for a phrase, and for this many of the words before it."""

    text: str
    before: int = 0


def _instead_of_i_am(phrase: FactPhrase, words_between: int, predicate: str) -> Wording:
    size = words_between + (1 if phrase.word_before(words_between + 1) == "im" else 2)
    return Wording(f"{phrase.analysis.typed(phrase.first - size)[0]} {predicate}", size)


def _job(phrase: FactPhrase) -> Wording | None:
    field, title = phrase.head.detail, phrase.head.text.lower()
    if not phrase.is_whole or phrase.precedes("by trade"):
        return None
    if title.split()[0] == "teach" and phrase.previous == "i":
        return Wording("work in education")
    if field not in _WORKERS or re.search(_NOT_YET_A_JOB, title):
        return None
    if phrase.follows(r"work(?:s|ed|ing)? as an?"):
        return Wording(f"in {field}", before=2)
    if phrase.follows(r"i am an?"):
        if phrase.precedes(f"in|at|for|near|now|too|{_NEW_CLAUSE}"):
            if not phrase.precedes(r"for (?:\d+|\w+ years)"):
                return _instead_of_i_am(phrase, 1, f"work in {field}")
    # "The nurse here" is not the one healthcare worker here, and a job has no "of" as a title has.
    if phrase.previous in (*OWNERS, "the") or phrase.precedes(r"of [a-z]+"):
        return None
    return None if _WORKERS[field] == title else Wording(_WORKERS[field])


def _family(phrase: FactPhrase) -> Wording | None:
    word, vague, previous = phrase.head.text.lower(), KIN.get(phrase.head.detail), phrase.previous
    if word in ("married", "engaged"):
        is_said = phrase.follows(r"(?:am|is|are)")
        is_whole = phrase.precedes(r"END|,|and|with")
        return Wording("in a relationship") if is_said and is_whole else None
    if vague is None or word in _UNSURE_KIN or phrase.precedes("in law"):
        return None
    # "My kids dad" has lost its apostrophe, and "my children parent" would say nothing.
    if word.endswith("s") and phrase.next in lexicon("people"):
        return None
    if phrase.is_list:
        is_plural = vague in ("child", "parent", "sibling", "relative") and previous in OWNERS
        is_plural = is_plural and phrase.next != "'s"
        return Wording("children" if vague == "child" else f"{vague}s") if is_plural else None
    if word == "ex":
        return Wording("former partner") if previous in OWNERS else None
    if phrase.follows(f"(?:{'|'.join(OWNERS)}){up_to(3, 'and')}"):
        return Wording(vague)
    if previous in ("the", "me") and vague in ("partner", "parent"):
        return Wording(f"my {vague}", before=1)
    if is_function_word(previous) and previous not in DETERMINERS | {"whose", "whos"}:
        if vague in ("partner", "parent", "sibling", "relative", "child"):
            is_anothers = phrase.follows(r"(?:his|her|their|as|of)(?: \w+ and)?")
            return None if is_anothers else Wording(f"my {vague}")
    # "Two sons and a daughter" are not "two children and a child".
    is_part = phrase.precedes(r"(?:,|and) (?:an?|\d+|one|two|three)") or phrase.follows(
        r"(?:son|daughter|boy|girl|brother|sister)s? (?:,|and) \w+"
    )
    return None if is_part else Wording(vague)


def _gender(phrase: FactPhrase) -> Wording | None:
    detail = phrase.head.detail
    if not phrase.is_whole or phrase.previous == "the":
        return None
    if detail in ("parent", "partner", "sibling", "relative"):
        return Wording(detail)
    is_described = phrase.analysis.starts[phrase.first] < phrase.head.start
    is_said = is_described and phrase.follows(r"i am an?")
    return Wording("person") if is_said and detail in ("gendered", "sex") else None


def _age(phrase: FactPhrase) -> Wording | None:
    years = years_in(phrase.head.text)
    if phrase.head.detail != "years" or not phrase.is_whole:
        return None
    # A birthday is meant, or one age is set against another.
    if phrase.precedes(r"(?:next|in (?:a|\d+|two|three)|on|this|tomorrow|soon|today|too)"):
        return None
    stage = "a child" if years < 13 else "a teenager" if years < 20 else "an adult"
    if phrase.follows(r"i (?:am|was)"):
        return Wording(f"in my {DECADES[years // 10 * 10]}" if 20 <= years < 100 else stage)
    if phrase.follows("is|was|'s"):
        return Wording("young" if years < 13 else stage)
    return None


def _health(phrase: FactPhrase) -> Wording | None:
    detail = phrase.head.detail
    if detail == "adjective":
        is_said = phrase.follows(r"i am") and phrase.precedes(_NEW_CLAUSE)
        # "I'm depressed" may be a mood.
        if is_said and phrase.head.text.lower() not in ("depressed", "blind", "suicidal"):
            return _instead_of_i_am(phrase, 0, "have a health condition")
        return None
    degree = int(phrase.previous in ("severe", "mild", "bad", "terrible", "crippling"))
    previous = phrase.word_before(1 + degree)
    is_owned = previous in ("my", "his", "her", "their")
    if not phrase.is_whole:
        return None
    if detail == "medicine":
        is_taken = re.fullmatch(r"on|takes?|taking|took|prescribed|started", previous)
        is_plural = phrase.precedes(r"(?:are|were|have)")
        return Wording("medication") if (is_owned or is_taken) and not is_plural else None
    if detail == "treatment":
        is_undergone = re.fullmatch(r"on|having|had|through|start(?:s|ed)?|after", previous)
        return Wording("treatment") if is_undergone else None
    if detail != "condition":
        return None
    if is_owned or (previous in ("a", "an") and not phrase.is_list):
        is_plural = re.search(r"(?i:attack|migraine|seizure|allergie|stone)s$", phrase.head.text)
        return Wording(
            "health problems" if is_plural or phrase.is_list else "health problem", degree
        )
    if re.fullmatch(r"have|has|had|having|got|with|from|for|of|developed", previous):
        return Wording("health conditions" if phrase.is_list else "a health condition", degree)
    return None


def _place(phrase: FactPhrase) -> Wording | None:
    noun, article = PLACES.get(phrase.head.detail), int(phrase.previous == "the")
    link = phrase.word_before(1 + article)
    is_located = link in ("in", "near", "from", "to", "outside", "around", "visited", "visiting")
    is_listed = phrase.next == "," and phrase.analysis.is_capitalised(phrase.stop + 1)
    if noun is None or not is_located or not phrase.is_whole:
        return None
    if is_listed and phrase.analysis.word(phrase.stop + 1) != "i":
        return None
    return Wording(f"{'an' if noun[0] == 'A' else 'a'} {noun}", article)


def _organisation(phrase: FactPhrase) -> Wording | None:
    article = int(phrase.previous == "the")
    is_object = phrase.word_before(1 + article) in ("at", "for", "from", "to", "by", "with")
    is_known = phrase.head.detail.startswith(("a ", "an "))
    return (
        Wording(phrase.head.detail, article) if is_known and is_object and phrase.is_whole else None
    )


def _date(phrase: FactPhrase) -> Wording | None:
    years, previous = re.findall(r"\b(?:19|20)\d\d\b", phrase.head.text), phrase.previous
    if len(years) != 1 or previous not in ("in", "on", "since") or not phrase.is_whole:
        return None
    if phrase.precedes(r"(?:,|and|or|to|until|-|at) \d+"):
        return None
    if phrase.head.detail != "year":
        return Wording(f"in {years[0]}", before=1) if previous == "on" else Wording(years[0])
    is_plain_year = previous != "on" and phrase.head.text == years[0]
    return Wording(f"the {years[0][:3]}0s") if is_plain_year else None


WORDINGS: dict[str, Callable[[FactPhrase], Wording | None]] = {
    "job": _job,
    "family": _family,
    "gender": _gender,
    "age": _age,
    "health": _health,
    "place": _place,
    "organisation": _organisation,
    "date": _date,
}
