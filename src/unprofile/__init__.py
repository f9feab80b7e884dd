"""Rewrite text so that it gives less away about its author."""

from typing import TYPE_CHECKING, Any

from unprofile.columns import rewrite_column
from unprofile.errors import InputError, ModelError, UnprofileError
from unprofile.options import Options
from unprofile.result import Rewrite, Status
from unprofile.rewriter import Rewriter, rewrite
from unprofile.text.edits import Edit
from unprofile.text.fact import Fact

if TYPE_CHECKING:
    from unprofile.fitting.fit import fit

__version__ = "0.2.0"

__all__ = [
    "Edit",
    "Fact",
    "InputError",
    "ModelError",
    "Options",
    "Rewrite",
    "Rewriter",
    "Status",
    "UnprofileError",
    "fit",
    "rewrite",
    "rewrite_column",
]


def __getattr__(name: str) -> Any:
    # Learning needs libraries that take a second to import.
    if name == "fit":
        from unprofile.fitting.fit import fit

        return fit
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
