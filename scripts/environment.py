"""Makes the checkout's virtual environment and, on Debian or Ubuntu, installs the system libraries that Qt needs."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
DEBIAN_PACKAGES = (
    *("fonts-liberation", "libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0", "libx11-xcb1"),
    *("libxcb-cursor0", "libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-randr0", "libxcb-render-util0"),
    *("libxcb-shape0", "libxcb-xkb1", "libxkbcommon-x11-0"),
)


def _missing_packages(wanted: list[str]) -> list[str]:
    listing = subprocess.run(
        ["dpkg-query", "-W", "-f", "${Package} ${Status}\n"], capture_output=True, text=True
    ).stdout
    # Recent releases add "t64" to the names of some libraries.
    installed = {line.split()[0].removesuffix("t64") for line in listing.splitlines() if line.endswith(" installed")}
    return [package for package in wanted if package not in installed]


def install_system_packages(more: list[str]) -> None:
    if not shutil.which("apt-get"):
        return
    missing = _missing_packages(
        [*DEBIAN_PACKAGES, *more, *([] if importlib.util.find_spec("ensurepip") else ["python3-venv"])]
    )
    if not missing:
        return
    print("Installing system packages:", *missing, flush=True)
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    try:
        subprocess.run([*apt, "update"])
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *missing], check=True)
    except (OSError, subprocess.CalledProcessError):
        print("They could not be installed. If Qt does not start, ask an administrator for them.", file=sys.stderr)


def prepare(extras: str = "") -> Path:
    """Returns the environment's Python. Nothing is installed again unless the requirements have changed."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before any check by pip)
        sys.exit("acpgui needs Python 3.11 or later.")
    install_system_packages(["libreoffice-calc"] if extras == "dev" else [])
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"ready-{extras}-{hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()[:12]}"
    if not stamp.exists():
        print("Setting up", VENV, flush=True)
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
        project = f".[{extras}]" if extras else "."
        subprocess.run(
            [PYTHON, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", project], cwd=ROOT, check=True
        )
        stamp.touch()
    return PYTHON


if __name__ == "__main__":
    prepare(*sys.argv[1:])
