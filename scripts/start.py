"""Sets everything up and opens the application, on an example unless arguments are given."""

import subprocess
import sys

from environment import prepare

sys.exit(subprocess.call([prepare(), "-m", "acpgui", *(sys.argv[1:] or ["--example", "decathlon"])]))
