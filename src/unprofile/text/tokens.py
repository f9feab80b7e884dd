"""The one tokeniser."""

from collections.abc import Iterator
from enum import Enum

import regex

from unprofile.text.fact import Fact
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
    rf"|{_LETTERS}++(?:['’´-]{_LETTERS}++)*+(?:(?<=in)['’](?!\w))?)"
    r"|(?P<mark>!!++1[!1]*+(?![\w.])|[!?]++|\.++|,++|-++|\*++|~++|\S))"
)
_KINDS = {kind.value: kind for kind in Kind} | {"plain": Kind.WORD}


class Token:
    """`text` is the current wording; `space` is the whitespace before it."""

    __slots__ = (
        "fact",
        "fixed",
        "is_new",
        "kind",
        "low",
        "must_go",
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
        self.low = fold(text)
        self.kind = kind
        self.space = space
        self.start = start
        #: The original wording; None for a token that a rule added.
        self.raw = raw
        #: Why the wording first changed.
        self.reason = ""
        #: An earlier step wrote it, and not the author.
        self.is_new = False
        self.removed = False
        #: Why no rule may reword it, such as "quotation" or "name"; empty if any may.
        self.fixed = ""
        #: The fact that it is, or is a part of.
        self.fact: Fact | None = None
        #: It is a whole fact that is still to be hidden.
        self.must_go = False


OPENERS = frozenset([*"([{\"“‘'", "*", "**", "***", "~~"])


def fold(text: str) -> str:
    return text.lower().replace("’", "'").replace("´", "'")


def stretch(first: Token, last: Token) -> list[Token]:
    """The tokens from `first` to `last`, both included."""
    tokens = [first]
    while tokens[-1] is not last:
        tokens.append(tokens[-1].next)
    return tokens


def scan(text: str) -> Iterator[Token]:
    """Yield every token, and then an empty BREAK that holds any trailing whitespace."""
    position = 0
    for start, end, _ in [*find_spans(text), (len(text), len(text), "")]:
        while match := _TOKEN.match(text, position, start):
            name = str(match.lastgroup)
            word, position = match[name], match.end()
            yield Token(word, _KINDS[name], match["space"], position - len(word), word)
        span = text[start:end]
        yield Token(span, Kind.VERBATIM if span else Kind.BREAK, text[position:start], start, span)
        position = end
