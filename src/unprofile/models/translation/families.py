"""What differs between the families of translators: how each is told its languages."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from unprofile.errors import InputError

ENGLISH = "en"
#: Family names by the `model_type` of config.json. NLLB shares M2M100's architecture.
FAMILIES = {"mbart": "mBART50", "marian": "OPUS-MT", "m2m_100": "M2M100", "t5": "T5"}
#: The languages that T5's vocabulary can write, the best pivot first.
T5_LANGUAGES = {"es": "Spanish", "fr": "French", "de": "German", "ro": "Romanian", "en": "English"}
T5_PIVOTS = [code for code in T5_LANGUAGES if code != ENGLISH]
#: These are listed here, so that 2.4 GB are not fetched for a language that the model lacks.
MBART50_PIVOTS = re.findall(
    r"\w+",
    "af ar az bn cs de es et fa fi fr gl gu he hi hr id it ja ka kk km ko lt lv mk "
    "ml mn mr my ne nl pl ps pt ro ru si sl sv sw ta te th tl tr uk ur vi xh zh",
)

_LANGUAGE_TOKEN = {
    "mBART50": re.compile(r"([a-z]{2})_[A-Z]{2}"),
    "M2M100": re.compile(r"__([a-z]{2,3})__"),
    "NLLB": re.compile(r"([a-z]{3})_[A-Z][a-z]{3}"),
    "OPUS-MT": re.compile(r">>([a-z]{2,3})(?:_\w+)?<<"),
}
# Where a model has several tokens for one language, these win.
_USUAL_TOKENS = ("zho_Hans", ">>cmn_Hans<<", "arb_Arab")


def family_of(name: str, config: Mapping[str, Any]) -> str:
    if config.get("model_type") not in FAMILIES:
        raise InputError(
            f"{name} is of type {config.get('model_type')}, which is not a translator. "
            "Choose an mBART50, OPUS-MT, M2M100, NLLB or T5 model."
        )
    return FAMILIES[config["model_type"]]


def language_tokens(family: str, vocabulary: Iterable[str]) -> dict[str, str]:
    """Each language's token, by its short code and by the model's own code in lower case."""
    if family == "T5":
        return dict(T5_LANGUAGES)
    matches = [match for token in vocabulary if (match := _LANGUAGE_TOKEN[family].fullmatch(token))]
    matches.sort(key=lambda match: (match[0] not in _USUAL_TOKENS, len(match[0]), match[0]))
    tokens: dict[str, str] = {}
    for match in matches:
        tokens.setdefault(short_code(match[1]), match[0])
    tokens |= {match[0].strip("<>_").lower(): match[0] for match in matches}
    return dict(sorted(tokens.items()))


def short_code(code: str) -> str:
    """The two-letter code where there is one: de for deu, zh for cmn."""
    if not re.fullmatch("[a-z]{3}", code):
        return code.lower()
    from langcodes import Language

    return Language.get(code).prefer_macrolanguage().language or code
