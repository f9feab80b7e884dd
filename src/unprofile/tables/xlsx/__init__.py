"""Excel workbooks.

openpyxl reads them. They are written by patching their XML, since saving through openpyxl would
round numbers, lose the results of formulas, and leave out whatever it doesn't know.
"""
