"""The public routes, and what all routes share."""

import asyncio
from concurrent.futures import Future
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Security
from fastapi.security import HTTPBearer
from starlette.requests import ClientDisconnect

from unprofile import __version__
from unprofile.web.engine import Engine
from unprofile.web.offer import Offer
from unprofile.web.schema import Health, OptionsResponse, Problem, RewriteRequest, RewriteResponse

T = TypeVar("T")

_PROBLEMS = {
    400: "The body is not valid JSON.",
    401: "The server has a token, and the request does not.",
    403: "The Host or Origin header is foreign.",
    413: "The body, a text or the list of texts is too long.",
    415: "The body is not declared as JSON.",
    422: "A field is wrong, or names something that the server was not started with.",
    429: "The queue is full.",
}


def _problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": _PROBLEMS[status]} for status in statuses}


def api_routes(engine: Engine, offer: Offer, needs_token: bool) -> APIRouter:
    router = APIRouter()
    # The guard checks the token. This only states it in the schema.
    security = [Security(HTTPBearer(auto_error=False))] if needs_token else []

    @router.get("/health", operation_id="health", responses=_problems(403))
    async def health() -> Health:
        """Answers at once, also while a model works."""
        return Health(version=__version__, waiting=engine.waiting)

    @router.get(
        "/v1/options", operation_id="options", responses=_problems(401, 403), dependencies=security
    )
    async def options() -> OptionsResponse:
        """The methods, pivots and profiles that the server was started with."""
        return offer.describe()

    @router.post(
        "/v1/rewrite",
        operation_id="rewrite",
        responses=_problems(*_PROBLEMS),
        dependencies=security,
    )
    async def rewrite(body: RewriteRequest, request: Request) -> RewriteResponse:
        """Rewrite texts so that they give less away about their authors."""
        results = await answer_to(engine.rewrite(body.texts, offer.resolve(body)), request)
        return RewriteResponse.model_validate({"results": results}, from_attributes=True)

    return router


async def answer_to(work: Future[T], request: Request) -> T:
    """Wait for the engine, and withdraw the work if the client leaves first."""
    answer = asyncio.wrap_future(work)
    # The body has been read, so the only message still to come is the disconnect.
    departure: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answer, departure], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        departure.cancel()
        answer.cancel()
