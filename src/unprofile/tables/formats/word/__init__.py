"""Word documents, read and saved by python-docx."""

from unprofile.tables.archives import unpack
from unprofile.tables.formats.word.source import WordSource as read

__all__ = ["read", "unpack"]
