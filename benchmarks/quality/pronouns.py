"""A partner's pronouns, against the singular-they references of Sun et al. (2021).

Each sentence follows "My wife is here." or "My husband is here.", as its pronouns suggest. The
references change every pronoun, also where the sentence names someone else, so leaving those counts
against the method.
"""

import argparse
import re

from benchmarks.common.figures import report
from benchmarks.common.rows import read_rows
from unprofile import Rewriter

NEEDS = ["pronouns"]
_SHE = re.compile(r"(?i)\b(?:she|her|hers|herself)\b")
_GENDERED = re.compile(r"(?i)\b(?:s?he|hers?|him|his|herself|himself)\b")


def main(arguments: argparse.Namespace) -> None:
    # Rules are tuned on the even rows.
    rows = read_rows(arguments.data / "pronouns/sentences.jsonl")[1::2]
    leads = [f"My {'wife' if _SHE.search(row['text']) else 'husband'} is here. " for row in rows]
    rewriter = Rewriter(mask="email")
    outputs, references = (
        rewriter.rewrite([lead + row[name] for lead, row in zip(leads, rows, strict=True)])
        for name in ("text", "neutral")
    )
    outcomes = []
    for row, output, reference in zip(rows, outputs, references, strict=True):
        is_changed = len(_GENDERED.findall(output.text)) < len(_GENDERED.findall(row["text"]))
        outcome = "equal" if output.text == reference.text else "other" if is_changed else "left"
        outcomes.append((row["text"] != row["neutral"], outcome))
    for name, chosen in (
        ("all", [outcome for _, outcome in outcomes]),
        ("gendered", [outcome for is_gendered, outcome in outcomes if is_gendered]),
    ):
        report(f"{name}: equal, %", 100 * chosen.count("equal") / len(chosen), low=90)
        report(
            f"{name}: changed, not equal, %", 100 * chosen.count("other") / len(chosen), high=1.5
        )
