"""Conditions, medicines and treatments of the author or someone close."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context
from unprofile.facts.lists import Lexicon, is_function_word, is_ordinary, lexicon, words
from unprofile.facts.ownership import HEDGES, Owner, is_personal, owner_of_description
from unprofile.facts.recognisers.ages import NUMBER
from unprofile.result import Fact

_BEFORE_A_TOPIC = (
    "(?:book|article|film|documentary|paper|read|reading|study|essay|talk|podcast) (?:about|on)"
    "|(?:people|patients|children|kids) with|against|research|studying|causes?|prevents?|cures?"
    "|great|during|before|pre|post"
)
_AFTER_A_TOPIC = (
    "research|charity|charities|awareness|ward|unit|nurse|patients|society|uk|era|lockdown|pandemic"
    "|restrictions|rules|times|hit|vaccines?|season"
)
_LEAVES_OUT_I = (
    r"START(?: \w+ly| just| also| still)? (?:have|had|got|been|on|taking|take|diagnosed|living"
    r"|struggling|suffering|suffer|started|having|off|recovering|dealing)|(?:\d+|here) (?:,|with)"
)
_BEFORE_A_DEGREE = r"(?:did|doing|got|(?:finish|complet|earn|start)\w*) (?:my|his|her|their)|an"
_TAILS = words("disease syndrome disorder")
_SITES = words("breast lung skin bowel prostate ovarian cervical brain chronic rheumatoid")
# These are health words only in capitals, or as a diagnosis.
_EVERYDAY_WORDS = words("me add pots")
_MEDICAL_ENDING = re.compile("[a-z]{3,}(?:itis|osis|[ae]mia|algia|opathy|ectomy|plasty)")
_NO_CONDITIONS = words("imposter impostor stockholm last aged back early two three years boredom")
_CUES = _TAILS | words("diagnosed diagnosis allergic suffer suffers")
_ABSTAINING = words("sober clean sobriety")
_PERIOD = f"(?:{NUMBER}|a) (?:day|week|month|year|yr)s?"


def health_words() -> Lexicon:
    return lexicon("derived/health", "health")


def find_health(analysis: Analysis) -> Iterator[Fact]:
    yield from _listed(analysis)
    for index in analysis.places_of(_ABSTAINING):
        if _is_in_recovery(context := Context(analysis, index)):
            yield context.fact("health", "recovery")
    for index in analysis.places_of(_CUES):
        yield from _unlisted(analysis, index)
    for index, word in enumerate(analysis.words):
        if len(word) > 8 and not is_ordinary(word) and _MEDICAL_ENDING.fullmatch(word):
            if is_personal(context := Context(analysis, index)):
                yield context.fact("health", "unlisted")


def _listed(analysis: Analysis) -> list[Fact]:
    """Once a text tells of someone's health, the other conditions that it names tell of it too."""
    own, others = [], []
    for first, stop, phrase, heading in health_words().find(analysis):
        whole = Context(analysis, first, stop + (analysis.word(stop) in _TAILS))
        detail = "condition" if heading == "ambiguous" else heading
        fact = analysis.fact(first - (whole.previous in _SITES), whole.stop, "health", detail)
        if heading != "no condition" and _is_own(whole, phrase, heading):
            own.append(fact)
        elif heading in ("condition", "medicine", "treatment") and phrase != "covid":
            others.append(fact)
    return own + others if own else []


def _is_in_recovery(context: Context) -> bool:
    """As in "two years sober", but not "he was sober" or "it stayed clean for two days"."""
    if context.analysis.words[context.first] == "sobriety":
        return bool(context.follows(f"my|{_PERIOD} of"))
    if context.follows(_PERIOD):
        return is_function_word(context.next) or context.next == "today"
    is_said = context.follows(f"(?:i|START){HEDGES}(?: have)? (?:am|been|got)")
    return bool(is_said and context.precedes(f"(?:for )?{_PERIOD}|since"))


def _is_own(context: Context, phrase: str, heading: str) -> bool:
    analysis = context.analysis
    if phrase in _EVERYDAY_WORDS and not analysis.typed(context.first).isupper():
        if analysis.word(context.first - 2) != "diagnosed":
            return False
    if phrase == "ms" and context.follows(_BEFORE_A_DEGREE) and context.precedes("in|from|at"):
        return False
    if heading == "adjective":
        return _describes_someone(context, phrase)
    is_own = is_personal(context) or context.has_earlier(_LEAVES_OUT_I)
    if heading == "ambiguous":
        is_last = is_function_word(context.next) or context.precedes(r"last|\w+ (?:years|months)")
        is_had = context.follows("(?:have|has|had|got|my|his|her|their|'s|with|from)(?: an?)?")
        is_a_type = phrase.startswith("type") and context.follows("am|is|'s")
        if (
            phrase.startswith("type")
            and context.follows("START")
            and context.precedes("since|here")
        ):
            return True
        return bool(is_own and is_last and (is_had or is_a_type)) and context.next != "of"
    if context.follows(_BEFORE_A_TOPIC) or context.precedes(_AFTER_A_TOPIC):
        return False
    if phrase == "covid":
        return bool(context.follows("had|have|has|got|caught"))
    if context.follows("START"):
        return not context.precedes("is|are|was|can|affects|causes") or context.has_later("me|my")
    return is_own or context.has_later("i|me|my") or context.next == "here"


def _describes_someone(context: Context, adjective: str) -> bool:
    # "Blind to it" and "deaf as a post" are figures of speech.
    if adjective in ("blind", "deaf", "depressed") and context.precedes("to|as a|about|that|by|at"):
        return False
    if context.follows("my|our") and context.next in lexicon("people"):
        return True
    owner = owner_of_description(context)
    if owner is Owner.UNSTATED:
        return adjective not in ("blind", "alcoholic", "disabled", "depressed")
    return owner is not None


def _unlisted(analysis: Analysis, cue: int) -> Iterator[Fact]:
    """Conditions known by the words around them: "diagnosed with X", "X syndrome"."""
    if analysis.words[cue] in _TAILS:
        named = Context(analysis, cue - 1 - (analysis.word(cue - 1) == "'s"), cue + 1)
        if _may_name_a_condition(analysis.word(named.first)) and is_personal(named):
            yield named.fact("health", "condition")
        return
    first = stop = cue + 2 + (analysis.word(cue + 2) in ("a", "an"))
    while stop - first < 3 and _may_name_a_condition(analysis.word(stop)):
        stop += 1
    if first == stop or any(word in health_words() for word in analysis.words[first:stop]):
        return
    named = Context(analysis, first, stop)
    if named.follows("(?:diagnosed with|diagnosis of|allergic to|suffers? (?:from|with))(?: an?)?"):
        if is_personal(named) or named.has_earlier(_LEAVES_OUT_I):
            yield named.fact(
                "health", "allergen" if analysis.words[cue] == "allergic" else "condition"
            )


def _may_name_a_condition(word: str) -> bool:
    return not is_function_word(word) and word not in _NO_CONDITIONS
