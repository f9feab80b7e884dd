"""The grammar judge on CoLA's dev set, and P_Mean against the Yelp table of Adelani et al.

Train the judge first: `unprofile judge DATA/cola/train.jsonl`.
"""

import argparse
import json
from pathlib import Path

from published import YELP
from saving import OUT
from sklearn.metrics import matthews_corrcoef
from yelp_protocol import report

from unprofile.audit.cola import read_cola
from unprofile.audit.p_mean import p_mean
from unprofile.models.judges import GrammarJudge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds cola/")
    parser.add_argument("--rows", type=int, help="only this many sentences, for a trial")
    args = parser.parse_args()
    for method, (*columns, printed) in YELP.items():
        computed = p_mean(*columns)
        outcome = "agrees" if abs(computed - printed) < 0.01 else "DIFFERS"
        print(f"P_Mean, {method:20} computed {computed:.3f}, printed {printed:.2f}: {outcome}")

    sentences, acceptable = (part[: args.rows] for part in read_cola(args.data / "cola/dev.jsonl"))
    judge = GrammarJudge.load()
    accepted = judge.accepts(sentences)
    results = {
        "accuracy": 100 * float((accepted == acceptable).mean()),
        "accuracy of accepting all": 100 * sum(acceptable) / len(acceptable),
        "Matthews correlation": matthews_corrcoef(acceptable, accepted),
    }
    print(judge.name)
    for name, value in results.items():
        report(f"CoLA dev, {name}", value, low=78 if name == "accuracy" else None)
    OUT.mkdir(exist_ok=True)
    (OUT / "audit-judges.json").write_text(json.dumps({"judge": judge.name, **results}, indent=2))


if __name__ == "__main__":
    main()
