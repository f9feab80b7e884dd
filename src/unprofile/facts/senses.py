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


class VaguerWords(NamedTuple):
    """Words for each part of speech that a fact of this sense can be."""

    #: A countable noun, and an uncountable one.
    one: str = ""
    some: str = ""
    adjective: str = ""
    #: "_" stands for its object, if it takes one.
    verb: str = ""
    #: A clause that states only this about its author is left out, since a vague one says nothing.
    is_bare_trait: bool = False


def _trait(of_what: str) -> VaguerWords:
    return VaguerWords(f"person {of_what}", adjective=of_what, is_bare_trait=True)


_AFFECTED = VaguerWords(
    "person with a health condition", adjective="living with a health condition"
)
SENSES = {
    "health/condition": VaguerWords("health problem"),
    "health/medicine": VaguerWords("medication", "medication"),
    "health/substance": VaguerWords("substance"),
    "health/treatment": VaguerWords("treatment", "treatment"),
    "health/device": VaguerWords("medical aid"),
    "health/carer": VaguerWords("health professional"),
    "health/ward": VaguerWords("place of care"),
    "health/harm": VaguerWords("harmful act", "mistreatment", verb="hurt _"),
    "health/patient": _AFFECTED,
    "health/affected": _AFFECTED,
    "health/ill": VaguerWords(_AFFECTED.one, adjective="unwell"),
    "health/recovering": VaguerWords(adjective="well"),
    "health/harmful": VaguerWords(adjective="hurtful"),
    "health/hurt": VaguerWords(verb="hurt _"),
    "health/treat": VaguerWords(verb="treat _"),
    "health/suffer": VaguerWords(verb="have a health problem"),
    "job/title": VaguerWords("worker"),
    "job/field": VaguerWords("certain field"),
    "job/workplace": VaguerWords("certain workplace"),
    "job/student": VaguerWords("learner"),
    "job/school": VaguerWords("place of study"),
    "job/qualification": VaguerWords("qualification"),
    "job/change": VaguerWords("change at work"),
    "job/idle": VaguerWords(adjective="not working", verb="stop working"),
    "job/working": VaguerWords(adjective="working"),
    "job/dismiss": VaguerWords(verb="put _ out of work"),
    "job/leave": VaguerWords(adjective="not working", verb="stop working"),
    "job/work": VaguerWords(verb="work"),
    "identity/origin": _trait("of a certain background"),
    "identity/belief": _trait("of certain beliefs"),
    "identity/orientation": _trait("of a certain orientation"),
    "identity/language": VaguerWords("certain language"),
    "identity/creed": VaguerWords("certain outlook"),
    "identity/papers": VaguerWords("official status", "official status"),
    "money/sum": VaguerWords("certain amount"),
    "money/support": VaguerWords("payment", "financial support"),
    "money/debt": VaguerWords("financial commitment"),
    "money/savings": VaguerWords("fund", "money"),
    "money/hardship": VaguerWords("financial problem", "financial trouble"),
    "money/poor": VaguerWords(adjective="short of money"),
    "legal/matter": VaguerWords("legal matter"),
    "legal/custody": VaguerWords(some="legal trouble"),
    "legal/term": VaguerWords(some="some time"),
    "legal/accused": VaguerWords(adjective="in legal trouble"),
    "legal/prosecute": VaguerWords(verb="involve _ in a legal matter"),
    "legal/litigate": VaguerWords(verb="deal with a legal matter"),
    "gender/person": VaguerWords("person", is_bare_trait=True),
    "gender/sex": VaguerWords("person", adjective="of a certain gender", is_bare_trait=True),
    "gender/expecting": VaguerWords(adjective="expecting a child"),
    "gender/body": VaguerWords("personal matter"),
    "family/partner": VaguerWords("partner"),
    "family/relative": VaguerWords("relative"),
    "family/together": VaguerWords(adjective="in a relationship", verb="commit to _"),
    "family/apart": VaguerWords(adjective="separated", verb="part from _"),
    "family/single": VaguerWords(adjective="unattached"),
    "family/marry": VaguerWords(verb="commit to _"),
    "family/bond": VaguerWords("relationship"),
    "family/parting": VaguerWords("separation", verb="part from _"),
    "family/wedding": VaguerWords("celebration"),
}
PARTNER = SENSES["family/partner"]
#: A word that is not listed needs this score to count as a partner, since a wrong "my partner"
#: would make much of a text false.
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
# After one of these words, a listed word means something else or is no longer true.
_CHANGES_THE_SENSE = re.compile(r"\b(?:ex|former|retired|amateur|aspiring|future|student)\b")
#: What the rules for places, ages and dates write, and words that say no more than those.
_OTHER_WORDS = """city town region country place organisation organization university
    college school hospital company bank court adult young younger elderly child age birthday date
    time point commitment former spouse bereaved law engineering design trade part seeing
    promoted graduated graduation"""


def sense_of(fact: Fact) -> VaguerWords | None:
    """Return the vaguer words for a fact. The word lists are trusted before the tagger."""
    phrase = key_of(fact.text).removesuffix(" 's")
    if fact.kind in ("family", "gender", "job") and (listed := _listed_person(fact, phrase)):
        return listed
    if fact.kind == "family" and is_number(phrase):
        return SENSES["family/relative"]
    if fact.detail == "partner" and fact.score < _SURE_PARTNER:
        return None
    if fact.kind == "place":
        size = gazetteer().headings.get(phrase, "place").partition(" ")[0]
        return VaguerWords("region" if size in ("state", "area") else size)
    if fact.kind == "organisation":
        kinds = lexicon("organisations").headings
        named = [kinds[word] for word in phrase.split() if word in kinds]
        return VaguerWords(
            named[0 if " of " in phrase else -1].split()[1] if named else "organisation"
        )
    if field := field_of(fact):
        return VaguerWords(_WORKERS[field])
    is_sum = fact.kind == "money" and (not fact.detail or not re.search("[a-z]{2}", phrase))
    return SENSES.get("money/sum" if is_sum else f"{fact.kind}/{fact.detail}")


def _listed_person(fact: Fact, phrase: str) -> VaguerWords | None:
    person = people().get(phrase.removesuffix(" in law").rpartition(" ")[2])
    is_pet_name = person is not None and person.role == "child" and fact.detail == "partner"
    if person is None or person.role in ("person", "pet") or is_pet_name:
        return VaguerWords("bereaved person") if phrase.startswith("widow") and person else None
    if fact.kind == "job":
        return VaguerWords("homemaker") if person.role == "homemaker" else None
    if person.role == "partner" and re.match(r"(?:ex(?:es)?|former|first|then|late)\b", phrase):
        return VaguerWords("former partner")
    is_distant = "in law" in phrase or "step" in phrase or phrase.startswith(("half", "great"))
    return VaguerWords("relative" if is_distant else person.role)


def field_of(fact: Fact) -> str:
    """Return the field of a job title, if it is listed.

    "Night nurse" is looked up as "nurse" too.
    """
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
    # These few are not vague, since in capitals they can be facts, such as "IT" and "US".
    return frozenset(" ".join(wordings).split()) | FUNCTION_WORDS - {"it", "us", "me", "so", "i"}
