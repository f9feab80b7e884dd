"""`unprofile serve`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from unprofile.cli.flags import flag, option, option_flags, passes_on, switch
from unprofile.cli.rewrite import take_options
from unprofile.options import DEFAULT_METHOD
from unprofile.registry import METHODS

#: What a server is started with. Its clients choose the rest.
_START_OPTIONS = ["strength", *(name for entry in METHODS.values() for name in entry.loaded_by)]
_METHOD_HELP = (
    "Repeat to offer more; the first is the default. "
    f"Without it: {DEFAULT_METHOD}, and any slow method whose models are cached."
)
_TOKEN_HELP = "Refuse requests without it. Prefer the variable: others can read a command line."


@passes_on(
    port=flag(int, "N", "Default: 8000. 0 takes any free port.", min=0, max=65535),
    host=flag(str, "ADDRESS", "Default: 127.0.0.1. Any address but loopback needs a token."),
    open_browser=switch("--open", "Open the editor in the browser when it is ready."),
    token=flag(str, "SECRET", _TOKEN_HELP, envvar="UNPROFILE_TOKEN"),
    allowed_hosts=flag(list[str], "NAME", "Another name that clients reach it by.", "--allow-host"),
    **option_flags(*_START_OPTIONS),
)
def serve_command(
    method: Annotated[list[str] | None, option("M[,M...]", _METHOD_HELP)] = None,
    profile: Annotated[
        list[Path] | None, option("DIR", "Made by fit. Repeat to offer more; the first is default.")
    ] = None,
    no_names: Annotated[
        bool,
        option(
            "",
            "In the editor, do not mark the names of well-known people and places.",
            "--no-names",
        ),
    ] = False,
    **keywords: Any,
) -> None:
    """Start the editor for the browser, and the HTTP API."""
    from unprofile.web.server import serve
    from unprofile.web.warm_up import load_offer

    options = take_options(keywords)
    offered: dict[str, Any] = {"chains": method or (), "profiles": profile or ()}
    serve(partial(load_offer, options=options, find_names=not no_names, **offered), **keywords)
