"""Names: left out beside a role, replaced by that role elsewhere, or said as "someone"."""

from collections.abc import Iterator
from typing import NamedTuple

from unprofile.facts.senses import is_partner
from unprofile.hiding.phrases import (
    describes_a_noun,
    hide,
    is_argument,
    is_be,
    is_determiner,
    kind_of,
    needs_label,
    opening_of,
)
from unprofile.methods.editing.proposal import Proposal, spelt
from unprofile.text.clauses import DASHES, closes_sentence, is_boundary, is_finite_verb
from unprofile.text.english import SUBJECTS, usual_class, words
from unprofile.text.people import may_be_people, person_of
from unprofile.text.tokens import Kind, Token, stretch

_CLOSER_OF = {",": ",", "(": ")", **{dash: dash for dash in DASHES}}
_SURE = 0.9
_NAMING = words("called named call name")
_GREETINGS = words("hi hey hello thanks bye goodbye cheers sorry")


class Apposition(NamedTuple):
    """A name beside the role of its bearer: "my sister, Joan,"."""

    role: Token
    #: The stretches that are deleted with the name: the name itself, and the marks around it.
    spare: list[tuple[Token, Token]]


def appositions(tokens: list[Token]) -> dict[Token, Apposition]:
    names = (token for token in tokens if kind_of(token) == "name" and not needs_label(token))
    return {name: found for name in names if (found := _after_role(name) or _before_role(name))}


def roles_of_names(tokens: list[Token]) -> dict[str, Token]:
    return {name.low: found.role for name, found in appositions(tokens).items()}


def _is_role(token: Token) -> bool:
    kind = token.fact.kind if token.fact else ""
    is_fact = kind == "family" or (kind == "age" and token.prev.low in ("my", "our"))
    is_agent = may_be_people(token) and usual_class(token.low) == "NOUN"
    return not token.low.endswith("'s") and (is_fact or person_of(token) is not None or is_agent)


def _after_role(name: Token) -> Apposition | None:
    link, after = name.prev, name.next
    if _is_role(link) and after.low != "'s":
        lead = opening_of(link).prev
        # In "my gay friend", a fact stands between the two.
        is_led = is_determiner(lead.prev if lead.must_go else lead) or link.fact is not None
        return Apposition(link, [(name, name)]) if is_led else None
    if not _is_role(role := link.prev) or not is_determiner(opening_of(role).prev):
        return None
    if link.low in _NAMING or (link.low in _CLOSER_OF and closes_sentence(after)):
        return Apposition(role, [(link, name)])
    if after.low == _CLOSER_OF.get(link.low) and not _goes_on_as_a_list(after):
        return Apposition(
            role,
            [(link, name if after.next.low in SUBJECTS - {"it"} and after.low == "," else after)],
        )
    return None


def _before_role(name: Token) -> Apposition | None:
    link, owner = name.next, name.next.next
    if link.low not in _CLOSER_OF or owner.low not in words("my our his her their the"):
        return None
    role = owner.next
    for _ in range(3):
        if is_boundary(role.next) or is_boundary(role):
            break
        role = role.next
    closer = role.next
    if not _is_role(role) or opening_of(role).prev is not owner:
        return None
    if closes_sentence(closer):
        return Apposition(role, [(name, link)])
    if closer.low != _CLOSER_OF[link.low] or _goes_on_as_a_list(closer):
        return None
    parts_clauses = closer.low == "," and closer.next.low in SUBJECTS
    return Apposition(role, [(name, link), *([] if parts_clauses else [(closer, closer)])])


def _goes_on_as_a_list(comma: Token) -> bool:
    """Whether a list goes on here. "My son, Tom, and my niece" may name three people."""
    item = comma.next.next if comma.next.low == "and" else comma.next
    is_person = kind_of(item) == "name" or item.low in ("my", "our", "me")
    return comma.low == "," and is_person and not is_finite_verb(item.next.next)


def leave_out_names(tokens: list[Token]) -> Iterator[Proposal]:
    beside = appositions(tokens)
    roles = {name.low: found.role for name, found in beside.items()}
    for name in (token for token in tokens if kind_of(token) == "name" and not needs_label(token)):
        before, after = name.prev, name.next
        if name in beside:
            yield from (
                hide(*spare, "", group=f"name {name.start}") for spare in beside[name].spare
            )
        elif before.low in _GREETINGS and (is_boundary(after) or after.low in ("for", "so")):
            yield hide(name, name, "")
        elif before.low == "," and before.prev.low in _GREETINGS | {"you"} and is_boundary(after):
            yield hide(before, name, "")
        elif name.low in roles and (phrase := _own_phrase(roles[name.low])) and _stands_alone(name):
            yield hide(name, name, phrase)


def _own_phrase(role: Token) -> str:
    """Return a phrase such as "my sister" for the role, unless it holds something to hide."""
    owner = opening_of(role).prev
    if role.must_go:
        is_own = owner.low == "my" or not is_determiner(owner)
        return "my partner" if role.fact and is_partner(role.fact) and is_own else ""
    phrase = spelt(stretch(owner, role)).strip()
    return phrase[0].lower() + phrase[1:] if owner.low in ("my", "our", "the") else ""


def _stands_alone(name: Token) -> bool:
    """Whether the name refers to the person, and does not just say what they are called."""
    before = name.prev
    is_given = _NAMING.intersection((before.low, before.prev.low)) and before.low != "to"
    is_line = before.kind is Kind.BREAK and (name.next.kind is Kind.BREAK or name.next.low == ":")
    is_led = is_determiner(before) and before.low not in ("that", "this")
    is_led = is_led or (usual_class(before.low) == "ADJ" and describes_a_noun(name))
    return not (is_given or is_line or is_led or is_be(before) or before.low in ("dr", "mr", "mrs"))


def _is_plainly_a_person(name: Token) -> bool:
    """Whether it is surely a name, and a subject or an object.

    Elsewhere "someone" does not fit: "I love you someone".
    """
    is_sure = name.fact is not None and name.fact.score >= _SURE and not needs_label(name)
    return is_sure and _stands_alone(name) and is_argument(name)


def someone(tokens: list[Token]) -> Iterator[Proposal]:
    """Say "someone" for one or two names. With more, labels are easier to follow."""
    names = [token for token in tokens if kind_of(token) == "name"]
    if 0 < len(names) <= 2 and all(map(_is_plainly_a_person, names)):
        yield hide(names[0], names[0], "someone")
        for name in names[1:]:
            yield hide(name, name, "that person" if name.low == names[0].low else "someone else")
