"""Whose trait a word is. It counts only as the author's, or that of someone close to them."""

import re
from enum import Enum
from functools import cache

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import WORD, Context, says, up_to
from unprofile.facts.lists import Lexicon, is_function_word, read_list, word_set, words


class Owner(Enum):
    AUTHOR = "author"
    CLOSE = "someone close"
    #: No subject is named, as in the survey answer "Nurse, 34, Leeds".
    UNSTATED = "unstated"


KIN_HEADINGS = (
    *("partner", "child", "children", "parent", "parents"),
    *("sibling", "siblings", "relative", "relatives"),
)
_HEDGE = (
    "only|just|now|almost|nearly|about|also|still|currently|already|actually|both|all|really|very"
    "|recently|basically|literally|technically|officially|finally|once|always|originally|so|quite"
    "|pretty|then|later|previously|mostly|mainly|proudly|happily|openly|since"
)
#: In a question, words such as "only just", each after its space.
HEDGES = f"(?: (?:{_HEDGE})){{0,2}}"
FIRST_PERSON = "i|me|my|myself|we|our|us"

_COPULA = (
    f"am|is|are|'s|was|were|became|being|will be|used to be|got|grew up|feel like"
    f"|(?:have|has|had|'s|'d){HEDGES} (?:been|become)"
    f"|(?:am|is|was|were) (?:raised|born|brought up)"
    f"|(?:am|is|are|'s|was) (?:re)?(?:training|studying) to (?:be|become)"
)
_WORK_OR_LIFE = (
    r"work\w{0,3}|job|career|life|years?|time|role|experience|employed|trained|training|qualified"
    r"|qualifying|retired|started|hired|identify|out|living|served|shifts?|freelanc\w+"
)
_AUTHOR_IS = "|".join(
    [
        f"(?:i|we){HEDGES} (?:{_COPULA})",
        "START (?:am|was|became|used to be|training to be)",
        f"(?:START|[,:(—-]|so|but|anyway){HEDGES} been",
        "(?:START|,|and|but|of|about|love|hate|like|enjoy|miss|from|with|me|since) being",
        "(?:START|[,:(—-]|speaking|but|and|so|because|me|that|even|tbh|honestly|especially) as",
        f"(?:{_WORK_OR_LIFE}){up_to(4)} as",
        "becoming|us|fellow|me ,|my (?:job|occupation|profession) is",
        "START (?:job|occupation|profession|role|work|gender|sex|religion|nationality|ethnicity) :",
    ]
)
_FRIENDS = r"friend|bestie|mate|roommate|flatmate|housemate|boss|colleague|family|\[family[ \d]*\]"
# In a record, the person that it is about stands where the author would.
_SUBJECT_OF_RECORD = (
    f"the{up_to(1)} (?:applicant|claimant|participant|respondent|interviewee|patient)s?"
)
# A name or a tag may follow: "my son, Tom," or "my wife (34)".
_APPOSITION = (
    rf"(?:(?: ,)? (?!(?:and|but|it|that|this|there) ){WORD}(?: ,)?)?(?: \([^)]{{1,12}}\))?"
)

_JOINERS = words(", and & n / but")
_ARTICLES = words("a an the his her their")
_LINKING_VERBS = words("became become becoming fellow dating raised grew")
_FINITE_VERBS = words("is are was were has had did does will would can could should 's")
_DESCRIBING_PARTICIPLES = re.compile(
    "retired|qualified|registered|trained|licensed|certified|chartered|based|employed|aged|mixed"
    "|experienced|working|practi[sc]ing|nursing|teaching|marketing|engineering|cleaning|divorced"
    "|married|widowed|disabled|tired|stressed|exhausted|closeted|lapsed|recovering|red|med|ed"
)
_MAX_DESCRIPTION_WORDS = 12
_MAX_MODIFIERS = 7
# How far back "she" may look for "my sister".
_PRONOUN_REACH = 150


def owner_of_description(context: Context) -> Owner | None:
    """Whom the words describe, as in "I'm a tired nurse", "nurse here" or "my wife, a nurse"."""
    if context.precedes(r"'s|(?:\w+ ){0,2}(?:fan|lover|geek|nerd|addict|snob|enthusiast)s?"):
        return None
    analysis = context.analysis
    start, has_article, is_listed = _description_start(analysis, context.first)
    description = Context(analysis, start, context.stop)
    # Only "I'm a nurse…" is safe whatever follows: not "I'm 34 and a nurse told me".
    if (is_listed or not has_article) and not ends_phrase(context):
        is_subject = description.follows("START being") and context.next.endswith("s")
        return Owner.AUTHOR if is_subject else None
    if description.follows(_AUTHOR_IS):
        return Owner.AUTHOR
    if description.follows("married to|engaged to|dating"):
        return Owner.CLOSE
    link = description.follows(f"(?:, )?(?:who )?(?:(?:{_HEDGE}) )?(?:{_COPULA})")
    if link is None and has_article and ends_phrase(context):
        link = description.follows("[,(]")
    if link and ends_in_someone_close(description, description.before[: link.start()]):
        return Owner.CLOSE
    if context.precedes("here") and analysis.word(start) != "the":
        return Owner.AUTHOR if is_function_word(description.previous) and not link else None
    # "Currently a nurse" leaves out "I am"; "A nurse" may be anyone.
    is_fragment = is_listed or not has_article or re.fullmatch(_HEDGE, analysis.word(start))
    return Owner.UNSTATED if is_fragment and description.follows("START") else None


def _description_start(analysis: Analysis, first: int) -> tuple[int, bool, bool]:
    """Where the description opens, whether its last part has an article, and if it is a list."""
    start, has_article = _phrase_start(analysis, first)
    is_listed = False
    while first - start < _MAX_DESCRIPTION_WORDS and analysis.word(start - 1) in _JOINERS:
        joiner = start - 1 - (analysis.word(start - 2) == ",")
        if analysis.word(start) == "the" or not _is_trait_word(analysis.word(joiner - 1)):
            break
        earlier, _ = _phrase_start(analysis, joiner - 1)
        if analysis.word(earlier - 1) in ("my", "our"):
            break
        start, is_listed = earlier, True
    return start, has_article, is_listed


def _phrase_start(analysis: Analysis, first: int) -> tuple[int, bool]:
    start = first
    while first - start < _MAX_MODIFIERS and _is_modifier(analysis, start - 1):
        start -= 1
    has_article = analysis.word(start - 1) in _ARTICLES
    if has_article:
        start -= 1
    elif any(map(_is_verb_form, analysis.words[start:first])):
        return first, False
    while first - start < _MAX_DESCRIPTION_WORDS and re.fullmatch(_HEDGE, analysis.word(start - 1)):
        start -= 1
    return start, has_article


def _is_modifier(analysis: Analysis, index: int) -> bool:
    word, previous = analysis.word(index), analysis.word(index - 1)
    if (previous, word) in (("stay", "at"), ("an", "it")) or word in ("only", "very", "&"):
        return True
    return word.startswith("[") or not (is_function_word(word) or word in _LINKING_VERBS)


def _is_verb_form(word: str) -> bool:
    return word.endswith(("ing", "ed")) and not _DESCRIBING_PARTICIPLES.fullmatch(word)


def _is_trait_word(word: str) -> bool:
    return word[:1].isdigit() or word[:1] == "[" or word in _trait_words()


@cache
def _trait_words() -> frozenset[str]:
    """The words that traits end in."""
    lists = Lexicon(*map(read_list, ("jobs", "people", "identity")))
    phrases = [*lists.headings, *word_set("health", "adjective"), *words("old yo retired f m")]
    return frozenset(phrase.split()[-1] for phrase in phrases) - words("it one ones")


def ends_phrase(context: Context) -> bool:
    """Whether the description is over, or goes on to another trait: not "Italian food"."""
    word = context.next
    if context.precedes(r"\d\w*|\w+ing|based|born|aged|turned|full|part|next|last|person|people"):
        return True
    if word in _FINITE_VERBS or word in word_set("jobs", "workplace", "field") - {"it"}:
        return False
    return is_function_word(word) or word in _trait_words()


def ends_in_someone_close(context: Context, subject: str) -> bool:
    """Whether `subject`, the start of `context.before`, ends in "my wife", "Tom" or the like."""
    if says(subject, f"(?:{_someone_close()}){_APPOSITION}"):
        return True
    if says(subject, "he|she|they"):
        return _has_named_someone_close(context)
    if says(subject, r"(?:mr|mrs|ms|miss|dr)(?: \S+){1,6}|\[name[ \d]*\]"):
        return True
    return subject.rstrip().rpartition(" ")[2] in word_set("derived/names", "first")


def is_personal(context: Context) -> bool:
    """Whether the sentence has, so far, spoken of the author or someone close."""
    if context.has_earlier(f"{FIRST_PERSON}|as (?:someone|a person)|{_someone_close()}"):
        return True
    return context.has_earlier("he|she|they|his|her|him|their") and _has_named_someone_close(
        context
    )


def _has_named_someone_close(context: Context) -> bool:
    earlier = context.analysis.words[max(0, context.first - _PRONOUN_REACH) : context.first]
    return re.search(f" (?:{_someone_close()}) ", f" START {' '.join(earlier)} ") is not None


@cache
def _someone_close() -> str:
    kin = "|".join(sorted(word_set("people", *KIN_HEADINGS)))
    return (
        rf"(?:my|our){up_to(4)} (?:{kin}|{_FRIENDS}|\d+ ?yo|year old)|(?:START|,) (?:{kin})"
        f"|hubby|hubs|wifey|dh|dw|dp|dd|ds|mum|mom|dad|{_SUBJECT_OF_RECORD}"
    )
