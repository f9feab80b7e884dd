"""Vaguer words for each kind of fact, given only where they will be true and fit the sentence."""

import re
from collections.abc import Callable
from typing import NamedTuple

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import is_function_word
from unprofile.facts.recognisers.ages import DECADES, years_in
from unprofile.result import Fact

OWNERS = ("my", "our", "his", "her", "their", "'s")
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
_NEW_CLAUSE = r"\$|(?:, )?(?:so|but|because|(?:and|,) (?:i|my|we|it|he|she)) "


class FactPhrase(NamedTuple):
    """A fact with the modifiers that go along with it: the words `first:stop`."""

    analysis: Analysis
    fact: Fact
    first: int
    stop: int
    #: It stands for several facts of one kind, as "anxiety and IBS" does.
    is_list: bool = False
    #: Other facts were left out before it, as "34-year-old" before "man".
    is_described: bool = False

    @property
    def before(self) -> str:
        return self.analysis.before(self.first)

    @property
    def after(self) -> str:
        return self.analysis.after(self.stop)

    def previous(self, distance: int = 1) -> str:
        return self.analysis.word(self.first - distance)

    @property
    def is_whole(self) -> bool:
        """Whether no noun follows, as one does in "Leeds fan" or "cancer ward"."""
        word = self.analysis.word(self.stop)
        is_time = word in ("last", "next", "right", "nights", "days", "full", "part")
        return word != "'s" and (is_function_word(word or ".") or is_time or word.endswith("ing"))


class Wording(NamedTuple):
    """New words for a phrase, and for this many of the words before it."""

    text: str
    before: int = 0


def _instead_of_i_am(phrase: FactPhrase, words_between: int, predicate: str) -> Wording:
    size = words_between + (1 if phrase.previous(words_between + 1) == "im" else 2)
    return Wording(f"{phrase.analysis.typed(phrase.first - size)[0]} {predicate}", size)


def _job(phrase: FactPhrase) -> Wording | None:
    field, title = phrase.fact.detail, phrase.fact.text.lower()
    if not phrase.is_whole or phrase.after.startswith("by trade"):
        return None
    if field == "teaching" and title.split()[0] == "teach":
        return Wording("work in education")
    if field not in _WORKERS or re.search("student|trainee|apprentice", title):
        return None
    if re.search(r"\bwork(?:s|ed|ing)? as an? $", phrase.before):
        return Wording(f"in {field}", before=2)
    if re.search(r"\bi am an? $", phrase.before):
        if re.match(rf"(?:in|at|for|near|now|too) |{_NEW_CLAUSE}", phrase.after):
            if not re.match(r"for (?:\d|\w+ years)", phrase.after):
                return _instead_of_i_am(phrase, 1, f"work in {field}")
    # "The nurse here" is not the one healthcare worker here, and a job has no "of" as a title has.
    if phrase.previous() in (*OWNERS, "the") or re.match(r"of \D", phrase.after):
        return None
    return None if _WORKERS[field] == title else Wording(_WORKERS[field])


def _family(phrase: FactPhrase) -> Wording | None:
    word, vague, previous = phrase.fact.text.lower(), KIN.get(phrase.fact.detail), phrase.previous()
    if word in ("married", "engaged"):
        is_said = re.search(r"\b(?:am|is|are) $", phrase.before)
        is_whole = re.match(r"[$,]|(?:and|with) ", phrase.after)
        return Wording("in a relationship") if is_said and is_whole else None
    if vague is None or word in ("eldest", "oldest", "youngest") or phrase.after[:6] == "in law":
        return None
    if phrase.is_list:
        is_plural = vague in ("child", "parent", "sibling", "relative") and previous in OWNERS
        return Wording("children" if vague == "child" else f"{vague}s") if is_plural else None
    if word == "ex":
        return Wording("former partner") if previous in OWNERS else None
    if re.search(r"(?:\b(?:my|our|his|her|their)|'s) (?:(?!and )\w+ ){0,3}$", phrase.before):
        return Wording(vague)
    if previous in ("the", "me") and vague in ("partner", "parent"):
        return Wording(f"my {vague}", before=1)
    if is_function_word(previous or ".") and previous not in ("a", "an", "the", "no"):
        if vague in ("partner", "parent", "sibling", "relative", "child"):
            is_anothers = re.search(r"\b(?:his|her|their|as|of) (?:\w+ and )?$", phrase.before)
            return None if is_anothers else Wording(f"my {vague}")
    # "Two sons and a daughter" are not "two children and a child".
    is_part = re.match(r"(?:,|and) (?:an?|\d|one|two|three) ", phrase.after) or re.search(
        r"(?:son|daughter|boy|girl|brother|sister)s? (?:,|and) \w+ $", phrase.before
    )
    return None if is_part else Wording(vague)


def _gender(phrase: FactPhrase) -> Wording | None:
    detail = phrase.fact.detail
    if not phrase.is_whole or phrase.previous() == "the":
        return None
    if detail in ("parent", "partner", "sibling", "relative"):
        return Wording(detail)
    is_said = phrase.is_described and re.search(r"\bi am an? $", phrase.before)
    return Wording("person") if is_said and detail in ("gendered", "sex") else None


def _age(phrase: FactPhrase) -> Wording | None:
    years = years_in(phrase.fact.text)
    if phrase.fact.detail != "years" or years is None or not phrase.is_whole:
        return None
    # A birthday is meant, or one age is set against another.
    if re.match(r"(?:next|in (?:a|\d|two|three)|on|this|tomorrow|soon|today|too) ", phrase.after):
        return None
    stage = "a child" if years < 13 else "a teenager" if years < 20 else "an adult"
    if re.search(r"\bi (?:am|was) $", phrase.before):
        return Wording(f"in my {DECADES[years // 10 * 10]}" if 20 <= years < 100 else stage)
    if re.search(r"(?:\b(?:is|was)|'s) $", phrase.before):
        return Wording("young" if years < 13 else stage)
    return None


def _health(phrase: FactPhrase) -> Wording | None:
    detail = phrase.fact.detail
    if detail == "adjective":
        is_said = re.search(r"\bi am $", phrase.before) and re.match(_NEW_CLAUSE, phrase.after)
        # "I'm depressed" may be a mood.
        if is_said and phrase.fact.text.lower() not in ("depressed", "blind", "suicidal"):
            return _instead_of_i_am(phrase, 0, "have a health condition")
        return None
    degree = int(phrase.previous() in ("severe", "mild", "bad", "terrible", "crippling"))
    previous = phrase.previous(1 + degree)
    is_owned = previous in ("my", "his", "her", "their")
    if not phrase.is_whole:
        return None
    if detail == "medicine":
        is_taken = re.fullmatch(r"on|takes?|taking|took|prescribed|started", previous)
        is_plural = re.match(r"(?:are|were|have) ", phrase.after)
        return Wording("medication") if (is_owned or is_taken) and not is_plural else None
    if detail == "treatment":
        is_undergone = re.fullmatch(r"on|having|had|through|start(?:s|ed)?|after", previous)
        return Wording("treatment") if is_undergone else None
    if detail != "condition":
        return None
    if is_owned or (previous in ("a", "an") and not phrase.is_list):
        is_plural = re.search(r"(?i:attack|migraine|seizure|allergie|stone)s$", phrase.fact.text)
        return Wording(
            "health problems" if is_plural or phrase.is_list else "health problem", degree
        )
    if re.fullmatch(r"have|has|had|having|got|with|from|for|of|developed", previous):
        return Wording("health conditions" if phrase.is_list else "a health condition", degree)
    return None


def _place(phrase: FactPhrase) -> Wording | None:
    noun, article = PLACES.get(phrase.fact.detail), int(phrase.previous() == "the")
    link = phrase.previous(1 + article)
    is_located = link in ("in", "near", "from", "to", "outside", "around", "visited", "visiting")
    is_listed = phrase.after.startswith(", ") and phrase.analysis.is_capitalised(phrase.stop + 1)
    if noun is None or not is_located or not phrase.is_whole:
        return None
    if is_listed and phrase.analysis.word(phrase.stop + 1) != "i":
        return None
    return Wording(f"{'an' if noun[0] == 'A' else 'a'} {noun}", article)


def _organisation(phrase: FactPhrase) -> Wording | None:
    article = int(phrase.previous() == "the")
    is_object = phrase.previous(1 + article) in ("at", "for", "from", "to", "by", "with")
    is_known = phrase.fact.detail.startswith(("a ", "an "))
    return (
        Wording(phrase.fact.detail, article) if is_known and is_object and phrase.is_whole else None
    )


def _date(phrase: FactPhrase) -> Wording | None:
    years, previous = re.findall(r"\b(?:19|20)\d\d\b", phrase.fact.text), phrase.previous()
    if len(years) != 1 or previous not in ("in", "on", "since") or not phrase.is_whole:
        return None
    if re.match(r"(?:,|and|to|until|-) \d|at \d", phrase.after):
        return None
    if phrase.fact.detail != "year":
        return Wording(f"in {years[0]}", before=1) if previous == "on" else Wording(years[0])
    is_plain_year = previous != "on" and phrase.fact.text == years[0]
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
