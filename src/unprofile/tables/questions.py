"""Tell when a turn is the bare answer to a question that asks for one personal thing."""

import re

from unprofile.facts.headings import Holds, holds_by_heading
from unprofile.facts.turns import BEFORE_CHARACTERS
from unprofile.text import english

_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|\n")
# Only these ask for a value. "Do you like your job?" and "How is your health?" don't.
_ASKING = re.compile(
    r"(?i)(?:(?:what|which)(?:['’]?s| is| was| are| were)|(?:tell|give|remind) (?:me|us)(?: of)?"
    r"|state|confirm|spell|say|ask|have|take|^\W*(?:and )?)"
    r" ?(?:your|his|her|their)(?: [\w'’]+['’]s)? (?P<thing>[\w -]{2,40})$"
    r"|\b(?P<whole>(?:how old|where|who do|when were|what|which) [\w '’-]{2,40})$"
)
_ASIDE = re.compile(
    r"(?i)(?:,? (?:please|now|then|again|currently|exactly|originally|at the moment|these days"
    r"|for (?:me|us|the \w+)|if you don['’]t mind(?: \w+){0,3})\b|, \S+(?: \S+)?(?=\W*$)|\W+$)"
)
_IN_OTHER_WORDS = {
    Holds.AGE: r"how old (?:are|were|is|was) .+|what age .+",
    Holds.TOWN: r"where (?:\w+ )?(?:do|did|does|are|were|is|was) \w+ "
    r"(?:live|living|born|based|grow up|(?:come )?from)|wh\w+ (?:town|city|village) .+",
    Holds.JOB: r"what (?:do|did|does) \w+ (?:do for (?:a living|work)|work as)|what job .+",
    Holds.NAME: r"what (?:is|was|are) (?:he|she|you|your \w+) called",
    Holds.IDENTITY: r"wh\w+ (?:religion|faith|nationality|ethnicity) .+",
}
_NO_VALUE = english.words(
    "yes yeah yep no nope ok okay sure sorry pardon why what nothing nowhere none retired here"
    " there right lol haha thanks guess depends"
)
_FILLING = english.words("a an the in at from near of and on upon um uh er erm hmm mm well oh")
_MAX_ANSWER_WORDS = 4


def asked_for(turn: str) -> Holds | None:
    """What the last sentence of a turn asks for, if that is one thing about a person."""
    sentence = _SENTENCE_END.split(turn[-BEFORE_CHARACTERS:].strip())[-1]
    asking = _ASKING.search(_ASIDE.sub("", sentence))
    if not asking or not (sentence.endswith("?") or asking.start() == 0):
        return None
    words = (asking["thing"] or asking["whole"]).lower()
    holds = next((h for h, cue in _IN_OTHER_WORDS.items() if re.fullmatch(cue, words)), None)
    # "What did you think of the doctor?" ends as a heading might, but it is not one.
    is_heading = len(words.split()) <= 3 if asking["thing"] else re.search(r" you\b", words[:16])
    if (
        not holds
        and is_heading
        and (asking["thing"] or holds_by_heading(words.split()[-1]) is None)
    ):
        holds = holds_by_heading(words)
    return holds if holds and holds.fact else None


def is_bare_answer(text: str, question: str) -> bool:
    """Whether all of the text is what was asked for: "Reading.", but not "I'd rather not say"."""
    if len(text.split(maxsplit=_MAX_ANSWER_WORDS)) > _MAX_ANSWER_WORDS or "?" in text:
        return False
    words = [word for word in re.findall(r"[^\W_]+", text) if word.lower() not in _FILLING]
    is_said = any(word.lower() in _NO_VALUE or _is_grammar(word) for word in words)
    return bool(words) and not is_said and asked_for(question) is not None


def _is_grammar(word: str) -> bool:
    lower = word.lower()
    is_name = word in ("Will", "May")
    return lower in english.FUNCTION_WORDS and not (is_name or lower in english.NUMBER_WORDS)
