"""Withhold what tells most, and take a study to a release in one call."""

from unprofile.release.balancing import balance
from unprofile.release.releasing import release

__all__ = ["balance", "release"]
