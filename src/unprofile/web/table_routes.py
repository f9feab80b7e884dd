"""Routes of the page's table tab. They are no public API, and change with the page."""

from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from unprofile.errors import InputError
from unprofile.run.order import Order
from unprofile.tables import SUFFIXES, read_table
from unprofile.web.engine import turn_size
from unprofile.web.guards import UPLOADS
from unprofile.web.jobs import AuditOrder, Job, Jobs
from unprofile.web.offer import Offer
from unprofile.web.schema import Choices

_PREVIEW_ROWS = 5
_PREVIEW_CHARACTERS = 200
_DOWNLOAD = "application/octet-stream"


class JobRequest(Choices):
    name: str = Field(max_length=255)
    columns: list[str]
    drop: list[str] = Field(default_factory=list)
    attribute: str | None = None
    author: str | None = None
    task: str | None = None
    shareable: bool = False
    neural: bool = False


def table_routes(jobs: Jobs, offer: Offer) -> APIRouter:
    router = APIRouter(prefix=UPLOADS)

    def find(job_id: str) -> Job:
        if job := jobs.find(job_id):
            return job
        raise HTTPException(404, "The server no longer has this table. Start again.")

    @router.post("/preview")
    async def preview(name: Annotated[str, Query(max_length=255)], request: Request) -> Any:
        with jobs.receiving(name, _suffix(name)) as job:
            await _save(request, job.upload)
            return await run_in_threadpool(_preview, job)

    @router.post("/jobs", status_code=202)
    async def start(settings: Annotated[JobRequest, Query()], request: Request) -> Any:
        columns = [*settings.columns, settings.attribute, settings.author, settings.task]
        if len(chosen := list(filter(None, columns))) > len(set(chosen)):
            raise InputError("One column is chosen twice. Give each column one role.")
        options = offer.resolve(settings)
        # A chunk is one turn of the engine, so that the editor answers in between.
        order = Order(
            options, settings.columns, settings.drop, settings.author, chunk_size=turn_size(options)
        )
        audit = AuditOrder(settings.attribute, settings.task, settings.shareable, settings.neural)
        with jobs.receiving(settings.name, _suffix(settings.name)) as job:
            await _save(request, job.upload)
            jobs.start(job, order, audit)
        return {"id": job.id}

    @router.get("/jobs/{job_id}")
    async def state(job_id: str) -> Any:
        job = find(job_id)
        fields = ("stage", "done", "total", "counts", "warnings", "error")
        stem = job.name[: -len(suffix := _suffix(job.name))]
        extras = {"has_report": bool(job.report), "download_name": f"{stem}-rewritten{suffix}"}
        return {name: getattr(job, name) for name in fields} | extras

    @router.get("/jobs/{job_id}/{part}")
    async def download(job_id: str, part: Literal["table", "report"]) -> Response:
        job = find(job_id)
        if job.stage != "done":
            raise HTTPException(409, "The table is not finished. Wait for the stage `done`.")
        return Response(getattr(job, part), media_type=_DOWNLOAD)

    @router.delete("/jobs/{job_id}", status_code=204)
    async def delete(job_id: str) -> None:
        jobs.discard(find(job_id))

    return router


def _suffix(name: str) -> str:
    """One of the reader's own extensions: nothing else of a client's name reaches a path."""
    known = [*SUFFIXES, *(f"{suffix}.gz" for suffix in SUFFIXES)]
    if matches := [suffix for suffix in known if name.lower().endswith(suffix)]:
        return max(matches, key=len)
    raise InputError(f"This kind of file is not read. Save it as one of: {', '.join(SUFFIXES)}.")


async def _save(request: Request, path: Path) -> None:
    with path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)


def _preview(job: Job) -> dict[str, Any]:
    try:
        with job.taking_notices():
            table = read_table(job.upload)
    except InputError as error:
        raise InputError(job.shown(error)) from None
    try:
        text_column = table.text_column(None)
    except InputError:
        text_column = None
    columns = [table.column(name)[:_PREVIEW_ROWS] for name in table.columns]
    return {
        "columns": [name.encode(errors="replace").decode() for name in table.columns],
        "rows": [[_excerpt(cell) for cell in row] for row in zip(*columns, strict=True)],
        "row_count": len(table),
        "text_column": text_column,
    }


def _excerpt(cell: str | None) -> str:
    return (cell or "")[:_PREVIEW_CHARACTERS].encode(errors="replace").decode()
