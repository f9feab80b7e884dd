"""What the model is shown of a passage, and how its answer is put back together."""

import re

from unprofile.text.spans import find_spans

_BRACKETED = re.compile(r"\[[^\[\]\n]*\]")
_MASK = re.compile(r"\[[\w ]+\]")
# "Here is a plainer version:", on a line of its own.
_PREAMBLE = re.compile(r"\A[^\n]{0,80}:[ \t]*\n\s*")
_QUOTED = re.compile(r"[\"“]([^\"“”]+)[\"”]")


class Passage:
    """Every identifier, link, path and piece of code is replaced by its kind, as in "[url]"."""

    def __init__(self, text: str) -> None:
        self.text, sent, position = text, "", 0
        hidden: dict[int, str] = {}
        for span in find_spans(text):
            sent += text[position : span.start]
            original, position = text[span.start : span.end], span.end
            hidden[len(sent)] = original
            sent += original if _MASK.fullmatch(original) else f"[{span.kind}]"
        self.sent = sent + text[position:]
        self._originals = [hidden.get(m.start(), m[0]) for m in _BRACKETED.finditer(self.sent)]

    def restore(self, answer: str) -> str | None:
        """Put the hidden text back. Return None if the answer changed anything in brackets."""
        if not _PREAMBLE.match(self.sent):
            answer = _PREAMBLE.sub("", answer)
        if (quoted := _QUOTED.fullmatch(answer)) and not _QUOTED.fullmatch(self.sent):
            answer = quoted[1]
        if _BRACKETED.findall(answer) != _BRACKETED.findall(self.sent):
            return None
        originals = iter(self._originals)
        return _BRACKETED.sub(lambda _: next(originals), " ".join(answer.split()))
