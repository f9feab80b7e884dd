"""Withhold what tells most, and take a study to a release in one call."""

from unprofile.release.balancing import balance
from unprofile.release.draft import Release
from unprofile.release.outcome import Balance
from unprofile.release.plan import plan_release
from unprofile.release.releasing import release

__all__ = ["Balance", "Release", "balance", "plan_release", "release"]
