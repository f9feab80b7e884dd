"""Rewrite a whole file in chunks."""

from unprofile.run.rewrite import rewrite_file
from unprofile.run.summary import Cancelled

__all__ = ["Cancelled", "rewrite_file"]
