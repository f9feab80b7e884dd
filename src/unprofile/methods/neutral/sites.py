"""Find the places in a text that could be worded otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass

from unprofile.methods.neutral.lexicon import Wording, wordings
from unprofile.text import english
from unprofile.text.edits import Edit
from unprofile.text.tokens import Draft, Kind, Token

# How far, in tokens, a repeated word would be noticed.
_ECHO_REACH = 3


@dataclass
class Site:
    """Tokens `first` to `last`, and what they may become. The common wording comes first."""

    first: Token
    last: Token
    wording: Wording
    options: list[str]

    @property
    def present(self) -> str:
        return " ".join(self.wording.words)

    @property
    def end(self) -> int:
        return self.last.start + len(self.last.text)

    @property
    def reach(self) -> int:
        """Where the next site may start. A deletion may take in the comma and word after it."""
        if any(self.wording.targets):
            return self.end
        after = self.last.next.next if self.last.next.text == "," else self.last.next
        takes_in = english.starts_sentence(self.first) or self.first.prev.low in ("a", "an")
        return after.start + len(after.text) * takes_in

    def edit(self, text: str, option: str) -> Edit:
        """The edit that puts an option here, with the article, capital and commas to match."""
        start, end, before, after = self.first.start, self.end, self.first.prev, self.last.next
        capital = english.starts_sentence(self.first) and self.first.text[0].isupper()
        reason = "common wording" if option else "optional words"
        if self.wording.level == "strong":
            reason = "more general term"
        if not option:
            if capital or before.text == after.text == ",":
                after = after.next if after.text == "," else after
            if not english.is_boundary(after) and (capital or before.low in ("a", "an")):
                # The next word is taken in, since it gets the capital or decides the article.
                end, option = after.start + len(after.text), after.text
            elif english.is_boundary(after):
                before = before.prev if before.text == "," else before
                start, end = before.start + len(before.text), after.start
            else:
                end = after.start
        if option and before.low in ("a", "an"):
            article = english.article_for(option.split()[0])
            if article != before.low:
                start, capital, option = before.start, before.text[0] == "A", f"{article} {option}"
        if capital and option.partition(" ")[0].islower():
            option = option[0].upper() + option[1:]
        return Edit(start, end, text[start:end], option, reason)


def find_sites(text: str, level: str) -> list[Site]:
    table = wordings(level)
    sites: list[Site] = []
    for token in unquoted(Draft(text)):
        if token.low not in table or (sites and token.start < sites[-1].reach):
            continue
        for wording in table[token.low]:
            if (last := _match(token, wording)) and (options := _options(token, last, wording)):
                sites.append(Site(token, last, wording, options))
                break
    return sites


def unquoted(draft: Draft) -> Iterator[Token]:
    """The tokens outside quotations, which are someone else's words and must stay theirs."""
    quoted = False
    for token in draft:
        if token.text == '"' or token.kind is Kind.BREAK:
            quoted = not quoted and token.text == '"' and token.prev.kind is not Kind.NUMBER
        if not quoted:
            yield token


def _match(first: Token, wording: Wording) -> Token | None:
    last = first.prev
    for word in wording.words:
        last = last.next
        if last.low != word or last.kind is not Kind.WORD or _is_name(last):
            return None
    if first.prev.text in ("-", "/") and not first.space:
        return None
    if last.next.text in ("-", "/") and not last.next.space:
        return None
    return last if all(guard(first, last) for guard in wording.guards) else None


def _is_name(token: Token) -> bool:
    if token.text.islower() or token.text == "I":
        return False
    after = token.next
    in_title = after.text[:1].isupper() and after.text != "I"
    in_title = in_title and after.low not in english.proper_names()
    is_acronym = len(token.text) > 1 and token.text.isupper()
    return in_title or is_acronym or not english.starts_sentence(token)


def _options(first: Token, last: Token, wording: Wording) -> list[str]:
    """The targets, less those that would echo a neighbour: "good, if not good"."""
    if wording.targets == ("",):
        alone = english.starts_sentence(first) and english.is_boundary(last.next)
        return (
            [] if alone and (last.next.text != "," or english.is_boundary(last.next.next)) else [""]
        )
    if wording.part == "fixed":
        return list(wording.targets)
    nearby = set()
    before, after = first, last
    for _ in range(_ECHO_REACH):
        before, after = before.prev, after.next
        nearby |= {before.low, after.low}
    present = " ".join(wording.words)
    options = [target for target in wording.targets if target not in nearby or target == present]
    return options if options[:1] == [wording.targets[0]] else []
