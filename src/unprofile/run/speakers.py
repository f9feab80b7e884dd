"""Mask the names that label a transcript's turns."""

from collections import Counter

from unprofile.hiding.numbering import Numbering
from unprofile.options import Options
from unprofile.registry import policy_of
from unprofile.run.known import Known
from unprofile.tables.documents import DocumentSource
from unprofile.tables.source import Source
from unprofile.tables.speakers import is_role
from unprofile.text.spans import find_identifiers


def mask_speakers(source: Source, options: Options, known: Known | None = None) -> Numbering:
    """Set the source's masks, and give the numbering that the rest of the document goes on with.

    A name is numbered whatever the style of masks, or nobody could follow the exchange.
    """
    numbering = Numbering()
    if not isinstance(source, DocumentSource):
        return numbering
    numbering.skip_those_in(" ".join(source.speakers))
    kinds = {label: _kind_of(label) for label in source.speakers if not is_role(label)}
    counts, policy = Counter(kinds.values()), policy_of(options)
    for label, kind in kinds.items():
        if kind in policy.kinds:
            if kind == "name":
                source.masks[label] = numbering.mask_apart(label)
            else:
                is_plain = counts[kind] == 1 and options.mask_as != "numbered"
                source.masks[label] = f"[{kind}]" if is_plain else numbering.mask(kind, label)
            if known:
                known.add(label, kind, is_document=True)
    return numbering


def _kind_of(label: str) -> str:
    """WhatsApp shows the number of a sender who is no contact."""
    spelt = " ".join(label.replace("\u2011", "-").split())
    kinds = [span.kind for span in find_identifiers(spelt) if span.kind != "url"]
    return kinds[0] if kinds else "name"
