"""Keep only the wordings that a masked language model finds at home in their context."""

from collections.abc import Sequence

from unprofile.methods.neutral.sites import Site
from unprofile.models.masked_lm import Gap, MaskedLM

#: How much less likely than the author's word, in nats, a common or a steering wording may be.
_COMMON_MARGIN = 3.0
_STEERING_MARGIN = 3.5
#: A word that the model would spell in pieces is compared with these instead.
_YARDSTICKS = ("good", "the", "people", "said", "was", "there")
_YARDSTICK_MARGIN = 6.0
_WINDOW = 9


def keep_fitting(model: MaskedLM, places: Sequence[tuple[str, Site]]) -> None:
    """Narrow each site's options. Idioms and other senses show as a large drop in probability."""
    places = [(text, site) for text, site in places if _needs_check(site)]
    spellings = [_spellings(site) for _, site in places]
    answers = model.scores(
        [_gap(text, site) for text, site in places],
        [[*spelled.values(), *_YARDSTICKS] for spelled in spellings],
    )
    for (_, site), spelled, logits in zip(places, spellings, answers, strict=True):
        base = max(logit for word in _YARDSTICKS if (logit := logits[word]) is not None)
        scores = {
            word: None if (logit := logits[cased]) is None else logit - base
            for word, cased in spelled.items()
        }
        site.options = _fitting(site, scores)


def _needs_check(site: Site) -> bool:
    # A more general term is rare by nature, and true wherever the specific one was.
    is_sure = site.wording.part == "fixed" or site.wording.level == "strong"
    return not is_sure and site.options != [site.present]


def _spellings(site: Site) -> dict[str, str]:
    capital = site.first.text[0].isupper()
    return {word: word.capitalize() if capital else word for word in (site.present, *site.options)}


def _gap(text: str, site: Site) -> Gap:
    start, end, article = site.first, site.last, site.first.prev
    for _ in range(_WINDOW):
        start, end = start.prev, end.next
    left = text[start.start : site.first.start]
    if article.low in ("a", "an"):
        # Either article would rule out half of the words by their first sound.
        left = text[start.start : article.start] + ("This " if article.text[0] == "A" else "this ")
    return Gap(left, text[site.end : end.start + len(end.text)])


def _fitting(site: Site, scores: dict[str, float | None]) -> list[str]:
    own = scores[site.present]
    common, *others = site.options

    def fits(option: str, margin: float) -> bool:
        score = scores[option]
        if score is None:
            return option == common
        return score >= (-_YARDSTICK_MARGIN if own is None else own - margin)

    if not fits(common, _COMMON_MARGIN):
        return []
    return [common, *(option for option in others if fits(option, _STEERING_MARGIN))]
