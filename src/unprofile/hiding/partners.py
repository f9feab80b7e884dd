"""Find the pronouns that may stand for a partner.

"They" is true of anyone, so a pronoun changes unless it is plainly someone else's. "My partner"
would be false of anyone else, so it is repeated only for a pronoun that is plainly theirs.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from unprofile.facts.senses import SENSES, is_partner
from unprofile.hiding.names import roles_of_names
from unprofile.hiding.phrases import (
    is_be,
    is_determiner,
    opening_of,
    sense_at,
    verb_before,
)
from unprofile.hiding.pronouns import REASON, neutral_pronoun
from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.text.clauses import (
    is_boundary,
    is_finite_verb,
    rest_of_clause,
    sentences,
    skip_adverbs,
)
from unprofile.text.english import CONJUNCTIONS, is_plural, words
from unprofile.text.people import EITHER, PRONOUNS, may_be_people, noun_of, person_of, pronouns_for
from unprofile.text.tokens import Token

#: After this many sentences without the partner, the text has moved on to other people.
_MOVED_ON = 6
_NEVER = -1000
_STATUSES = (SENSES["family/together"], SENSES["family/marry"], SENSES["family/bond"])


def partner_pronouns(tokens: list[Token]) -> Iterator[Proposal]:
    nouns = [t for t in tokens if t.must_go and t.fact and is_partner(t.fact)]
    genders = {noun: _genders_of(noun) for noun in nouns if not _names_a_role(noun)}
    if known := frozenset().union(*(own for own in genders.values() if own != EITHER)):
        # If the text says "my wife", then "my partner" means her too, but "my ex" may be anyone.
        genders = {
            n: own if own != EITHER or "ex" in n.low else known for n, own in genders.items()
        }
    elif not genders:
        genders = {token: EITHER for token in tokens if _is_authors_status(token)}
    roles = roles_of_names(tokens) if genders else {}
    threads = [
        _Thread(gender, partners, roles, min(partners, key=_place))
        for gender in ("he", "she")
        if (partners := {noun for noun, own in genders.items() if gender in own})
    ]
    changes = [(thread, found) for thread in threads if (found := list(thread.follow(tokens)))]
    # A partner has only one pronoun. If the other one has meant someone else, it is left to them.
    free = [(thread, found) for thread, found in changes if thread.holder_at == _NEVER]
    for _, found in changes if known or not free else free:
        yield from found


def _place(token: Token) -> int:
    return token.start


def _genders_of(noun: Token) -> frozenset[str]:
    """Return the pronouns that may mean this partner. In "his fiance", "he" is someone else."""
    person, owner = person_of(noun), opening_of(noun).prev
    if person and person.pronouns != EITHER:
        return person.pronouns
    return EITHER - {PRONOUNS.get(owner.low, "")}


def _names_a_role(noun: Token) -> bool:
    """Whether the noun only names a role, and no new person: "I regret being his wife"."""
    owner = opening_of(noun).prev
    if noun.low == "ex" and may_be_people(noun.next):
        return True
    if owner.low in ("a", "an"):
        return owner.prev.low not in words("have had got with")
    return owner.low in PRONOUNS and (is_be(owner.prev) or owner.prev.low in ("as", "become"))


def _is_authors_status(token: Token) -> bool:
    earlier = rest_of_clause(token, backwards=True, limit=5) if sense_at(token) in _STATUSES else ()
    return any(word.partition("'")[0] in ("i", "we", "our") for word in earlier)


@dataclass
class _Thread:
    """Follows one gender's pronouns through a text. Each `_at` field is a sentence's number."""

    gender: str
    partners: set[Token]
    roles: dict[str, Token]
    #: The latest word for the partner. Until there has been one, it is the first that is to come.
    partner: Token
    partner_at: int = _NEVER
    #: When someone else whom the pronoun could mean last came up.
    rival_at: int = _NEVER
    #: The latest word for someone else who has taken the pronoun over.
    holder: Token | None = None
    holder_at: int = _NEVER
    #: Others have come up since the partner, so "they" could mean them, or all together.
    is_crowded: bool = False

    def follow(self, tokens: list[Token]) -> Iterator[Proposal]:
        for now, sentence in enumerate(sentences(tokens)):
            for token in sentence:
                bearer = self.roles.get(token.low, token)
                if bearer in self.partners:
                    self.partner, self.partner_at = bearer, now
                    self.holder, self.is_crowded = None, False
                elif PRONOUNS.get(token.low) != self.gender:
                    yield from self._meet(token, bearer, now)
                elif self._is_partners_object(token):
                    self.rival_at = now
                elif self._is_held(token, now):
                    self.holder, self.holder_at, self.rival_at = token, now, now
                else:
                    yield self._change(token, now, sentence)
                    self.partner_at, self.is_crowded = now, False

    def _meet(self, token: Token, bearer: Token, now: int) -> Iterator[Proposal]:
        pronouns, person = pronouns_for(bearer) or pronouns_for(token), person_of(token)
        if person and pronouns == {self.gender} and self._is_said_of_partner(token, now):
            if not token.must_go and person.role in ("person", "parent"):
                # In "he is a good man", the noun tells the gender too.
                yield propose(token, person.role, REASON)
            return
        if not (pronouns or person or token.low in words("they them their")):
            return
        if self._is_said_of_partner(token, now):
            return
        self.is_crowded = True
        if self.gender in pronouns:
            self.rival_at = now
            if self._takes_over(token, pronouns, now):
                self.holder, self.holder_at = token, now

    def _is_said_of_partner(self, noun: Token, now: int) -> bool:
        lead = opening_of(noun).prev
        if self.partner_at != now or self.holder or lead.low not in ("a", "an", "the"):
            return False
        verb = verb_before(lead.prev if lead.prev.low == "such" else lead)
        if self.partner in (verb, verb.prev) and verb.low in ("to", "dating", "married"):
            # The noun describes the partner, as in "I am married to a wonderful woman".
            return True
        subject = verb if verb.low in PRONOUNS else verb_before(verb)
        return is_be(verb) and (subject in self.partners or subject.low in PRONOUNS)

    def _takes_over(self, rival: Token, pronouns: frozenset[str], now: int) -> bool:
        owner = opening_of(rival).prev
        after = skip_adverbs(
            rival.next.next if rival.prev.low == rival.next.low == "," else rival.next
        )
        is_partners = PRONOUNS.get(owner.low) == self.gender or owner.prev in self.partners
        if self.holder is None and is_partners:
            return False  # "Her sister" still refers to the partner, so nobody takes over.
        is_subject = is_finite_verb(after) or (
            is_finite_verb(skip_adverbs(after.next)) and bool(after.fact)
        )
        since = now - self.partner_at
        if pronouns == EITHER:
            person = person_of(rival)
            is_dependant = person.role in ("child", "pet") if person else rival.low in self.roles
            return since > _MOVED_ON or (is_subject and since > (0 if is_dependant else 2))
        return is_subject or since > 0

    def _is_partners_object(self, pronoun: Token) -> bool:
        """Whether the partner acts on this pronoun, which is then someone else: "he walks him"."""
        verb = pronoun.prev
        is_object = pronoun.low == "him" or (pronoun.low == "her" and is_boundary(pronoun.next))
        return is_object and self.holder is None and verb_before(verb).low == self.gender

    def _is_held(self, pronoun: Token, now: int) -> bool:
        if self.holder is None:
            return False
        if now - self.holder_at > 1 and self.holder_at - self.partner_at <= _MOVED_ON:
            return False
        # An object is not the subject of its own clause: in "my mum hates her", "her" is not the
        # mum.
        clause = rest_of_clause(pronoun, backwards=True)
        near = clause[: next((i for i, w in enumerate(clause) if w in CONJUNCTIONS), len(clause))]
        is_object = pronoun.low == "him" or (pronoun.low == "her" and not _owns(pronoun))
        return not (is_object and self.holder_at == now and self.holder.low in near)

    def _change(self, pronoun: Token, now: int, sentence: list[Token]) -> Proposal:
        owner, sense = opening_of(self.partner).prev, sense_at(self.partner)
        is_own = owner.low == "my" or not is_determiner(owner) or owner.prev.low == "my"
        is_named = sense is not None and sense.one.endswith("partner")
        is_sure = (
            is_own and is_named and now - self.rival_at > 1 and not is_plural(noun_of(self.partner))
        )
        is_distant = now - self.partner_at > 2 and not (
            sentence[0].start <= self.partner.start <= sentence[-1].start
        )
        phrase = f"my {sense.one}" if is_sure and sense else ""
        return neutral_pronoun(pronoun, phrase, is_unclear=self.is_crowded or is_distant)


def _owns(pronoun: Token) -> bool:
    return neutral_pronoun(pronoun, "", False).wordings[0] == "their"
