"""Merge ways of framing one statement: "I loved the soup", "The soup was great", "Great soup"."""

import re
from collections.abc import Callable

from unprofile.methods.neutral.persons import neutral_third_person, singular_first_person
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
    r"(?:^|(?<=[.?] ))(?:(?:I|We) (?:also )?|(?=Love))"
    rf"(?P<verb>(?i:{'|'.join(_VERDICTS)}))(?:(?<=ssed) (?:with|by)|(?<=nted) (?:with|by|in))? "
    rf"(?P<thing>it|(?:this|that|the|their|these|those)(?: {_WORD}){{1,5}}?)"
    r"(?P<place> here| there)?(?=\.(?: |$)|,? (?:and|but) (?:I|the|they|it) )",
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
_THING = rf"(?P<thing>{_WORD}(?: {_WORD}){{0,3}}?)(?: here)?"
_VERDICT_CLAUSES = [
    re.compile(pattern + r"(?P<joint>\.$|,? (?:and|but) |, )")
    for pattern in (
        rf"(?i:the |this |their |our )?{_THING} (?:is|was|are|were) {_QUALITIES}",
        rf"(?i:(?:(?:this|it) (?:is|was) |what )?an? |they have (?:an? )?)?{_QUALITIES} {_THING}",
    )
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
    bolder = [] if level == "standard" else [singular_first_person, neutral_third_person]
    return [restate_opinions, shorten_verdicts, *bolder]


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
        is_quoted = text.count('"', max(0, match.start() - 500), match.start()) % 2
        if not is_quoted and text.startswith(match[0], match.start()):
            edits.append(Edit(*match.span(), match[0], _capitalised(wording), REASON))
    return edits


def shorten_verdicts(text: str) -> list[Edit]:
    """Cut a text that is only a list of verdicts to the list. In running prose it would jar."""
    parts: list[str] = []
    position, uncapitalised = 0, text[:1].lower() + text[1:]
    while position < len(text):
        matches = (pattern.match(uncapitalised, position) for pattern in _VERDICT_CLAUSES)
        match = next((m for m in matches if m and _is_simple_thing(m["thing"].split())), None)
        if not match or len(parts) > 4:
            return []
        thing = match["thing"]
        opens_with_name = match.start("thing") == 0 and not english.is_common_word(thing.split()[0])
        if opens_with_name or not thing.islower():
            return []
        parts.append(f"{match['qualities']} {thing}{match['joint']}")
        position = match.end()
    wording = _capitalised("".join(parts))
    return [Edit(0, len(text), text, wording, REASON)] if wording != text else []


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
