"""Where the icon, the examples and the translations are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel or a bundle carries the folder inside the package; a checkout keeps it beside.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
