# Builds dist/acpgui (and dist/acpgui.app on macOS), which runs without Python: pyinstaller pyinstaller.spec
import sys
from pathlib import Path

ROOT = Path(SPECPATH)
sys.path.insert(0, str(ROOT))

from acpgui import __version__
from scripts.bundle import contents, icu, linux, macos, windows

ICON = str(ROOT / "resources" / "icon.png")  # PyInstaller has Pillow make the .ico and the .icns

analysis = Analysis(
    [str(ROOT / "main.py")],
    datas=contents.data_files(ROOT),
    hiddenimports=contents.hidden_imports(),
    excludes=contents.UNUSED_MODULES,
    # python-docx finds its templates through docx/parts/.., so that folder must exist.
    module_collection_mode={"docx.parts": "pyz+py"},
)
modules = PYZ(analysis.pure)
files = contents.without_unused_files([*analysis.binaries, *analysis.datas])


def program(name, **options):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "linux":
    files = icu.slimmed(linux.with_needed_libraries(files), Path(workpath) / "icu")
    files = linux.stripped(linux.with_twins_linked(files), Path(workpath) / "stripped")
    linux.complete(Path(COLLECT(program("acpgui"), files, name="acpgui").name))
elif sys.platform == "win32":
    programs = [
        program(name, console=console, icon=ICON, version=windows.version_information(name, __version__))
        for name, console in (("acpgui", False), ("acpgui-cli", True))
    ]
    windows.complete(Path(COLLECT(*programs, files, name="acpgui").name))
else:
    folder = COLLECT(program("acpgui", console=False), program("acpgui-cli", console=True), files, name="acpgui")
    BUNDLE(
        folder,
        name="acpgui.app",
        icon=ICON,
        bundle_identifier=macos.IDENTIFIER,
        version=__version__,
        info_plist=macos.property_list(__version__),
    )
