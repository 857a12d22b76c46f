"""Starts acpgui from a checkout or a bundle."""

import sys

from acpgui.base import apart
from acpgui.cli import main

if __name__ == "__main__":
    if sys.argv[1:] == [apart.FLAG]:
        apart.serve()
    else:
        raise SystemExit(main())
