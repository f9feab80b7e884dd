"""Cut the input into chunks. Boundaries depend on the input and the method, never on workers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from unprofile.facts.turns import BEFORE_CHARACTERS, Turn
from unprofile.options import Options
from unprofile.registry import find_method, is_slow
from unprofile.run.batch import Batch
from unprofile.run.passages import Memory, Setup
from unprofile.run.plan import Part, oversize_error
from unprofile.tables import limits
from unprofile.tables.classifier import NO_ANSWER
from unprofile.tables.documents import DocumentSource
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.tables.source import Record
from unprofile.text.folding import fold_label

# A chunk of long texts, or of wide rows, closes early so that time and memory stay even.
_CHARACTERS_A_TEXT = 200
_MAX_RAW_CHARACTERS = 8_000_000
_MAX_RECORDS = 20_000
_UNCHECKED_TEXTS = 640
_MAX_SOUGHT_SPEAKERS = 100
#: A heading of this many words is a question, which helps to read a short answer.
_QUESTION_WORDS = 3


class Cell(NamedTuple):
    column: str
    #: Its place among this row's texts in the column, from 0. Only lists have more than one.
    item: int
    address: Address
    text: str


class ChunkRecord(NamedTuple):
    """One record. The batch has the text of each of its cells, and then of each of its pieces."""

    part: Part
    #: None marks the start of a file.
    record: Record | None
    cells: Sequence[Cell] = ()
    #: What else in the record can hold words.
    pieces: Sequence[Piece] = ()
    #: Those that are replaced whole, for which no model is needed.
    persons: Sequence[Piece] = ()

    @property
    def texts(self) -> list[Cell | Piece]:
        return [*self.cells, *self.pieces]


@dataclass
class Chunk:
    batch: Batch
    entries: list[ChunkRecord] = field(default_factory=list)

    def placed(self) -> Iterator[tuple[ChunkRecord, int]]:
        """Each entry, with the place of its first text in the batch."""
        start = 0
        for entry in self.entries:
            yield entry, start
            start += len(entry.cells) + len(entry.pieces)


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


def entry_of(part: Part, record: Record) -> ChunkRecord:
    source, cells = part.source, []
    pieces = [] if record.problem or part.is_bare else list(source.pieces(record))
    if record.row is not None:
        cells = cells_of(part, record)
        for column in (*part.columns, *part.masked):
            pieces += source.beside_texts(record, column)
        for column, role in part.masked.items():
            pieces += [Piece(*text, role, column) for text in source.texts(record, column)]
        for column, kind in part.replaced.items():
            pieces += [Piece(*text, Role.PERSON, kind) for text in source.scalars(record, column)]
    taken = {cell.address for cell in cells}
    pieces = [piece for piece in pieces if piece.address not in taken and piece.text.strip()]
    persons = [p for p in pieces if p.role is Role.PERSON and not NO_ANSWER.fullmatch(p.text)]
    persons = [p for p in persons if part.kinds is None or p.label in part.kinds]
    return ChunkRecord(
        part, record, cells, [p for p in pieces if p.role is not Role.PERSON], persons
    )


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

    chunk, cells, characters, raw_characters = new_chunk(1), 0, 0, 0
    for part in parts:
        chunk.entries.append(ChunkRecord(part, None))
        memory = Memory()
        for record in part.source.scan():
            chunk.entries.append(entry := entry_of(part, record))
            chunk.batch.last_row += record.row is not None
            cells += len(entry.cells)
            characters += _add_texts(chunk.batch, entry, record)
            _add_settings(chunk.batch, entry, record, memory)
            raw_characters += len(record.raw)
            if (
                cells >= size
                or characters >= size * _CHARACTERS_A_TEXT
                or raw_characters >= _MAX_RAW_CHARACTERS
                or len(chunk.entries) >= _MAX_RECORDS
            ):
                yield chunk
                chunk = new_chunk(chunk.batch.last_row + 1)
                cells = characters = raw_characters = 0
    if chunk.entries:
        yield chunk


def _add_texts(batch: Batch, entry: ChunkRecord, record: Record) -> int:
    part, texts = entry.part, [each.text for each in entry.texts]
    for cell in entry.cells:
        if len(cell.text) > limits.MAX_CELL_CHARACTERS:
            raise oversize_error(part.source, cell.column, record.line)

    def cell_of(column: str | None) -> str | None:
        return part.source.cell(record, column) if column and record.row is not None else None

    batch.texts += texts
    if batch.authors is not None:
        batch.authors += [cell_of(part.author)] * len(texts)
    for labels, column in ((batch.labels, part.label), (batch.task_labels, part.task)):
        if labels is not None:
            labels += [fold_label(cell_of(column))] * len(texts)
    return sum(map(len, texts))


def _add_settings(batch: Batch, entry: ChunkRecord, record: Record, memory: Memory) -> None:
    """Tell the batch each text's role, whose names it shares, and what it answers."""
    part, source = entry.part, entry.part.source
    names = [person.text.strip() for person in entry.persons if person.label == "name"]
    names += part.cast
    if isinstance(source, DocumentSource):
        speakers = (name for name, mask in source.masks.items() if mask.startswith("[name"))
        names += islice(chain(source.cast.values(), speakers), _MAX_SOUGHT_SPEAKERS)
    # A row is a small document of its own.
    document = source.file.name + ("" if source.is_document else f" {batch.last_row}")
    is_spared = isinstance(source, DocumentSource) and entry.cells and record.origin.speakers
    is_spared = is_spared and part.spared.issuperset(record.origin.speakers)
    is_exchange = bool(part.author and source.is_document) or any(cell.item for cell in entry.cells)
    memory = memory if source.is_document else Memory()
    for number, cell in enumerate(entry.cells):
        role = Role.NOTE if is_spared else source.role(record, cell.address)
        before = memory.latest if source.is_document else _question(entry, record, number)
        lead_in = memory.lead_in(cell.text) if source.is_document or is_exchange else ""
        batch.setups.append(Setup(role, lead_in if source.refers_back or is_exchange else ""))
        is_alone = not (
            source.is_document or names or before or len(entry.texts) > 1 or role is Role.NOTE
        )
        batch.turns.append(
            None
            if is_alone
            else Turn(document, before, tuple(names), is_exchange, role is Role.NOTE)
        )
    for piece in entry.pieces:
        batch.setups.append(Setup(piece.role))
        label = piece.label if piece.role is Role.FIELD else ""
        whose, is_note = document if source.is_document else "", piece.role is Role.NOTE
        batch.turns.append(
            Turn(whose, label, is_spared=is_note, is_aside=not piece.role.is_reworded)
        )


def _question(entry: ChunkRecord, record: Record, number: int) -> str:
    """What a row's text answers: the turn before it, the row's question, or its heading."""
    cell = entry.cells[number]
    if cell.item:
        return entry.cells[number - 1].text[-BEFORE_CHARACTERS:]
    if (asked := entry.part.questions) and cell.column not in asked:
        return entry.part.source.cell(record, asked[0])[-BEFORE_CHARACTERS:]
    heading = entry.part.source.questions.get(cell.column, "")
    heading = max(heading, cell.column, key=len)
    return heading if len(heading.split()) >= _QUESTION_WORDS else ""
