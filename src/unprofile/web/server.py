"""Check the address, load the models, then listen."""

import logging
import os
import re
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

import uvicorn

from unprofile.errors import InputError, Phrase, Setting, UnprofileError
from unprofile.models import hub
from unprofile.notices import logger
from unprofile.web.app import create_app
from unprofile.web.engine import MODEL_THREAD, Engine
from unprofile.web.guards import is_loopback
from unprofile.web.offer import Offer

MIN_TOKEN_LENGTH = 16
_SHUTDOWN_SECONDS = 3


def serve(
    load: Callable[[Engine], Offer],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    allowed_hosts: Sequence[str] = (),
    open_browser: bool = False,
) -> None:
    check_access(host, allowed_hosts, token)
    # Bound first, so that a busy port is reported before the models load.
    with _bind(host, port) as listener, closing(Engine()) as engine:
        offer = load(engine)
        hub.forbid_downloads()
        app = create_app(engine, offer, hosts=[host, *allowed_hosts], token=token)
        config = uvicorn.Config(
            app,
            # A client may put text in a URL, so no request is logged.
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        listener.listen()
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}/"
        if not is_loopback(host):
            logger.warning("Texts and the token travel unencrypted. Put a TLS proxy in front.")
        logger.info(f"The editor is at {url} (Ctrl-C stops it).")
        # Methods' notices about a request's options are for its sender, not for this terminal.
        logger.setLevel(logging.WARNING)
        if open_browser:
            webbrowser.open(url)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    _exit_if_a_model_runs()


def _exit_if_a_model_runs() -> None:
    """A model cannot be interrupted, and aborts the process if Python shuts down around it."""
    for thread in threading.enumerate():
        if thread.name == MODEL_THREAD:
            thread.join(0.5)
            if thread.is_alive():
                os._exit(0)


def check_access(host: str, allowed_hosts: Sequence[str], token: str | None) -> None:
    for name in allowed_hosts:
        if not re.fullmatch(r"[\w.-]+|[0-9a-fA-F]*(?::[0-9a-fA-F.]*){2,}", name, re.ASCII):
            raise InputError(f"{name!r} is no host name.", "Leave out its scheme and port.")
    if token is None and not all(map(is_loopback, [host, *allowed_hosts])):
        raise InputError(
            "Other machines could reach this server, so it needs a token.",
            f"Set UNPROFILE_TOKEN to {MIN_TOKEN_LENGTH} or more characters, or stay on 127.0.0.1.",
        )
    if token is not None and not re.fullmatch(f"[!-~]{{{MIN_TOKEN_LENGTH},}}", token):
        raise InputError(
            f"The token needs {MIN_TOKEN_LENGTH} or more ASCII characters and no spaces. Make one "
            'with: python -c "import secrets; print(secrets.token_urlsafe())"'
        )


def _bind(host: str, port: int) -> socket.socket:
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise InputError(f"{host!r} is no address to listen on.", "Try 127.0.0.1.") from error
    family, kind, protocol, _, address = min(addresses, key=lambda entry: entry[0])
    listener = socket.socket(family, kind, protocol)
    # On Windows this option would let two servers share a port.
    if os.name == "posix":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise UnprofileError(
            f"Cannot listen on {host}, port {port}: {error.strerror}.",
            Phrase("Choose another with {} or {}.", Setting("port"), Setting("host")),
        ) from error
    return listener
