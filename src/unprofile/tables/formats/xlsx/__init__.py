"""Excel workbooks.

openpyxl reads them and writes new ones. A copy is built from the XML that is known to be harmless,
since saving through openpyxl would round numbers and lose the results of formulas.
"""

from unprofile.tables.archives import unpack
from unprofile.tables.formats.xlsx.new import write
from unprofile.tables.formats.xlsx.source import WorkbookSource as read

__all__ = ["read", "unpack", "write"]
