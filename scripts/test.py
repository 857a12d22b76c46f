"""Sets everything up and runs the tests. Arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, prepare

sys.exit(subprocess.call([prepare("test"), "-m", "pytest", "-q", *sys.argv[1:]], cwd=ROOT))
