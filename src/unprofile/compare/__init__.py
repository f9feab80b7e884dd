"""Run methods on a sample of labelled text, and audit them side by side."""

from unprofile.compare.contest import compare

__all__ = ["compare"]
