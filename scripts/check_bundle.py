"""Has the bundle do its job as a user would get it: without Python, in a folder with spaces and accents in its name."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pandas as pd
import pyreadstat
from environment import ROOT
from pypdf import PdfReader

from acpgui.methods import METHODS
from acpgui.project.examples import EXAMPLES, Example

MOST_MEGABYTES = 420
PATIENCE = 180  # seconds
UNWATCHED_WINDOW_SECONDS = 15
NAME = "acpgui.app" if sys.platform == "darwin" else "acpgui"


@dataclass(frozen=True)
class Copy:
    """A bundle, and the folder around it that serves as its user's home."""

    home: Path

    @property
    def folder(self) -> Path:
        return self.home / NAME

    @property
    def contents(self) -> Path:
        return self.folder / ("Contents/Resources" if sys.platform == "darwin" else "_internal")

    @property
    def environment(self) -> dict[str, str]:
        kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "TMP") if name in os.environ}
        homes = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(self.home))
        return {**kept, **homes, "PATH": str(self.home / "nothing"), "LANG": "C.UTF-8"}

    def program(self, name: str) -> Path:
        return self.folder / {"darwin": f"Contents/MacOS/{name}", "win32": f"{name}.exe"}.get(sys.platform, name)

    def example(self, key: str) -> Path:
        return self.contents / "acpgui" / "resources" / "examples" / f"{key}.xlsx"

    def run(self, *arguments: str | Path) -> str:
        command = [self.program("acpgui-cli"), *arguments]
        done = subprocess.run(
            command, cwd=self.home, env=self.environment, capture_output=True, encoding="utf-8", timeout=PATIENCE
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr, f"{arguments}: {done.returncode} {done.stderr}"
        return done.stdout


def build(folder: Path) -> Path:
    places = ["--distpath", folder / "dist", "--workpath", folder / "build"]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "--log-level", "ERROR", *places, ROOT / "pyinstaller.spec"], check=True
    )
    return folder / "dist" / NAME


def check_size(copy: Copy) -> str:
    megabytes = sum(path.lstat().st_size for path in copy.folder.rglob("*") if not path.is_dir()) / 1e6
    # The limit was set for Linux, the only platform where the size has been measured.
    assert megabytes < MOST_MEGABYTES or sys.platform != "linux", f"{megabytes:.0f} MB"
    return f"{megabytes:.0f} MB"


def check_contents(copy: Copy) -> str:
    files = [path for name in ("resources", "docs") for path in (ROOT / name).rglob("*") if path.is_file()]
    missing = [path for path in files if not (copy.contents / "acpgui" / path.relative_to(ROOT)).is_file()]
    assert not missing, missing
    assert any(copy.folder.rglob("qtbase_fr.qm"))
    packages = {package.name.lower() for package in metadata.distributions(path=[str(copy.contents)])}
    assert packages >= {"acpgui", "numpy", "shiboken6"}, packages  # itself, a dependency and one of theirs
    return f"{len(files)} resources and help files, Qt's French, the metadata of {len(packages)} packages"


def flags(example: Example) -> Iterator[str]:
    for name, value in {"supplementary": example.supplementary, **example.settings}.items():
        if value != ():
            yield "--" + name.replace("_", "-")
            yield from map(str, value if isinstance(value, tuple) else [value])


def check_methods(copy: Copy) -> str:
    for method in METHODS:
        example = next(example for example in EXAMPLES.values() if example.method == method)
        outputs = ["--xlsx", f"{method}.xlsx", "--report", f"{method}.docx", "--figures", method, "--format", "pdf"]
        assert json.loads(copy.run(method, copy.example(example.key), *flags(example), *outputs, "--json"))
        assert len(pd.read_excel(copy.home / f"{method}.xlsx", None, engine="calamine")) > 1
        with ZipFile(copy.home / f"{method}.docx") as report:
            assert any(name.startswith("word/media/") for name in report.namelist())
        figures = list((copy.home / method).glob("*.pdf"))
        assert figures and all(PdfReader(figure).pages[0].extract_text() for figure in figures)
    return f"{', '.join(METHODS)}, each to a workbook, PDF figures and a Word report"


def check_options(copy: Copy) -> str:
    """Some options import more of scipy, or write in other ways."""
    copy.run("pca", copy.example("iris"), "--clusters", "3", "--rotation", "oblimin", "--report", "iris.pdf")
    assert PdfReader(copy.home / "iris.pdf").pages[0].extract_text()
    copy.run("efa", copy.example("personality"), "--correlation", "polychoric", "--extraction", "ml")
    copy.run("mca", copy.example("poison"), "--clusters", "2", "--report", "poison.html", "--scored", "scores.xlsx")
    for ending, signature in (("svg", b"<?xml"), ("png", b"\x89PNG")):
        copy.run("pca", copy.example("air"), "--figures", ending, "--format", ending)
        assert (copy.home / ending / f"individuals.{ending}").read_bytes().startswith(signature)
    return "clusters, rotations, polychoric correlations, PDF and HTML reports, SVG and PNG figures"


def check_projects(copy: Copy) -> str:
    saved = json.loads(copy.run("autoencoder", copy.example("iris"), "--save", "réseau.acp", "--json"))
    assert json.loads(copy.run("replay", "réseau.acp", "--json"))["tables"] == saved["tables"]
    assert "Auto-encodeur" in copy.run("replay", "réseau.acp", "--lang", "fr")
    return "a project saved, then replayed in French"


def check_reading(copy: Copy) -> str:
    table = pd.DataFrame({"nom": ["Évry", "Sète", "Orléans"], "côte": [1.5, 2.5, 4], "été": [2, 7, 3]})
    table.to_csv(copy.home / "données.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    pyreadstat.write_sav(table, copy.home / "données.sav")
    for name in ("données.csv", "données.sav"):
        assert "côte" in json.dumps(json.loads(copy.run("pca", name, "--json")), ensure_ascii=False)
    return "a Windows-1252 CSV file and an SPSS file"


@contextmanager
def window(copy: Copy, workbook: Path) -> Iterator["subprocess.Popen[bytes]"]:
    display = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
    log = copy.home / "window.log"
    with log.open("wb") as stream:
        process = subprocess.Popen(
            [copy.program("acpgui"), workbook], cwd=copy.home, env=copy.environment | display, stderr=stream
        )
    try:
        yield process
        assert process.poll() is None, "The window closed by itself."
    finally:
        process.kill()
        process.wait()
        complaints = log.read_text(encoding="utf-8", errors="replace")
        print(complaints, end="", file=sys.stderr)
    assert "Traceback" not in complaints


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, encoding="utf-8").stdout.strip()


def wait_for(what: str, find: Callable[[], object], process: "subprocess.Popen[bytes]") -> str:
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert process.poll() is None and time.monotonic() < deadline, f"There is no {what}."
        time.sleep(0.5)
    return str(found)


def check_window(copy: Copy, screenshot: Path | None) -> str:
    workbook = copy.home / "épreuves d'été.xlsx"
    shutil.copyfile(copy.example("decathlon"), workbook)
    with window(copy, workbook) as process:
        if sys.platform != "linux":
            time.sleep(UNWATCHED_WINDOW_SECONDS)
            return "the program stays open"

        def titled(title: str) -> str:
            return xdotool("search", "--all", "--onlyvisible", "--pid", str(process.pid), "--name", title)

        def ask_for_export() -> str:
            # The shortcut does nothing until the analysis is done.
            xdotool("windowfocus", main, "key", "ctrl+e", "sleep", "2")
            return titled("Export the workbook")

        main = wait_for("window named after the workbook", lambda: titled("preuves d"), process)
        title = xdotool("getwindowname", main)
        assert workbook.stem in title, title
        dialog = wait_for("export dialog", ask_for_export, process)
        xdotool("windowfocus", "--sync", dialog, "key", "Return")
        wait_for("exported workbook", lambda: any(copy.home.glob(f"{workbook.stem}-*.xlsx")), process)
        if screenshot:
            subprocess.run(["import", "-window", main, screenshot], check=True)
        # This machine has its own copies, which would hide a gap in the bundle.
        mapped = Path(f"/proc/{process.pid}/maps").read_text(encoding="utf-8")
        for library in ("libpython3", "libxcb-cursor", "libxcb-icccm", "libxcb-keysyms", "libxkbcommon-x11"):
            assert str(copy.contents / library) in mapped, f"{library} does not come from the bundle."
    return f"“{title}” opens and exports a workbook"


def check(bundle: Path, screenshot: Path | None = None) -> None:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") and shutil.which("xdotool")):
        sys.exit("The window's check needs xdotool and an X display: install xdotool and xvfb, then use xvfb-run -a.")
    with TemporaryDirectory() as name:
        copy = Copy(Path(name).resolve() / "Mes études à Orléans")
        shutil.copytree(bundle, copy.folder, symlinks=True)
        print("size:", check_size(copy), flush=True)
        print("contents:", check_contents(copy), flush=True)
        print("window:", check_window(copy, screenshot), flush=True)
        print("reading:", check_reading(copy), flush=True)
        print("methods:", check_methods(copy), flush=True)
        print("projects:", check_projects(copy), flush=True)
        print("options:", check_options(copy), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", nargs="?", type=Path, default=ROOT / "dist" / NAME)
    parser.add_argument("--screenshot", type=Path, help="Save a picture of the window (Linux, with ImageMagick).")
    options = parser.parse_args()
    if not options.bundle.is_dir():
        parser.error(f"{options.bundle} is not there. Build it with: pyinstaller pyinstaller.spec")
    check(options.bundle, options.screenshot)
