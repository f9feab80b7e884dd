"""Word classes and inflection, from tables alone."""

from functools import cache, lru_cache
from importlib.resources import files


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
#: Words of time and place, which may follow a finished statement.
ADVERBIALS = words(
    "today tonight yesterday lately recently now again here there inside outside upstairs "
    "downstairs downtown nearby too though overall"
)
NUMBER_WORDS = words(
    "one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty "
    "fifty sixty seventy eighty ninety hundred thousand million"
)
FUNCTION_WORDS = frozenset().union(
    *(SUBJECTS, OBJECTS, DETERMINERS, AUXILIARIES, NEGATIONS, PREPOSITIONS, CONJUNCTIONS),
    QUESTION_WORDS,
    words("there here all both many much more most few less such very too yes everyone someone"),
    words("myself yourself himself herself itself ourselves themselves"),
)
# Missing from the inflection tables, or listed there only as verbs.
_ADJECTIVES = words(
    "yummy impressed pleased satisfied surprised thrilled annoyed amazed worried scared "
    "bored confused crowded packed cheesy comfy okay ok welcoming accommodating relaxing annoying "
    "disappointing refreshing filling inviting frustrating frustrated pricey overrated underrated "
    "tired excited disappointed interested interesting exciting amazing stressed depressed upset "
    "disgusting embarrassing embarrassed unprofessional relaxed overcooked undercooked cute boring"
)


def data_lines(package: str, name: str) -> list[str]:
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


def inflect(phrase: str, tag: str) -> str:
    """A phrase in the form of a Penn tag: its last word as a noun, or its first as a verb."""
    if tag in ("", "NN", "VB"):
        return phrase
    if tag == "NNS":
        rest, space, head = phrase.rpartition(" ")
        plural = inflections(head, "NOUN").get(tag, (f"{head}s",))[0]
        return rest + space + (head.replace("person", "people") if "person" in head else plural)
    head, space, rest = phrase.partition(" ")
    if forms := inflections(head, "VERB").get(tag):
        return forms[0] + space + rest
    stem = head.removesuffix("e")
    return {"VBZ": f"{head}s", "VBG": f"{stem}ing"}.get(tag, f"{stem}ed") + space + rest


def is_adjective(word: str) -> bool:
    if not (found := lemmas(word)):
        return len(word) > 6 and word.endswith(("able", "ful", "ous", "less", "ive"))
    return word not in FUNCTION_WORDS and "ADJ" in found


def is_adverb(word: str) -> bool:
    return word not in FUNCTION_WORDS and "ADV" in lemmas(word)


def is_noun(word: str) -> bool:
    return word not in FUNCTION_WORDS and "NOUN" in lemmas(word)


@cache
def _usual_classes() -> dict[str, str]:
    classes, name = {}, ""
    for line in data_lines(__package__, "data/word_classes.txt"):
        if line.startswith("["):
            name = line.strip("[]")
        else:
            classes.update(dict.fromkeys(line.split(), name))
    return classes | dict.fromkeys(_ADJECTIVES, "ADJ")


def usual_class(word: str) -> str:
    """NOUN, VERB, ADJ, ADV or NAME, as the word is most often used; empty for any other."""
    if word in FUNCTION_WORDS:
        return ""
    if found := _usual_classes().get(word):
        return found
    return next(iter(lemmas(word))) if len(lemmas(word)) == 1 else ""


def is_plural(noun: str) -> bool:
    if not noun.endswith("s"):
        return noun in words("people children men women feet teeth mice")
    forms = lemmas(noun).get("NOUN")
    return forms[0] != noun if forms else not noun.endswith(("ss", "us"))


def is_common_word(word: str) -> bool:
    return word in FUNCTION_WORDS or bool(lemmas(word))


@cache
def frequencies() -> dict[str, float]:
    """Map each word to its share of English text, if that is at least one in a million."""
    import wordfreq

    return wordfreq.get_frequency_dict("en", "small")


@cache
def proper_names() -> dict[str, str]:
    """Words that are never written in lower case, by their lower-case form."""
    return {
        n.lower(): n for line in data_lines(__package__, "data/names.txt") for n in line.split()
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
