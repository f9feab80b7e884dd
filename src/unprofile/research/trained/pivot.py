"""English into French, for the baselines that learn to write it back."""

from collections.abc import Sequence

from unprofile.errors import ModelError
from unprofile.models.translation.families import ENGLISH
from unprofile.models.translation.translator import Translator
from unprofile.research.trained.sentences import MAX_TOKENS, TokenisedSentence, as_prose, tokenise

#: The translator is fixed, since a decoder suits only the one that it learned from. This one was
#: trained on WMT, as the papers' translators were, and is quick enough for a whole corpus.
TRANSLATOR = "google-t5/t5-small"
PIVOT = "fr"


class Pivot:
    def __init__(self) -> None:
        self._translator = Translator.load(TRANSLATOR)
        # It translates one way only, so the usual round trip cannot check its conversion.
        if "maison" not in self._translate(["The house is small."])[0]:
            raise ModelError(
                f"{TRANSLATOR} failed its known-answer translation. Remove it with "
                f"`unprofile models remove {TRANSLATOR}`, and run again."
            )

    def translate(self, sentences: Sequence[TokenisedSentence]) -> list[list[str]]:
        hidden = (["X" if t in each.protected else t for t in each.tokens] for each in sentences)
        return self._translate([as_prose(tokens) for tokens in hidden])

    def _translate(self, texts: Sequence[str]) -> list[list[str]]:
        results = self._translator.translate(texts, ENGLISH, PIVOT)
        # Parting "l'hôtel" keeps the noun one word, whatever stands before it.
        return [tokenise(best[0].text.replace("'", "' "))[: 2 * MAX_TOKENS] for best in results]
