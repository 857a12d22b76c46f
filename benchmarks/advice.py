"""Prints the table of docs/advice.md: `python benchmarks/advice.py [TABLES]`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from simulations import TRIALS

_SEED = 2  # not that of the tests

if __name__ == "__main__":
    tables = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for heading, trials in TRIALS.items():
        print(f"\n| {heading} | Rate |\n|---|--:|")
        for trial in trials:
            rate = f"{100 * trial.rate(tables, _SEED):z.1f}".replace("-", "−")
            print(f"| {trial.question} | {rate} % |", flush=True)
