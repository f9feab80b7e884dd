"""One text, tokenised once, with what each step has learned of it and made of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from unprofile.text.edits import Edit
from unprofile.text.fact import Fact
from unprofile.text.language import is_clearly_foreign
from unprofile.text.tokens import OPENERS, Kind, Token, fold, scan


class Doc:
    """A chain of tokens, each edited in constant time. Past either end there is a BREAK token."""

    def __init__(self, text: str) -> None:
        self.original = text
        self._notes: list[tuple[int, str]] = []
        self._head = last = Token("", Kind.BREAK, "", 0, "")
        last.prev = last
        for token in scan(text):
            token.prev, last.next, last = last, token, token
        last.next = self._tail = last

    def __iter__(self) -> Iterator[Token]:
        token, tail = self._head.next, self._tail
        while token is not tail:
            if not token.removed:
                yield token
            token = token.next

    @property
    def text(self) -> str:
        return "".join(token.space + token.text for token in (*self, self._tail))

    @cached_property
    def is_foreign(self) -> bool:
        return is_clearly_foreign(self.original)

    @property
    def facts(self) -> list[Fact]:
        """The facts that the text still states, in their present words. Call `settle` first."""
        found = []
        for _, run in groupby(self, lambda token: id(token.fact)):
            tokens = list(run)
            if fact := tokens[0].fact:
                start, end = tokens[0].start, tokens[-1].start + len(tokens[-1].text)
                # The token may have been joined to its "'s".
                if self.original[start:end].lower().startswith(f"{fact.text.lower()}'"):
                    end = start + len(fact.text)
                found.append(replace(fact, start=start, end=end, text=self.original[start:end]))
        return found

    def mark(self, facts: Iterable[Fact], must_go: Callable[[Fact], bool]) -> None:
        """Lay sorted, disjoint facts on the tokens. One that must go becomes a single token."""
        token = self._head.next
        for fact in facts:
            while token is not self._tail and token.start + len(token.text) <= fact.start:
                token = token.next
            if token.start < fact.start:
                token = self._split(token, fact.start)
            run = []
            while token is not self._tail and token.start < fact.end:
                if token.start + len(token.text) > fact.end:
                    self._split(token, fact.end)
                token.fact = fact
                run.append(token)
                token = token.next
            if run and must_go(fact):
                self._fuse(run).must_go = True

    def _split(self, token: Token, position: int) -> Token:
        head, rest = token.text[: position - token.start], token.text[position - token.start :]
        piece = Token(rest, token.kind, "", position, rest)
        piece.prev, piece.next = token, token.next
        token.next.prev = token.next = piece
        token.text, token.raw, token.low = head, head, fold(head)
        return piece

    def _fuse(self, run: list[Token]) -> Token:
        first, last = run[0], run[-1]
        first.text = first.raw = self.original[first.start : last.start + len(last.text)]
        first.low, first.next, last.next.prev = fold(first.text), last.next, first
        if len(run) > 1:
            is_exact = any(token.kind is Kind.VERBATIM for token in run)
            first.kind = Kind.VERBATIM if is_exact else Kind.WORD
        return first

    def settle(self) -> list[Edit]:
        """Return the edits so far, and make the edited text the original of the same tokens."""
        edits = self.edits()
        if self._notes:
            self.original, self._notes, position = self.text, [], 0
            for token in (*self, self._tail):
                token.is_new |= token.text != token.raw
                token.start, token.raw, token.reason = position + len(token.space), token.text, ""
                position = token.start + len(token.text)
        return edits

    def retype(self, token: Token, text: str, reason: str) -> None:
        """Give a token exactly this text."""
        if text != token.text:
            token.text, token.reason = text, token.reason or reason
            token.low = fold(text)
            self._notes.append((token.start, reason))

    def respace(self, token: Token, space: str, reason: str = "spacing") -> None:
        if token.space != space:
            token.space = space
            self._notes.append((token.start, reason))

    def insert_after(self, anchor: Token, text: str, reason: str) -> Token:
        is_word = text[0].isalnum()
        position = anchor.start + (len(anchor.raw or "") if anchor.text == anchor.raw else 0)
        token = Token(text, Kind.WORD if is_word else Kind.MARK, " " * is_word, position, None)
        token.prev, token.next = anchor, anchor.next
        anchor.next.prev = anchor.next = token
        self._notes.append((position, reason))
        return token

    def remove(self, token: Token, reason: str) -> None:
        before, after = token.prev, token.next
        if after.kind is not Kind.BREAK:
            opens = before.kind is Kind.BREAK or (not token.space and before.text in OPENERS)
            if opens or (not after.space and after.kind is not Kind.MARK):
                after.space = token.space or " " * (not opens)
        before.next, after.prev, token.removed = after, before, True
        self._notes.append((token.start, reason))

    def edits(self) -> list[Edit]:
        """Edits that can be undone one by one: words changed for one reason go together."""
        notes, noted = sorted(self._notes, key=lambda note: note[0]), 0
        edits: list[Edit] = []
        position, parts, last_reason = 0, [], ""
        for token in (*self, self._tail) if notes else ():
            parts.append(token.space)
            stays = token.text == token.raw
            is_apart = token.space and last_reason not in ("", token.reason)
            # Each label is an edit of its own.
            is_apart = is_apart or Kind.VERBATIM in (token.kind, token.prev.kind)
            if stays or (token.raw and is_apart):
                before, after = self.original[position : token.start], "".join(parts)
                if before != after:
                    reasons = {}
                    while noted < len(notes) and notes[noted][0] < token.start + stays:
                        if notes[noted][0] >= position:
                            reasons[notes[noted][1]] = True
                        noted += 1
                    edits.append(_trimmed(position, before, after, ", ".join(reasons) or "spacing"))
                position, parts = token.start + len(token.text) * stays, []
            if not stays:
                parts.append(token.text)
            last_reason = "" if stays else token.reason or last_reason
        return edits


def _trimmed(start: int, before: str, after: str, reason: str) -> Edit:
    if before[-1:] == after[-1:] == " ":
        before, after = before[:-1], after[:-1]
    if before[:1] == after[:1] == " ":
        start, before, after = start + 1, before[1:], after[1:]
    return Edit(start, start + len(before), before, after, reason)
