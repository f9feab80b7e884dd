"""Read and write users' files."""

from unprofile.publish import atomic_output
from unprofile.tables.convert import write_table
from unprofile.tables.formats import SUFFIXES
from unprofile.tables.source import Reading
from unprofile.tables.table import Table, read_table

__all__ = ["SUFFIXES", "Reading", "Table", "atomic_output", "read_table", "write_table"]
