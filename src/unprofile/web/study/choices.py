"""The study tab's controls, as the keywords of a release."""

from dataclasses import fields
from typing import Any, Literal

from pydantic import Field

from unprofile.audit.attack.attackers import OUTSIDE_PROBE
from unprofile.errors import InputError, Phrase, Setting
from unprofile.models import hub, store
from unprofile.notices import logger
from unprofile.options import EVERY_KIND, Options
from unprofile.web.offer import Offer
from unprofile.web.schema import Choices, Name
from unprofile.withholding.guide import GUIDE_MODELS

#: What the user may make of a column. Each is a keyword of `plan_release`.
Role = Literal["columns", "drop", "keep_columns", "attribute", "author", "task"]
_FOR_ONE_COLUMN = ("author", "task")
_RELEASING = {"min_group", "pseudonyms", "unit", "neural"}
_READING = {"encoding", "separator", "sheet", "header_row"}
_ATTACKING = (*GUIDE_MODELS, OUTSIDE_PROBE)


class StudyChoices(Choices):
    #: By a column's name. The plan decides for the others.
    roles: dict[str, Role] = Field(default_factory=dict)
    encoding: Name | None = None
    separator: Name | None = None
    sheet: Name | None = None
    header_row: int | None = Field(default=None, ge=0, le=100_000)
    min_group: int = 5
    #: None follows the key.
    pseudonyms: Literal["codes", "names"] | None = None
    unit: Literal["row", "sentence"] = "row"
    neural: bool = True

    def keywords(self, offer: Offer) -> dict[str, Any]:
        """As a release's folder stores them, so that the command can go on with it."""
        options, usual = offer.resolve(self), Options()
        names = (field.name for field in fields(Options) if field.name != "seed")
        found = {n: getattr(options, n) for n in names if getattr(options, n) != getattr(usual, n)}
        found["mask"] = [EVERY_KIND] if self.mask is None else options.mask
        found |= self.model_dump(include=_RELEASING, exclude_none=True)
        found["reading"] = self.model_dump(include=_READING, exclude_none=True)
        for column, role in self.roles.items():
            if role in _FOR_ONE_COLUMN and role in found:
                raise InputError(Phrase("Only one column can be {}.", Setting(role)))
            found[role] = column if role in _FOR_ONE_COLUMN else [*found.get(role, []), column]
        if self.neural and "attribute" in found and not all(map(_is_at_hand, _ATTACKING)):
            found["neural"] = False
            logger.warning(
                "Only n-grams will attack, since the server downloads no models. To get them, "
                f"run: unprofile models fetch {' '.join(_ATTACKING)}"
            )
        return found


def _is_at_hand(model: str) -> bool:
    return bool(store.find(model, "encoder") or hub.cached_snapshot(model))
