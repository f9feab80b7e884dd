"""Measure what a rewrite still gives away, and what it cost. It judges any tool's output."""

from unprofile.audit.auditor import audit
from unprofile.audit.ratings.scoring import score_sheets
from unprofile.audit.ratings.sheets import export_sheets

__all__ = ["audit", "export_sheets", "score_sheets"]
