"""The grammar judge on CoLA's dev set, and P_Mean against the Yelp table of Adelani et al.

Train the judge first: `unprofile judge DATA/cola/train.jsonl`.
"""

import argparse
import json
from pathlib import Path

from sklearn.metrics import matthews_corrcoef
from yelp_protocol import OUT, report

from unprofile.audit.cola import read_cola
from unprofile.audit.p_mean import p_mean
from unprofile.models.judges import GrammarJudge

# Table 4 of the paper: attribute F1, utility F1, METEOR, GAR, and the P_Mean printed beside them.
YELP_TABLE = {
    "Original": (87.92, 97.55, 100, 86.18, 73.95),
    "BT (DE)": (82.37, 95.45, 52.42, 88.83, 63.58),
    "BT (ES)": (76.51, 91.54, 38.89, 90.37, 61.07),
    "BT (FR)": (76.48, 91.80, 40.63, 91.23, 61.80),
    "BT (JA)": (71.98, 92.39, 35.47, 93.00, 62.22),
    "BT (RU)": (79.11, 94.17, 45.17, 85.88, 61.53),
    "BT (ZH)": (72.85, 92.22, 34.40, 95.57, 62.34),
    "CAE": (68.72, 88.37, 40.18, 60.38, 55.05),
    "BST": (51.00, 71.00, 24.03, 58.45, 50.62),
    "UNMT": (68.92, 90.71, 45.67, 77.65, 61.28),
    "DLS": (50.43, 82.99, 34.55, 77.03, 61.03),
    "Tag&Gen": (33.64, 79.49, 36.30, 55.32, 58.93),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds cola/")
    parser.add_argument("--rows", type=int, help="only this many sentences, for a trial")
    args = parser.parse_args()
    for method, (*columns, printed) in YELP_TABLE.items():
        computed = p_mean(*columns)
        outcome = "agrees" if abs(computed - printed) < 0.01 else "DIFFERS"
        print(f"P_Mean, {method:10} computed {computed:.3f}, printed {printed:.2f}: {outcome}")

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
