"""Routes of the page's table tab. They are no public API, and change with the page."""

import json
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from starlette.responses import FileResponse, JSONResponse

from unprofile.run.flags import FLAGS
from unprofile.web.engine import Engine
from unprofile.web.guards import UPLOADS
from unprofile.web.offer import Offer
from unprofile.web.table.choices import Layout, TableChoices, Wish
from unprofile.web.table.job import Job, Run
from unprofile.web.table.jobs import Jobs
from unprofile.web.table.preview import describe_table, foresee

PAGE_SIZE = 20
Action = Literal["", "keep", "blank", "drop"]
FileName = Annotated[str, Query(max_length=255)]


class Upload(TableChoices):
    """With `columns`, the run starts at once."""

    name: str = Field(max_length=255)
    #: Give the public report as `report`.
    shareable: bool = False


class Correction(BaseModel):
    action: Action
    text: str


class Sweep(BaseModel):
    """For every listed text with this flag that the user has not decided on."""

    action: Action
    flag: str | None = None


class Finish(BaseModel):
    withhold: float = Field(default=0, ge=0, le=100)


class _EscapedJSON(JSONResponse):
    def render(self, content: Any) -> bytes:
        # A cell may hold half a character, which UTF-8 can't spell.
        return json.dumps(content).encode()


def table_routes(jobs: Jobs, engine: Engine, offer: Offer) -> APIRouter:
    router = APIRouter(prefix=UPLOADS, default_response_class=_EscapedJSON)

    async def find(job_id: str) -> Job:
        if job := jobs.find(job_id):
            return job
        raise HTTPException(404, "The server no longer has this file. Choose it again.")

    Found = Annotated[Job, Depends(find)]

    async def receive(name: str, request: Request) -> Job:
        job = jobs.add(name)
        try:
            with job.upload.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
        except BaseException:
            jobs.discard(job)
            raise
        return job

    def wish_of(job: Job, choices: TableChoices) -> Wish:
        return Wish(job.upload, choices, offer.resolve(choices))

    @router.post("/preview")
    async def preview(name: FileName, request: Request) -> Any:
        job = await receive(name, request)
        try:
            return await run_in_threadpool(read, job, Layout())
        finally:
            jobs.discard(job)

    @router.post("/jobs", status_code=202)
    async def upload(choices: Annotated[Upload, Query()], request: Request) -> Any:
        job = await receive(choices.name, request)
        try:
            if choices.columns:
                job.start(wish_of(job, choices), engine)
        except BaseException:
            jobs.discard(job)
            raise
        return {"id": job.id}

    @router.post("/jobs/{job_id}/reading")
    def read(job: Found, layout: Layout) -> Any:
        with job.taking_notices([]):
            table = describe_table(job.upload, layout.reading)
        job.preview = table | {"layout": layout.model_dump(exclude_none=True)}
        return job.preview

    @router.post("/jobs/{job_id}/plan")
    def plan(job: Found, choices: TableChoices) -> Any:
        with job.taking_notices([]):
            steps, cautions = foresee(wish_of(job, choices))
        return {"steps": steps, "cautions": list(dict.fromkeys(map(job.shown, cautions)))}

    @router.post("/jobs/{job_id}/run", status_code=202)
    async def start(job: Found, choices: TableChoices) -> Any:
        # A request that is sent again must not start the work again.
        if not (job.run and job.run.is_busy and job.run.wish.choices == choices):
            job.start(wish_of(job, choices), engine)
        return _state(job)

    @router.post("/jobs/{job_id}/finish", status_code=202)
    async def finish(job: Found, body: Finish) -> Any:
        if not (run := _rewritten(job)).is_busy:
            job.update(run, body.withhold)
        return _state(job)

    @router.post("/jobs/{job_id}/cancel")
    async def cancel(job: Found) -> Any:
        job.cancel()
        return _state(job)

    @router.get("/jobs/{job_id}")
    async def state(job: Found, whole: bool = False) -> Any:
        return _state(job) | ({"preview": job.preview} if whole else {})

    @router.get("/jobs/{job_id}/flagged")
    async def flagged(job: Found, page: Annotated[int, Query(ge=0)] = 0, flag: str = "") -> Any:
        _rewritten(job)
        listed, corrections = job.corrections.having(flag), job.corrections
        shown = listed[page * PAGE_SIZE :][:PAGE_SIZE]
        sizes = {name: len(corrections.having(name)) for name in FLAGS}
        return {
            "lines": [asdict(corrections[index]) | {"index": index} for index in shown],
            "total": len(listed),
            "open": sum(map(corrections.is_open, listed)),
            "page_size": PAGE_SIZE,
            "flags": [[name, FLAGS[name], size] for name, size in sizes.items() if size],
        }

    @router.put("/jobs/{job_id}/flagged/{index}")
    async def correct(job: Found, index: int, body: Correction) -> Any:
        _rewritten(job)
        if not 0 <= index < len(job.corrections):
            raise HTTPException(404, "No flagged text has this number. Reload the page.")
        job.corrections.decide(index, body.action, body.text)
        return _state(job)

    @router.put("/jobs/{job_id}/flagged")
    async def sweep(job: Found, body: Sweep) -> Any:
        _rewritten(job)
        for index in job.corrections.having(body.flag):
            if not body.action or job.corrections.is_open(index):
                job.corrections.decide(index, body.action)
        return _state(job)

    @router.get("/jobs/{job_id}/{part}")
    async def download(job: Found, part: str) -> FileResponse:
        if not (result := job.result) or not job.run:
            raise HTTPException(409, "The result is not finished, or lacks a correction.")
        if part == "report" and getattr(job.run.wish.choices, "shareable", False):
            part = "public-report"
        if part not in result.downloads:
            raise HTTPException(404, "This run made no such file.")
        return FileResponse(result.downloads[part].path, media_type="application/octet-stream")

    @router.delete("/jobs/{job_id}", status_code=204)
    async def delete(job: Found) -> None:
        jobs.discard(job)

    return router


def _rewritten(job: Job) -> Run:
    if not (job.run and job.run.work):
        raise HTTPException(409, "The file is not rewritten yet.")
    return job.run


def _state(job: Job) -> dict[str, Any]:
    if not (run := job.run):
        return {"name": job.name, "stage": "uploaded"}
    # The thread sets the stage last, so all that is read after it is at least as new.
    stage, (step, done, total), result = run.stage, run.step, run.result
    names = {key: each.name for key, each in result.downloads.items()} if result else {}
    return {
        "name": job.name,
        "stage": stage,
        "step": step,
        "done": done,
        "total": total,
        "choices": run.wish.choices.model_dump(exclude_unset=True),
        "error": run.error,
        "is_cancelled": run.cancelled.is_set(),
        "is_rewritten": run.work is not None,
        "is_current": job.result is not None,
        "has_verdicts": job.corrections.has_verdicts,
        "counts": run.counts,
        "warnings": run.warnings,
        "figures": result.figures if result else {},
        "curve": result.curve if result else [],
        "withhold": run.withhold,
        "downloads": names,
        "download_name": names.get("table"),
        "has_report": "report" in names,
    }
