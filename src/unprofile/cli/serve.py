"""`unprofile serve`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from unprofile.options import DEFAULT_METHOD, STRENGTHS, Options


def serve_command(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any address but loopback needs a token.")
    ] = "127.0.0.1",
    open_browser: Annotated[
        bool, typer.Option("--open", help="Open the editor in the browser when it is ready.")
    ] = False,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="M[,M...]",
            help="Methods to offer besides plain. Repeat to offer more; the first is the default. "
            f"Without it: {DEFAULT_METHOD}, and backtranslate if its models are cached.",
        ),
    ] = None,
    strength: Annotated[
        str, typer.Option(metavar="S", help=f"The default strength: {', '.join(STRENGTHS)}.")
    ] = Options.strength,
    profile: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR", help="A folder made by fit. Repeat to offer more; the first is default."
        ),
    ] = None,
    pivot: Annotated[
        list[str] | None,
        typer.Option(metavar="L[,L...]", help="Offer backtranslate through these languages."),
    ] = None,
    translator: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Offer backtranslate with this model.")
    ] = None,
    no_names: Annotated[
        bool, typer.Option("--no-names", help="Do not load the model that finds names and places.")
    ] = False,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="UNPROFILE_TOKEN",
            metavar="SECRET",
            help="Refuse requests without it. Prefer the variable: others can read a command line.",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that clients reach the server by."),
    ] = None,
) -> None:
    """Start the editor for the browser, and the HTTP API."""
    from unprofile.web.server import serve
    from unprofile.web.warm_up import load_offer

    load = partial(
        load_offer,
        options=Options(strength=strength, pivot=pivot or (), translator=translator),
        chains=method or (),
        profiles=profile or (),
        find_names=not no_names,
    )
    hosts = allow_host or ()
    serve(load, host=host, port=port, token=token, allowed_hosts=hosts, open_browser=open_browser)
