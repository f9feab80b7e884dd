"""Word classes, inflection and clause boundaries, from tables alone."""

from functools import cache, lru_cache
from importlib.resources import files

from unprofile.text.tokens import OPENERS, Kind, Token


@cache
def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


SUBJECTS = words("i you he she it we they")
OBJECTS = words("me you him her it us them")
POSSESSIVES = words("my your his her its our their")
ARTICLES = words("a an the")
DETERMINERS = ARTICLES | POSSESSIVES | words("this that these those some any no every each another")
COPULAS = words("am is are was were be been being")
LINKING_VERBS = COPULAS | words(
    "seem seems seemed look looks looked feel feels felt taste tastes tasted sound sounds sounded "
    "smell smells smelled get gets got getting gotten become becomes became"
)
MODALS = words("will would can could shall should may might must cannot")
AUXILIARIES = COPULAS | MODALS | words("do does did have has had")
NEGATIONS = words("not never no nothing nobody none neither nor cannot without hardly barely")
PREPOSITIONS = words(
    "of in on at to for with from by about into onto over under after before between through "
    "during against without around near like than off up out down since until across behind"
)
CONJUNCTIONS = words(
    "and but or so because if when while although though since unless whether that as then"
)
QUESTION_WORDS = words("what who where when why how which")
#: Adverbs that stand between a subject and its verb.
MID_ADVERBS = words(
    "also always never just still even only often sometimes already ever really usually then now "
    "almost actually definitely probably finally totally absolutely certainly simply too"
)
FUNCTION_WORDS = frozenset().union(
    *(SUBJECTS, OBJECTS, DETERMINERS, AUXILIARIES, NEGATIONS, PREPOSITIONS, CONJUNCTIONS),
    QUESTION_WORDS,
    words("there here all both many much more most few less such very too yes everyone someone"),
    words("myself yourself himself herself itself ourselves themselves"),
)
SENTENCE_ENDS = frozenset(".!?…")
_CLAUSE_MARKS = SENTENCE_ENDS | frozenset(',;:()[]"“”-–—')
_ABBREVIATIONS = words(
    "mr mrs ms dr st vs etc approx ave blvd rd jr sr inc ltd co dept oz lb lbs ft mt prof fig "
    "jan feb aug sept oct nov dec appt apt"
)
# Missing from the inflection tables, or listed there only as verbs.
_ADJECTIVES = words(
    "yummy impressed pleased satisfied surprised excited thrilled annoyed amazed worried scared "
    "bored confused crowded packed cheesy comfy okay ok welcoming accommodating relaxing annoying "
    "disappointing refreshing filling inviting frustrating frustrated pricey overrated underrated "
    "disgusting embarrassing embarrassed unprofessional relaxed overcooked undercooked cute boring"
)


def read_table(package: str, name: str) -> list[str]:
    """The lines of a packaged data file, without blanks and comments."""
    lines = files(package).joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """A lower-case word's dictionary forms, by part of speech (NOUN, VERB, ADJ, ADV)."""
    import lemminflect

    found = dict(lemminflect.getAllLemmas(word))
    return {"ADJ": (word,), **found} if word in _ADJECTIVES else found


@lru_cache(maxsize=100_000)
def inflections(lemma: str, part: str) -> dict[str, tuple[str, ...]]:
    """A dictionary form's inflections, by Penn tag."""
    import lemminflect

    forms = dict(lemminflect.getAllInflections(lemma, part))
    if "VBD" in forms:
        forms.setdefault("VBN", forms["VBD"])
    return forms


@lru_cache(maxsize=100_000)
def verb_tags(word: str) -> frozenset[str]:
    return frozenset(
        tag
        for lemma in lemmas(word).get("VERB", ())
        for tag, forms in inflections(lemma, "VERB").items()
        if word in forms
    )


def is_adjective(word: str) -> bool:
    if not (found := lemmas(word)):
        return len(word) > 6 and word.endswith(("able", "ful", "ous", "less", "ive"))
    return word not in FUNCTION_WORDS and "ADJ" in found


def is_adverb(word: str) -> bool:
    return word not in FUNCTION_WORDS and "ADV" in lemmas(word)


def is_noun(word: str) -> bool:
    return word not in FUNCTION_WORDS and "NOUN" in lemmas(word)


def is_common_word(word: str) -> bool:
    return word in FUNCTION_WORDS or bool(lemmas(word))


@cache
def frequencies() -> dict[str, float]:
    """The share of English text that each word of at least one in a million makes up."""
    import wordfreq

    return wordfreq.get_frequency_dict("en", "small")


@cache
def proper_names() -> dict[str, str]:
    """Words that are never written in lower case, by their lower-case form."""
    return {
        n.lower(): n for line in read_table(__package__, "data/names.txt") for n in line.split()
    }


def article_for(word: str) -> str:
    if word.isupper() and word.isalpha() and len(word) <= 3:
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    word = word.lower()
    if word.startswith(("hour", "honest", "honor", "heir", "8", "unin", "unim", "unid")):
        return "an"
    if word.startswith(("uni", "use", "usu", "uti", "uri", "eu", "one", "once", "ubi", "unan")):
        return "a"
    return "an" if word[:1] in "aeiou" else "a"


def ends_sentence(token: Token) -> bool:
    if token.kind is not Kind.MARK or token.text[0] not in SENTENCE_ENDS:
        return False
    before = token.prev
    is_initial = len(before.text) == 1 and before.text.isupper() and before.text != "I"
    return not (token.text == "." and (before.low in _ABBREVIATIONS or is_initial))


def starts_sentence(token: Token) -> bool:
    before = token.prev
    if before.text in OPENERS and not token.space:
        before = before.prev
    return before.kind is Kind.BREAK or ends_sentence(before)


def is_boundary(token: Token) -> bool:
    """Whether a token is a mark or break at which a clause may begin or end."""
    return token.kind in (Kind.BREAK, Kind.EMOJI) or (
        token.kind is Kind.MARK and token.text[0] in _CLAUSE_MARKS
    )


def starts_clause(token: Token) -> bool:
    return is_boundary(token.prev) or token.prev.low in CONJUNCTIONS


def skip_adverbs(token: Token, backwards: bool = False) -> Token:
    """The first token, from this one on, that is not an adverb such as "always"."""
    for _ in range(3):
        if token.low not in MID_ADVERBS:
            break
        token = token.prev if backwards else token.next
    return token


def rest_of_clause(token: Token, backwards: bool = False, limit: int = 8) -> list[str]:
    """The words after (or before) a token, up to a boundary."""
    found: list[str] = []
    while len(found) < limit:
        token = token.prev if backwards else token.next
        if is_boundary(token):
            break
        found.append(token.low)
    return found


def is_negated(token: Token, reach: int = 4) -> bool:
    return any(
        word in NEGATIONS or word.endswith("n't")
        for word in rest_of_clause(token, backwards=True, limit=reach)
    )
