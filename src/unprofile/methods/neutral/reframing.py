"""Merge ways of framing one statement: "I love the soup", "Great soup", "The soup is great"."""

import re
from collections.abc import Callable

from unprofile.methods.neutral.persons import (
    couple_as_we,
    neutral_third_person,
    singular_first_person,
)
from unprofile.text import english
from unprofile.text.edits import Edit
from unprofile.text.english import words
from unprofile.text.spans import prose_of

REASON = "framing"
_VERDICTS = {
    "love": "is great",
    "adore": "is great",
    "loved": "was great",
    "like": "is good",
    "liked": "was good",
    "enjoyed": "was good",
    "hate": "is terrible",
    "hated": "was terrible",
    "did not like": "was not good",
    "did not enjoy": "was not good",
    "was disappointed": "was disappointing",
    "were disappointed": "was disappointing",
    "am disappointed": "is disappointing",
    "was impressed": "was impressive",
    "were impressed": "was impressive",
    "was not impressed": "was not impressive",
    "were not impressed": "was not impressive",
}
_WORD = r"[A-Za-z][A-Za-z'-]{0,20}"
_OPINION = re.compile(
    r"(?:^|(?<=[.?] ))(?:I|We) (?:also )?"
    rf"(?P<verb>(?i:{'|'.join(_VERDICTS)}))(?:(?<=ssed) (?:with|by)|(?<=nted) (?:with|by|in))? "
    rf"(?P<thing>it|(?:this|that|the|their|these|those)(?: {_WORD}){{1,5}}?)"
    r"(?P<place> here| there)?(?P<too>(?: too)?)(?=\.(?: |$)|,? (?:and|but) (?:I|the|they|it) )",
    re.MULTILINE,
)
_EVALUATIVE = "|".join(
    sorted(
        words(
            "good great excellent amazing awesome wonderful fantastic outstanding fabulous "
            "superb terrific incredible phenomenal exceptional delicious tasty yummy nice lovely "
            "beautiful gorgeous cute friendly helpful attentive polite courteous professional "
            "knowledgeable fast quick prompt efficient clean fresh comfortable cozy fun pleasant "
            "reasonable decent perfect impressive bad poor terrible horrible awful disgusting "
            "gross rude slow dirty bland mediocre average disappointing overpriced "
            "unprofessional unfriendly tasteless "
        )
    )
)
_QUALITIES = rf"(?P<qualities>(?:{_EVALUATIVE})(?:(?:,|,? and) (?:{_EVALUATIVE})){{0,2}})"
_THING = rf"(?P<thing>{_WORD}(?: {_WORD}){{0,3}}?)(?P<place> here)?"
_VERDICT_CLAUSES = [
    re.compile(pattern + r"(?P<joint>\.$|,? (?:and|but) |, )")
    for pattern in (
        rf"(?P<lead>the |this |their |)(?!the ){_THING} (?P<verb>is|was|are|were) {_QUALITIES}",
        rf"(?:(?:this|it|i|we) (?P<verb>is|was|had) an? "
        rf"|what an? |an? |they have (?:an? )?)?(?P<lead>)"
        rf"{_QUALITIES} {_THING}",
    )
]
_SENTENCE = re.compile(r"(?:^|(?<=[.?] ))[A-Z][A-Za-z ,'-]{1,120}\.(?= |\r?$)", re.MULTILINE)
# Before a noun these may be verbs or parts of a name: "Clean kitchen.", "Fast food."
_AMBIGUOUS_OPENERS = words("clean perfect poor fast gross average prompt fresh quick slow dirty")
# "Good point." is a reply and not a verdict; "Coffee is bad." is about all coffee.
_REPLIES = words(
    "idea question point job work call try post move thinking advice answer catch find stuff news "
    "dog shot game choice plan story comment start sign timing riddance grief lord god heavens "
    "evening afternoon man read effort save guess touch joke bye dreams holidays"
)
ALWAYS_PARTICULAR = words("service staff prices portions atmosphere decor selection place food")
_OPENINGS = [
    (re.compile(pattern), subject)
    for subject, patterns in {
        "I": [
            r"(?:Will|Would) (?:not |never )?"
            r"(?:be back|be (?:com|go|return)ing|return|recommend|come back|go back)",
            r"(?:Cannot wait|Loved|Hated|Stopped (?:by|in)|Ordered|Tried) ",
            r"Love (?:this|it|the|their|these|that|how)\b",
        ],
        "This is the": [
            r"(?:Best|Worst) (?!of|wishes|regards|case|part|thing|to)(?:[a-zA-Z]+ ){1,3}"
            r"(?:in|ever|around|on|I)\b"
        ],
        "This is a": [
            rf"(?i:{_EVALUATIVE}) (?:place|spot|restaurant|hotel|store) (?:to|for|with) "
        ],
    }.items()
    for pattern in patterns
]
_NOT_A_THING = words(
    "man woman girl boy guy lady kid kids baby children people person fact way idea thought "
    "feeling same most best much hell fuck shit rest everything something anything things mine "
    "itself themselves whole entire only other overall first last ours one "
    "today tonight yesterday now again time times night day weekend morning life luck"
)


def reframings(level: str) -> list[Callable[[str], list[Edit]]]:
    if level == "light":
        return []
    framings = [complete_fragments, restate_opinions]
    if level == "standard":
        return list(framings)
    pronouns = [singular_first_person, neutral_third_person]
    # Last, or the partner whom "we" still includes would vanish into "I".
    return [*framings, *pronouns, *([couple_as_we] if level == "strong" else [])]


def restate_opinions(text: str) -> list[Edit]:
    """Say of the thing what the author said of their feeling for it."""
    edits = []
    for match in _OPINION.finditer(prose_of(text)):
        subject, place, verb = match["thing"], match["place"] or "", match["verb"].lower()
        determiner, *thing = subject.lower().split()
        if thing and (not _is_simple_thing(thing) or (determiner == "that" and len(thing) > 1)):
            continue
        verdict = _VERDICTS[verb]
        if thing and ("and" in thing or _is_plural(thing[-1])):
            verdict = verdict.replace("is ", "are ", 1).replace("was ", "were ", 1)
        wording = f"{subject}{place} {verdict}" if thing else f"{subject} {verdict}{place}"
        if _is_own_prose(text, match):
            edits.append(
                Edit(*match.span(), match[0], _capitalised(wording + match["too"]), REASON)
            )
    return edits


def complete_fragments(text: str) -> list[Edit]:
    """Give short verdicts one full form, and clipped sentences their subject."""
    edits = []
    for match in _SENTENCE.finditer(prose_of(text)):
        sentence = match[0]
        wording = _full_verdicts(sentence) or _with_subject(sentence) or sentence
        if wording != sentence and _is_own_prose(text, match):
            edits.append(Edit(*match.span(), sentence, wording, REASON))
    return edits


def _full_verdicts(sentence: str) -> str | None:
    parts: list[str] = []
    position, uncapitalised = 0, sentence[0].lower() + sentence[1:]
    while position < len(sentence):
        matches = (pattern.match(uncapitalised, position) for pattern in _VERDICT_CLAUSES)
        match = next((found for found in matches if found and _is_verdict(found)), None)
        if not match:
            return None
        thing = match["thing"].split()
        is_plural = "and" in thing or _is_plural(thing[-1])
        verbs = ("was", "were") if match["verb"] in ("was", "were", "had") else ("is", "are")
        verb = match["verb"] if match["lead"] else verbs[is_plural]
        lead = "this" if match["lead"] == "this " or thing == ["place"] else "the"
        subject = f"{lead} {match['thing']}{match['place'] or ''}"
        qualities = re.sub(r", (?=\w+$)", " and ", match["qualities"])
        parts.append(f"{subject} {verb} {qualities}{match['joint']}")
        position = match.end()
    joined = "".join(parts[:-2]) + re.sub(", $", " and ", "".join(parts[-2:-1])) + parts[-1]
    return _capitalised(joined)


def _is_verdict(match: re.Match[str]) -> bool:
    thing = match["thing"].split()
    if not match["thing"].islower() or not _is_simple_thing(thing):
        return False
    if match.start("qualities") < match.start("thing"):
        is_ambiguous = match["qualities"] in _AMBIGUOUS_OPENERS and thing[-1] != "service"
        has_adjective = not english.is_noun(thing[0]) and english.is_adjective(thing[0])
        return not is_ambiguous and not has_adjective and thing[-1] not in _REPLIES
    return bool(match["lead"]) or thing[-1] in ALWAYS_PARTICULAR


def _with_subject(sentence: str) -> str | None:
    for pattern, subject in _OPENINGS:
        has_own_verb = subject != "I" and not english.COPULAS.isdisjoint(sentence.split())
        if (match := pattern.match(sentence)) and not has_own_verb:
            rest = sentence[0].lower() + sentence[1:]
            if subject == "This is the" and _is_plural(match[0].split()[-2]):
                subject = "These are the"
            if subject.endswith(" a"):
                subject = subject[:-1] + english.article_for(rest)
            return f"{subject} {rest}"
    return None


def _is_own_prose(text: str, match: re.Match[str]) -> bool:
    """Whether a match in the prose holds no protected span and is not inside a quotation."""
    is_quoted = text.count('"', max(0, match.start() - 500), match.start()) % 2
    return not is_quoted and text.startswith(match[0], match.start())


def _capitalised(wording: str) -> str:
    return wording[:1].upper() + wording[1:]


def _is_simple_thing(phrase: list[str]) -> bool:
    """Adjectives and nouns alone: no clause, no person and no time."""
    barred = _NOT_A_THING | english.MID_ADVERBS | english.FUNCTION_WORDS
    if any(word in barred and word != "and" for word in phrase) or "and" in (phrase[0], phrase[-1]):
        return False
    if any(english.verb_tags(word) & {"VBD", "VBG"} for word in phrase[1:]):
        return False
    return english.is_noun(phrase[-1]) or not english.is_common_word(phrase[-1])


def _is_plural(noun: str) -> bool:
    lemmas = english.lemmas(noun).get("NOUN")
    return lemmas[0] != noun if lemmas else noun.endswith("s") and not noun.endswith(("ss", "us"))
