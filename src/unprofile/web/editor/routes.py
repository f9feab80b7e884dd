"""Routes of the page's text tab. They are no public API, and change with the page."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request
from pydantic import Field, NonNegativeInt

from unprofile.registry import policy_of
from unprofile.text.edits import apply_edits
from unprofile.text.repair import repairs
from unprofile.web.api import answer_to
from unprofile.web.editor.draft import Action, EditedText, acted, is_same_post, rewritten, with_text
from unprofile.web.editor.menus import Option, options_at
from unprofile.web.editor.view import view_of
from unprofile.web.editor.wordings import quick_sources, wordings
from unprofile.web.engine import Engine
from unprofile.web.limits import MAX_BODY_BYTES, MAX_DRAFT_LENGTH
from unprofile.web.offer import Offer
from unprofile.web.schema import Choices, Name


class AboutDraft(Choices):
    draft: EditedText = Field(default_factory=EditedText)


class DraftRequest(AboutDraft):
    text: Annotated[str, Field(max_length=MAX_BODY_BYTES)]
    #: The text took the place of all that was there.
    is_pasted_over: bool = False
    action: Action = Field(default_factory=Action)


class FactRequest(AboutDraft):
    fact: NonNegativeInt


class WordingsRequest(AboutDraft):
    sentence: NonNegativeInt
    #: A slow method to ask in place of the quick ones. The page asks for one at a time.
    source: Name | None = None


def editor_routes(engine: Engine, offer: Offer) -> APIRouter:
    router = APIRouter(prefix="/editor")

    router.get("/settings")(offer.controls)

    @router.post("/draft")
    async def draft(body: DraftRequest, request: Request) -> dict[str, Any]:
        _check_lengths(body.text, body.draft.text)
        _check_lengths(body.action.typed or "", limit=2 * MAX_DRAFT_LENGTH)
        options = offer.resolve(body)
        policy = policy_of(replace(options, find_names=offer.marks_public_names))
        signal = offer.signals.get(str(options.profile))

        def revise() -> dict[str, Any]:
            mends = list(repairs(body.text))
            text = apply_edits(body.text, mends)
            is_new = not is_same_post(body.draft.text, text, body.is_pasted_over)
            earlier = EditedText() if is_new else acted(body.draft, body.action)
            draft = with_text(earlier, text, body.is_pasted_over)
            draft, first, later = rewritten(draft, engine.rewriter(options), _settings_of(body))
            return view_of(draft, first, later, policy, body.text, mends) | {
                "draft": draft,
                "is_new": is_new,
                "signal": signal and list(signal.strength([text, draft.final])),
            }

        return await answer_to(engine.call(revise), request)

    @router.post("/fact")
    async def fact(body: FactRequest, request: Request) -> list[Option]:
        _check_lengths(body.draft.text)
        options = offer.resolve(body)

        def list_options() -> list[Option]:
            _, first, later = rewritten(body.draft, engine.rewriter(options), _settings_of(body))
            return options_at(first, later, policy_of(options), body.fact)

        return await answer_to(engine.call(list_options), request)

    @router.post("/wordings")
    async def other_wordings(body: WordingsRequest, request: Request) -> list[Option]:
        _check_lengths(body.draft.text)
        if body.sentence >= len(body.draft.sentences):
            raise HTTPException(422, "The text has no such sentence.")
        if body.source:
            sources = {
                body.source: offer.resolve(body.model_copy(update={"method": [body.source]}))
            }
        else:
            sources = quick_sources(offer, offer.resolve(body))
        search = engine.call(lambda: wordings(engine, body.draft, body.sentence, sources))
        return await answer_to(search, request)

    return router


def _settings_of(body: AboutDraft) -> str:
    return str(body.model_dump_json(include=set(Choices.model_fields)))


def _check_lengths(*texts: str, limit: int = MAX_DRAFT_LENGTH) -> None:
    if (length := max(map(len, texts))) > limit:
        raise HTTPException(
            413,
            f"The text has {length:,} characters; the editor takes {limit:,}. "
            "Paste a part at a time, or use `unprofile rewrite`.",
        )
