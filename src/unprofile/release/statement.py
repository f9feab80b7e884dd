"""What a release says of itself. Every report takes its numbers from this one account."""

import datetime
import html
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from unprofile import __version__
from unprofile.audit.report.sentences import CAVEAT, NAMED_ROWS, NOT_A_SAMPLE
from unprofile.release.columns import Treatment
from unprofile.release.corrections import Corrections
from unprofile.release.files import StudyFile
from unprofile.release.plan import Plan
from unprofile.release.publishing import Published
from unprofile.release.target import ChosenShare
from unprofile.withholding.units import GAP

#: The percentage of stated facts that masking every kind leaves in real personal text.
#: docs/results.md has the method.
MISS_RATE = 11
_Z = 1.96
_STYLE = (
    "body{font:16px/1.4 system-ui,sans-serif;max-width:52rem;margin:1rem auto;padding:0 1rem}"
    "h1{font-size:1.4rem}h2{font-size:1.1rem;margin:.8rem 0 0}p{margin:.3rem 0}"
    ":root{color-scheme:light dark}"
)


@dataclass(frozen=True)
class Account:
    plan: Plan
    published: Mapping[StudyFile, Published]
    #: How many rows were withheld, by the reason.
    withheld: Counter[str]
    choice: ChosenShare
    corrections: Corrections
    #: How many mentions of people, places and bodies were restored in review.
    restored: int
    has_substitute_names: bool

    @property
    def rows(self) -> int:
        """Those that are published."""
        return sum(len(file.order) for file in self.published.values())

    @property
    def size(self) -> str:
        count = len({file.path for file in self.published.values()})
        files = f" in {count:,} files" if count > 1 else ""
        why = "; ".join(f"{count:,} {reason}" for reason, count in self.withheld.most_common())
        unread = len(self.plan.unread)
        return (
            f"The release holds {self.rows:,} of {self.plan.rows:,} rows{files}."
            + (f" Withheld: {why}." if why else "")
            + (f" Files that could not be read, and were left out: {unread:,}." if unread else "")
        )

    @property
    def check(self) -> str:
        """The finder can't vouch for its own output, so only a person's reading counts."""
        read, telling = len(self.corrections.ticks), sum(self.corrections.ticks.values())
        if not read:
            return (
                "Nobody has checked a sample of the published texts. On a benchmark of real "
                f"personal texts, the finder misses about {MISS_RATE}% of the facts that people "
                "state, so expect some to remain."
            )
        low, high = wilson_interval(telling, read)
        return (
            f"A person read {read:,} texts from a random sample, and found that {telling:,} "
            f"({telling / read:.0%}) still told something that could help to identify someone. "
            f"The 95% interval for all the published texts is {low:.0%} to {high:.0%}."
        )

    @property
    def remains(self) -> list[str]:
        unlabelled = sum(not file.is_labelled for file in self.plan.files)
        if self.plan.wishes.attributes and unlabelled:
            untried = [f"Files without labels, on which no attacker was tried: {unlabelled:,}."]
            return [self.check, *self.choice.findings, *untried]
        return [self.check, *self.choice.findings]

    @property
    def limits(self) -> list[str]:
        words = (
            "Rewriting can change a meaning. The words are no longer the authors' own, so don't "
            "quote them as such or study their style."
        )
        return [NOT_A_SAMPLE] * bool(self.choice.balance) + [CAVEAT, words]

    def statement(self) -> str:
        made = f"It was made with unprofile {__version__} on {datetime.date.today()}."
        sections = {
            "What remains": self.remains,
            "Method": list(self._method()),
            "Columns": [line for pair in self.published.items() for line in self._columns(*pair)],
            "Limits": self.limits,
        }
        parts = ["# About this release", f"{self.size} {made}"]
        for title, lines in sections.items():
            parts += [f"## {title}", "\n".join(f"- {line}" for line in lines)] if lines else []
        return "\n\n".join(parts) + "\n"

    def page(self) -> str:
        """The public report, which fits one screen."""
        done = f"In the text: {self.plan.method}. statement.md has the whole method."
        sections = {"What remains": self.remains, "What was done": [done], "Limits": self.limits}
        body = "".join(
            f"<h2>{title}</h2>" + "".join(f"<p>{html.escape(line)}</p>" for line in lines)
            for title, lines in sections.items()
        )
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" '
            f'content="width=device-width"><title>About this release</title><style>{_STYLE}</style>'
            f"<h1>About this release</h1><p>{html.escape(self.size)}</p>{body}</html>\n"
        )

    def _method(self) -> Iterator[str]:
        plan, balance = self.plan, self.choice.balance
        yield f"In the text: {plan.method}."
        made_up = " The names of private people are substitutes." * self.has_substitute_names
        yield (
            "Each participant has one pseudonym. Other people are told apart only within one "
            f"participant's texts, or within one document.{made_up}"
        )
        if any(file.is_shuffled for file in plan.files):
            yield "The rows of each table are in random order."
        if any(not file.is_shuffled for file in plan.files):
            yield "Documents and chats keep their order and the times of their turns."
        if any(file.bands for file in self.published.values()):
            yield (
                f"In each table, at least {plan.min_group} people share every combination of the "
                "banded columns. Tables that are joined by a pseudonym may have rarer combinations."
            )
        if self.restored or self.corrections.texts:
            yield (
                f"In review, a person decided on {len(self.corrections.texts):,} texts, and "
                f"restored {self.restored:,} mentions of people, places or bodies."
            )
        if balance and balance.unit == "sentence":
            yield (
                f"The sentences that told most were withheld, and {balance.words_kept:.0f}% of the "
                f"words are left. {GAP} stands at every gap, and at some other places."
            )
        for name in plan.wishes.attributes if balance else ():
            classes = balance.classes.get(name, {}) if balance else {}
            kept = [
                f"{label}, {n.rows_kept:,} of {n.rows:,} rows"
                for label, n in classes.items()
                if n.rows >= NAMED_ROWS
            ]
            yield f"Kept of {name}: {'; '.join(kept)}."

    def _columns(self, file: StudyFile, public: Published) -> Iterator[str]:
        columns = {
            "Rewritten": file.columns(Treatment.REWRITE) + file.columns(Treatment.MASK),
            "Keyed pseudonyms": file.columns(Treatment.PSEUDONYM),
            "Banded": [
                f"{c} ({cost})" for c, cost in public.bands.items() if c not in public.part.drop
            ],
            "Unchanged": file.columns(Treatment.KEEP),
            "Removed": public.part.drop,
        }
        if not file.source.is_document:
            said = (
                f"{what}: {'; '.join(names)}".removesuffix("?") + "."
                for what, names in columns.items()
                if names
            )
            yield f"{public.path.as_posix()}, {len(public.order):,} rows. {' '.join(said)}"


def wilson_interval(hits: int, tries: int) -> tuple[float, float]:
    centre = (hits + _Z**2 / 2) / (tries + _Z**2)
    reach = _Z * math.sqrt(hits * (tries - hits) / tries + _Z**2 / 4) / (tries + _Z**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)
