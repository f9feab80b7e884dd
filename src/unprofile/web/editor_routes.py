"""Routes of the page's text tab. They are no public API, and change with the page."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, Field

from unprofile.registry import first_to_read
from unprofile.web.api import answer_to
from unprofile.web.drafts import find_remains, find_wordings, judge_sentences, quick_variants
from unprofile.web.engine import Engine
from unprofile.web.limits import MAX_BODY_BYTES, MAX_DRAFT_LENGTH
from unprofile.web.offer import Offer
from unprofile.web.schema import Choices, Name, Text


class DraftRequest(Choices):
    text: Annotated[str, Field(max_length=MAX_BODY_BYTES)]


class WordingsRequest(Choices):
    text: Text
    before: Text = ""
    after: Text = ""
    #: Back-translate through `pivot`. That is slow, so the page asks for one pivot at a time.
    translate: bool = False


class ScanRequest(BaseModel):
    text: Text
    original: Text
    profile: Name | None = None


def editor_routes(engine: Engine, offer: Offer) -> APIRouter:
    router = APIRouter(prefix="/editor")

    router.get("/settings")(offer.controls)

    @router.post("/draft")
    async def draft(body: DraftRequest, request: Request) -> dict[str, Any]:
        if len(body.text) > MAX_DRAFT_LENGTH:
            raise HTTPException(
                413,
                f"The text has {len(body.text):,} characters; the editor takes "
                f"{MAX_DRAFT_LENGTH:,}. Paste a part at a time, or use `unprofile rewrite`.",
            )
        options = offer.resolve(body)
        (result,) = await answer_to(engine.rewrite([body.text], options), request)
        return {
            "edits": [asdict(edit) for edit in result.edits],
            "sentences": [asdict(sentence) for sentence in judge_sentences(body.text, result)],
        }

    @router.post("/wordings")
    async def wordings(body: WordingsRequest, request: Request) -> dict[str, Any]:
        if body.translate:
            variants = [offer.resolve(body.model_copy(update={"method": [first_to_read("pivot")]}))]
        else:
            variants = quick_variants(offer, offer.resolve(body))
        search = engine.call(
            lambda: find_wordings(engine, variants, body.before, body.text, body.after)
        )
        return {"wordings": [asdict(wording) for wording in await answer_to(search, request)]}

    @router.post("/scan")
    async def scan(body: ScanRequest, request: Request) -> dict[str, Any]:
        signal = offer.signals.get(offer.profile_folder(body.profile) or "")

        def look() -> dict[str, Any]:
            strengths = signal.strength([body.original, body.text]) if signal else None
            return {
                "findings": [span._asdict() for span in find_remains(offer, body.text)],
                "finds_names": offer.name_finder is not None,
                "signal": strengths and {"original": strengths[0], "final": strengths[1]},
            }

        return await answer_to(engine.call(look), request)

    return router
