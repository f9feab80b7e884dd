"""Whether a rewording still says what its source said. Each fault is a short, fixed reason."""

from unprofile.methods.checks.meaning import MeaningCheck
from unprofile.methods.checks.surface import surface_fault

__all__ = ["MeaningCheck", "surface_fault"]
