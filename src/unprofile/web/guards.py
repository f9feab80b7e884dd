"""Checks that every request passes before a route sees it, and the headers of every answer."""

import asyncio
import ipaddress
import re
import secrets
from collections.abc import Collection
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unprofile.web.limits import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from unprofile.web.problems import problem, report_failure

_UPLOAD = re.compile(r"/editor/studies/\w+/upload")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?", re.ASCII)
_DRAIN_SECONDS, _DRAIN_PAUSE_SECONDS = 5.0, 0.5


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """`hosts` are the names that the server answers to, besides loopback and its own address."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] = (), token: str | None = None) -> None:
        self._app = app
        self._hosts = {host.lower() for host in hosts}
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        limit = MAX_UPLOAD_BYTES if _UPLOAD.fullmatch(scope["path"]) else MAX_BODY_BYTES
        try:
            self._check_sender(scope, headers)
            self._check_token(scope["path"], headers)
            length = headers.get("content-length", "")
            if length.isdecimal() and int(length) > limit:
                raise _too_large(limit)
        except HTTPException as refusal:
            if "expect" not in headers:
                await _drain(receive)
            response = problem(refusal.status_code, refusal.detail, refusal.headers)
            await response(scope, receive, send_with_headers)
            return
        try:
            await self._app(scope, _limited(receive, limit), send_with_headers)
            return
        except asyncio.CancelledError:
            response = problem(503, "The server is stopping. Send this again once it is back.")
        except Exception as error:
            # Not raised further: uvicorn would log its message, which may quote the text.
            response = problem(500, report_failure(error))
        if not started:
            await response(scope, receive, send_with_headers)

    def _check_sender(self, scope: Scope, headers: Headers) -> None:
        # A foreign Host is how DNS rebinding looks; a foreign Origin, another site's script.
        host = ",".join(headers.getlist("host")).lower()
        match = _HOST.fullmatch(host)
        name = (match["v6"] or match["name"]) if match else ""
        own_address = (scope.get("server") or [None])[0]
        if not (is_loopback(name) or name in self._hosts or name == own_address):
            raise HTTPException(
                403, "The Host header does not name this server. Start it with that host allowed."
            )
        for origin in headers.getlist("origin"):
            if origin.lower() not in (f"http://{host}", f"https://{host}"):
                raise HTTPException(403, "The Origin header names another site, which is refused.")

    def _check_token(self, path: str, headers: Headers) -> None:
        # The page's own files hold no secret, and the page must load to ask for the token.
        if not self._token or path in ("/", "/health") or path.startswith("/static/"):
            return
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(given.strip().encode(), self._token.encode())
        if scheme.lower() != "bearer" or not matches:
            raise HTTPException(
                401,
                "This server needs its token. Send the header `Authorization: Bearer TOKEN`.",
                {"WWW-Authenticate": "Bearer"},
            )


def _too_large(limit: int) -> HTTPException:
    return HTTPException(
        413,
        f"The request is over the limit of {limit // 2**20} MiB. "
        "Send less at a time, or use the command line.",
    )


def _limited(receive: Receive, limit: int) -> Receive:
    """Counts the body as it arrives, since a chunked one declares no length."""
    size = 0

    async def receive_within_limit() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit and message["type"] == "http.request":
            if message.get("more_body"):
                await _drain(receive)
            raise _too_large(limit)
        return message

    return receive_within_limit


async def _drain(receive: Receive) -> None:
    """Discard a refused body. A client that is still sending would see a reset, not the answer."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while (await asyncio.wait_for(receive(), _DRAIN_PAUSE_SECONDS)).get("more_body"):
                pass
