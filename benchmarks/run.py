"""Prints the table of docs/performance.md: `python benchmarks/run.py [SUITE...]`."""

import importlib
import os
import subprocess
import sys

SUITES = ("analysis", "models", "factors", "workbench", "files", "start", "window", "doors", "outputs")

if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is not compiled anew at each start
    if len(sys.argv) == 2:
        importlib.import_module(sys.argv[1]).run()
    else:
        print("| Work | acpgui | Peer | Its time | Speed-up |\n|---|--:|---|--:|--:|", flush=True)
        for suite in sys.argv[1:] or SUITES:  # each in its own process, since they start Qt in different ways
            subprocess.run([sys.executable, __file__, suite], check=True)
