"""The bodies of the public API. They are also its OpenAPI schema."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from unprofile import options
from unprofile.result import Status
from unprofile.text.edits import Edit
from unprofile.web.limits import MAX_TEXT_LENGTH, MAX_TEXTS

Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Name = Annotated[str, Field(max_length=200)]
_NameList = Annotated[
    list[Name],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value,
        json_schema_input_type=str | list[str],
    ),
]


def _field(spec: options.Spec) -> Any:
    kind: Any = {options.Names: _NameList, str: Name, Path: Name}.get(spec.kind, spec.kind)
    if spec.kind is str and spec.choices:
        kind = Literal[spec.choices]
    low, high = spec.bounds or (None, None)
    # The help names another option by its flag.
    description = re.sub(r"--(\w+)", r"`\1`", spec.help)
    return kind | None, Field(default=None, description=description, ge=low, le=high, repr=False)


#: What the page lets its user choose. Anything left out is as the server was started.
Choices: Any = create_model(
    "Choices",
    __config__=ConfigDict(extra="forbid"),
    **{name: _field(spec) for name, spec in options.SPECS.items() if spec.control},
)
_ApiChoices: Any = create_model(
    "ApiChoices",
    __base__=Choices,
    **{name: _field(spec) for name, spec in options.SPECS.items() if spec.api},
)


class RewriteRequest(_ApiChoices):
    """With only `texts`, every kind of fact is hidden in vaguer words.

    `"mask": ["email"]` hides contact details only, and `"mask_as": "label"` writes labels.
    Kinds, methods, pivots, profiles and the translator go by their names in /v1/options.
    """

    model_config = ConfigDict(
        strict=True, json_schema_extra={"examples": [{"texts": ["My husband loooved it!!"]}]}
    )

    texts: list[Text] = Field(max_length=MAX_TEXTS)


class StatedFact(BaseModel):
    """Offsets count the code points of the result's `text`."""

    start: int
    end: int
    text: str
    kind: str
    is_unsure: bool = Field(description="It may be no fact, so it was not hidden. Check it.")


class Result(BaseModel):
    text: str
    status: Status = Field(description="Any status but `rewritten` means that some text may leak.")
    reason: str = Field(description="Why the status is not `rewritten`.")
    edits: list[Edit]
    remains: list[StatedFact] = Field(description="The facts that `text` still states, or may.")


class RewriteResponse(BaseModel):
    results: list[Result] = Field(description="One for each text, in order.")


class Defaults(BaseModel):
    method: list[str]
    strength: str
    pivot: list[str]
    profile: str
    mask: list[str] = Field(
        description="Empty hides every kind of fact, but not well-known names or words for "
        "relatives. Otherwise only these kinds and contact details are hidden."
    )
    mask_as: str | None = Field(
        description="Null means `general` (vaguer words) while `mask` is empty, and else `label`."
    )


class OptionsResponse(BaseModel):
    """All that a request may choose."""

    methods: list[str]
    strengths: list[str]
    pivots: list[str]
    profiles: list[str]
    translator: str | None
    maskable: list[str] = Field(description="The kinds for `mask`. `keep` takes any but `all`.")
    mask_styles: list[str] = Field(description="The values of `mask_as`.")
    defaults: Defaults


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    waiting: int = Field(description="Requests in the queue.")


class Problem(BaseModel):
    detail: str = Field(description="The cause and the fix.")
