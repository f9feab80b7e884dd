"""The systems that the two papers compare. They check no meaning, so none is for release.

Only the registry names this package, and nothing imports it.
"""
