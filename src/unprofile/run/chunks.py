"""Cut the input into chunks. Boundaries depend on the input and the method, never on workers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from unprofile.facts.turns import BEFORE_CHARACTERS, Turn
from unprofile.options import Options
from unprofile.registry import find_method, is_slow
from unprofile.run.batch import Batch
from unprofile.run.passages import Memory, Setup
from unprofile.run.plan import Part, oversize_error
from unprofile.tables import limits
from unprofile.tables.documents import DocumentSource, Role
from unprofile.tables.source import Address, Record
from unprofile.text.folding import fold_label

# A chunk of long texts, or of wide rows, closes early so that time and memory stay even.
_CHARACTERS_A_TEXT = 200
_MAX_RAW_CHARACTERS = 8_000_000
_MAX_RECORDS = 20_000
_UNCHECKED_TEXTS = 640
_MAX_SOUGHT_SPEAKERS = 100
_AS_A_ROW = Setup()


class Cell(NamedTuple):
    column: str
    #: Its place among this row's texts in the column, from 0. Only lists have more than one.
    item: int
    address: Address
    text: str


@dataclass
class Chunk:
    batch: Batch
    #: A record of None marks the start of a file.
    entries: list[tuple[Part, Record | None, list[Cell]]] = field(default_factory=list)


def default_chunk_size(options: Options) -> int:
    """Some seconds of work at most, yet enough texts for a model to batch them by length."""
    if is_slow(options.method) and not options.verify:
        return _UNCHECKED_TEXTS
    return min(find_method(name).batch_texts for name in options.method)


def cells_of(part: Part, record: Record) -> list[Cell]:
    # Two paths, or two spellings of a key, may lead to one text.
    cells: dict[Address, Cell] = {}
    for column in part.columns:
        for item, (address, text) in enumerate(part.source.texts(record, column)):
            cells.setdefault(address, Cell(column, item, address, text))
    return list(cells.values())


def cut_chunks(parts: Sequence[Part], size: int) -> Iterator[Chunk]:
    has_authors = any(part.author for part in parts)
    has_labels = any(part.label for part in parts)
    has_tasks = any(part.task for part in parts)

    def new_chunk(first_row: int) -> Chunk:
        batch = Batch(
            texts=[],
            authors=[] if has_authors else None,
            labels=[] if has_labels else None,
            task_labels=[] if has_tasks else None,
            first_row=first_row,
            last_row=first_row - 1,
        )
        return Chunk(batch)

    chunk, characters, raw_characters = new_chunk(1), 0, 0
    for part in parts:
        chunk.entries.append((part, None, []))
        memory, before = Memory(), ""
        for record in part.source.scan():
            cells = []
            if record.row is not None:
                cells = cells_of(part, record)
                characters += _add_row(chunk.batch, part, record, cells)
                _add_setups(chunk.batch, part, record, cells, memory)
                for cell in cells:
                    chunk.batch.turns.append(_turn(part, before))
                    before = cell.text[-BEFORE_CHARACTERS:] or before
            chunk.entries.append((part, record, cells))
            raw_characters += len(record.raw)
            if (
                len(chunk.batch.texts) >= size
                or characters >= size * _CHARACTERS_A_TEXT
                or raw_characters >= _MAX_RAW_CHARACTERS
                or len(chunk.entries) >= _MAX_RECORDS
            ):
                yield chunk
                chunk, characters, raw_characters = new_chunk(chunk.batch.last_row + 1), 0, 0
    if chunk.entries:
        yield chunk


def _add_row(batch: Batch, part: Part, record: Record, cells: list[Cell]) -> int:
    characters = 0
    batch.last_row += 1
    for cell in cells:
        if len(cell.text) > limits.MAX_CELL_CHARACTERS:
            raise oversize_error(part.source, cell.column, record.line)
        batch.texts.append(cell.text)
        characters += len(cell.text)
    if batch.authors is not None:
        batch.authors += [part.author and part.source.cell(record, part.author)] * len(cells)
    for labels, column in ((batch.labels, part.label), (batch.task_labels, part.task)):
        if labels is not None:
            labels += [fold_label(column and part.source.cell(record, column))] * len(cells)
    return characters


def _turn(part: Part, before: str) -> Turn | None:
    source = part.source
    if not source.is_document:
        return None
    masks = source.masks if isinstance(source, DocumentSource) else {}
    names = (name for name, mask in masks.items() if mask.startswith("[name"))
    return Turn(source.file.name, before, tuple(islice(names, _MAX_SOUGHT_SPEAKERS)))


def _add_setups(
    batch: Batch, part: Part, record: Record, cells: list[Cell], memory: Memory
) -> None:
    source, role = part.source, Role.PROSE
    if not source.refers_back or not cells:
        batch.setups += [_AS_A_ROW] * len(cells)
        return
    if isinstance(source, DocumentSource):
        speakers = record.origin.speakers
        role = Role.SPARED if speakers and part.spared.issuperset(speakers) else record.origin.role
    lead_in = memory.lead_in(cells[0].text)
    batch.setups.append(Setup(role, "" if role is Role.SPARED else lead_in))
