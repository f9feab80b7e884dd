"""Which facts a run hides, and which of the remaining ones it reports."""

from dataclasses import dataclass

from unprofile.facts.senses import is_relative, is_vague
from unprofile.facts.terms import TERM
from unprofile.options import CONTACT_KINDS, EVERY_KIND, FACT_KINDS, Options, PathName
from unprofile.text.fact import Fact

GENERAL = "general"


@dataclass(frozen=True)
class Policy:
    kinds: frozenset[str]
    style: str
    #: No kind was named, so well-known names and words for relatives stay.
    is_default: bool
    #: Kinds that are not hidden, but whose words for people lose their gender: "my partner".
    merged_kinds: frozenset[str]
    lists_public_names: bool
    terms: PathName | None

    @classmethod
    def of(
        cls, options: Options, is_reproduction: bool = False, merges_roles: bool = False
    ) -> "Policy":
        """Work out what a run with these options hides.

        Args:
            options: The options of the run.
            is_reproduction: The method reproduces a paper, so by default only contacts are hidden.
            merges_roles: The method says "partner" and "parent" even where family is not hidden.
        """
        is_default = not (options.mask or is_reproduction)
        asked = FACT_KINDS if is_default or EVERY_KIND in options.mask else options.mask
        merged = ("family", "gender", "age") if merges_roles else ()
        return cls(
            frozenset([*CONTACT_KINDS, *asked]).difference(options.keep),
            options.mask_as or (GENERAL if is_default else "label"),
            is_default,
            frozenset(merged).difference(options.keep),
            options.find_names,
            options.terms,
        )

    def hides(self, fact: Fact) -> bool:
        if fact.detail == TERM:
            return True
        return fact.kind in self.kinds and not (fact.is_unsure or self._spares(fact))

    def lists(self, fact: Fact) -> bool:
        """Whether to report it, when it is found in what was written."""
        if fact.detail == TERM:
            return True
        if fact.is_public:
            return self.lists_public_names and not fact.is_unsure
        is_treated = fact.kind in self.kinds or fact.kind in self.merged_kinds
        return not (self._spares(fact) or (is_treated and is_vague(fact)))

    def _spares(self, fact: Fact) -> bool:
        return self.is_default and (fact.is_public or is_relative(fact))
