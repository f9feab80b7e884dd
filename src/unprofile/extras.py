"""What a plain install leaves out, and the command that adds it."""

import json
import sys
from importlib import metadata
from importlib.util import find_spec

from unprofile.errors import ModelError

TRANSLATE, RESEARCH = "translate", "research"
_TRANSLATING = ("torch", "transformers", "sentencepiece", "google.protobuf", "langcodes")
#: The modules that each extra of pyproject.toml brings. gensim has no wheel for Python 3.14.
MODULES = {
    TRANSLATE: _TRANSLATING,
    RESEARCH: (*_TRANSLATING, "gensim") if sys.version_info < (3, 14) else _TRANSLATING,
}


class MissingExtraError(ModelError):
    """The work needs libraries that are not installed. Its fix is the install command."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Refuse `purpose` unless the extra is installed, or at least these `modules` of it."""
    if not all(map(_is_installed, modules or MODULES[extra])):
        raise MissingExtraError(f"{purpose} needs the extra [{extra}].", _how_to_install(extra))


def _is_installed(module: str) -> bool:
    # To look for a submodule, Python imports its package.
    return all(find_spec(name) for name in (module.partition(".")[0], module))


def _how_to_install(extra: str) -> str:
    """The project is not on PyPI, so the command names the place that this copy came from."""
    records = (
        each.read_text("direct_url.json") for each in metadata.distributions(name="unprofile")
    )
    origin = json.loads(next(records, None) or "{}")
    if not origin or "dir_info" in origin:
        return f"In your clone of unprofile, run: pip install '.[{extra}]'"
    url = origin["url"]
    if source := origin.get("vcs_info"):
        url = f"{source['vcs']}+{url}@{source['commit_id']}"
    return f"Run: pip install 'unprofile[{extra}] @ {url}'"
