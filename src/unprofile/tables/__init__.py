"""Read and write users' files."""

from unprofile.tables.source import Reading

__all__ = ["Reading"]
