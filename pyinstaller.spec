# Builds dist/acpgui, a folder that runs without Python: pyinstaller pyinstaller.spec
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

analysis = Analysis(
    ["main.py"],
    datas=[("resources", "acpgui/resources"), *collect_data_files("chardet")],
    # chardet's compiled modules import one another where PyInstaller cannot see it.
    hiddenimports=collect_submodules("chardet"),
    excludes=["sklearn", "matplotlib", "tkinter", "pytest", "mypy", "babel", "pygments", "rich", "setuptools"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="acpgui")
COLLECT(program, analysis.binaries, analysis.datas, name="acpgui")
