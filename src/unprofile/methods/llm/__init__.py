"""Ask the user's language model for plain wording, a sentence at a time, and trust none of it."""

from collections.abc import Sequence

from unprofile.methods import neutral, plain
from unprofile.methods.backtranslate.pieces import find_pieces, fit_to_place
from unprofile.methods.base import Row
from unprofile.methods.llm.prompt import read_prompt
from unprofile.methods.llm.search import AnswerSearch
from unprofile.methods.vetting import Rewording, settle
from unprofile.models.chat import Chat
from unprofile.notices import logger
from unprofile.options import DEFAULT_METHOD, Options
from unprofile.result import Rewrite

#: A longer sentence is cut at a clause, since small models drop parts of it.
MAX_WORDS = 50


class LanguageModel:
    def __init__(self, name: str, options: Options) -> None:
        chat, prompt = Chat(options), read_prompt(options.llm_prompt)
        self.details = {"language model": str(chat)}
        if chat.is_remote:
            logger.warning(f"The language model is {chat}.")
        self._name, self._on_failure = name, options.on_failure
        chain = list(options.method)
        follows_default = DEFAULT_METHOD in chain[: chain.index(name)]
        self._fallback = None if follows_default else neutral.build(DEFAULT_METHOD, options)
        # A model brings back "very" and "don't", which the earlier method removed.
        self._tidier = plain.build(name, options) if follows_default else None
        self._search = AnswerSearch(chat, prompt, options)

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        pieces = [find_pieces(row.text, lambda _: 1, MAX_WORDS) for row in rows]
        passages = [
            r.text[p.start : p.end] for r, own in zip(rows, pieces, strict=True) for p in own
        ]
        answers, faults = self._search.run(passages)
        if self._tidier:
            changed = {passage: new for passage, new in answers.items() if new != passage}
            tidied = self._tidier.rewrite([Row(new) for new in changed.values()])
            answers |= {p: t.text for p, t in zip(changed, tidied, strict=True) if t.text}

        def propose(text: str, start: int, end: int, continues: bool) -> Rewording:
            passage = text[start:end]
            if passage not in answers:
                return Rewording(start, end, "", faults[passage])
            keeps_lower_case = continues or text != text.lower()
            return Rewording(start, end, fit_to_place(passage, answers[passage], keeps_lower_case))

        proposals = [
            [propose(r.text, *p) for p in own] for r, own in zip(rows, pieces, strict=True)
        ]
        return settle(rows, proposals, self._name, self._on_failure, self._fallback)


def build(name: str, options: Options) -> LanguageModel:
    return LanguageModel(name, options)
