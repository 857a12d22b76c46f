"""The Linux bundle: which shared libraries it carries, and the files that tie it to the desktop."""

import filecmp
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

from scripts.bundle import DESKTOP_FILES, Entry

# Every desktop has these, and they must match its drivers, fonts, themes and services. A copy from the building
# machine would hide them, from the programs that acpgui starts as well.
_FROM_THE_DESKTOP = re.compile(
    r"ld-linux.*|lib(c|dl|m|mvec|pthread|resolv|rt|util|gcc_s|stdc\+\+|z"
    r"|EGL|GL|GLX|OpenGL|drm|gbm|X11|X11-xcb|xcb|wayland-\w+|fontconfig|freetype|harfbuzz|dbus-1|cups"
    r"|(glib|gio|gobject|gthread|gdk_pixbuf)-2\.0|g[dt]k-3|(atk|pango|pangocairo)-1\.0|cairo|cairo-gobject)\.so.*"
)


def with_needed_libraries(files: list[Entry]) -> list[Entry]:
    """Keeps the libraries that Python, its modules or Qt's plugins link to, unless the desktop provides them."""
    binaries = [entry for entry in files if entry[2] in ("BINARY", "EXTENSION")]
    sources = {Path(name).name: source for name, source, _ in binaries}
    waiting = [(Path(name).name, source) for name, source, kind in binaries if _is_loaded_by_name(name, kind)]
    needed = {name for name, _ in waiting}
    while waiting:
        user, source = waiting.pop()
        for library in _linked_libraries(source) - needed:
            if _FROM_THE_DESKTOP.fullmatch(library):
                continue
            if library not in sources:
                # PyInstaller would only warn, and the bundle would fail on other people's machines.
                raise SystemExit(f"{user} needs {library}, which this machine lacks. Install it and build again.")
            needed.add(library)
            waiting.append((library, sources[library]))
    unneeded = sources.keys() - needed
    return [entry for entry in files if Path(entry[0]).name not in unneeded]  # with the links to them


def _is_loaded_by_name(name: str, kind: str) -> bool:
    return kind == "EXTENSION" or "plugins" in Path(name).parts or Path(name).name.startswith("libpython")


def _linked_libraries(path: str) -> set[str]:
    headers = subprocess.run(["objdump", "-p", path], check=True, capture_output=True, text=True).stdout
    return {Path(name).name for name in re.findall(r"^\s*NEEDED\s+(\S+)", headers, re.MULTILINE)}


def with_twins_linked(files: list[Entry]) -> list[Entry]:
    """numpy and scipy each bring the same Fortran libraries."""
    first: dict[str, Entry] = {}

    def linked(entry: Entry) -> Entry:
        name, source, _ = entry
        twin, twin_source, _ = first.setdefault(Path(name).name, entry)
        if twin == name or not filecmp.cmp(source, twin_source, shallow=False):
            return entry
        return name, os.path.relpath(twin, Path(name).parent), "SYMLINK"

    return [linked(entry) if entry[2] == "BINARY" else entry for entry in files]


def stripped(files: list[Entry], folder: Path) -> list[Entry]:
    """Replaces binaries by copies, made in `folder`, without their debugging symbols."""
    return [
        (name, _stripped(source, folder / name) if kind in ("BINARY", "EXTENSION") else source, kind)
        for name, source, kind in files
    ]


def _stripped(source: str, copy: Path) -> str:
    copy.parent.mkdir(parents=True, exist_ok=True)
    done = subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], capture_output=True)
    # strip can damage the libraries that patchelf has rewritten for a wheel, which then no longer load.
    is_sound = done.returncode == 0 and not done.stderr and _segments(copy) == _segments(Path(source))
    return str(copy) if is_sound else source


def _segments(path: Path) -> list[tuple[int, ...]]:
    """How the loader maps a 64-bit ELF file, whatever the place of each segment in the file."""
    content = path.read_bytes()
    start, size, count = struct.unpack_from("=32xQ14xHH", content)
    headers = (struct.unpack_from("=IIQQQQQQ", content, start + size * number) for number in range(count))
    return [
        (flags, address, length, (address - offset) % alignment)
        for kind, flags, offset, address, _, _, length, alignment in headers
        if kind == 1  # PT_LOAD
    ]


def complete(bundle: Path) -> None:
    # Linux has no separate kind of program for the console, and a second one would repeat all the Python code.
    (bundle / "acpgui-cli").symlink_to("acpgui")
    for name in ("acpgui.desktop", "acpgui-mime.xml"):
        shutil.copyfile(DESKTOP_FILES / name, bundle / "_internal" / name)
    shutil.copyfile(DESKTOP_FILES / "install.sh", bundle / "install.sh")
    (bundle / "install.sh").chmod(0o755)
