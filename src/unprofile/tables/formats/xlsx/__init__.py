"""Excel workbooks.

openpyxl reads them and writes new ones. A copy is made by patching the XML, since saving through
openpyxl would round numbers, lose the results of formulas, and leave out what it doesn't know.
"""

from unprofile.tables.archives import unpack
from unprofile.tables.formats.xlsx.new import write
from unprofile.tables.formats.xlsx.source import WorkbookSource as read

__all__ = ["read", "unpack", "write"]
