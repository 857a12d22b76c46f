"""Small questions: a line of text, a confirmation, a file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QInputDialog, QMessageBox, QWidget

from acpgui.base.messages import quoted, tr

_TYPE_NAMES = {".docx": "Word", ".xlsx": "Excel", ".acp": "acpgui"}
IMAGE_ENDINGS = (".png", ".jpg", ".jpeg")
_DISPOSABLE = Qt.WidgetAttribute.WA_DeleteOnClose


class Dialog(QDialog):
    """A dialog that is used once, with OK and Cancel for its owner to place."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(_DISPOSABLE)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)


class PreviewDialog(Dialog):
    """Enter confirms a field and shows its effect, instead of closing the dialog."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)


def ask_text(parent: QWidget, title: str, question: str, text: str, answered: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(_DISPOSABLE)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(answered)
    dialog.open()


def confirm(parent: QWidget, question: str, verb: str, confirmed: Callable[[], object]) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "acpgui", question, QMessageBox.StandardButton.Cancel, parent)
    box.setAttribute(_DISPOSABLE)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: confirmed())
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.open()


def ask_to_save(parent: QWidget, name: str, save: Callable[[], object], discard: Callable[[], object]) -> None:
    answers = QMessageBox.StandardButton
    question = tr("Save your work on {name}?", name=quoted(name))
    box = QMessageBox(
        QMessageBox.Icon.Warning, "acpgui", question, answers.Save | answers.Discard | answers.Cancel, parent
    )
    box.setAttribute(_DISPOSABLE)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(tr("Otherwise, your changes will be lost."))
    box.button(answers.Discard).setText(tr("Don't save"))
    box.setDefaultButton(answers.Save)
    actions = {answers.Save: save, answers.Discard: discard}
    box.finished.connect(lambda: actions.get(box.standardButton(box.clickedButton()), lambda: None)())
    box.open()


def _file_dialog(parent: QWidget, title: str, folder: Path, chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(_DISPOSABLE)
    dialog.setViewMode(QFileDialog.ViewMode.List)  # where Qt draws it, the details do not fit
    # Qt's own catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of type:"))
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog


def ask_table_file(
    parent: QWidget, title: str, folder: Path, chosen: Callable[[Path], object], projects: bool = False
) -> None:
    dialog = _file_dialog(parent, title, folder, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    tables = "*.xlsx *.xlsm *.xls *.xlsb *.ods *.csv *.tsv *.txt *.dat *.sav *.zsav"
    wanted = tr("Tables and projects") + f" (*.acp {tables})" if projects else tr("Tables") + f" ({tables})"
    dialog.setNameFilters([wanted, tr("All files") + " (*)"])
    dialog.open()


def ask_image_file(parent: QWidget, folder: Path, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, tr("Open an image"), folder, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilter(tr("Images") + f" (*{' *'.join(IMAGE_ENDINGS)})")
    dialog.open()


def ask_destination(
    parent: QWidget, title: str, proposal: Path, chosen: Callable[[Path], object], endings: Sequence[str] = ()
) -> None:
    """The name's own ending chooses among `endings`; failing that, the type chosen in the dialog does."""
    filters = {
        f"{_TYPE_NAMES.get(ending, ending[1:].upper())} (*{ending})": ending for ending in endings or [proposal.suffix]
    }

    def complete(path: Path) -> None:
        # A name such as "results v1.2" has a suffix, but not the right one.
        named = (
            path
            if path.suffix.lower() in filters.values()
            else path.with_name(path.name + "." + dialog.defaultSuffix())
        )
        if named != path and named.exists():
            confirm(parent, tr("{name} already exists.", name=named.name), tr("Replace"), lambda: chosen(named))
        else:
            chosen(named)

    dialog = _file_dialog(parent, title, proposal.parent, complete)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(sorted(filters, key=lambda name: filters[name] != proposal.suffix))
    dialog.setDefaultSuffix(proposal.suffix[1:])
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(filters[name][1:]))
    dialog.selectFile(proposal.name)
    dialog.open()


def ask_folder(parent: QWidget, title: str, folder: Path, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, folder, chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()
