"""Word documents. A copy is built anew, from the markup that is known to be harmless."""

from unprofile.tables.archives import unpack
from unprofile.tables.formats.word.source import WordSource as read

__all__ = ["read", "unpack"]
