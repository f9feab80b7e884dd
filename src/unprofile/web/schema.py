"""The bodies of the public API. They are also its OpenAPI schema."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from unprofile.options import FAILURE_ACTIONS, MAX_BEAM, STRENGTHS
from unprofile.result import Status
from unprofile.web.limits import MAX_TEXT_LENGTH, MAX_TEXTS

if TYPE_CHECKING:
    Strength = str
    FailureAction = str
else:
    Strength, FailureAction = Literal[STRENGTHS], Literal[FAILURE_ACTIONS]

Name = Annotated[str, Field(max_length=200)]
Names = Annotated[
    list[Name],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value,
        json_schema_input_type=str | list[str],
    ),
]


class Choices(BaseModel):
    """What the editor lets its user choose. Anything left out is as the server was started."""

    model_config = ConfigDict(extra="forbid")

    method: Names | None = Field(
        default=None, description="Methods in order, as a list or with commas. See /v1/options."
    )
    strength: Strength | None = None
    pivot: Names | None = Field(
        default=None, description="Pivots of `backtranslate`, tried in order."
    )
    profile: Name | None = Field(
        default=None, description="A name from /v1/options, or an empty string for no profile."
    )
    mask: Names | None = Field(
        default=None, description="Identifiers to mask besides the default ones."
    )


class RewriteRequest(Choices):
    model_config = ConfigDict(
        strict=True, json_schema_extra={"examples": [{"texts": ["My husband loooved it!!"]}]}
    )

    texts: list[Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]] = Field(max_length=MAX_TEXTS)
    keep: Names | None = Field(default=None, description="Default identifiers to leave in.")
    seed: int | None = Field(
        default=None, repr=False, description="Makes the answer repeatable. It is a secret."
    )
    translator: Name | None = Field(default=None, description="Must be the one in /v1/options.")
    beam: int | None = Field(default=None, ge=1, le=MAX_BEAM)
    verify: bool | None = Field(
        default=None, description="Check every back-translation. True if left out."
    )
    on_failure: FailureAction | None = Field(
        default=None, description="What becomes of a sentence with no acceptable back-translation."
    )
    threshold: float | None = Field(
        default=None, ge=-1, le=1, description="The similarity threshold of the word-list methods."
    )


class Edit(BaseModel):
    """`original[start:end]` became `after`. Offsets count Unicode code points."""

    model_config = ConfigDict(from_attributes=True)

    start: int
    end: int
    before: str
    after: str
    reason: str


class Result(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    text: str
    status: Status = Field(description="Any status but `rewritten` means that some text may leak.")
    reason: str = Field(description="Why the status is not `rewritten`.")
    edits: list[Edit]


class RewriteResponse(BaseModel):
    results: list[Result] = Field(description="One for each text, in order.")


class Defaults(BaseModel):
    method: list[str]
    strength: str
    pivot: list[str]
    profile: str


class OptionsResponse(BaseModel):
    """All that a request may choose."""

    methods: list[str]
    strengths: list[str]
    pivots: list[str]
    profiles: list[str]
    translator: str | None
    maskable: list[str]
    defaults: Defaults


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    waiting: int = Field(description="Requests in the queue.")


class Problem(BaseModel):
    detail: str = Field(description="The cause and the fix.")
