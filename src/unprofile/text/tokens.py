"""A text as a chain of tokens that rules edit in place, each edit in constant time."""

from collections.abc import Iterator
from enum import Enum

import regex

from unprofile.text.edits import Edit
from unprofile.text.spans import find_spans


class Kind(Enum):
    WORD = "word"
    NUMBER = "number"
    MARK = "mark"
    EMOJI = "emoji"
    #: A URL, code, a placeholder or anything else that must come back exactly.
    VERBATIM = "verbatim"
    #: A line break, or either end of the text.
    BREAK = "break"


_EMOJI = r"(?![©®™‼⁉↔-↪])[\p{Extended_Pictographic}\p{Regional_Indicator}♡☆★♪♫]"
_EMOTICON = (
    r"(?<![\d:;=(])(?:[:;]['’]?[-^]?(?:\)+|\(+(?!\w))|(?<!\w)=\)+|(?<!\w)=\(+(?=\s|$))(?!\w)"
    r"|(?<!\S)(?:[:;]-?[DPpOodS/|*\]\[]+|=[DP/\]\[]|[xX]D+|</?3+(?!\s?\d)|\^[_.o-]*\^;*|-[_.]+-"
    r"|[oOT>@*][_]+[oOT<@*]|>\.<|[oO]\.[oO]|:3|\(:|¯\\_\(ツ\)_/¯)(?=[\s.,!?]|$)"
)
_LETTERS = r"[\p{L}\p{M}\p{N}_]"
_TOKEN = regex.compile(
    r"(?P<space>[^\S\r\n]*+)(?:"
    r"(?P<plain>[A-Za-z]++(?=[ ,!?]))(?<![xX]D+)"
    r"|(?P<break>\r\n|[\r\n])"
    rf"|(?P<emoji>{_EMOTICON}|(?:{_EMOJI}[\ufe0e\ufe0f\u200d\p{{Emoji_Modifier}}"
    r"\U000e0020-\U000e007f]*+)++"
    # Emoji that an export left as short codes or escaped surrogates.
    r"|(?<![\w:])(?::[a-z+][a-z\d_+-]{1,40}:)++(?![\w:])"
    r"|\\?ud8[0-9a-f]{2} ?\\?ud[c-f][0-9a-f]{2}|\\?u(?:2[67][0-9a-f]{2}|fe0f)\b)"
    rf"|(?P<verbatim>(?<!\S)/s\b|#\p{{L}}{_LETTERS}*+|\p{{L}}{{1,3}}&\p{{L}}{{1,2}}\b)"
    rf"|(?P<number>(?:\d|(?<!\S)\.\d)(?:{_LETTERS}|[.,:/'’-](?=\d)|[-/'’](?=\p{{L}}))*+)"
    r"|(?P<word>(?:\p{L}\.){2,}+(?!\p{L})|(?i:[bw]/[co]\b|w/(?:out\b)?|y/o\b)"
    rf"|['’](?i:s|m|d|ll|re|ve|em|cause|til|till|bout|n['’]?)(?![\w'’])"
    rf"|{_LETTERS}++(?:['’-]{_LETTERS}++)*+(?:(?<=in)['’](?!\w))?)"
    r"|(?P<mark>!!++1[!1]*+(?![\w.])|[!?]++|\.++|,++|-++|\*++|~++|\S))"
)
_KINDS = {kind.value: kind for kind in Kind} | {"plain": Kind.WORD}


class Token:
    """`text` is the current wording; `space` is the whitespace before it."""

    __slots__ = (
        "fixed",
        "kind",
        "low",
        "next",
        "prev",
        "raw",
        "reason",
        "removed",
        "space",
        "start",
        "text",
    )
    prev: "Token"
    next: "Token"

    def __init__(self, text: str, kind: Kind, space: str, start: int, raw: str | None) -> None:
        self.text = text
        self.low = text.lower().replace("’", "'")
        self.kind = kind
        self.space = space
        self.start = start
        #: The original wording; None for a token that a rule added.
        self.raw = raw
        #: Why the wording first changed.
        self.reason = ""
        self.removed = False
        #: Why no rule may reword it, such as "quotation" or "name"; empty if any may.
        self.fixed = ""


class Draft:
    """A text being edited. Walking past either end stays on a BREAK token."""

    def __init__(self, text: str) -> None:
        self.original = text
        self._notes: list[tuple[int, str]] = []
        self._head = last = Token("", Kind.BREAK, "", 0, "")
        last.prev = last
        for token in _scan(text):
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

    def retype(self, token: Token, text: str, reason: str) -> None:
        """Give a token exactly this text."""
        if text != token.text:
            token.text, token.reason = text, token.reason or reason
            token.low = text.lower().replace("’", "'")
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
            if stays or (token.raw and token.space and last_reason not in ("", token.reason)):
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


OPENERS = frozenset([*"([{\"“‘'", "*", "**", "***", "~~"])


def stretch(first: Token, last: Token) -> list[Token]:
    """The tokens from `first` to `last`, both included."""
    tokens = [first]
    while tokens[-1] is not last:
        tokens.append(tokens[-1].next)
    return tokens


def _trimmed(start: int, before: str, after: str, reason: str) -> Edit:
    if before[-1:] == after[-1:] == " ":
        before, after = before[:-1], after[:-1]
    if before[:1] == after[:1] == " ":
        start, before, after = start + 1, before[1:], after[1:]
    return Edit(start, start + len(before), before, after, reason)


def _scan(text: str) -> Iterator[Token]:
    """Every token, and last an empty BREAK that holds any trailing whitespace."""
    position = 0
    for start, end, _ in [*find_spans(text), (len(text), len(text), "")]:
        while match := _TOKEN.match(text, position, start):
            name = str(match.lastgroup)
            word, position = match[name], match.end()
            yield Token(word, _KINDS[name], match["space"], position - len(word), word)
        span = text[start:end]
        yield Token(span, Kind.VERBATIM if span else Kind.BREAK, text[position:start], start, span)
        position = end
