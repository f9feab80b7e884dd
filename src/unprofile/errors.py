"""Errors meant for the user. Each message names the cause and the fix."""


class UnprofileError(Exception):
    """The work could not be done."""

    exit_status = 1


class InputError(UnprofileError, ValueError):
    """A wrong call or a bad input."""

    exit_status = 2


class ModelError(UnprofileError):
    """A model could not be fetched, converted or run."""
