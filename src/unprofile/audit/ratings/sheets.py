"""Blinded sheets on which people rate rewrites, as in Table 5 of Adelani et al."""

import json
import os
import random
from collections.abc import Mapping, Sequence
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.datavalidation import DataValidation

from unprofile.audit.pairs import Pairs
from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.publish import atomic_output, private_file, private_folder
from unprofile.tables.table import TableLike, as_table

KEY_FORMAT = 1
KEY_FILE = "key.json"
CRITERIA = ("content", "fluency")
MAX_RATERS = 100
MAX_ITEMS = 10_000
_CELL_CHARACTERS = 32_767
_TEXT_WIDTH = 60
_GUIDE = Path(__file__).with_name("guide.txt")

Item = tuple[str, str, str]


def export_sheets(
    original: TableLike,
    rewrites: Mapping[str, TableLike],
    folder: str | os.PathLike[str],
    *,
    rows: int = 100,
    raters: int = 3,
    column: str | None = None,
    seed: int | None = None,
) -> list[Path]:
    """Write one blinded sheet for each rater, and a key that the raters must not see.

    Every rater gets the same sample of rows from each rewrite, in an order of their own.

    Args:
        original: The table before the rewrite.
        rewrites: The rewritten tables, each under the name of its method.
        folder: A new folder, which gets the sheets and the key.
        rows: How many rows of each rewrite are rated.
        raters: How many sheets to write.
        column: The column that holds the text, where that is not obvious.
        seed: Makes the sample and its order repeatable.
    """
    if not rewrites or not 1 <= raters <= MAX_RATERS or not 1 <= rows <= MAX_ITEMS / len(rewrites):
        raise InputError(
            f"Give at least one rewrite, 1 to {MAX_RATERS} raters, and rows that make 1 to "
            f"{MAX_ITEMS:,} items a sheet."
        )
    if os.path.lexists(folder) and not (os.path.isdir(folder) and not os.listdir(folder)):
        raise InputError(f"{os.fspath(folder)} exists, and may hold ratings.", "Name a new folder.")
    source = as_table(original, "the original table", [column])
    tables = {
        name: Pairs(source, as_table(table, name), column) for name, table in rewrites.items()
    }
    for warning in (warning for pairs in tables.values() for warning in pairs.check_order()):
        logger.warning(warning)
    texts = next(iter(tables.values())).before
    versions = enumerate(zip(texts, *(pairs.after for pairs in tables.values()), strict=True))
    usable = [i for i, row in versions if row[0].strip() and max(map(len, row)) <= _CELL_CHARACTERS]
    if not usable:
        raise InputError(f"No text fits a cell's {_CELL_CHARACTERS:,} characters.", "Split them.")
    if len(usable) < rows:
        logger.info(f"Only {len(usable):,} rows can be rated, so the sheets hold them all.")
    rng = random.Random(seed)
    chosen = [(name, row) for row in rng.sample(usable, min(rows, len(usable))) for name in tables]
    # Random codes say nothing of the method, and tie a sheet to this key alone.
    codes = [f"item-{number:08x}" for number in rng.sample(range(16**8), len(chosen))]
    key = dict(zip(codes, chosen, strict=True))
    items = [(code, texts[row], tables[name].after[row]) for code, (name, row) in key.items()]
    names = [f"rater-{number}.xlsx" for number in range(1, raters + 1)]
    with atomic_output(folder, force=True) as draft:
        private_folder(draft)
        for name in names:
            _write_sheet(private_file(draft / name), rng.sample(items, len(items)))
        entries = {code: {"method": name, "row": row + 1} for code, (name, row) in key.items()}
        content = json.dumps({"format": KEY_FORMAT, "items": entries}, indent=1)
        private_file(draft / KEY_FILE).write_text(content, encoding="utf-8")
    private_folder(folder)  # It has taken the mode of any empty folder that it replaced.
    return [Path(folder, name) for name in names]


def _write_sheet(path: Path, items: Sequence[Item]) -> None:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Ratings"
    sheet.append(["item", "original", "rewrite", *CRITERIA])
    for row, item in enumerate(items, 2):
        for column, text in enumerate(item, 1):
            cell = sheet.cell(row, column, _storable(text))
            cell.data_type = "s"  # Otherwise a text that starts with "=" is saved as a formula.
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    for cell, width in zip(sheet[1], (15, _TEXT_WIDTH, _TEXT_WIDTH, 10, 10), strict=True):
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"
    scale = DataValidation(type="list", formula1='"1,2,3,4,5"', allow_blank=True)
    scale.showErrorMessage = scale.showInputMessage = True
    scale.error = "Give a whole number from 1 to 5."
    scale.prompt = "1 (worst) to 5 (best). See the Guide tab."
    scale.add(f"D2:E{len(items) + 1}")
    sheet.add_data_validation(scale)
    guide = book.create_sheet("Guide")
    guide.column_dimensions["A"].width = 100
    for line in _GUIDE.read_text("utf-8").splitlines():
        guide.append([line])
    book.save(path)


def _storable(text: str) -> str:
    text = ILLEGAL_CHARACTERS_RE.sub(" ", text).translate({0xFFFE: " ", 0xFFFF: " "})
    return text.encode("utf-8", "replace").decode()
