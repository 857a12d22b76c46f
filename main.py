"""Starts acpgui from a checkout or a bundle."""

from acpgui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
