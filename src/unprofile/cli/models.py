"""`unprofile models`: list, fetch and remove the cached models."""

import os
from typing import Annotated

import typer

from unprofile.cli.flags import argument, option
from unprofile.errors import InputError
from unprofile.notices import logger

models_app = typer.Typer(help="List, fetch and remove the cached models.")


@models_app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_models()


@models_app.command("list")
def list_models() -> None:
    """Show the converted models, which work offline."""
    from unprofile.models import store

    models = sorted(store.stored_models(), key=lambda model: (model.kind, model.name))
    for model in models:
        print(f"{model.kind:10} {model.size / 1e6:6,.0f} MB  {model.name}")
    if models:
        total = sum(model.size for model in models) / 1e6
        logger.info(f"{total:,.0f} MB in {store.cache_folder()}")
    else:
        logger.info(f"No models in {store.cache_folder()}. `unprofile models fetch` gets them.")


@models_app.command("fetch")
def fetch_models(
    names: Annotated[
        list[str] | None, argument("[NAMES]...", "Hub names or folders. Default: those in use.")
    ] = None,
    pivot: Annotated[str, typer.Option(help="Pivot languages, with commas between them.")] = "",
) -> None:
    """Download and convert models now, for use offline."""
    from unprofile.models import catalogue
    from unprofile.options import split_names
    from unprofile.registry import default_models

    for name in catalogue.fetch(names or [], split_names(pivot), default_models()):
        logger.info(f"Ready: {name}")


@models_app.command("remove")
def remove_models(
    names: Annotated[list[str] | None, typer.Argument(help="Names as `list` shows them.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Remove every model.")] = False,
    downloads: Annotated[
        bool, option("", "Also delete them from the shared Hugging Face cache.", "--downloads")
    ] = False,
) -> None:
    """Delete converted models. A folder of your own is never touched."""
    from unprofile.models import catalogue, hub, store

    if bool(names) == everything:
        raise InputError("Name the models to remove, or give --all. `unprofile models` lists them.")
    for model in store.stored_models() if everything else catalogue.stored_as(names or []):
        megabytes = model.size / 1e6
        store.remove(model)
        if downloads and not os.path.isabs(model.name):
            megabytes += hub.delete_download(model.name) / 1e6
        logger.info(f"Removed {model.name} ({megabytes:,.0f} MB).")
