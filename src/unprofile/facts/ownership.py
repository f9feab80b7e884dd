"""Whose trait a word is. It counts only as the author's, or that of someone close to them.

The patterns read `Analysis.before` and `Analysis.after`.
"""

import re
from enum import Enum
from functools import cache

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Lexicon, is_function_word, read_list, word_set


class Owner(Enum):
    AUTHOR = "author"
    CLOSE = "someone close"
    #: No subject is named, as in the survey answer "Nurse, 34, Leeds".
    UNSTATED = "unstated"


KIN_HEADINGS = (
    *("partner", "child", "children", "parent", "parents"),
    *("sibling", "siblings", "relative", "relatives"),
)
HEDGE = (
    r"(?:only|just|now|almost|nearly|about|also|still|currently|already|actually|both|all|really"
    r"|very|recently|basically|literally|technically|officially|finally|once|always|originally"
    r"|so|quite|pretty|then|later|previously|mostly|mainly|proudly|happily|openly|since)"
)
HEDGES = rf"(?:{HEDGE} ){{0,2}}"
_FRIENDS = (
    r"(?:friend|bestie|mate|roommate|flatmate|housemate|boss|colleague|family|\[family[^]]*])"
)
# In a record, the person that it is about stands where the author would.
_SUBJECT_OF_RECORD = (
    r"the (?:\w+ )?(?:applicant|claimant|participant|respondent|interviewee|patient)s?"
)
_COPULA = (
    rf"{HEDGES}(?:am|is|are|'s|was|were|(?:have|has|had|'s|'d) {HEDGES}(?:been|become)|became"
    r"|used to be|being|will be|got|grew up|(?:am|is|was|were) (?:raised|born|brought up)"
    r"|(?:am|is|are|'s|was) (?:training|studying) to (?:be|become)|feel like)"
)
_AUTHOR_IS = re.compile(
    rf"(?:\b(?:i|we) {_COPULA}|\^ (?:am|been|was|became|used to be|training to be)"
    r"|(?:\^|,|\b(?:and|but|of|about|love|hate|like|enjoy|miss|from|with|me|since)) being"
    r"|(?:\^|[,:(—-]|\b(?:speaking|but|and|so|because|me|that|even|tbh|honestly|especially)) as"
    r"|\b(?:work\w{0,3}|job|career|life|years|time|role|experience|employed|trained|training"
    r"|qualified|qualifying|retired|started|hired|identify|out|living|served|shifts?)"
    rf" (?:\w+ ){{0,4}}?as|\b(?:becoming|us|fellow)|\bmy (?:job|occupation|profession) is"
    r"|\^ (?:job|occupation|profession|role|gender|sex|religion|nationality|ethnicity) :) $"
)
_IS = re.compile(rf"(?:, )?(?:who )?{_COPULA} $")
_PARTNER_IS = re.compile(r"\b(?:married to|engaged to|dating) $")
_FIRST_PERSON = re.compile(r"\b(?:i|me|my|myself|we|our|us|as (?:someone|a person))\b")
_THIRD_PERSON = re.compile(r"\b(?:he|she|they|his|her|him|their)\b")

_JOINERS = frozenset([",", "and", "&", "n", "/", "but"])
_ARTICLES = frozenset(["a", "an", "the"])
_LINKING_VERBS = frozenset(["became", "become", "becoming", "fellow", "dating", "raised", "grew"])
_DESCRIBING_PARTICIPLES = re.compile(
    r"retired|qualified|registered|trained|licensed|certified|chartered|based|employed|aged|mixed"
    r"|experienced|working|practi[sc]ing|nursing|teaching|marketing|engineering|cleaning|red"
    r"|divorced|married|widowed|disabled|tired|stressed|exhausted|closeted|lapsed|med|ed"
)
_HEDGE = re.compile(HEDGE)
_NOT_THE_HEAD = re.compile(r"'s |(?:\w+ ){0,2}(?:fan|lover|geek|nerd|addict|snob|enthusiast)s? ")
_PHRASE_ENDS = re.compile(
    r"(?!(?:is|are|was|were|has|had|did|does|will|would|can|could|should|'s) )"
    r"(?:\W|\d|\w+ing |(?:based|born|aged|turned|myself|full|part|next|last) )"
)
_MAX_DESCRIPTION_WORDS = 12


def owner_of_description(analysis: Analysis, first: int, stop: int) -> Owner | None:
    """Whom the words describe, as in "I'm a tired nurse", "nurse here" or "my wife, a nurse"."""
    after = analysis.after(stop)
    if _NOT_THE_HEAD.match(after):
        return None
    start, has_article, is_listed = _description_start(analysis, first)
    # Only "I'm a nurse…" is safe whatever follows: not "I'm 34 and a nurse told me".
    before = analysis.before(start)
    is_subject = before == "^ being " and start == first and after.split()[0].endswith("s")
    if (is_listed or not has_article) and not (is_subject or ends_phrase(analysis, stop)):
        return None
    if _AUTHOR_IS.search(before):
        return Owner.AUTHOR
    if _PARTNER_IS.search(before):
        return Owner.CLOSE
    if copula := _IS.search(before):
        return (
            Owner.CLOSE
            if ends_in_someone_close(analysis, start, before[: copula.start()])
            else None
        )
    if before.endswith((", ", "( ")) and has_article and ends_phrase(analysis, stop):
        return Owner.CLOSE if ends_in_someone_close(analysis, start, before[:-2]) else None
    if before.endswith(("^ ", ": ")) or is_function_word(analysis.word(start - 1) or "a"):
        if after.startswith("here ") and "the" not in analysis.words[start:first]:
            return Owner.AUTHOR
    # "Currently a nurse" leaves out "I am"; "A nurse" may be anyone.
    if before == "^ " and (is_listed or not has_article or _HEDGE.fullmatch(analysis.words[start])):
        return Owner.UNSTATED
    return None


def _description_start(analysis: Analysis, first: int) -> tuple[int, bool, bool]:
    """Where the description opens, whether the last part has an article, and if it is a list."""
    start, has_article = _phrase_start(analysis, first)
    is_listed = False
    while first - start < _MAX_DESCRIPTION_WORDS and analysis.word(start - 1) in _JOINERS:
        joiner = start - 1 - (analysis.word(start - 2) == ",")
        if analysis.word(start) == "the" or not _is_trait_word(analysis.word(joiner - 1)):
            break
        earlier = _phrase_start(analysis, joiner - 1)[0]
        if analysis.word(earlier - 1) in ("my", "our"):
            break
        start, is_listed = earlier, True
    return start, has_article, is_listed


def _phrase_start(analysis: Analysis, first: int) -> tuple[int, bool]:
    start = first
    while first - start < 7 and _is_modifier(analysis, start - 1):
        start -= 1
    has_article = analysis.word(start - 1) in (*_ARTICLES, "his", "her", "their")
    if has_article:
        start -= 1
    elif any(_is_verb_form(word) for word in analysis.words[start:first]):
        return first, False
    while _HEDGE.fullmatch(analysis.word(start - 1)):
        start -= 1
    return start, has_article


def _is_modifier(analysis: Analysis, index: int) -> bool:
    word = analysis.word(index)
    if word == "at" and analysis.word(index - 1) == "stay":
        return True
    if word in ("only", "very", "it", "&") or word.startswith("["):
        return word != "it" or analysis.word(index - 1) in _ARTICLES
    return bool(word) and not is_function_word(word) and word not in _LINKING_VERBS


def _is_verb_form(word: str) -> bool:
    return word.endswith(("ing", "ed")) and not _DESCRIBING_PARTICIPLES.fullmatch(word)


def _is_trait_word(word: str) -> bool:
    return word[:1].isdigit() or word[:1] == "[" or word in _trait_words()


@cache
def _trait_words() -> frozenset[str]:
    """The words that traits end in."""
    lists = Lexicon(*map(read_list, ("jobs", "people", "identity")))
    phrases = [*lists.headings, *word_set("health", "adjective"), "old", "yo", "retired", "f", "m"]
    return frozenset(phrase.split()[-1] for phrase in phrases) - {"it", "one", "ones"}


def ends_phrase(analysis: Analysis, stop: int) -> bool:
    """Whether the description is over, or goes on to another trait: not "Italian food"."""
    word, after = analysis.word(stop), analysis.after(stop)
    if _PHRASE_ENDS.match(after):
        return True
    is_verb = word in ("is", "are", "was", "were", "has", "had", "did", "does", "will", "'s")
    if is_verb or word in word_set("jobs", "workplace", "field"):
        return False
    return is_function_word(word) or word in _trait_words() or word in ("person", "people")


def ends_in_someone_close(analysis: Analysis, index: int, context: str) -> bool:
    """Whether `context`, which stands before this word, ends in "my wife", "Tom" or the like."""
    if _someone_close(anchored=True).search(context):
        return True
    last = context.split()[-1]
    if last in ("he", "she", "they"):
        return _has_named_someone_close(analysis, index)
    is_titled = re.search(r"\b(?:mr|mrs|ms|miss|dr) (?:\S+ ){1,6}$", context)
    return bool(is_titled) or last in word_set("derived/names", "first") or last.startswith("[name")


def is_personal(analysis: Analysis, index: int) -> bool:
    """Whether the sentence has, so far, spoken of the author or someone close."""
    before = analysis.before(index)
    if _FIRST_PERSON.search(before) or _someone_close(anchored=False).search(before):
        return True
    return bool(_THIRD_PERSON.search(before)) and _has_named_someone_close(analysis, index)


def _has_named_someone_close(analysis: Analysis, index: int) -> bool:
    earlier = " ".join(analysis.words[max(0, index - 150) : index])
    return _someone_close(anchored=False).search(f"^ {earlier} ") is not None


@cache
def _someone_close(anchored: bool) -> re.Pattern[str]:
    kin = "|".join(sorted(map(re.escape, word_set("people", *KIN_HEADINGS))))
    person = (
        rf"(?:\b(?:my|our) (?:\w+ ){{0,4}}?(?:{kin}|{_FRIENDS}|\d+ ?yo|year old)"
        rf"|\b(?:hubby|hubs|wifey|dh|dw|dp|dd|ds|mum|mom|dad)|\^ (?:{kin})|\b{_SUBJECT_OF_RECORD}) "
    )
    # A name or a tag may follow: "my son, Tom," or "my wife (34)".
    tail = r"(?:(?:, )?(?!(?:and|but|it|that|this|there) )[\w\[\]]+ (?:, )?)?(?:\([^)]{1,12}\) )?$"
    return re.compile(person + tail if anchored else person)
