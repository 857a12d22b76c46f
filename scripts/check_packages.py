"""Installs acpgui away from the checkout, in the named ways (wheel, git, bundle), and has each do the main job."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from check_bundle import build, check
from environment import ROOT

WINDOW_SECONDS = 6


def installed(folder: Path, requirement: str | Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([programs / "pip", "install", "-q", "-c", ROOT / "constraints.txt", requirement], check=True)
    return programs / "acpgui"


def wheel(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    return installed(folder, next(folder.glob("acpgui-*.whl")))


def git(folder: Path) -> Path:
    return installed(folder, f"git+{ROOT.as_uri()}")


def do_the_main_job(program: Path, folder: Path) -> None:
    example = next(folder.rglob("decathlon.xlsx"))
    table = folder / "données.csv"
    table.write_text("nom;a;b\nÉvry;1,5;2\nSète;2,5;7\nOrléans;4;3\n", encoding="cp1252")
    for method, source in (("pca", example), ("kpca", example), ("pca", table)):
        outputs = ["--xlsx", f"{method}.xlsx", "--figures", method, "--format", "pdf"]
        subprocess.run([program, method, source, *outputs], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        assert (folder / f"{method}.xlsx").stat().st_size and (folder / method / "individuals.pdf").stat().st_size
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
    try:
        subprocess.run(
            [program, "--example", "shells"], cwd=folder, env=environment, capture_output=True, timeout=WINDOW_SECONDS
        )
    except subprocess.TimeoutExpired as running:
        assert b"Traceback" not in (running.stderr or b""), running.stderr
    else:
        sys.exit("The window closed by itself.")


if __name__ == "__main__":
    for way in sys.argv[1:] or ["wheel", "git", "bundle"]:
        with TemporaryDirectory() as name:
            if way == "bundle":
                check(build(Path(name)))
            else:
                do_the_main_job({"wheel": wheel, "git": git}[way](Path(name)), Path(name))
        print(f"{way}: works")
