"""What a plain install leaves out, and the command that adds it."""

import json
import shlex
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
    installed = next(iter(metadata.distributions(name="unprofile")), None)
    if not installed or "dir_info" in json.loads(installed.read_text("direct_url.json") or "{}"):
        return f"In your clone of unprofile, run: pip install '.[{extra}]'"
    # The project is not on PyPI, so only the Python that has it installed knows it by name.
    return f"Run: {shlex.quote(sys.executable)} -m pip install 'unprofile[{extra}]'"
