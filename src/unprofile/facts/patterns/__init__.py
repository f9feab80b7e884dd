"""Facts that have a shape, which a pattern finds more surely and more wholly than the tagger."""

from unprofile.facts.patterns.addresses import find_addresses
from unprofile.facts.patterns.dates import find_dates
from unprofile.facts.patterns.fields import find_fields
from unprofile.facts.patterns.ids import find_codes, find_ids
from unprofile.facts.patterns.money import find_money
from unprofile.facts.patterns.names import find_foreign_names, find_names, find_signatures
from unprofile.facts.patterns.roles import find_own_roles
from unprofile.facts.patterns.secrets import find_keys, find_secrets
from unprofile.facts.words import Words
from unprofile.text.fact import Fact

# Where two patterns overlap, the one that is listed first wins.
_PATTERNS = (
    *(find_secrets, find_fields, find_ids, find_dates, find_money, find_addresses, find_names),
    *(find_keys, find_codes, find_signatures, find_foreign_names, find_own_roles),
)


def find_shapes(words: Words) -> list[Fact]:
    """Return what the patterns find, with the surest first. The facts may overlap."""
    return [words.fact_at(*span) for find in _PATTERNS for span in find(words)]
