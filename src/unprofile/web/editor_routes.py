"""Routes of the page's text tab. They are no public API, and change with the page."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, Field

from unprofile.web.api import answer_to
from unprofile.web.drafts import judge_sentences
from unprofile.web.engine import Engine
from unprofile.web.limits import MAX_BODY_BYTES, MAX_DRAFT_LENGTH
from unprofile.web.offer import Offer
from unprofile.web.remedies import can_generalise, find_remains, hide
from unprofile.web.schema import Choices, Name, Text
from unprofile.web.wordings import Passage, quick_wordings, slow_wordings


class DraftRequest(Choices):
    text: Annotated[str, Field(max_length=MAX_BODY_BYTES)]


class WordingsRequest(Choices):
    text: Text
    before: Text = ""
    after: Text = ""
    #: A slow method to ask in place of the quick ones. The page asks for one at a time.
    source: Name | None = None


class ScanRequest(BaseModel):
    text: Text
    original: Text
    profile: Name | None = None


class HideRequest(BaseModel):
    text: Text
    #: Where each of the facts to hide starts.
    starts: set[int]
    style: Literal["label", "numbered", "general", "removed"]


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
        passage = Passage(body.before, body.text, body.after)
        if body.source:
            options = offer.resolve(body.model_copy(update={"method": [body.source]}))
            search = engine.call(lambda: slow_wordings(engine, options, passage))
        else:
            options = offer.resolve(body)
            search = engine.call(lambda: quick_wordings(engine, offer, options, passage))
        return {"wordings": [asdict(wording) for wording in await answer_to(search, request)]}

    @router.post("/scan")
    async def scan(body: ScanRequest, request: Request) -> dict[str, Any]:
        signal = offer.signals.get(offer.profile_folder(body.profile) or "")

        def look() -> dict[str, Any]:
            strengths = signal.strength([body.original, body.text]) if signal else None
            facts = find_remains(offer, body.text)
            return {
                "findings": [
                    {"start": fact.start, "end": fact.end, "kind": fact.kind, "can_generalise": can}
                    for fact, can in zip(facts, can_generalise(body.text, facts), strict=True)
                ],
                "signal": strengths and {"original": strengths[0], "final": strengths[1]},
            }

        return await answer_to(engine.call(look), request)

    @router.post("/hide")
    async def hide_facts(body: HideRequest, request: Request) -> dict[str, str]:
        def hide_chosen() -> str:
            facts = [fact for fact in find_remains(offer, body.text) if fact.start in body.starts]
            return hide(body.text, facts, body.style)

        return {"text": await answer_to(engine.call(hide_chosen), request)}

    return router
