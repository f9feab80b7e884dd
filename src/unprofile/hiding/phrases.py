"""The phrase that a fact stands in: what leads up to it, and what it describes."""

from unprofile.facts.senses import VaguerWords, sense_of
from unprofile.methods.editing.proposal import Proposal
from unprofile.text import english
from unprofile.text.clauses import is_boundary, is_finite_verb, skip_adverbs, starts_clause
from unprofile.text.english import usual_class, verb_tags, words
from unprofile.text.people import person_of
from unprofile.text.tokens import Kind, Token, stretch

# For these kinds, vaguer words would invent a fact if the tagger were wrong, so it must be surer.
_CAN_BE_INVENTED, _SURE = words("health job legal money identity"), 0.4
_DENIALS = words("no not never without")
_DEGREES = words("very really pretty quite so too super extremely fairly rather kinda")
_BE = english.COPULAS | words("im hes shes youre theyre isnt wasnt arent werent aint ain't")
_GET = words("get gets got getting gotten become becomes became becoming")
_COUNTS = english.NUMBER_WORDS | words("these those many several few both multiple")
_DETERMINERS = (english.DETERMINERS | _COUNTS | words("whose what which ur yo")) - {"that"}
# These may follow a fact without being described by it: "had surgery last week".
_TIMES = words(
    "last next today yesterday tomorrow tonight year years months weeks days hours twice right "
    "nights full part everyday everything something anything nothing everyone someone lol"
)


def hide(first: Token, last: Token, wording: str, group: str = "") -> Proposal:
    """Propose the wording in place of these tokens. An empty wording deletes them."""
    kinds = [token.fact.kind for token in stretch(first, last) if token.must_go and token.fact]
    action = "masked" if wording.startswith("[") else "generalised"
    reason = ", ".join(f"{action} {kind}" for kind in dict.fromkeys(kinds)) or "punctuation"
    return Proposal(first, last, (wording,), reason, group=group, hides=True)


def kind_of(token: Token) -> str:
    """The kind of the fact that is still to be hidden here, or ""."""
    return token.fact.kind if token.must_go and token.fact else ""


def sense_at(token: Token) -> VaguerWords | None:
    return sense_of(token.fact) if token.must_go and token.fact else None


def needs_label(token: Token) -> bool:
    """Whether the fact must get a label.

    Vaguer words may be false for a doubtful or a denied fact, and cannot replace a part of a word.
    """
    fact = token.fact
    is_doubtful = fact is not None and fact.kind in _CAN_BE_INVENTED and fact.score < _SURE
    if is_doubtful or token.low.partition(" ")[0] in _DENIALS:
        return True
    before, after = token.prev, token.next
    ends_word = not token.space and (
        before.text[-1:].isalnum() or before.text[-1:] in tuple("-_#@")
    )
    starts_word = not after.space and after.low[:2].lstrip("-_")[:1].isalnum()
    is_tag = {kind_of(token)} | {kind_of(before), kind_of(after)} >= {"age", "gender"}
    return token.kind is Kind.VERBATIM or ((ends_word or starts_word) and not is_tag)


def is_argument(name: Token) -> bool:
    """Whether it is the subject or the object of a verb, or follows a preposition."""
    before = name.prev.prev if name.prev.low == "the" else name.prev
    if before.low == "and" and before.prev.must_go and before.prev.prev.low != "and":
        return is_argument(before.prev)
    after = skip_adverbs(name.next)
    is_subject = (
        is_finite_verb(after) or after.low == "'s" or (after.next.low == "i" and after.low == "and")
    )
    is_verb = bool(verb_tags(before.low)) and usual_class(before.low) == "VERB"
    is_object = is_verb and not is_be(before) and before.prev.low != "you"
    return is_subject or is_object or before.low in english.PREPOSITIONS


def is_be(token: Token) -> bool:
    low = token.low.removesuffix("n't")
    if low.endswith("'s"):
        subject = low[:-2] or token.prev.low
        return subject in words("he she it that who")
    return low in _BE or low.endswith(("'m", "'re"))


def is_get(token: Token) -> bool:
    return token.low in _GET


def verb_before(token: Token) -> Token:
    """The token before the adverbs that lead up to this one: "am" in "I am not very well"."""
    for _ in range(4):
        token = token.prev
        if not (is_degree(token) or token.low in english.MID_ADVERBS | words("not n't both all")):
            break
    return token


def is_degree(token: Token) -> bool:
    if "a bit" in (f"{token.prev.low} {token.low}", f"{token.low} {token.next.low}"):
        return True
    return token.low in _DEGREES or (token.low.endswith("ly") and usual_class(token.low) == "ADV")


def is_determiner(token: Token) -> bool:
    if token.low == "that":
        return token.prev.low in english.PREPOSITIONS | words("be been being am i'm")
    owns = token.low.endswith(("'s", "s'")) and not is_be(token)
    return token.low in _DETERMINERS or owns or token.low.isdigit()


def counts(determiner: Token) -> bool:
    return determiner.low in _COUNTS | words("a an another each every") or determiner.low.isdigit()


def opening_of(noun: Token) -> Token:
    """The first of the words that describe a noun: "really" in "my really bad back pain"."""
    opening = noun
    for _ in range(5):
        word = opening.prev
        joins = word.low in ("and", ",") and usual_class(word.prev.low) == "ADJ"
        is_graded = opening is not noun and (is_degree(word) or joins)
        if not (is_graded or _describes(word)):
            break
        opening = word
    return opening


def _describes(word: Token) -> bool:
    part, tags = usual_class(word.low), verb_tags(word.low)
    if word.kind is not Kind.WORD or is_determiner(word) or is_be(word):
        return False
    if word.must_go or word.low == "only":
        return word.prev.low in ("a", "an", "the") or (word.prev.prev.low, word.prev.low) == (
            "the",
            "only",
        )
    if word.low in ("own", "other", "former", "ex") or (part == "ADJ" and "VBD" not in tags):
        return True
    if (
        word.low in english.FUNCTION_WORDS
        or is_degree(word)
        or part == "ADV"
        or person_of(word)
        or "'" in word.low
    ):
        return False
    # The word describes the noun in "my crippling anxiety", but not in "my job causes anxiety".
    earlier = word.prev.prev if word.prev.low == "and" and "VBN" in tags else word.prev
    lead = word.prev.prev if is_degree(word.prev) else word.prev
    is_led = is_determiner(lead) or (usual_class(earlier.low) == "ADJ" and "VBZ" not in tags)
    return is_led or (part == "NOUN" and not tags and word.low not in _TIMES)


def describes_a_noun(token: Token) -> bool:
    """Whether a noun follows that this fact only narrows, as in "Leeds fan" or "gay man"."""
    noun = token.next
    for _ in range(3):
        if noun.must_go:
            sense = sense_at(noun)
            if (sense and (sense.one or sense.some)) or kind_of(noun) == "name":
                return True
        elif usual_class(noun.low) != "ADJ" or noun.low in _TIMES or not _is_noun(noun.next):
            break
        noun = noun.next
    if noun.must_go or not _is_noun(noun):
        return False
    # In "my anxiety spikes" the word is a verb.
    lead = opening_of(token).prev
    is_subject = starts_clause(lead if is_determiner(lead) else lead.next)
    may_be_verb = verb_tags(noun.low) & ({"VBZ", "VBD"} if is_subject else {"VBD"})
    return not may_be_verb or noun.next.low in english.AUXILIARIES


def _is_noun(word: Token) -> bool:
    if word.kind is not Kind.WORD or word.low in _TIMES or is_boundary(word):
        return False
    return person_of(word) is not None or (
        usual_class(word.low.removesuffix("'s")) == "NOUN" and "VBG" not in verb_tags(word.low)
    )
