"""Put the routes, the page and the guard together."""

import mimetypes
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from unprofile import __version__
from unprofile.web.api import api_routes
from unprofile.web.editor.routes import editor_routes
from unprofile.web.engine import Engine
from unprofile.web.guards import Guard
from unprofile.web.offer import Offer
from unprofile.web.problems import handle_problems
from unprofile.web.study.jobs import Jobs
from unprofile.web.study.routes import study_routes

_STATIC = Path(__file__).with_name("static")


def create_app(
    engine: Engine, offer: Offer, *, hosts: Collection[str] = (), token: str | None = None
) -> FastAPI:
    jobs = Jobs()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with jobs:
            yield

    app = FastAPI(
        title="unprofile",
        version=__version__,
        summary="Rewrite text so that it gives less away about its author.",
        lifespan=lifespan,
        # FastAPI's documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        # Its OpenTelemetry support would record failures with their messages.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    handle_problems(app)
    app.add_middleware(Guard, hosts=hosts, token=token)
    app.include_router(api_routes(engine, offer, needs_token=bool(token)))
    app.include_router(editor_routes(engine, offer), include_in_schema=False)
    app.include_router(study_routes(jobs, engine, offer), include_in_schema=False)

    # Windows' registry may call these plain text, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    return app
