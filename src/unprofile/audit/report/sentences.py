"""The report's sentences. They lead with what remains, and are written for a non-specialist."""

from unprofile.audit.results import Attribute, Labelled, Results

METRIC_TITLES = {
    "unchanged": "Rows unchanged",
    "meteor": "METEOR",
    "similarity": "Similarity",
    "entailment": "Entailment",
    "gar": "GAR",
    "p_mean": "P_Mean",
}
_POOLED = " from all of an author's texts"
CAVEAT = "A stronger attacker may exist, and no audit shows that a text is anonymous."


def headline(attribute: Attribute | None) -> str:
    if attribute is None:
        return (
            "Privacy was not measured, as no attribute was named. This report gives the cost of "
            "the rewrite, and the identifiers and tells that remain."
        )
    name, chance, verdict = attribute.name, attribute.chance, attribute.verdict
    after, before = attribute.strongest, attribute.strongest_before
    low, high = after.interval
    score = (
        f"the strongest attacker tried is right {after.balanced_accuracy:.1f}% of the time "
        f"(likely range {low:.1f} to {high:.1f}){_POOLED * after.pooled}, "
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
    if after.balanced_accuracy < chance:
        score += ", and an attacker who is reliably wrong need only reverse their answers"
    return f"The rewritten text still gives away {name}: {score}. {comparison}"


def warnings(data: Results) -> list[str]:
    """What the verdict, which is about the text's words, leaves out."""
    found = [warning for attribute in data.attributes for warning in _beside_text(attribute)]
    unchanged = data.cost["unchanged"]
    if unchanged.count:
        found.append(
            f"Rows left unchanged, apart from case and spacing: {unchanged.count:,} of "
            f"{unchanged.rows:,}. They leak as much as before."
        )
    identifiers = data.remaining["identifiers"]
    if identifiers.rows:
        kinds = ", ".join(kind for kind, n in identifiers.kinds.items() if n["rewritten"])
        found.append(f"Rows that still hold an identifier ({kinds}): {len(identifiers.rows):,}.")
    if rows := data.remaining["tells"].rows:
        counts = data.remaining["tells"].kinds.items()
        kinds = ", ".join(kind for kind, n in counts if n["rewritten"])
        found.append(f"Rows that still state a fact ({kinds}): {len(rows):,}.")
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


def skipped_rows(section: Labelled) -> str:
    reasons = {"unlabelled": "unlabelled", "empty": "empty", "rare_class": "in rare classes"}
    counts = [f"{n:,} {reasons[reason]}" for reason, n in section.skipped.items() if n]
    return f"; skipped: {', '.join(counts)}" if counts else ""


def with_interval(value: float | None, interval: list[float] | None = None, places: int = 1) -> str:
    if value is None:
        return "-"
    reach = f" ({interval[0]:.{places}f} to {interval[1]:.{places}f})" if interval else ""
    return f"{value:.{places}f}{reach}"
