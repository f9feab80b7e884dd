"""Gather facts into the phrases that they stand in, and give each phrase its vaguer words."""

import re
from collections.abc import Sequence

from unprofile.facts.analysis import Analysis
from unprofile.facts.general.context import Context, up_to
from unprofile.facts.general.replacement import Mention, Replacement
from unprofile.facts.general.wordings import KIN, OWNERS, PLACES, WORDINGS, FactPhrase, Wording
from unprofile.facts.lists import is_function_word
from unprofile.result import Fact
from unprofile.text.english import is_noun

# Vaguer words would make these false: "the only nurse" is not the only healthcare worker, and who
# does not live in Leeds may still live in a city.
_SINGLES_OUT = r"only|sole|first|second|third|last|other|middle|favou?rite|[a-z]{2,}[^r]est|best"
_NARROWS = (
    f"{_SINGLES_OUT}|worst|not|never|no|nor|without|another|every|all|most|few|fewer|more|than"
    "|unlike|instead|if|unless|same|stopped|quit|off"
)
_IN_THE_CLAUSE = r"(?: (?!(?:,|and|but|so|because|when|since|that) )\S+){0,5}"
_LINKS = (["and"], [","], [",", "and"], ["&"])
_MAX_LISTED = 6
# Two relatives under one word are mistaken for each other when they are this close.
_NEAR_WORDS = 20


class Phrasing:
    """Call `replace` for one text's mentions in order."""

    def __init__(self, analysis: Analysis, mentions: Sequence[Mention]) -> None:
        self._analysis, self._mentions = analysis, mentions
        #: The mention that each vague word last stood for.
        self._stood_for: dict[str, Mention] = {}

    def replace(self, number: int) -> Replacement | None:
        """New words for this mention, and for any later ones that share its phrase."""
        if self._is_narrowed(self._mentions[number]):
            return None
        return self._list(number) or self._phrase(number) or self._without_modifier(number)

    def _is_narrowed(self, mention: Mention) -> bool:
        context = Context(self._analysis, mention.first, mention.stop)
        if self._analysis.is_in_hashtag(mention.first) or context.is_joined:
            return True
        if mention.fact.text[0].isdigit() and context.follows(r"\d+ (?:and|or|to)"):
            return True
        # "My wife" is one person whatever is said of her.
        if mention.fact.kind == "family" and context.follows(f"(?:{'|'.join(OWNERS)}){up_to(2)}"):
            return bool(context.follows(f"(?:{_SINGLES_OUT}){up_to(1)}"))
        return bool(
            context.follows(f"(?:{_NARROWS})(?! (?:year|week|month|night) ){_IN_THE_CLAUSE}")
        )

    def _between(self, number: int) -> list[str] | None:
        """The few words up to the next mention."""
        if number + 1 == len(self._mentions):
            return None
        stop = self._mentions[number].stop
        return self._analysis.words[stop : min(stop + 3, self._mentions[number + 1].first)]

    def _list(self, number: int) -> Replacement | None:
        """Facts that one word covers: "mum and dad", "anxiety and IBS", "Austin, Texas"."""
        fact, last = self._mentions[number].fact, number
        while last - number < _MAX_LISTED and (link := self._between(last)) in _LINKS:
            other = self._mentions[last + 1].fact
            if fact.kind == "place":
                is_wider = re.match("country|region|state|postcode|area", other.detail)
                belongs = bool(is_wider) and link == [","] and fact.detail in ("city", "town")
            else:
                belongs = fact.kind in ("health", "family") and other.detail == fact.detail
            if other.kind != fact.kind or not belongs:
                break
            last += 1
        return self._worded(number, number, last, is_list=True) if last > number else None

    def _phrase(self, number: int) -> Replacement | None:
        """Of "a 34-year-old single mum of three", only "mum" must be said."""
        head = number
        while head - number < _MAX_LISTED and self._between(head) == []:
            if not _is_modifier(self._mentions[head].fact):
                break
            head += 1
        fact = self._mentions[head].fact
        if not _names_a_person(fact):
            head = number
        last = head
        if (
            self._between(head) in (["of"], ["to"])
            and self._mentions[head + 1].fact.detail == "count"
        ):
            last += is_function_word(self._analysis.word(self._mentions[head + 1].stop))
        replacement = self._worded(number, head, last)
        if replacement is None and head > number:
            start = self._mentions[number].fact.start
            return Replacement(number, head - number + 1, start, fact.end, f"[{fact.kind}]")
        return replacement

    def _worded(
        self, number: int, head: int, last: int, is_list: bool = False
    ) -> Replacement | None:
        """The mentions from `number` to `last`, in the words for the one at `head`."""
        analysis, mention = self._analysis, self._mentions[head]
        first, stop = self._mentions[number].first, self._mentions[last].stop
        rule = WORDINGS.get(mention.fact.kind)
        wording = rule and rule(FactPhrase(analysis, first, stop, mention.fact, is_list))
        wording = wording and self._told_apart(mention, wording)
        if not wording:
            return None
        start, end = analysis.starts[first - wording.before], self._mentions[last].fact.end
        return Replacement(number, last - number + 1, start, end, wording.text)

    def _told_apart(self, mention: Mention, wording: Wording) -> Wording | None:
        """One vague word must not seem to name one place or person where there were two."""
        fact = mention.fact
        vague = {"place": PLACES, "family": KIN}.get(fact.kind, {}).get(fact.detail)
        if vague is None or vague == "partner":
            return wording
        earlier, self._stood_for[vague] = self._stood_for.get(vague), mention
        if earlier is None:
            return wording
        is_same = earlier.fact.text.lower() == fact.text.lower()
        if fact.kind == "place":
            return wording._replace(text=f"{'the' if is_same else 'another'} {vague}")
        if is_same or mention.first - earlier.stop > _NEAR_WORDS:
            return wording
        self._stood_for[vague] = earlier
        return None

    def _without_modifier(self, number: int) -> Replacement | None:
        """As in "maternity leave", "the Swindon depot" and "a gay person"."""
        analysis, (fact, first, stop) = self._analysis, self._mentions[number]
        noun = analysis.typed(stop)
        if fact.kind == "place":
            can_go = (
                is_noun(noun)
                and not re.search(r"(?:s|ed|area|region|side)$", noun)
                and analysis.word(first - 1) in ("the", "our", "my")
                and fact.detail in ("city", "town", "region", "state")
            )
        elif fact.detail == "pregnancy":
            can_go = noun == "leave"
        elif fact.detail == "count":
            can_go = not is_function_word(noun.lower())
        else:
            can_go = _is_modifier(fact) and noun == "person"
        return Replacement(number, 1, fact.start, analysis.ends[stop], noun) if can_go else None


def _is_modifier(fact: Fact) -> bool:
    """Whether the phrase that it opens is still true without it: not "retired" or "ex"."""
    if fact.kind == "family":
        return fact.text.lower() in ("single", "married", "divorced", "widowed")
    if fact.kind == "identity":
        return fact.detail != ""
    return (fact.kind, fact.detail) in (
        ("age", "years"),
        ("gender", "sex"),
        ("health", "adjective"),
    )


def _names_a_person(fact: Fact) -> bool:
    if fact.kind == "job":
        return fact.detail not in ("", "field")
    return fact.kind in ("gender", "family") and fact.detail in (*KIN, "gendered", "sex")
