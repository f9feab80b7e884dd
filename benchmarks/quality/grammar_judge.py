"""The grammar judge on CoLA's dev set. Where there is none, it is trained first."""

import argparse

from sklearn.metrics import matthews_corrcoef

from benchmarks.common.figures import report
from benchmarks.common.judges import grammar_judge
from benchmarks.common.saving import TRIAL
from unprofile.audit.cost.cola import read_cola

NEEDS = ["cola"]


def main(arguments: argparse.Namespace) -> None:
    rows = 20 if TRIAL else None
    sentences, acceptable = (part[:rows] for part in read_cola(arguments.data / "cola/dev.jsonl"))
    judge = grammar_judge(arguments.data)
    accepted = judge.accepts(sentences)
    results = {
        "accuracy": 100 * float((accepted == acceptable).mean()),
        "accuracy of accepting all": 100 * sum(acceptable) / len(acceptable),
        "Matthews correlation": matthews_corrcoef(acceptable, accepted),
    }
    print(judge.name)
    for name, value in results.items():
        report(f"CoLA dev, {name}", value, low=78 if name == "accuracy" else None)
