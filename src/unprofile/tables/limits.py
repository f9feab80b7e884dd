"""Limits of size. Each is far above real use; input past one is refused before any work."""

from unprofile.errors import InputError

MAX_CELL_CHARACTERS = 5_000_000
MAX_RECORD_CHARACTERS = 64_000_000
MAX_COLUMNS = 16_384
MAX_NESTING = 100
#: Input that can't be streamed: a pipe, or a JSON document that is not one array.
MAX_IN_MEMORY_BYTES = 512 * 2**20
#: A packed file may always unpack to this much, and beyond it to this multiple of its own size.
FREE_UNPACKED_BYTES = 512 * 2**20
MAX_PACKING_RATIO = 200
MAX_WORKBOOK_BYTES = 2 * 2**30
#: A transcript, or a Word document when unpacked. These are read whole.
MAX_TRANSCRIPT_BYTES = 100 * 2**20
MAX_DOCUMENT_BYTES = 512 * 2**20
MAX_SHEET_CELLS = 50_000_000
MAX_ROW_GROUP_BYTES = 8 * 2**30

# Excel's own limits.
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_CELL_CHARACTERS = 32_767


def unpacked_limit(packed_bytes: int) -> int:
    return max(FREE_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes)


def in_megabytes(size: int) -> str:
    return f"{size / 2**20:,.0f} MB"


def sheet_length(text: str) -> int:
    """As Excel counts: in units of UTF-16, of which an emoji takes two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def require_sheet_rows(count: int) -> None:
    if count > MAX_SHEET_ROWS:
        cause = f"A sheet holds at most {MAX_SHEET_ROWS:,} rows."
        raise InputError(cause, "Write a .csv or .parquet file instead.")


def sheet_cell_error(cell: str, length: int) -> InputError:
    cause = f"{cell} has {length:,} characters, and Excel's limit is {MAX_SHEET_CELL_CHARACTERS:,}."
    return InputError(cause, "Write a .csv or .jsonl file instead.")
