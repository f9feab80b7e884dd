"""Ask for each passage until an answer is sound and leaks little, or the tries run out."""

from collections.abc import Iterable, Sequence

from unprofile.facts.finder import Finder
from unprofile.methods.llm.passage import Passage
from unprofile.methods.vetting import PROTECTED_TEXT, Vetting
from unprofile.models.chat import TOO_LONG, Chat, Messages, Question
from unprofile.options import Options

#: Only later tries are sampled. The first is greedy, so that like sentences come out alike.
_LATER_TEMPERATURE = 0.7
#: A profile's signal, from 0 to 1, below which another try is not worth its time.
_WEAK_SIGNAL = 0.2

#: How much a wording leaks: the number of facts that it states, and then its signal.
Leak = tuple[int, float]


class AnswerSearch:
    def __init__(self, chat: Chat, prompt: Messages, options: Options) -> None:
        self._chat, self._prompt, self._tries = chat, prompt, options.llm_tries
        self._vetting = Vetting()
        self._signal = None
        if options.profile is not None:
            from unprofile.methods.neutral.signal import Signal

            self._signal = Signal.load(str(options.profile))

    def run(self, texts: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
        """Return each text's sound answer that leaks least, and each text's first fault."""
        pending = [Passage(text) for text in dict.fromkeys(texts)]
        best: dict[str, tuple[Leak, str]] = {}
        faults: dict[str, str] = {}
        for attempt in range(self._tries):
            sound = self._try(pending, attempt, faults)
            for (text, answer), leak in zip(
                sound.items(), self._leaks([*sound.values()]), strict=True
            ):
                if text not in best or leak < best[text][0]:
                    best[text] = leak, answer
            settled = {text for text, (leak, _) in best.items() if leak < (0, _WEAK_SIGNAL)}
            pending = [
                p for p in pending if p.text not in settled and faults.get(p.text) != TOO_LONG
            ]
        return {text: answer for text, (_, answer) in best.items()}, faults

    def _try(
        self, passages: Sequence[Passage], attempt: int, faults: dict[str, str]
    ) -> dict[str, str]:
        """Ask once more for each passage.

        Return the sound answers, and add the rest to `faults`.
        """
        answers = self._chat.ask([self._question(passage, attempt) for passage in passages])
        candidates = {}
        for passage, (answer, fault) in zip(passages, answers, strict=True):
            if not fault and (restored := passage.restore(answer)):
                candidates[passage.text] = restored
            else:
                faults.setdefault(passage.text, fault or PROTECTED_TEXT)
        found = self._vetting.faults(list(candidates), list(candidates.values()))
        for text, unsound in zip(list(candidates), found, strict=True):
            if unsound:
                faults.setdefault(text, unsound)
                del candidates[text]
        return candidates

    def _question(self, passage: Passage, attempt: int) -> Question:
        messages = [*self._prompt, {"role": "user", "content": passage.sent}]
        # This is over twice the passage's tokens. A longer answer would fail the check on length.
        room = len(passage.sent.encode(errors="replace")) // 2 + 24
        return Question(messages, room, _LATER_TEMPERATURE if attempt else 0.0, seed=attempt + 1)

    def _leaks(self, texts: Sequence[str]) -> list[Leak]:
        signals = self._signal.strength(texts) if self._signal else [0.0] * len(texts)
        return list(zip(map(len, Finder().read(texts)), signals, strict=True))
