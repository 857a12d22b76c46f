"""Where the test data is."""

from pathlib import Path

HERE = Path(__file__).parent
DATA = HERE / "reference" / "data"
