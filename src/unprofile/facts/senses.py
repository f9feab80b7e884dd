"""The vaguer words for each sense that the tagger knows. training/SENSES.md defines the senses."""

import re
from functools import cache
from itertools import chain
from typing import NamedTuple

from unprofile.facts.lists import gazetteer, key_of, lexicon
from unprofile.facts.terms import TERM
from unprofile.options import CONTACT_KINDS
from unprofile.text.english import FUNCTION_WORDS, lemmas
from unprofile.text.fact import Fact
from unprofile.text.numbers import is_number
from unprofile.text.people import KIN, people


class Sense(NamedTuple):
    """Words for each part of speech that a fact of this sense can be."""

    #: A noun that is counted, and one that is not.
    one: str = ""
    some: str = ""
    adjective: str = ""
    #: "_" stands for its object, if it takes one.
    verb: str = ""
    #: A clause that says only this of its author says nothing once it is vague.
    is_bare_trait: bool = False


def _trait(of_what: str) -> Sense:
    return Sense(f"person {of_what}", adjective=of_what, is_bare_trait=True)


_AFFECTED = Sense("person with a health condition", adjective="living with a health condition")
SENSES = {
    "health/condition": Sense("health problem"),
    "health/medicine": Sense("medication", "medication"),
    "health/substance": Sense("substance"),
    "health/treatment": Sense("treatment", "treatment"),
    "health/device": Sense("medical aid"),
    "health/carer": Sense("health professional"),
    "health/ward": Sense("place of care"),
    "health/harm": Sense("harmful act", "mistreatment", verb="hurt _"),
    "health/patient": _AFFECTED,
    "health/affected": _AFFECTED,
    "health/ill": Sense(_AFFECTED.one, adjective="unwell"),
    "health/recovering": Sense(adjective="well"),
    "health/harmful": Sense(adjective="hurtful"),
    "health/hurt": Sense(verb="hurt _"),
    "health/treat": Sense(verb="treat _"),
    "health/suffer": Sense(verb="have a health problem"),
    "job/title": Sense("worker"),
    "job/field": Sense("certain field"),
    "job/workplace": Sense("certain workplace"),
    "job/student": Sense("learner"),
    "job/school": Sense("place of study"),
    "job/qualification": Sense("qualification"),
    "job/change": Sense("change at work"),
    "job/idle": Sense(adjective="not working", verb="stop working"),
    "job/working": Sense(adjective="working"),
    "job/dismiss": Sense(verb="put _ out of work"),
    "job/leave": Sense(adjective="not working", verb="stop working"),
    "job/work": Sense(verb="work"),
    "identity/origin": _trait("of a certain background"),
    "identity/belief": _trait("of certain beliefs"),
    "identity/orientation": _trait("of a certain orientation"),
    "identity/language": Sense("certain language"),
    "identity/creed": Sense("certain outlook"),
    "identity/papers": Sense("official status", "official status"),
    "money/sum": Sense("certain amount"),
    "money/support": Sense("payment", "financial support"),
    "money/debt": Sense("financial commitment"),
    "money/savings": Sense("fund", "money"),
    "money/hardship": Sense("financial problem", "financial trouble"),
    "money/poor": Sense(adjective="short of money"),
    "legal/matter": Sense("legal matter"),
    "legal/custody": Sense(some="legal trouble"),
    "legal/term": Sense(some="some time"),
    "legal/accused": Sense(adjective="in legal trouble"),
    "legal/prosecute": Sense(verb="involve _ in a legal matter"),
    "legal/litigate": Sense(verb="deal with a legal matter"),
    "gender/person": Sense("person", is_bare_trait=True),
    "gender/sex": Sense("person", adjective="of a certain gender", is_bare_trait=True),
    "gender/expecting": Sense(adjective="expecting a child"),
    "gender/body": Sense("personal matter"),
    "family/partner": Sense("partner"),
    "family/relative": Sense("relative"),
    "family/together": Sense(adjective="in a relationship", verb="commit to _"),
    "family/apart": Sense(adjective="separated", verb="part from _"),
    "family/single": Sense(adjective="unattached"),
    "family/marry": Sense(verb="commit to _"),
    "family/bond": Sense("relationship"),
    "family/parting": Sense("separation", verb="part from _"),
    "family/wedding": Sense("celebration"),
}
PARTNER = SENSES["family/partner"]
#: A partner who is none would make much of a text false, so an unlisted word needs this score.
_SURE_PARTNER = 0.7
_FIELDS = (
    *("healthcare", "care", "education", "technology", "research", "finance", "retail"),
    *("hospitality", "transport", "public service", "media"),
)
_WORKERS = {field: f"{field} worker" for field in _FIELDS} | {
    "law": "legal worker",
    "engineering": "technical worker",
    "design": "creative worker",
    "a trade": "tradesperson",
}
# Before one of these a listed word means something else, or is no longer true.
_CHANGES_THE_SENSE = re.compile(r"\b(?:ex|former|retired|amateur|aspiring|future|student)\b")
#: What the rules for places, ages and dates write, and words that say no more than those.
_OTHER_WORDS = """city town region country place organisation organization university
    college school hospital company bank court adult young younger elderly child age birthday date
    time point commitment former spouse bereaved law engineering design trade part seeing
    promoted graduated graduation"""


def sense_of(fact: Fact) -> Sense | None:
    """The lists know their own words better than the tagger does."""
    phrase = key_of(fact.text).removesuffix(" 's")
    if fact.kind in ("family", "gender", "job") and (listed := _listed_person(fact, phrase)):
        return listed
    if fact.kind == "family" and is_number(phrase):
        return SENSES["family/relative"]
    if fact.detail == "partner" and fact.score < _SURE_PARTNER:
        return None
    if fact.kind == "place":
        size = gazetteer().headings.get(phrase, "place").partition(" ")[0]
        return Sense("region" if size in ("state", "area") else size)
    if fact.kind == "organisation":
        kinds = lexicon("organisations").headings
        named = [kinds[word] for word in phrase.split() if word in kinds]
        return Sense(named[0 if " of " in phrase else -1].split()[1] if named else "organisation")
    if field := field_of(fact):
        return Sense(_WORKERS[field])
    is_sum = fact.kind == "money" and (not fact.detail or not re.search("[a-z]{2}", phrase))
    return SENSES.get("money/sum" if is_sum else f"{fact.kind}/{fact.detail}")


def _listed_person(fact: Fact, phrase: str) -> Sense | None:
    person = people().get(phrase.removesuffix(" in law").rpartition(" ")[2])
    is_pet_name = person is not None and person.role == "child" and fact.detail == "partner"
    if person is None or person.role in ("person", "pet") or is_pet_name:
        return Sense("bereaved person") if phrase.startswith("widow") and person else None
    if fact.kind == "job":
        return Sense("homemaker") if person.role == "homemaker" else None
    if person.role == "partner" and re.match(r"(?:ex(?:es)?|former|first|then|late)\b", phrase):
        return Sense("former partner")
    is_distant = "in law" in phrase or "step" in phrase or phrase.startswith(("half", "great"))
    return Sense("relative" if is_distant else person.role)


def field_of(fact: Fact) -> str:
    """The field of a job's title, where the list has it. A night nurse is a nurse."""
    words = key_of(fact.text).split()
    if fact.kind != "job" or fact.detail not in ("title", "") or len(words) > 4:
        return ""
    fields = (lexicon("jobs").headings.get(" ".join(words[at:])) for at in range(len(words)))
    field = next(filter(None, fields), "")
    return field if field in _WORKERS and not _CHANGES_THE_SENSE.search(fact.text.lower()) else ""


def is_partner(fact: Fact) -> bool:
    sense = sense_of(fact) if fact.kind == "family" else None
    return sense is not None and sense.one.endswith(PARTNER.one)


def is_relative(fact: Fact) -> bool:
    sense = sense_of(fact) if fact.kind == "family" else None
    return sense is not None and sense.one in KIN


def is_vague(fact: Fact) -> bool:
    """Whether it says no more than the words that hiding writes."""
    vague = _vague_words()
    if fact.kind in (*CONTACT_KINDS, "url", "name", "id", "secret") or fact.detail == TERM:
        return False
    return all(
        word in vague or not vague.isdisjoint(chain(*lemmas(word).values()))
        for word in key_of(fact.text).split()
        if word != "'s" and not re.fullmatch(r"\d{3}0s", word)
    )


@cache
def _vague_words() -> frozenset[str]:
    wordings = [wording for sense in SENSES.values() for wording in sense[:4]]
    wordings += [*_WORKERS.values(), *KIN, "homemaker people", _OTHER_WORDS]
    # In capitals, "IT" and "US" are facts.
    return frozenset(" ".join(wordings).split()) | FUNCTION_WORDS - {"it", "us", "me", "so", "i"}
