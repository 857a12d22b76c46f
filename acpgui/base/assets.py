"""Where the icon, the examples, the translations and the manual are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel or a bundle carries these folders inside the package; a checkout keeps them beside.
_HOME = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
RESOURCES, DOCS = _HOME / "resources", _HOME / "docs"
