"""Write a table for a test, with the writer that the product uses for new files."""

from unprofile.publish import atomic_output
from unprofile.tables.convert import output_format, write_rows


def write_table(path, columns, rows, force=False):
    with atomic_output(path, force=force) as partial:
        write_rows(partial, output_format(path), columns, rows)
