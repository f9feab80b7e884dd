"""Withhold what tells most, and take a table to a release in one call."""

from unprofile.release.balancing import balance
from unprofile.release.draft import Draft, Release
from unprofile.release.outcome import Balance
from unprofile.release.plan import Plan, plan_release
from unprofile.release.releasing import release
from unprofile.run.review_sheet import Line

__all__ = ["Balance", "Draft", "Line", "Plan", "Release", "balance", "plan_release", "release"]
