"""Put a sense's words in a fact's place, in the form that the sentence needs there."""

from unprofile.facts.senses import VaguerWords
from unprofile.hiding.phrases import (
    counts,
    describes_a_noun,
    hide,
    is_be,
    is_degree,
    is_determiner,
    is_get,
    kind_of,
    opening_of,
    verb_before,
)
from unprofile.methods.editing.proposal import Proposal, spelt
from unprofile.text import english
from unprofile.text.clauses import is_boundary, is_finite_verb, starts_clause, starts_sentence
from unprofile.text.english import article_for, inflect, usual_class, verb_tags, words
from unprofile.text.tokens import Token, stretch

_TAKE_A_VERB = (
    (english.SUBJECTS - {"it"})
    | english.MODALS
    | words("who ive i've we've they've i'd i'll don't didn't doesn't dont didnt can't won't")
)
_TAKE_A_NOUN = words("of in on at for with from into")
_BEFORE_A_STATE = english.OBJECTS | words("and or but as when while half up stay stayed work went")
_HAVE = words("have has had having ive i've we've they've 've")
_PLURAL_VERBS, _SINGULAR_VERBS = words("are were have aren't"), words("is was has isn't does")
# These wordings stay singular, though the facts may end in "s": "six figures", "a masters".
_ENDS_IN_S = ("certain amount", "qualification")
_NO_OBJECTS = words(
    "year years month months week weeks day days hours morning night nights summer winter time lot "
    "few couple while today yesterday"
)
_MANY = words("some more any lots most all enough")
_AMOUNTS = words("lot lots loads bit plenty history kinds types number")


def in_its_place(first: Token, last: Token, sense: VaguerWords) -> Proposal | None:
    """Propose vaguer words for a fact, or a list of like facts. Return None if none fit here."""
    verb, is_noun = verb_before(first), bool(sense.one or sense.some)
    is_led = is_determiner(opening_of(first).prev)
    if verb.low in english.SUBJECTS and is_be(verb.prev):
        verb = verb.prev  # A question puts its verb first: "Are you Polish?"
    is_linked = is_be(verb) or verb.low in english.LINKING_VERBS
    takes = last.next.low in english.OBJECTS or (
        first.low.endswith("ing") and _opens_a_noun(last.next)
    )
    acts = takes or (_acts(first) and not is_linked)
    is_thing = is_led or _is_plural(last) or verb.low in _TAKE_A_NOUN
    is_thing = is_thing or (is_noun and verb.low == "as")
    is_said = is_linked or is_boundary(verb) or verb.low in _BEFORE_A_STATE
    if (
        sense.adjective
        and is_said
        and not (is_thing or verb.low in _TAKE_A_VERB or (sense.verb and acts))
    ):
        return as_adjective(first, last, sense.adjective)
    if not is_noun and sense.adjective.isalpha() and describes_a_noun(last):
        return hide(first, last, sense.adjective)
    if sense.verb and not is_led and (_acts(first) or not is_noun):
        return as_verb(first, last, sense.verb)
    # An adjective such as "Polish" is a noun only after a determiner or "as", or in the plural.
    is_noun = is_noun and (not sense.adjective or is_led or _is_plural(last) or verb.low == "as")
    is_noun = is_noun and not (sense.adjective and usual_class(last.next.low) in ("NOUN", "ADJ"))
    return as_noun(first, last, sense) if is_noun and verb.low not in _TAKE_A_VERB else None


def _acts(word: Token) -> bool:
    """Whether it stands where a verb would."""
    before = verb_before(word).low
    has_object = word.next.low in english.OBJECTS
    is_past = word.low.endswith("ed") and before not in words(", and but")
    return before in _TAKE_A_VERB or has_object or is_past


def as_noun(first: Token, last: Token, sense: VaguerWords) -> Proposal | None:
    opening = opening_of(first)
    lead, names_person = opening.prev, sense.one.startswith("person") or "worker" in sense.one
    is_list = first is not last and kind_of(first) != "age"
    is_plural = (is_list and not names_person) or (_is_plural(last) and sense.one not in _ENDS_IN_S)
    if last.next.low in _SINGULAR_VERBS or lead.low in words("a an one this each every another"):
        is_plural = False
    is_counted = counts(lead) or (is_plural and last.next.low in _PLURAL_VERBS)
    if sense.some and not (is_counted and sense.one):
        return hide(first, last, sense.some)
    if lead.low in ("much", "less", "little"):
        return None
    if lead.low in _MANY or (lead.low == "of" and lead.prev.low in _AMOUNTS):
        is_plural = last.next.low not in _SINGULAR_VERBS
    noun = plural(sense.one) if is_plural else sense.one
    if is_determiner(lead) and lead.low not in ("a", "an") and not counts(lead):
        noun = noun.removeprefix("certain ")
    if is_plural or is_determiner(lead):
        return hide(first, last, noun)
    if usual_class(last.next.low) == "NOUN" and not (starts_clause(opening) or _is_time(last.next)):
        return None  # The fact describes the next noun, so it can take no article.
    described = spelt(stretch(opening, first)[:-1]).strip()
    if described and starts_sentence(opening):
        described = described[0].lower() + described[1:]
    if not described and starts_clause(first) and is_finite_verb(last.next):
        # Without "certain", it would be said of all of them.
        noun = f"certain {noun.removeprefix('certain ')}"
    phrase = f"{described} {noun.removeprefix('certain ')}" if described else noun
    return hide(opening, last, f"{article_for(phrase)} {phrase}")


def plural(noun: str) -> str:
    head, link, rest = next(
        (noun.partition(w) for w in (" of ", " with ", " at ") if w in noun), (noun, "", "")
    )
    return inflect(head, "NNS") + link + rest


def _is_plural(noun: Token) -> bool:
    word = noun.text.split()[-1]
    if not word[1:].islower() or "'" in noun.low or word.endswith(("is", "ics", "etes", "ess")):
        return False
    is_known = bool(english.lemmas(word.lower())) or len(word) > 5 or word in ("exes", "meds")
    return (
        is_known
        and kind_of(noun) not in ("place", "organisation")
        and english.is_plural(word.lower())
    )


def as_adjective(first: Token, last: Token, adjective: str) -> Proposal | None:
    if last.next.low == "to" and "VB" not in verb_tags(last.next.next.low):
        return None  # The "to" in "allergic to nuts" fits no other adjective.
    if last.low.endswith("ing") and _opens_a_noun(last.next):
        return None  # In "expecting our second", the word is a verb with an object.
    if adjective == "working" and first.prev.low.startswith("work"):
        return hide(first, last, "")
    if " " not in adjective or adjective.startswith("short"):
        return hide(first, last, adjective)
    if adjective.endswith("working") and last.next.low in ("from", "by"):
        return None  # "Laid off from the bank."
    # A phrase cannot follow "very" or "get" as an adjective can, so those words change too.
    while is_degree(first.prev):
        first = first.prev
    if first.prev.low == "being" and adjective.partition(" ")[0].endswith("ing"):
        return hide(first.prev, last, adjective)
    if is_get(first.prev) and (be := _be_for(first.prev)):
        return hide(first.prev, last, f"{be} {adjective}")
    return hide(first, last, adjective)


def _be_for(verb: Token) -> str:
    subject = verb_before(verb).low
    if subject in _HAVE:
        return "been"
    if verb.low.endswith("ing"):
        return "" if is_be(verb_before(verb)) else "being"
    if verb.low in ("got", "became"):
        return "were" if subject in ("we", "they", "you") or english.is_plural(subject) else "was"
    present = {"i": "am", "we": "are", "they": "are", "you": "are"}
    return "is" if verb.low.endswith("s") else present.get(subject, "be")


def as_verb(first: Token, last: Token, verb: str) -> Proposal | None:
    tag = _verb_tag(first.low)
    if tag is None or last.next.low in ("up", "out", "off", "down"):
        return None
    while is_degree(first.prev) and first.prev.low not in english.MID_ADVERBS | {"recently", "so"}:
        first = first.prev  # The adverb goes too, since "sexually" would tell what "hurt" hides.
    helper, after = verb_before(first), last.next
    is_passive = tag == "VBD" and (is_be(helper) or is_get(helper))
    if tag == "VBD" and (is_passive or helper.low in _HAVE):
        tag = "VBN"
    has_object = not is_passive and (after.low in english.OBJECTS or _opens_a_noun(after))
    head, _, rest = inflect(verb, tag).partition(" _")
    if (inner := last.low.rpartition(" ")[2]) in english.OBJECTS:
        return hide(first, last, f"{head} {inner}{rest}") if "_" in verb else None
    if "_" not in verb:
        return None if has_object or is_passive else hide(first, last, head)
    if head.endswith((" to", " from")) and not has_object:
        alone = "make a commitment" if head.endswith(" to") else "part"
        return None if is_passive else hide(first, last, inflect(alone, tag))
    if not (rest and has_object):
        return hide(first, last, head + rest)
    if after.low in english.OBJECTS and not _opens_a_noun(after.next):
        return hide(first, after, f"{head} {after.text}{rest}")
    return None


def _is_time(word: Token) -> bool:
    return not _NO_OBJECTS.isdisjoint((word.low, word.next.low))


def _opens_a_noun(word: Token) -> bool:
    """Whether an object starts here, which "last year" and "a lot" are not."""
    if _is_time(word) or is_boundary(word):
        return False
    return is_determiner(word) or usual_class(word.low) == "NOUN" or word.must_go


def _verb_tag(phrase: str) -> str | None:
    """The form of a phrase's verb, with VBD for both kinds of past."""
    parts = phrase.replace("-", " ").split()
    verb = next((w for w in parts if not w.endswith("ly") and w not in ("self", "un")), "")
    tags = verb_tags(verb)
    if verb in ("let", "put", "hit", "quit", "cut", "hurt", "laid") or verb.endswith("ed"):
        return "VBD"
    if tags & {"VBD", "VBN"} and "VB" not in tags:
        return "VBD"
    if verb.endswith("ing"):
        return "VBG"
    return "VB" if "VB" in tags else "VBZ" if "VBZ" in tags else None
