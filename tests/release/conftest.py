"""The audit's made-up posts, whose leak is known."""

from tests.audit.conftest import _no_wordnet, posts, save

__all__ = ["_no_wordnet", "posts", "save"]
