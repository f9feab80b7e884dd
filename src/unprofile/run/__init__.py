"""Rewrite a whole file in chunks."""

from unprofile.run.rewrite import rewrite_file
from unprofile.run.summary import Cancelled, Summary

__all__ = ["Cancelled", "Summary", "rewrite_file"]
