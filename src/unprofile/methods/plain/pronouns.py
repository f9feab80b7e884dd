"""Find the pronouns that stand for the author's partner, and the form that each takes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from unprofile.methods.editing import agreement
from unprofile.methods.editing.doubts import Form, Later, neighbours, score_of
from unprofile.methods.editing.proposal import Answer, Doubt, Proposal, Question, Wordings
from unprofile.models.masked_lm import Gap
from unprofile.text.clauses import (
    is_boundary,
    is_finite_verb,
    rest_of_clause,
    sentence_around,
    sentences,
    skip_adverbs,
)
from unprofile.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SUBJECTS,
    is_plural,
    usual_class,
    verb_tags,
    words,
)
from unprofile.text.people import PARTNERS, PRONOUNS, noun_of, owner_of, pronouns_for
from unprofile.text.tokens import Token

REASON = "partner"
_ONE_FORM = {
    **dict.fromkeys(("he", "she"), "they"),
    **dict.fromkeys(("himself", "herself"), "themselves"),
    **dict.fromkeys(("he'd", "she'd"), "they'd"),
    "him": "them",
    "hers": "theirs",
}
_OPPOSITE = {"he": "she", "his": "her", "himself": "herself", "he's": "she's", "he'd": "she'd"}
_OPPOSITE |= {she: he for he, she in _OPPOSITE.items()} | {"him": "her", "hers": "his"}
# After these, "her" may be an object even before a noun: "gave her flowers", "made her dinner".
_TAKE_TWO = words(
    "give gives gave given giving buy buys bought buying send sends sent sending bring brings "
    "brought offer offered tell tells told telling make makes made making get gets got getting "
    "show showed shown ask asked call calls called calling let lets help helps helped see saw seen "
    "watch watched hear heard pay paid owe owed cost teach taught find found leave left keep kept "
    "wish wished cook cooked hand handed write wrote feed fed have had cause caused consider"
)
_EQUATES = words("am is was be being been as not")
#: Past this many tokens from the last mention, a newcomer is taken to start another story.
_MEMORY = 60
#: Someone mentioned within this many tokens before the partner is still in the reader's mind.
_RECENT = 40
#: The belief needed once a rival has been the subject of a verb.
_CONTESTED = 0.75


def partner_pronouns(tokens: list[Token], partners: list[Token]) -> Iterator[Proposal]:
    for gender in ("he", "she"):
        nouns = [noun for noun in partners if gender in PARTNERS[noun_of(noun)]]
        if nouns:
            for pronoun, doubts in _mentions(tokens, nouns, gender):
                yield _neutral(pronoun, doubts, group=gender)


def _mentions(
    tokens: list[Token], nouns: list[Token], gender: str
) -> Iterator[tuple[Token, tuple[Doubt, ...]]]:
    """Each pronoun that may be the partner's, with a doubt where it may be another's."""
    partner: Token | None = None
    sure: list[Token] = []
    #: Others whom the pronoun could mean, each with its place in the text.
    rivals: dict[Token, int] = {}
    place = last_mention = 0
    for sentence in sentences(tokens):
        is_before_name = False
        if named := next((token for token in sentence if token in nouns), None):
            # "When he got home, my husband ..." looks ahead; "He met my husband" does not.
            is_before_name = sentence[0].low not in CONJUNCTIONS | PREPOSITIONS
            rivals = {rival: at for rival, at in rivals.items() if place - at < _RECENT}
            partner, sure, last_mention = named, [], place
        for token in sentence:
            place += 1
            if token in nouns:
                sure.append(token)
                is_before_name = False
            elif PRONOUNS.get(token.low) == gender and not token.fixed:
                if partner is None or (is_before_name and token.low in ("he", "she")):
                    rivals[token] = place
                    continue
                last_mention = place
                if rivals or is_before_name:
                    least = _belief_needed(token, list(rivals), sentence)
                    yield token, (_Referent(partner, gender, tuple(sure), least),)
                else:
                    sure.append(token)
                    yield token, ()
            elif gender in pronouns_for(token) and not _renames_partner(token, nouns):
                rivals[token] = place
                if place - last_mention > _MEMORY:
                    partner = None


def _belief_needed(pronoun: Token, rivals: list[Token], sentence: list[Token]) -> float:
    """The more a rival holds the reader's attention, the surer the model must be."""
    subjects = (word for word in rest_of_clause(pronoun, backwards=True) if word in SUBJECTS)
    is_object = pronoun.low in ("him", "her") and "them" in _object_or_possessive(pronoun)
    if is_object and next(subjects, "") == PRONOUNS[pronoun.low]:
        # In "he walks him" there are two, and one "they" would run them together.
        return math.inf
    if any(is_finite_verb(skip_adverbs(rival.next)) for rival in rivals):
        return _CONTESTED
    # The model's belief differs by 0.1 between processors, and a close call is to hide.
    return 0.2 if rivals and rivals[-1] in sentence else 0.45


def _renames_partner(token: Token, nouns: list[Token]) -> bool:
    """As in "my wife, Anna", "he is a good man" and "he and his brother": no rival comes in."""
    before = token.prev.prev if token.prev.text in (",", "(") else token.prev
    article = owner_of(token)
    if usual_class(article.low) == "NOUN":
        article = owner_of(article)  # "a care worker"
    link = skip_adverbs(article.prev, backwards=True)
    is_said_of = article.low in ("a", "an") and link.low in _EQUATES
    is_companion = article.prev.low == "and" and article.prev.prev.low in ("he", "she")
    return is_companion or (before in nouns and token.text[0].isupper()) or is_said_of


def _neutral(pronoun: Token, doubts: tuple[Doubt, ...], group: str) -> Proposal:
    low, before, after = pronoun.low, pronoun.prev, pronoun.next
    wordings: Wordings = (_ONE_FORM[low],) if low in _ONE_FORM else _object_or_possessive(pronoun)
    if low in ("he's", "she's"):
        wordings = ("they are", "they have")
    if low in ("he", "she"):
        if noun_of(before) in PARTNERS and before.prev.low == "my" and _opens_clause(before.prev):
            wordings = ("",)  # "My wife she works there."
        elif after.low == "who":
            wordings = ()  # "He who laughs last" is anyone.
        elif (
            after.low == "and"
            or (before.low == "and" and before.prev.low in ("i", "me", "you"))
            or (not doubts and _has_plural_they(pronoun))
        ):
            wordings = ("my partner",)
        elif agreement.doubtful_verbs(pronoun):
            doubts = (*doubts, Later())
    elif len(wordings) > 1:
        doubts = (*doubts, Form(lead=0.5, floor=-12))
    elif wordings == ("them",) and not doubts and _has_plural_they(pronoun):
        wordings = ("my partner",)
    return Proposal(pronoun, pronoun, wordings, REASON, doubts, group)


def _opens_clause(token: Token) -> bool:
    return is_boundary(token.prev) or token.prev.low in ("and", "but", "so", "because")


def _has_plural_they(pronoun: Token) -> bool:
    """Whether "they" already means others here, and this is the partner's first mention by it."""
    around = sentence_around(pronoun)
    earlier = around[: around.index(pronoun)]
    if any(token.low in PRONOUNS or noun_of(token) in PARTNERS for token in earlier):
        return False
    return any(token.low in ("they", "them") for token in around)


def _object_or_possessive(pronoun: Token) -> Wordings:
    word, before = pronoun.next, pronoun.prev
    alone = "theirs" if pronoun.low == "his" else "them"
    if word.text in ('"', "/") or (word.low in ("or", "and") and word.next.low in PRONOUNS):
        return ("their", alone)
    if is_boundary(word) or word.low in AUXILIARIES - {"will", "being"}:
        return (alone,)
    if word.low in FUNCTION_WORDS - words("very many few most every more all will being"):
        return (alone,)
    if pronoun.low == "his" or word.low == "own":
        return ("their",) if usual_class(word.low) != "ADV" else ("their", alone)
    is_noun = usual_class(word.low) == "NOUN" or (not usual_class(word.low) and is_plural(word.low))
    is_thing = is_noun and word.low not in words(
        "today yesterday tonight tomorrow home everything anything something nothing"
    )
    opens = is_boundary(before) or before.low in CONJUNCTIONS | PREPOSITIONS
    takes_one = bool(verb_tags(before.low)) and before.low not in _TAKE_TWO
    if is_thing and (opens or takes_one) and "VBG" not in verb_tags(word.low):
        return ("their",)
    return ("their", "them")


@dataclass(frozen=True)
class _Referent:
    """Give the partner the other gender, and see how far the model's pronoun follows."""

    partner: Token
    gender: str
    #: The words since then that surely mean the partner.
    sure: tuple[Token, ...]
    #: The least share of belief that must follow.
    least: float

    def questions(self, proposal: Proposal) -> list[Question]:
        pronoun = proposal.first
        left, right = neighbours(pronoun, backwards=True, count=90), neighbours(pronoun, count=14)
        if self.partner not in (*left, *right):
            return []
        if self.partner in left:
            left = left[max(0, left.index(self.partner) - _RECENT) :]
        words = [form for forms in self._forms(pronoun) for form in forms]
        return [
            (Gap(self._spelt(left, flip).lstrip() + " ", self._spelt(right, flip)), words)
            for flip in (False, True)
        ]

    def settle(self, proposal: Proposal, answers: Sequence[Answer]) -> Wordings:
        if not answers:
            return ()
        own, opposite = self._forms(proposal.first)

        def share_of_opposite(answer: Answer) -> float:
            same, other = (sum(math.exp(score_of(answer, w)) for w in ws) for ws in (own, opposite))
            return other / (same + other)

        follows = share_of_opposite(answers[1]) - share_of_opposite(answers[0])
        if follows >= self.least:
            return proposal.wordings
        # A pronoun that is plainly someone else's stays, without holding back the partner's own.
        is_anothers = follows < 0.15 and self.least == _CONTESTED
        return (proposal.first.text,) if is_anothers else ()

    def without_model(self, proposal: Proposal) -> Wordings:
        return ()

    def _spelt(self, tokens: list[Token], flip: bool) -> str:
        return "".join(token.space + self._shown(token, flip) for token in tokens)

    def _shown(self, token: Token, flip: bool) -> str:
        if token.low not in PRONOUNS:
            if token is not self.partner and token not in self.sure:
                return token.text
            noun = "husband" if (self.gender == "he") != flip else "wife"
            return token.low.replace(noun_of(token), noun)
        if token not in self.sure:
            # Other doubtful pronouns would only tell the model what to repeat.
            is_doubtful = PRONOUNS[token.low] == self.gender and token.start > self.partner.start
            return "..." if is_doubtful else token.text
        if not flip:
            return token.text
        is_object = token.low == "her" and _object_or_possessive(token) == ("them",)
        return "him" if is_object else _OPPOSITE[token.low]

    @staticmethod
    def _forms(pronoun: Token) -> tuple[list[str], list[str]]:
        if pronoun.low.partition("'")[0] in ("he", "she"):
            pair = [["he"], ["she"]]
        else:
            pair = [["him", "his", "himself"], ["her", "herself"]]
        if pronoun.text[0].isupper():
            pair = [[word.capitalize() for word in forms] for forms in pair]
        return (pair[0], pair[1]) if PRONOUNS[pronoun.low] == "he" else (pair[1], pair[0])
