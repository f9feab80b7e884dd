"""Recompute P_Mean from the other columns of the Yelp table of Adelani et al."""

import argparse

from benchmarks.papers._published import YELP
from unprofile.audit.cost.p_mean import p_mean


def main(arguments: argparse.Namespace) -> None:
    for method, (*columns, printed) in YELP.items():
        computed = p_mean(*columns)
        outcome = "agrees" if abs(computed - printed) < 0.01 else "DIFFERS"
        print(f"{method:20} computed {computed:.3f}, printed {printed:.2f}: {outcome}")
