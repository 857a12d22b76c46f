"""Starts acpgui from a checkout or a bundle."""

import sys

from acpgui.cli import main

if __name__ == "__main__":
    if sys.argv[1:2] == ["--parse-spss"]:  # how a bundle starts its child process
        from acpgui.files.reading.spss_parser import serve

        serve()
    else:
        raise SystemExit(main())
