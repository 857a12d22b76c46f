"""The versions of acpgui and of the libraries it runs on, with their licences."""

import platform
import re
from contextlib import suppress
from importlib import metadata

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QListWidget, QPlainTextEdit, QVBoxLayout, QWidget

from acpgui import __version__
from acpgui.base.assets import RESOURCES
from acpgui.base.messages import tr
from acpgui.gui.dialogs.prompts import Dialog
from acpgui.gui.widgets.look import plain_label


def libraries() -> list[metadata.Distribution]:
    """Those that acpgui requires, and those that they do."""
    found, names = dict[str, metadata.Distribution](), ["acpgui"]
    for name in names:
        with suppress(metadata.PackageNotFoundError):  # required on another platform only
            library = metadata.distribution(name)
            if found.setdefault(library.name.lower(), library) is library:
                names += [re.split(r"[^\w.-]", line)[0] for line in library.requires or () if "extra ==" not in line]
    return [library for name, library in sorted(found.items()) if name != "acpgui"]


def licence(library: metadata.Distribution) -> str:
    fields = (library.metadata.get_all(key) or [] for key in ("License-Expression", "License"))
    texts = [text.strip().partition("\n")[0] for field in fields for text in field]
    for file in library.files or ():
        if ".dist-info" in file.parts[0] and re.search("licen[cs]e|copying|notice", str(file), re.IGNORECASE):
            with suppress(OSError):
                texts.append(file.read_binary().decode(errors="replace"))
    return "\n\n".join(texts)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("About acpgui"))
        self._libraries = libraries()
        self.names, self.text = QListWidget(), QPlainTextEdit(readOnly=True)
        self.names.addItems([tr("Qt, and the examples"), *(f"{each.name} {each.version}" for each in self._libraries)])
        self.names.setAccessibleName(tr("Libraries"))
        self.names.setFixedWidth(14 * self.fontMetrics().height())
        self.text.setAccessibleName(tr("Licence"))
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        whole, body = QVBoxLayout(self), QHBoxLayout()
        title = tr("acpgui {version}: exploratory factor analysis, with FactoMineR's conventions.", version=__version__)
        whole.addWidget(plain_label(title, bold=True))
        whole.addWidget(
            plain_label(f"Python {platform.python_version()}, Qt {qVersion()}, {platform.system()}", muted=True)
        )
        body.addWidget(self.names)
        body.addWidget(self.text, 1)
        whole.addLayout(body)
        whole.addWidget(self.buttons)
        self.resize(900, 520)
        self.names.currentRowChanged.connect(self._show)
        self.names.setCurrentRow(0)

    def _show(self, rank: int) -> None:
        own = (path.read_text(encoding="utf-8") for path in sorted((RESOURCES / "licences").iterdir()))
        self.text.setPlainText(licence(self._libraries[rank - 1]) if rank else "\n\n".join(own))
