"""The report's sentences. They lead with what remains, and are written for a non-specialist."""

from collections.abc import Callable

from unprofile.audit.attack.scores import reflected
from unprofile.audit.results import AttackScore, Attribute, Labelled, Linkage, Results, Withheld
from unprofile.audit.stated import fact_totals, rows_with_facts
from unprofile.errors import Phrase, Setting, worded

METRIC_TITLES = {
    "unchanged": "Rows unchanged",
    "meteor": "METEOR",
    "similarity": "Similarity",
    "entailment": "Entailment",
    "gar": "GAR",
    "p_mean": "P_Mean",
}
_POOLED = " from all of an author's texts"
#: A class of fewer rows may be a free answer that names its author, so reports don't quote it.
NAMED_ROWS = 5
NOT_A_SAMPLE = (
    "Text was withheld by its label, so what is left is no longer a representative sample: don't "
    "use it to estimate how common anything is, or how the classes differ. It protects nobody "
    "from a reader who has the originals, since what is missing tells the labels."
)
CAVEAT = "A stronger attacker may exist, and no audit shows that a text is anonymous."
#: A part of every sentence that gives a count of facts.
BY_FINDER = "by the count of the same finder that hides facts, which can't show what it misses"
#: In place of a count of none.
UNCHECKED = "Only a reader can tell what facts are left, since the finder can't check itself."


def put_in_words(data: Results) -> None:
    """Fill in the fields that are sentences."""
    for attribute in data.attributes:
        attribute.headline = _headline(attribute) + provisos(attribute)
    data.headline = data.attribute.headline if data.attribute else _unlabelled_headline(data)
    data.title = title(data.attribute) or _unlabelled_title(data)
    data.next_steps = next_steps(data)
    data.warnings += _warnings(data)


def title(attribute: Attribute | None) -> str:
    if attribute is None:
        return ""
    if attribute.still_leaks:
        return {
            "increased": "The leak grew",
            "reduced": "Still exposed, though less than before",
        }.get(attribute.verdict, "Still exposed")
    if attribute.verdict == "no_signal":
        return "No signal found" + " in the large classes" * bool(attribute.too_small)
    if attribute.verdict == "reduced":
        return "Reduced to near chance"
    return "Possibly still exposed" if attribute.leaked_before else "Too little data to tell"


def what_was_done(data: Results) -> str:
    done = f"{data.rows:,} texts were compared with their originals."
    if made := data.provenance:
        done = (
            f"On {made.date}, the column {made.rewritten.column!r} of {made.rewritten.name} was "
            f"compared with the {data.rows:,} rows of {made.original.name}. "
            f"Method: {made.method or 'not stated'}."
        )
    if cut := data.withheld:
        done += f" Withheld: {withheld_part(cut)}.{left_out_earlier(cut.earlier)}"
    return done


def count_rows(rows: int) -> str:
    return f"{rows:,} row{'s' * (rows != 1)}"


def withheld_part(cut: Withheld) -> str:
    rows = cut.rows - cut.earlier
    if cut.unit == "sentence":
        whole = f", among them all those of {count_rows(rows)}" if rows else ""
        return f"{cut.share:.0f}% of the words{whole}"
    return f"{count_rows(rows)} ({cut.share:.0f}%)"


def left_out_earlier(rows: int) -> str:
    return (
        f" That is besides {count_rows(rows)} left out earlier for other reasons, which the share "
        "withheld doesn't count."
    ) * bool(rows)


def provisos(attribute: Attribute) -> str:
    """What the strongest attacker's score hides, in sentences that each start with a space."""
    return _pair(attribute) + _too_small(attribute)


def reversal(score: AttackScore, chance: float) -> str:
    """A clause that says what a score below chance counts as."""
    if round(score.balanced_accuracy, 1) >= round(chance, 1):
        return ""
    return (
        f", which counts as {reflected(score.balanced_accuracy, chance):.1f}% since an attacker "
        "who is reliably wrong need only reverse their answers"
    )


def _unlabelled_title(data: Results) -> str:
    if data.linkage and data.linkage.leaks:
        return "Authors can still be linked"
    if rows_with_facts(data.remaining):
        return "Stated facts remain"
    return "Authors are harder to link" if data.verdict == "reduced" else "No evidence either way"


def _unlabelled_headline(data: Results) -> str:
    found = f"{linkage(data.linkage)} " if data.linkage else ""
    return (
        f"With no labels, what style and subject give away was not measured. {found}{_facts(data)}"
    )


def _facts(data: Results) -> str:
    if not (rows := len(rows_with_facts(data.remaining))):
        return UNCHECKED
    (old, new), read = fact_totals(data.remaining), data.remaining["tells"].read
    kept = read or data.rows - (data.withheld.rows if data.withheld else 0)
    facts = "" if read else f", with {new:,} facts against {old:,} before"
    return (
        f"{rows:,} of {kept:,} rows{' read' * bool(read)} ({rows / kept:.1%}) still state a "
        f"fact{facts}, {BY_FINDER}."
    )


def linkage(found: Linkage) -> str:
    low, high = found.interval
    return (
        f"Among {found.authors:,} authors, some of a person's texts are matched to their others "
        f"{found.rewritten:.0f}% of the time (likely range {low:.0f} to {high:.0f}; "
        f"{found.original:.0f}% before), where blind guessing gets {found.chance:.2g}%."
    )


def _pair(attribute: Attribute) -> str:
    if not (pair := attribute.pair) or not pair.leaks:
        return ""
    return (
        f" Between {pair.classes[0]} and {pair.classes[1]} alone, an attacker is right "
        f"{pair.balanced_accuracy:.1f}% of the time, where blind guessing gets 50%."
    )


def _too_small(attribute: Attribute) -> str:
    if not (small := attribute.too_small):
        return ""
    return (
        f" This says nothing of {sum(small.values()):,} rows in classes that are too small to "
        "measure, and may be the most exposed."
    )


def next_steps(data: Results, word: Callable[[Setting], str] = str) -> list[str]:
    steps: list[object] = []
    if leaking := " and ".join(found.name for found in data.attributes if found.still_leaks):
        if data.withheld and data.withheld.by_label:
            steps.append(f"Withhold more, or accept and state what remains of {leaking}.")
        else:
            template = (
                "Rewriting can't hide what a text is about. To hide {} further, withhold the most "
                "telling rows: make a release with {}."
            )
            steps.append(Phrase(template, leaking, Setting("target")))
    elif data.attribute and data.attribute.verdict == "inconclusive":
        steps.append("Label more rows and audit again before relying on this.")
    elif not data.attribute:
        template = "To test for gender, age or the like, label some hundreds of rows and give {}."
        steps.append(Phrase(template, Setting("attribute")))
    telling = [found.name for found in data.attributes if found.released]
    telling += [
        c.name for a in data.attributes for c in a.columns if c.leaks and c.kind == "column"
    ]
    if telling:
        named = ", ".join(map(repr, dict.fromkeys(telling)))
        steps.append(Phrase("Remove {} with {}.", named, Setting("drop")))
    if rows_with_facts(data.remaining):
        steps.append("Mask or correct the rows that still state a fact.")
    if data.linkage and data.linkage.leaks:
        steps.append("Release fewer texts by each author, if their other writing is public.")
    steps.append("Read a random sample of the rows for missed facts before you publish them.")
    return [worded(step, word) for step in steps]


def _headline(attribute: Attribute) -> str:
    name, chance, verdict = attribute.name, attribute.chance, attribute.verdict
    after, before = attribute.strongest, attribute.strongest_before
    low, high = after.interval
    score = (
        f"the strongest attacker tried is right {after.balanced_accuracy:.1f}% of the time "
        f"(likely range {low:.1f} to {high:.1f}){_POOLED * after.pooled}"
        f"{reversal(after, chance)}, "
        f"where blind guessing gets {chance:.3g}%"
    )
    was = f"{before.balanced_accuracy:.1f}%"
    if before.pooled != after.pooled:
        was += _POOLED if before.pooled else " from one text"
    if verdict == "no_signal":
        return f"No sign of {name} was found in the text, before or after the rewrite: {score}."
    if verdict == "inconclusive" and not (attribute.leaked_before or attribute.still_leaks):
        return f"There are too few rows or authors to tell whether {name} leaks: {score}."
    comparison = {
        "increased": f"That is worse than before the rewrite ({was}).",
        "reduced": f"That is less of a leak than before the rewrite ({was}).",
        "unchanged": f"That is no measurable change from before the rewrite ({was}).",
        "inconclusive": f"There is too little data to tell that from the score before ({was}).",
    }[verdict]
    if not attribute.still_leaks:
        return (
            f"The rewritten text may still give away {name}, though this test cannot tell the "
            f"leak from chance: {score}. {comparison}"
        )
    return f"The rewritten text still gives away {name}: {score}. {comparison}"


def _warnings(data: Results) -> list[str]:
    """What the verdict, which is about the text's words, leaves out."""
    found = [warning for attribute in data.attributes for warning in _beside_text(attribute)]
    for attribute in (attribute for attribute in data.attributes if attribute.too_small):
        sizes = attribute.too_small
        names = [f"{name} ({size:,} rows)" for name, size in sizes.items() if size >= NAMED_ROWS][
            :10
        ]
        names += [f"{len(sizes) - len(names):,} rarer"] * (len(sizes) > len(names))
        found.append(f"Classes of {attribute.name} too small to measure: {', '.join(names)}.")
    if is_balanced := bool(data.withheld and data.withheld.by_label):
        found.append(NOT_A_SAMPLE)
    if data.attributes and data.linkage and data.linkage.leaks:
        found.append(linkage(data.linkage))
    unchanged = data.cost["unchanged"]
    if unchanged.count and not (is_balanced and unchanged.count == unchanged.rows):
        found.append(
            f"Rows left unchanged, apart from case and spacing: {unchanged.count:,} of "
            f"{unchanged.rows:,}. They leak as much as before."
        )
    for name, what in (("identifiers", "hold an identifier"), ("tells", "state a fact")):
        if (left := data.remaining[name]).rows:
            kinds = ", ".join(kind for kind, n in left.kinds.items() if n["rewritten"])
            rows = f"{len(left.rows):,}" + (f" of {left.read:,} read" if left.read else "")
            found.append(f"Rows that still {what} ({kinds}): {rows}, {BY_FINDER}.")
    return found


def _beside_text(attribute: Attribute) -> list[str]:
    name, chance = attribute.name, attribute.chance
    text = max(abs(s.balanced_accuracy - chance) for s in (attribute.frozen, attribute.retrained))
    found = []
    if attribute.released:
        found.append(
            f"The rewritten table holds the column {name!r} itself. Drop it before release."
        )
    leaking = [column for column in attribute.columns if column.leaks]
    for column in leaking:
        score = column.balanced_accuracy
        beats_text = score - chance > text
        figure = f"{name} at {score:.1f}%" + ", more than the words do" * beats_text
        if column.kind == "column":
            found.append(
                f"The column {column.name!r} alone gives away {figure}. The verdict is about "
                "the text only: drop or coarsen that column."
            )
        elif column.kind == "columns" and column is leaking[0]:
            found.append(f"The other columns together give away {figure}. Release fewer of them.")
        elif column.kind == "layout" and beats_text:
            found.append(
                f"Capitals and spacing alone give away {figure}. The verdict ignores them: make "
                "them the same in every row."
            )
    return found


def kept_rows(attribute: Attribute) -> str:
    kept = sum(attribute.kept.values())
    return f", of which {kept:,} were kept" if 0 < kept < attribute.rows else ""


def skipped_rows(section: Labelled) -> str:
    reasons = {"unlabelled": "unlabelled", "empty": "empty", "rare_class": "in rare classes"}
    counts = [f"{n:,} {reasons[reason]}" for reason, n in section.skipped.items() if n]
    return f"; skipped: {', '.join(counts)}" if counts else ""


def with_interval(value: float | None, interval: list[float] | None = None, places: int = 1) -> str:
    if value is None:
        return "-"
    reach = f" ({interval[0]:.{places}f} to {interval[1]:.{places}f})" if interval else ""
    return f"{value:.{places}f}{reach}"
