"""The Windows bundle: what Explorer shows of each program, and the script that registers .acp files."""

import re
from pathlib import Path

from scripts.bundle import DESKTOP_FILES

_ENGLISH, _UNICODE = 0x0409, 1200


def version_information(program: str, version: str) -> object:
    from PyInstaller.utils.win32 import versioninfo  # it needs packages that only Windows installs

    numbers = (*map(int, re.findall(r"\d+", version)[:3]), 0, 0, 0)[:4]
    texts = {
        "FileDescription": program,  # the name in the task bar and in "Open with"
        "FileVersion": version,
        "InternalName": program,
        "OriginalFilename": f"{program}.exe",
        "ProductName": "acpgui",
        "ProductVersion": version,
    }
    table = versioninfo.StringTable(
        f"{_ENGLISH:04X}{_UNICODE:04X}", [versioninfo.StringStruct(*item) for item in texts.items()]
    )
    return versioninfo.VSVersionInfo(
        ffi=versioninfo.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            versioninfo.StringFileInfo([table]),
            versioninfo.VarFileInfo([versioninfo.VarStruct("Translation", [_ENGLISH, _UNICODE])]),
        ],
    )


def complete(bundle: Path) -> None:
    # cmd loses its way among labels unless lines end with CR LF, which a checkout does not promise.
    script = (DESKTOP_FILES / "install.cmd").read_text(encoding="ascii")
    (bundle / "install.cmd").write_text(script, encoding="ascii", newline="\r\n")
