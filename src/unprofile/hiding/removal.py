"""Take a fact out of a text, with as few words as leave the rest whole and true.

That is the fact alone, or its phrase, or its clause, and at most its sentence.
"""

from collections.abc import Iterator
from itertools import pairwise

from unprofile.hiding import names, omissions
from unprofile.hiding.phrases import hide, is_be, is_determiner, kind_of, opening_of
from unprofile.methods.editing.proposal import Proposal
from unprofile.text import english
from unprofile.text.clauses import (
    closes_sentence,
    is_boundary,
    is_finite_verb,
    opens_statement,
    skip_adverbs,
    starts_sentence,
)
from unprofile.text.english import usual_class, words
from unprofile.text.tokens import Kind, Token

# Near one of these words, leaving out a phrase would claim more than the author did: "I have no
# friends in Leeds", "the best pub in York".
_WIDENS = english.NEGATIONS | words(
    "dont didnt doesnt cant wont isnt wasnt havent only first last best worst most least oldest "
    "youngest biggest all every everyone everybody everything any anyone few if unless whether "
    "than hate hates hated avoid avoids miss missed lack stopped quit against"
)
# After one of these, "and" may join two parts of what is only supposed or reported.
_EMBEDS = english.QUESTION_WORDS | words(
    "if unless whether that while although though since because as either say says said tell "
    "tells told think thinks thought believe believes claim claims claimed hope wish suppose "
    "imagine maybe perhaps"
)
_REFERS_BACK = words(
    "he she it they him her them his its their that this those these there then too also either "
    "one both"
)
_LINKS = words("and but so because ; ,")
#: The prepositions that attach each kind of fact to a sentence that is whole without it.
_LEADS = {
    "place": words("in at near"),
    "organisation": words("in at"),
    "date": words("in on since"),
    "age": words("at aged"),
    "name": words("with"),
}
# These verbs are incomplete without their phrase: "I spent a year in Leeds".
_INCOMPLETE = words(
    "put puts spend spends spent spending leave leaves left keep kept place placed born live lives "
    "lived living share shared compare compared have has had"
)
_CLOSER_OF = {"(": ")", "[": "]", "“": "”", '"': '"', "*": "*", "**": "**"}


def leave_out_little(tokens: list[Token]) -> Iterator[Proposal]:
    """Propose hiding's usual omissions, unless one would make a sentence claim more."""
    yield from omissions.leave_out_clauses(tokens)
    yield from (p for p in names.leave_out_names(tokens) if not p.wordings[0])
    for proposal in omissions.leave_out_words(tokens):
        if not _widens(_clause_around(proposal.first)):
            yield proposal


def remove_phrases(tokens: list[Token]) -> Iterator[Proposal]:
    for fact in (token for token in tokens if token.must_go):
        yield from _listed(fact) or filter(None, [_attached(fact)])


def remove_statement(tokens: list[Token]) -> Iterator[Proposal]:
    """Propose to remove the first fact only, since the words that go with it may hold others."""
    fact = next(token for token in tokens if token.must_go)
    sentence = _sentence_around(fact)
    clauses = _clauses(sentence)
    at = next(index for index, clause in enumerate(clauses) if fact in clause)
    stop = at + 1
    while stop < len(clauses) and _leans_back(clauses[stop]):
        stop += 1
    if at == 0 and stop < len(clauses):
        going = sentence[: sentence.index(_first_word(clauses[stop]))]
    elif at == 0:
        going = sentence
    else:
        going = [token for clause in clauses[at:stop] for token in clause]
        while going[-1] is not fact and closes_sentence(going[-1]):
            going.pop()
    yield hide(*_within_marks(going, fact), "")


def _widens(tokens: list[Token]) -> bool:
    return any(t.low in _WIDENS or t.low.endswith("n't") or "?" in t.low for t in tokens)


def _listed(fact: Token) -> list[Proposal]:
    """Remove a fact from a list that ends a clause, as in "I have asthma and diabetes"."""
    first = last = fact
    while _is_like(link := _link(first, backwards=True), fact, backwards=True):
        first = link.prev
    while _is_like(link := _link(last), fact):
        last = link.next
    is_joint = first.prev.low in ("between", "both") or not is_boundary(last.next)
    if first is last or is_joint or last.prev.low != "and" or _widens(_clause_around(fact)):
        return []
    if fact is not last and (fact is first or fact.next.low == ","):
        return [hide(fact, _link(fact), "")]
    if fact is not last:
        return [hide(fact.prev, fact, "")]
    link = _link(fact, backwards=True)
    if link.prev is first:
        return [hide(link, fact, "")]
    # The item before it becomes the last, so the list's "and" moves.
    comma, group = link.prev.prev, f"list {fact.start}"
    return [hide(comma, comma, "and", group), hide(link, fact, "", group)]


def _link(item: Token, backwards: bool = False) -> Token:
    """The far end of the comma or "and" beside an item of a list."""
    near = item.prev if backwards else item.next
    far = near.prev if backwards else near.next
    return far if {near.low, far.low} == {",", "and"} else near


def _is_like(link: Token, fact: Token, backwards: bool = False) -> bool:
    other = (link.prev if backwards else link.next).fact
    return link.low in (",", "and") and other is not None and other.kind == kind_of(fact)


def _attached(fact: Token) -> Proposal | None:
    """Remove a phrase that only says where, when or with whom, as in "the bakery in Leeds"."""
    lead = fact.prev.prev if fact.prev.low in english.ARTICLES else fact.prev
    before, after, clause = lead.prev, fact.next, _clause_around(fact)
    is_fronted = starts_sentence(lead) and after.low == "," and opens_statement(after.next)
    if is_fronted and lead.low in ("as", "being"):
        return hide(lead, after, "")
    if lead.low not in _LEADS.get(kind_of(fact), ()) or lead not in clause or _widens(clause):
        return None
    if is_fronted:
        return hide(lead, after, "")
    goes_on = after.low in ("and", ",") and (after.next.fact or after.next.text[:1].isupper())
    is_end = is_boundary(after) or after.low in english.CONJUNCTIONS | english.ADVERBIALS
    if not is_end or (goes_on and not opens_statement(after.next)):
        return None
    if not _INCOMPLETE.isdisjoint(token.low for token in clause[: clause.index(lead)]):
        return None
    is_thing = before.fact or (
        usual_class(before.low) == "NOUN" and is_determiner(opening_of(before).prev)
    )
    is_event = kind_of(fact) in ("date", "age") and is_finite_verb(before) and not is_be(before)
    if is_thing or is_event or before.low in english.OBJECTS or before.low == ",":
        return hide(lead, fact, "")
    return None


def _sentence_around(token: Token) -> list[Token]:
    """Return the token's sentence, with its closing mark and any emoji that follow it."""
    while not closes_sentence(token.prev):
        token = token.prev
    sentence = [token]
    while token.next.kind is not Kind.BREAK and (
        not closes_sentence(token) or token.next.kind is Kind.EMOJI or closes_sentence(token.next)
    ):
        token = token.next
        sentence.append(token)
        if token.kind is Kind.EMOJI and closes_sentence(token.prev):
            break
    return sentence


def _clause_around(token: Token) -> list[Token]:
    return next(clause for clause in _clauses(_sentence_around(token)) if token in clause)


def _clauses(sentence: list[Token]) -> list[list[Token]]:
    """The parts that could each be a sentence. Each begins with the words that link it."""
    cuts = [0]
    for index, token in enumerate(sentence):
        earlier = sentence[cuts[-1] : index]
        if token.low not in _LINKS or token.prev.low in _LINKS or not _states(earlier):
            continue
        subject = _first_word(sentence[index:])
        is_embedded = any(word.low in _EMBEDS or word.low in _CLOSER_OF for word in earlier)
        # "I didn't go because I was ill" has two readings, and a question covers all its parts.
        is_unclear = "?" in sentence[-1].low or (token.low == "because" and _widens(earlier))
        if _is_subject(subject) and not (is_embedded or is_unclear):
            cuts.append(index)
    return [sentence[start:stop] for start, stop in pairwise([*cuts, len(sentence)])]


def _first_word(clause: list[Token]) -> Token:
    return next((token for token in clause if token.low not in _LINKS), clause[-1])


def _states(tokens: list[Token]) -> bool:
    """Whether they hold a subject, and something that is said of it."""
    return any(_is_subject(token) and token is not tokens[-1] for token in tokens)


def _is_subject(token: Token) -> bool:
    if token.low not in ("my", "our", "the"):
        return opens_statement(token) or (token.low == "it" and token.next.low.endswith("ed"))
    noun = token.next.next if token.next.next.fact else token.next
    return is_finite_verb(skip_adverbs(noun.next))


def _leans_back(clause: list[Token]) -> bool:
    """Whether a clause depends on the one before it, and would mislead if that were removed."""
    link = clause[1] if clause[0].low == "," else clause[0]
    return link.low in ("so", "because") or any(
        token.low.partition("'")[0] in _REFERS_BACK for token in clause
    )


def _within_marks(going: list[Token], fact: Token) -> tuple[Token, Token]:
    """Return the ends of the stretch to remove, so that brackets and quotes stay in pairs."""
    opened: list[Token] = []
    first, last = going[0], going[-1]
    for token in going:
        is_closing = not token.space and token.prev.kind is not Kind.BREAK
        if opened and token.text == _CLOSER_OF[opened[-1].text]:
            opener = opened.pop()
            if opener.text == "(" and opener.start < fact.start < token.start:
                return opener, token
        elif token.text in _CLOSER_OF.values() and is_closing:
            if token.start > fact.start:
                return first, token.prev
            first = token.next
        elif token.text in _CLOSER_OF:
            opened.append(token)
    while opened and last.next.text == _CLOSER_OF[opened[-1].text] and not last.next.space:
        last = last.next
        opened.pop()
    return (first.next if opened and opened[0] is first else first), last
