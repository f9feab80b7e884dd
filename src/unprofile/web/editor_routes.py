"""Routes of the page's text tab. They are no public API, and change with the page."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request
from pydantic import Field

from unprofile.hiding.hider import hide_chosen
from unprofile.registry import policy_of
from unprofile.text.fact import Fact
from unprofile.web.api import answer_to
from unprofile.web.drafts import judge_sentences
from unprofile.web.engine import Engine
from unprofile.web.limits import MAX_BODY_BYTES, MAX_DRAFT_LENGTH
from unprofile.web.offer import Offer
from unprofile.web.remedies import can_generalise, find_remains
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


class ScanRequest(Choices):
    text: Text
    original: Text


class HideRequest(Choices):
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
        options = offer.resolve(body)
        policy, signal = policy_of(options), offer.signals.get(str(options.profile))

        def look() -> dict[str, Any]:
            strengths = signal.strength([body.original, body.text]) if signal else None
            facts = find_remains(options, body.text)
            marked = [fact for fact in facts if offer.marks_public_names or not fact.is_public]
            return {
                "findings": [
                    {**_placed(fact), "is_unsure": fact.is_unsure, "can_generalise": can}
                    for fact, can in zip(marked, can_generalise(body.text, marked), strict=True)
                ],
                # What the settings hide, for the words that the user typed into the rewrite.
                "to_hide": [_placed(fact) for fact in facts if policy.hides(fact)],
                "signal": strengths and {"original": strengths[0], "final": strengths[1]},
            }

        return await answer_to(engine.call(look), request)

    @router.post("/hide")
    async def hide_facts(body: HideRequest, request: Request) -> dict[str, str]:
        options = offer.resolve(body)

        def hide() -> str:
            facts = [fact for fact in find_remains(options, body.text) if fact.start in body.starts]
            return hide_chosen(body.text, facts, body.style).text

        return {"text": await answer_to(engine.call(hide), request)}

    return router


def _placed(fact: Fact) -> dict[str, Any]:
    return {"start": fact.start, "end": fact.end, "kind": fact.kind}
