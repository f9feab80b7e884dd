"""Fetch models, and find cached ones, by a user's name for them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from unprofile.errors import InputError
from unprofile.extras import MissingExtraError
from unprofile.models import store
from unprofile.models.encoder import is_encoder, prepare_encoder
from unprofile.models.translation import choice
from unprofile.notices import logger


def fetch(names: Sequence[str], pivots: Sequence[str], defaults: Sequence[str]) -> Iterator[str]:
    """Make the named models ready, or else a translator and `defaults`. Yields each name."""
    choice.forget_refusals()
    if not names:
        try:
            yield from dict.fromkeys(route.name for route in choice.choose_routes(None, pivots))
        except MissingExtraError as error:
            if pivots:
                raise
            logger.info(f"No translator is fetched. {error}")
    for name in names or defaults:
        if not _names_translator(name) and is_encoder(name):
            prepare_encoder(name)
            yield name
        else:
            yield from dict.fromkeys(route.name for route in choice.choose_routes(name, pivots))


def stored_as(names: Sequence[str]) -> list[store.StoredModel]:
    """The cached models with these names. An unknown name is refused before anything is done."""
    models = store.stored_models()
    chosen = []
    for name in names:
        spellings = (name, choice.ALIASES.get(name.lower()), str(Path(name).expanduser().resolve()))
        if not (matches := [model for model in models if model.name in spellings]):
            cached = ", ".join(model.name for model in models) or "nothing"
            raise InputError(f"{name} is not in the cache, which holds {cached}.")
        chosen += matches
    return list(dict.fromkeys(chosen))


def _names_translator(name: str) -> bool:
    is_alias = name.lower() in (*choice.ALIASES, choice.OPUS_ALIAS) or "," in name
    return (is_alias and not os.path.isdir(name)) or store.find(name, "translator") is not None
