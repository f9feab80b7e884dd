"""Each epoch's texts: other names and words in the same places, typed in other ways."""

import re
from collections.abc import Iterator
from random import Random

from faker import Faker

from training.senses import phrases
from training.sources import NONE, Example, Source, Stretch
from unprofile.facts.lists import read_list

# Faker's locales. One that stands more than once is drawn more often.
_LATIN_LOCALES = (
    "en_US en_US en_US en_GB en_GB en_IE en_IN en_IN en_PK en_NZ en_KE en_NG en_TH yo_NG ig_NG "
    "ha_NG zu_ZA sw tw_GH es_MX es_ES pt_BR fr_FR de_DE it_IT pl_PL cs_CZ ro_RO hu_HU tr_TR nl_NL "
    "sv_SE fi_FI lt_LT id_ID vi_VN uz_UZ"
)
_OTHER_SCRIPTS = "ru_RU uk_UA el_GR zh_CN ja_JP ko_KR th_TH ar_AA fa_IR he_IL hi_IN ta_IN"
_PLAIN_NAME = re.compile(r"((?:Mrs?|Ms|Miss|Dr)\.? )?([^\W\d_]{3,})( [^\W\d_]{3,})?")
_SWAPPED = (
    *("health/condition", "health/medicine", "health/treatment", "job/title", "job/field"),
    *("identity/origin", "identity/belief", "identity/language"),
)
_SHORT = re.compile(r"[a-z][a-z'-]{2,}(?: [a-z'-]{3,})?")


class Variation:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        locales = f"{_LATIN_LOCALES} {_OTHER_SCRIPTS}".split()
        self._fakers = {locale: Faker(locale) for locale in locales}
        for faker in self._fakers.values():
            faker.seed_instance(seed)
        places = read_list("gazetteer")
        classes = {sense: phrases()[sense] for sense in _SWAPPED}
        classes["place"] = places["city"] + places["town"]
        #: For a listed word with some label, the words that can stand in its place.
        self._alike = {}
        for label, listed in classes.items():
            short = [phrase for phrase in listed if _SHORT.fullmatch(phrase)]
            self._alike |= {(label, phrase): short for phrase in short}

    def epoch(self, sources: list[Source]) -> list[Example]:
        random, short, examples = self._random, [], []
        for source in sources:
            drawn = random.sample(source.examples, round(source.share * len(source.examples)))
            (short if source.is_short else examples).extend(drawn)
        examples = [
            *self._joined(short, (1, 1, 2, 3, 4, 8)),
            *self._joined(examples, (1,) * 9 + (3,)),
        ]
        return [self._retyped(self._reworded(example)) for example in examples]

    def _joined(self, examples: list[Example], sizes: tuple[int, ...]) -> Iterator[Example]:
        self._random.shuffle(examples)
        while examples:
            run = examples.pop()
            for _ in range(min(self._random.choice(sizes) - 1, len(examples))):
                run = [*run, Stretch(self._random.choice("    \n"), NONE), *examples.pop()]
            yield run

    def _reworded(self, example: Example) -> Example:
        # A text that was masked before is read again, and its labels are no facts.
        masked_share = 0.7 if self._random.random() < 0.04 else 0
        chosen: dict[str, str] = {}
        reworded = []
        for text, allowed in example:
            kinds = {label.partition("/")[0] for label in allowed}
            kind = min(kinds) if len(kinds) == 1 else "none"
            if kind != "none" and self._random.random() < masked_share:
                text, allowed = f"[{kind.removeprefix('public-')}]", NONE
            elif kind != "none":
                text = chosen.setdefault(text, self._substitute(text, min(allowed)))
            reworded.append(Stretch(text, allowed))
        return reworded

    def _substitute(self, text: str, label: str) -> str:
        random, new = self._random, text
        if label == "name" and (name := _PLAIN_NAME.fullmatch(text)) and random.random() < 0.4:
            locales = _OTHER_SCRIPTS if random.random() < 0.08 else _LATIN_LOCALES
            faker = self._fakers[random.choice(locales.split())]
            given = "" if name[1] and not name[3] else faker.first_name()
            family = faker.last_name() if name[1] or name[3] else ""
            new = (name[1] or "") + f"{given} {family}".strip()
        elif (alike := self._alike.get((label, text.lower()))) and random.random() < 0.3:
            new = random.choice(alike).replace(" '", "'")
            new = new.title() if text[0].isupper() else new
        return new.lower() if text.islower() else new

    def _retyped(self, example: Example) -> Example:
        draw = self._random.random()

        def retype(text: str) -> str:
            if draw < 0.10:
                return text.lower()
            if draw < 0.13:
                return re.sub(r"'|[.,!?](?!\w)", "", text.lower())
            if draw < 0.14:
                return text.upper()
            # As research corpora are tokenised.
            return re.sub(r"([.,!?()]|'s\b|n't)", r" \1 ", text) if draw < 0.17 else text

        return [Stretch(retype(text), allowed) for text, allowed in example]
