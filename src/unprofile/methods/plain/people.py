"""Generalise what an author says of themself: a partner's gender, age tags, "as a mother"."""

import re
from itertools import pairwise

from unprofile.methods.plain.pronouns import PRONOUNS, make_neutral
from unprofile.text.english import (
    AUXILIARIES,
    DETERMINERS,
    POSSESSIVES,
    PREPOSITIONS,
    is_adjective,
    is_boundary,
    is_common_word,
    is_noun,
    proper_names,
    rest_of_clause,
    starts_sentence,
    verb_tags,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

PARTNER, SELF = "partner", "self-description"
#: For each word for a partner, the pronouns that may refer to it.
_PARTNERS = {
    **dict.fromkeys(("husband", "boyfriend"), ("he",)),
    **dict.fromkeys(("wife", "girlfriend", "gf", "missus", "fiancee", "fiancée"), ("she",)),
    **dict.fromkeys(("fiance", "fiancé", "spouse", "partner", "bae"), ("he", "she")),
}
_OTHERS = {
    **dict.fromkeys(
        words("man guy boy father dad son brother uncle grandfather grandpa nephew waiter mr"),
        ("he",),
    ),
    **dict.fromkeys(
        words(
            "woman lady girl mother mom daughter sister aunt grandmother grandma niece waitress "
            "hostess mrs ms"
        ),
        ("she",),
    ),
    **dict.fromkeys(
        words(
            "manager server owner doctor dr nurse friend boss chef bartender driver teacher "
            "cashier neighbor coworker colleague dentist therapist dog cat baby cousin"
        ),
        ("he", "she"),
    ),
}
_ROLES = {
    **dict.fromkeys(words("mother father mom dad mommy daddy mama"), "parent"),
    **dict.fromkeys(words("grandmother grandfather grandma grandpa granny"), "grandparent"),
    **dict.fromkeys(words("woman man girl boy guy gal lady female male dude"), "person"),
    **dict.fromkeys(words("teenager teen retiree pensioner"), "person"),
    **dict.fromkeys(words("wife husband girlfriend boyfriend"), "partner"),
    **dict.fromkeys(words("housewife househusband"), "homemaker"),
    **dict.fromkeys(words("daughter son"), "child"),
    **dict.fromkeys(words("sister brother"), "sibling"),
    **dict.fromkeys(words("widow widower"), "surviving spouse"),
    **dict.fromkeys(words("waitress waiter"), "server"),
    **dict.fromkeys(words("businesswoman businessman"), "businessperson"),
}
_AGE_TAG = re.compile(
    r"[1-9]\d[ /,]{0,3}(?:[fm]|nb|(?:fe)?male)|(?:[fm]|(?:fe)?male)[ /,]{0,3}\d\d"
)
_AGE = re.compile(r"\d\d(?:-?(?:years?|yrs?)-old|-?y/?o|-something)")
_PERSONAL = words("i me my myself we he she him her")


def generalise(draft: Draft) -> None:
    partner_pronouns: set[str] = set()
    for token in draft:
        low = token.low
        noun = low.removesuffix("'s").removeprefix("ex-")
        if token.kind is Kind.NUMBER or low in ("(", "[") or low[-1:].isdigit():
            _drop_age_tag(draft, token)
        elif noun in _ROLES and (article := _self_description(token)):
            _generalise_self(draft, article, token)
        elif noun in _PARTNERS and _is_own_partner(token):
            _name_partner(draft, token, noun)
            partner_pronouns.update(_PARTNERS[noun])
        elif low in ("female", "male") and token.prev.low == "am" and is_boundary(token.next):
            draft.replace(token, "a person", SELF)
        elif partner_pronouns:
            if PRONOUNS.get(low) in partner_pronouns:
                make_neutral(draft, token, PARTNER)
            elif token.prev.low not in PREPOSITIONS or low in proper_names():
                # Someone else takes the stage, and later pronouns may be theirs.
                partner_pronouns.difference_update(_rivals(token, noun))


def _rivals(token: Token, noun: str) -> tuple[str, ...]:
    if noun in _OTHERS or noun in _PARTNERS:
        is_subject = token.next.low in AUXILIARIES or bool(verb_tags(token.next.low))
        pronouns = _OTHERS.get(noun) or _PARTNERS[noun]
        return pronouns if is_subject or len(pronouns) == 1 else ()
    is_name = token.text[:1].isupper() and not is_common_word(noun) and starts_sentence(token)
    return ("he", "she") if is_name and "VBD" in verb_tags(token.next.low) else ()


def _modifiers_start(token: Token, limit: int) -> Token:
    """The token before the adjectives, ages and nouns that lead up to this one."""
    token = token.prev
    for _ in range(limit):
        low = token.low
        describes = is_adjective(low) or "-" in low[1:] or token.kind is Kind.NUMBER
        if not (describes or low in words("ex year years yr yo y/o then now working married")):
            break
        token = token.prev
    return token


def _is_own_partner(token: Token) -> bool:
    if token.low == "gf" and is_noun(token.next.low) and not verb_tags(token.next.low):
        return False  # Gluten-free.
    owner = _modifiers_start(token, 3)
    if owner.low == "my":
        return True
    if token.low.startswith(("partner", "spouse")):
        return False
    with_author = token.next.low == "and" and token.next.next.low in ("i", "me")
    if owner.low == "the":
        return with_author or (token.raw or "").lower().startswith(("hub", "wifey", "missus"))
    bare = token.prev.low not in DETERMINERS and not token.prev.low.endswith("'s")
    acts = starts_sentence(token) and bool(verb_tags(token.next.low) - {"VB", "VBP", "VBG"})
    is_pet_name = (token.raw or "").lower() in ("hubby", "bae")
    is_mentioned = token.prev.low in PREPOSITIONS or bool(verb_tags(token.next.low))
    return bare and (with_author or acts or (is_pet_name and is_mentioned))


def _name_partner(draft: Draft, token: Token, noun: str) -> None:
    owner = _modifiers_start(token, 3)
    wording = token.low.replace(noun, "partner")
    if owner.low == "the":
        draft.replace(owner, "my", PARTNER)
    draft.retype(token, wording if owner.low in ("my", "the") else "my", PARTNER)
    if token.low == "my":
        owner, token = token, draft.insert_after(token, wording, PARTNER)
    me = owner.prev.prev
    if (me.low, owner.prev.low) == ("me", "and") and starts_sentence(me):
        if token.next.low in AUXILIARIES or verb_tags(token.next.low):
            draft.remove(owner.prev, PARTNER)
            draft.remove(me, PARTNER)
            draft.insert_after(draft.insert_after(token, "and", PARTNER), "I", PARTNER)


def _self_description(role: Token) -> Token | None:
    """The article of "as a ..." or "I am a ...", where the phrase is about the author."""
    article = _modifiers_start(role, 5)
    if article.low not in ("a", "an"):
        return None
    if (
        is_noun(role.next.low)
        and not verb_tags(role.next.low)
        and role.low not in ("female", "male")
    ):
        return None  # "a girl scout"
    lead = article.prev
    if lead.low in ("just", "also", "now", "still", "only"):
        lead = lead.prev
    if lead.low == "am" or (lead.low, lead.prev.low) == ("was", "i"):
        return article
    earlier = rest_of_clause(lead, backwards=True, limit=5)
    if lead.low == "and" and ("am", "i") in pairwise(earlier):
        # "I am 27 and a mother", but not "I am meeting a man and a woman".
        described = earlier[: earlier.index("am")]
        has_object = any(word in PREPOSITIONS or "VBG" in verb_tags(word) for word in described)
        return None if has_object else article
    opens = is_boundary(lead.prev) or lead.prev.low in words("and but so speaking because that")
    if lead.low not in ("as", "being"):
        return None
    return article if _next_subject(role) in (("i", "my", "me", "") if opens else ("i",)) else None


def _next_subject(token: Token) -> str:
    for _ in range(12):
        token = token.next
        if token.kind is Kind.BREAK or token.text in (".", "?"):
            break
        if token.low in ("i", "my", "me", "he", "she", "you", "they"):
            return token.low
    return ""


def _generalise_self(draft: Draft, article: Token, role: Token) -> None:
    word = article.next
    while word is not role:
        is_unit = word.low in words("year years yr yo y/o old")
        if _AGE.fullmatch(word.low) or is_unit or word.kind is Kind.NUMBER:
            draft.remove(word, SELF)
        word = word.next
    if role.low in ("female", "male") and is_noun(role.next.low):
        draft.remove(role, SELF)  # "as a female engineer"
    elif role.low in _ROLES:
        draft.replace(role, _ROLES[role.low], SELF)


def _drop_age_tag(draft: Draft, token: Token) -> None:
    """As in "I (27F)", "my partner [30 M]", "27F here", "I am 27/f"."""
    owner = token.prev
    if token.low in ("(", "["):
        inside = [token.next]
        while len(inside) < 5 and inside[-1].next.low not in (")", "]"):
            inside.append(inside[-1].next)
        closer = inside[-1].next
        wording = "".join(part.low for part in inside)
        is_own = owner.low in ("i", "me", "my") and re.fullmatch(r"\d\d|[fm]", wording)
        is_tag = is_own or (_AGE_TAG.fullmatch(wording) and _is_person(owner))
        if is_tag and closer.low in (")", "]"):
            for part in (token, *inside, closer):
                draft.remove(part, SELF)
    elif _AGE_TAG.fullmatch(token.low):
        if owner.low == "am" or (starts_sentence(token) and token.next.low in ("here", ",", ".")):
            token.kind = Kind.WORD
            draft.retype(token, "a" if owner.low == "am" else "someone", SELF)
            if owner.low == "am":
                draft.insert_after(token, "person", SELF)
        elif owner.low in ("a", "an") and owner.prev.low in ("am", "as"):
            token.kind = Kind.WORD
            draft.retype(token, "person", SELF)
        elif owner.low in ("i", "me") or owner.low in POSSESSIVES or owner.low == "partner":
            draft.remove(token, SELF)


def _is_person(token: Token) -> bool:
    """Otherwise "(27F)" may be a temperature or a seat, and "(30m)" a distance."""
    low = token.low.removesuffix("'s").removeprefix("ex-")
    is_name = token.text[:1].isupper() and not is_common_word(low)
    known = low in _PERSONAL or low in _PARTNERS or low in _OTHERS or low in _ROLES
    return known or is_name or token.kind is Kind.BREAK or low in ("ex", "roommate", "so", "parent")


def is_gendered_noun(word: str) -> bool:
    noun = word.removesuffix("'s")
    return len(_OTHERS.get(noun) or _PARTNERS.get(noun) or ()) == 1
