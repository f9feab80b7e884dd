"""The `unprofile` command. Commands import heavy libraries only when they run."""

import logging
import os
import sys
from typing import Annotated

import typer

from unprofile import __version__
from unprofile.cli.audit import audit_command
from unprofile.cli.compare import compare_command
from unprofile.cli.fit import fit_command
from unprofile.cli.flags import option, with_flags
from unprofile.cli.judge import judge_command
from unprofile.cli.models import models_app
from unprofile.cli.ratings import ratings_app
from unprofile.cli.release import balance_command, release_command
from unprofile.cli.review import review_app
from unprofile.cli.rewrite import rewrite_command
from unprofile.cli.serve import serve_command
from unprofile.errors import UnprofileError
from unprofile.notices import logger

app = typer.Typer(
    help="Rewrite text so that it gives less away about its author, and measure the result.",
    no_args_is_help=True,
    add_completion=False,
    # Tracebacks with local variables would print the user's text.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"unprofile {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, option("", "Show the version.", "--version", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


app.command("release")(release_command)
app.command("balance")(balance_command)
app.command("rewrite")(rewrite_command)
app.command("fit")(fit_command)
app.command("audit")(audit_command)
app.command("compare")(compare_command)
app.command("serve")(serve_command)
app.command("judge")(judge_command)
app.add_typer(review_app, name="review")
app.add_typer(models_app, name="models")
app.add_typer(ratings_app, name="ratings")


class _NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        message = record.getMessage() if record.args else with_flags(record.msg)
        # Looked up each time, since a progress bar replaces sys.stderr while it runs.
        print(prefix + message, file=sys.stderr)


def main() -> None:
    logger.handlers = [_NoticeHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        app(prog_name="unprofile")
    except UnprofileError as error:
        print(f"Error: {with_flags(error)}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        place = f" ({os.fsdecode(error.filename)})" if isinstance(error.filename, str) else ""
        print(f"Error: {error.strerror or error}{place}", file=sys.stderr)
        sys.exit(1)
