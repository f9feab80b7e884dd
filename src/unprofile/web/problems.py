"""Every error becomes `{"detail": "cause and fix"}`, and none repeats what the client sent."""

import json
import re
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from unprofile.errors import ModelError, Setting, UnprofileError, worded
from unprofile.notices import logger
from unprofile.options import SPECS
from unprofile.web.engine import Busy

_FIELD_NAME = re.compile(r"[a-z_]{1,20}")
_MAX_CAUSES = 5
#: The page's name for each setting that it has a control for.
_CONTROLS = {
    **{name: spec.control[0] for name, spec in SPECS.items() if spec.control},
    "columns": "Rewrite as text",
    "drop": "Leave out",
    "keep_columns": "Publish as it is",
    "attribute": "Label to hide",
    "author": "Author",
    "task": "Task label",
    "encoding": "Encoding",
    "separator": "Separator",
    "sheet": "Sheet",
    "header_row": "Header row",
    "min_group": "Smallest group",
    "pseudonyms": "Pseudonyms",
    "unit": "Withhold by",
    "target": "How much to withhold",
    "withhold": "How much to withhold",
    "neural": "Use neural models too",
}


def as_control(setting: Setting) -> str:
    value = "" if setting.value is None or setting.value is True else f": {setting.value}"
    if setting.name in _CONTROLS:
        return f"“{_CONTROLS[setting.name]}{value}”"
    return f"the command’s option “{setting.name.replace('_', ' ')}{value}”"


def for_page(message: object) -> str:
    """An error or a notice, in which each setting is named as its control."""
    return worded(message, as_control)


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)


def report_failure(error: BaseException) -> str:
    """Log a bug by its type and place. Its message is left out, as it may quote the text."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    logger.error("A request failed with %s at %s.", type(error).__name__, places)
    return f"The server failed with {type(error).__name__}. Its terminal shows where."


def handle_problems(app: FastAPI) -> None:
    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        if isinstance(syntax := error.__cause__, json.JSONDecodeError):
            place = f"line {syntax.lineno}, column {syntax.colno}"
            return problem(400, f"The body is not valid JSON: {syntax.msg} ({place}).")
        if isinstance(error.body, bytes):
            return problem(415, "Send JSON, with the header `Content-Type: application/json`.")
        causes = error.errors()
        too_large = any(cause["type"] in ("too_long", "string_too_long") for cause in causes)
        return problem(413 if too_large else 422, " ".join(map(_describe, causes[:_MAX_CAUSES])))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        if isinstance(error.__cause__, UnicodeDecodeError):
            return problem(400, "The body is not valid JSON: it is not UTF-8.")
        if isinstance(error.__cause__, RecursionError):
            return problem(400, "The body's JSON is nested too deeply.")
        if isinstance(error.__cause__, ValueError):
            return problem(400, "The body's JSON holds a number with too many digits.")
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(UnprofileError)
    async def failed(request: Request, error: UnprofileError) -> JSONResponse:
        # A setting's name in Python is also its name in the API.
        detail = for_page(error) if request.url.path.startswith("/editor/") else str(error)
        return problem(503 if isinstance(error, ModelError) else 422, detail)

    @app.exception_handler(Busy)
    async def busy(request: Request, error: Busy) -> JSONResponse:
        return problem(429, str(error), {"Retry-After": "1"})

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, error: ClientDisconnect) -> JSONResponse:
        return problem(400, "The client left before the answer.")


def _describe(cause: Mapping[str, Any]) -> str:
    where, *path = cause["loc"]
    if cause["type"] == "extra_forbidden":
        # A client that mixes up keys and values would put its text here.
        name = f" `{path[-1]}`" if _FIELD_NAME.fullmatch(str(path[-1])) else ""
        return f"Unknown field{name}. /openapi.json lists the fields."
    if not path and where == "body":
        return 'The body must be a JSON object, such as {"texts": ["..."]}.'
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    message = cause["msg"].removeprefix("Value error, ").replace(" after validation", "")
    return f"{field.lstrip('.')}: {message}."
