"""Feed what a record hid to the names that are known, and look for those in its other cells."""

from collections.abc import Callable

from unprofile.run.batch import Outcomes
from unprofile.run.chunks import ChunkRecord
from unprofile.run.known import Known
from unprofile.run.plan import Part
from unprofile.tables.pieces import Address
from unprofile.tables.source import Record


def learn(known: Known, entry: ChunkRecord, outcomes: Outcomes, start: int) -> None:
    is_document = entry.part.source.is_document
    for person in entry.persons:
        known.add(person.text, person.label)
    for index, each in enumerate(entry.texts, start):
        for fact in outcomes.concealed[index]:
            if not fact.is_public:
                known.add(each.text[fact.start : fact.end], fact.kind, fact.score, is_document)


def swept_others(
    known: Known, part: Part, record: Record, mask: Callable[[str, str], str]
) -> dict[Address, str]:
    """Changes to the cells of a row that would otherwise stay as they are."""
    source, changes = part.source, {}
    treated = [*part.columns, *part.drop, *part.masked, *part.replaced, *part.emptied]
    for column in () if source.is_document else source.columns:
        if not part.covers(column, treated):
            is_untouched = part.covers(column, part.untouched)
            for address, text in source.scalars(record, column):
                # A row's number or a measure is no secret for being equal to one.
                if is_untouched or text.replace(".", "").isdigit():
                    known.allow(text)
                elif (new := known.sweep(text, mask)) != text:
                    changes[address] = new
    return changes
