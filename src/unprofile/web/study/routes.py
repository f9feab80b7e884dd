"""Routes of the page's study tab. They are no public API, and change with the page."""

import json
import secrets
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.responses import JSONResponse

from unprofile.publish import private_file
from unprofile.tables.formats import SUFFIXES
from unprofile.web.engine import Engine
from unprofile.web.limits import MAX_UPLOAD_BYTES
from unprofile.web.offer import Offer
from unprofile.web.study import view
from unprofile.web.study.choices import StudyChoices
from unprofile.web.study.job import Job
from unprofile.web.study.jobs import Jobs
from unprofile.web.study.review import ReviewDecision

Words = Annotated[str, Query(max_length=1_000)]
Page = Annotated[int, Query(ge=0)]


class _EscapedJSON(JSONResponse):
    def render(self, content: Any) -> bytes:
        # A cell may hold half a character, which UTF-8 can't spell.
        return json.dumps(content).encode()


def study_routes(jobs: Jobs, engine: Engine, offer: Offer) -> APIRouter:
    router = APIRouter(prefix="/editor/studies", default_response_class=_EscapedJSON)

    async def find(job_id: str) -> Job:
        if job := jobs.find(job_id):
            return job
        raise HTTPException(404, "The server no longer has this study. Add its files again.")

    Found = Annotated[Job, Depends(find)]

    @router.post("", status_code=201)
    async def create() -> Any:
        return {"id": jobs.add().folder.name, "suffixes": SUFFIXES, "max_bytes": MAX_UPLOAD_BYTES}

    @router.get("/{job_id}")
    async def state(job: Found) -> Any:
        return job.state

    @router.delete("/{job_id}", status_code=204)
    async def delete(job: Found) -> None:
        jobs.discard(job)

    @router.put("/{job_id}/upload", status_code=204)
    async def upload(job: Found, name: Words, request: Request, is_key: bool = False) -> None:
        def keep(received: Path) -> None:
            with job.turn():
                job.change_files().add(name, received, is_key)

        received = private_file(job.folder / secrets.token_hex(8))
        try:
            with received.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
            await run_in_threadpool(keep, received)
        finally:
            received.unlink(missing_ok=True)

    @router.delete("/{job_id}/upload", status_code=204)
    def remove(job: Found, name: Words) -> None:
        with job.turn():
            job.change_files().remove(name)

    @router.post("/{job_id}/choices")
    def choose(job: Found, choices: StudyChoices) -> Any:
        with job.turn():
            job.choose(choices, offer)
        return job.state

    @router.post("/{job_id}/share")
    def share(job: Found, withhold: Annotated[float, Body(embed=True, ge=0, le=100)]) -> Any:
        with job.turn():
            job.set_share(withhold)
        return job.state

    @router.post("/{job_id}/corrections")
    def correct(job: Found, change: ReviewDecision) -> Any:
        with job.turn():
            job.correct(change)
        return job.state

    @router.post("/{job_id}/run", status_code=202)
    def run(job: Found) -> Any:
        # A request that is sent again finds its run under way.
        if not job.state["step"]:
            with job.turn():
                job.start(engine)
        return job.state

    @router.post("/{job_id}/cancel")
    async def cancel(job: Found) -> Any:
        job.cancel()
        return job.state

    @router.get("/{job_id}/entities")
    def entities(job: Found, search: Words = "", page: Page = 0) -> Any:
        with job.turn():
            return view.entities_of(job.require_draft(), search, page)

    @router.get("/{job_id}/texts")
    def texts(job: Found, search: Words = "", page: Page = 0, only: Words = "") -> Any:
        with job.turn():
            return view.texts_of(job.require_draft(), search, page, only)

    @router.get("/{job_id}/sample")
    def sample(job: Found, page: Page = 0) -> Any:
        with job.turn():
            return view.sample_of(job.require_draft(), page)

    @router.get("/{job_id}/download/{half}")
    def download(job: Found, half: Literal["public", "private"]) -> Response:
        with job.turn():
            return Response(job.packed(half), media_type="application/zip")

    return router
