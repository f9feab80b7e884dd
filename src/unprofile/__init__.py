"""Rewrite text so that it gives less away about its author."""

from unprofile.errors import InputError, ModelError, UnprofileError
from unprofile.methods.base import Rewrite, Status
from unprofile.methods.options import Options
from unprofile.methods.rewriter import Rewriter, rewrite
from unprofile.text.edits import Edit

__version__ = "0.1.0"

__all__ = [
    "Edit",
    "InputError",
    "ModelError",
    "Options",
    "Rewrite",
    "Rewriter",
    "Status",
    "UnprofileError",
    "rewrite",
]
