"""Find each text's facts, lay them on its Doc, and hide those that the policy names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Final

from unprofile.facts.finder import Finder
from unprofile.facts.policy import GENERAL, Policy
from unprofile.facts.senses import is_partner, is_vague, sense_of
from unprofile.facts.turns import Turn
from unprofile.facts.words import Words
from unprofile.hiding import names, omissions, removal
from unprofile.hiding.numbering import Numbering
from unprofile.hiding.partners import partner_pronouns
from unprofile.hiding.shield import cover
from unprofile.hiding.vaguer import vaguer
from unprofile.methods.editing import Stage, agreement, run_stages
from unprofile.methods.editing.choosing import Chooser
from unprofile.methods.editing.realising import mend_articles
from unprofile.models.masked_lm import MaskedLM
from unprofile.result import Rewrite
from unprofile.text.doc import Doc
from unprofile.text.edits import Edit
from unprofile.text.fact import Fact
from unprofile.text.people import KIN, turns_on_gender
from unprofile.text.tokens import Kind, Token

KEPT: Final = "kept"
VAGUER: Final = "vaguer"
REMOVED: Final = "removed"
_JSON = re.compile(r"""\s*\[?\s*\{\s*["']""")
_WORDED = (GENERAL, VAGUER)
_REMOVALS = (Stage([removal.leave_out_little]), Stage([removal.remove_phrases]))
_PRONOUNS = (Stage([partner_pronouns]), Stage([agreement.later_verbs]))
_OMISSIONS = (
    Stage([omissions.leave_out_clauses]),
    Stage([names.leave_out_names]),
    Stage([omissions.leave_out_words]),
)


class Hider:
    def __init__(self, policy: Policy, has_model: bool) -> None:
        """With `has_model`, the masked language model settles doubts about a pronoun's form."""
        self._policy, self.finder = policy, Finder(policy)
        self._chooser = Chooser(MaskedLM.load() if has_model else None)

    def hide(self, docs: Sequence[Doc], turns: Sequence[Turn | None]) -> list[Rewrite]:
        """Hide the facts of each text.

        Texts of one document share their names and their numbers.
        """
        found = self.finder.find(docs, turns)
        for doc, facts in zip(docs, found, strict=True):
            doc.mark(facts, self._may_go)
        results = self._rewrite(docs, turns, self._policy.style)
        return [
            replace(result, concealed=tuple(filter(self._policy.hides, facts))) if facts else result
            for result, facts in zip(results, found, strict=True)
        ]

    def look_again(self, docs: Sequence[Doc], turns: Sequence[Turn | None]) -> list[Rewrite]:
        """Hide what came to light in texts that a method wrote afresh."""
        for doc, facts in zip(docs, self.finder.find(docs, turns), strict=True):
            doc.mark(facts, lambda fact: self._policy.hides(fact) and not is_vague(fact))
        return self._rewrite(docs, turns, GENERAL if self._policy.style == GENERAL else "label")

    def remains(self, doc: Doc) -> tuple[Fact, ...]:
        return tuple(filter(self._policy.lists, doc.facts))

    def cover_kept_terms(self, doc: Doc) -> list[Edit]:
        terms = self.finder.terms
        return cover(doc.original, terms.find_kept(Words(doc))) if terms.keeps_any else []

    def _may_go(self, fact: Fact) -> bool:
        if self._policy.hides(fact):
            return True
        if fact.kind not in self._policy.merged_kinds or fact.is_unsure:
            return False
        return fact.kind != "family" or is_partner(fact)

    def _rewrite(
        self, docs: Sequence[Doc], turns: Sequence[Turn | None], style: str
    ) -> list[Rewrite]:
        policy, originals = self._policy, [doc.original for doc in docs]
        for token in (token for doc in docs for token in _marked(doc)):
            assert token.fact
            token.must_go = policy.hides(token.fact) or _is_mergeable(token)
        busy = [doc for doc in docs if any(_marked(doc))]
        for doc in (doc for doc in busy if style == GENERAL and _JSON.match(doc.original)):
            # Other words, or fewer, would break its syntax.
            _label(doc, [t for t in _marked(doc) if t.fact and policy.hides(t.fact)])
        english = [doc for doc in busy if not doc.is_foreign]
        # A run that only labels named kinds, and rewords nothing, leaves the pronouns alone.
        if policy.is_default or style == GENERAL or policy.merged_kinds:
            run_stages(english, _PRONOUNS, self._chooser)
        if style != GENERAL:
            shared: dict[str, Numbering] = defaultdict(Numbering)
            for doc, turn in zip(docs, turns, strict=True):
                numbering = shared[turn.document] if turn else Numbering()
                hidden = [t for t in _marked(doc) if t.fact and policy.hides(t.fact)]
                _label(doc, hidden, numbering if style == "numbered" else None)
        _make_vague(english, self._chooser)
        for doc in busy:
            _label(doc, [t for t in _marked(doc) if t.fact and policy.hides(t.fact)])
            mend_articles(doc)
        return [
            Rewrite.from_edits(text, doc.settle())
            for text, doc in zip(originals, docs, strict=True)
        ]


def hide_each(doc: Doc, styles: Mapping[Fact, str], chooser: Chooser) -> Rewrite:
    """Hide each fact in its own style. The facts are sorted and disjoint.

    Beside the styles of masking there are `KEPT`, `REMOVED`, and `VAGUER`, which is `GENERAL`
    without leaving a clause out.
    """
    text, style_at = doc.original, {fact.start: style for fact, style in styles.items()}
    doc.mark(styles, lambda fact: styles[fact] != KEPT)
    tokens = [(token, style_at[token.fact.start]) for token in _marked(doc) if token.fact]

    def turn_to(*wanted: str) -> list[Token]:
        """Mark only the tokens of these styles, since the rules act on whatever is marked."""
        for token, style in tokens:
            token.must_go = token.fact is not None and style in wanted
        return list(_marked(doc))

    run_stages([doc], _PRONOUNS, chooser)
    turn_to(GENERAL)
    run_stages([doc], _OMISSIONS[:1], chooser)
    for _ in turn_to(REMOVED):
        left = turn_to(REMOVED)
        run_stages([doc] if left else [], _REMOVALS, chooser)
        if left and turn_to(REMOVED) == left:
            run_stages([doc], [Stage([removal.remove_statement])], chooser)
    # A name may be replaced by its bearer's role, so every role that is to be hidden is marked
    # while that rule runs.
    for token, style in tokens:
        token.must_go = bool(token.fact and (token.fact.kind != "name" or style in _WORDED))
    run_stages([doc], _OMISSIONS[1:2], chooser)
    _label(doc, turn_to("numbered"), Numbering())
    _label(doc, turn_to("label", REMOVED))
    turn_to(*_WORDED)
    _make_vague([doc], chooser, _OMISSIONS[2:])
    _label(doc, list(_marked(doc)))
    mend_articles(doc)
    return Rewrite.from_edits(text, doc.settle())


def _make_vague(docs: Sequence[Doc], chooser: Chooser, first: Sequence[Stage] = _OMISSIONS) -> None:
    """Say the facts in vaguer words, trying the next sense where the likeliest does not fit."""
    run_stages(docs, (*first, Stage([vaguer, names.someone])), chooser)
    while docs := [doc for doc in docs if _take_next_senses(doc)]:
        run_stages(docs, [Stage([omissions.leave_out_words]), Stage([vaguer])], chooser)


def _take_next_senses(doc: Doc) -> bool:
    has_more = False
    for token in _marked(doc):
        assert token.fact
        if token.fact.kind not in ("place", "organisation") and is_vague(token.fact):
            token.fact, token.must_go = None, False
        elif others := token.fact.other_details:
            token.fact = replace(token.fact, detail=others[0], other_details=others[1:])
            has_more = True
    return has_more


def _marked(doc: Doc) -> Iterator[Token]:
    return (token for token in doc if token.must_go)


def _is_mergeable(token: Token) -> bool:
    """Whether it is a partner, the author's role in a family, or a tag such as "(27F)"."""
    assert token.fact
    sense, opener = sense_of(token.fact), token.prev
    while opener.fact or opener.low in (",", "/"):
        opener = opener.prev
    if opener.low in ("(", "[") and token.fact.kind != "family":
        return omissions.tag_closer(opener) is not None
    is_role = sense is not None and (sense.one in KIN or sense.one.endswith(("partner", "maker")))
    return is_role and not turns_on_gender(token)


def _label(doc: Doc, tokens: Sequence[Token], numbering: Numbering | None = None) -> None:
    facts = [token.fact for token in tokens if token.fact]
    labels = numbering.masks(doc.original, facts) if numbering else [f"[{f.kind}]" for f in facts]
    for token, fact, label in zip(tokens, facts, labels, strict=True):
        doc.retype(token, label, f"masked {fact.kind}")
        token.kind, token.fact, token.must_go = Kind.VERBATIM, None, False
