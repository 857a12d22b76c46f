"""Works the window as a user does: with the mouse, the keyboard and its dialogs."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QPushButton

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.session = window, qtbot, window.session
        self.map, self.circle, self.scree = window.workspace.figures
        self.tables = window.workspace.tables
        window.replaced.connect(lambda successor: self.__init__(successor, qtbot))

    def settle(self):
        def is_idle():
            QApplication.processEvents()  # what waited for a job may start another
            return not self.session.jobs.running

        self.qtbot.waitUntil(is_idle, timeout=30_000)

    def open(self, path):
        self.command("open")
        self.choose_file(path)

    def command(self, key):
        self.trigger(key)
        self.settle()

    def click(self, widget, where=None, modifiers=PLAIN):
        QTest.mouseClick(widget, LEFT, modifiers, where or widget.rect().center())
        self.settle()

    def drag(self, view, path, modifiers=PLAIN):
        QTest.mousePress(view.viewport(), LEFT, modifiers, path[0])
        for point in path[1:]:
            QTest.qWait(15)  # pyqtgraph drops moves that come faster than this
            QTest.mouseMove(view.viewport(), point)
        QTest.mouseRelease(view.viewport(), LEFT, modifiers, path[-1])
        self.settle()

    def type(self, line, text):
        line.setFocus()
        line.selectAll()
        QTest.keyClicks(line, text)
        QTest.keyClick(line, Qt.Key.Key_Return)
        QApplication.processEvents()
        self.settle()

    def start_typing(self, text):
        """In the first row's second cell, with no Enter."""
        table = self.tables.data
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        table.setFocus()
        table.edit(table.model().index(0, 1))
        QTest.keyClicks(QApplication.focusWidget(), text)

    def start_kernel_pca(self):
        """Without waiting for it."""
        box = self.window.toolbar.method
        box.activated.emit(box.findText("Kernel PCA"))

    def trigger(self, key):
        """A command, without waiting for it."""
        self.window.commands.actions[key].trigger()

    def choose(self, box, text):
        index = box.findText(text)
        assert index >= 0, text
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()

    def tick(self, view, line):
        """Clicks the box at the start of a list's line."""
        area = view.visualRect(view.model().index(line, 0))
        self.click(view.viewport(), QPoint(area.left() + 9, area.center().y()))
        self.settle()

    def right_click(self, widget, where):
        QApplication.sendEvent(
            widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, where, widget.mapToGlobal(where))
        )

    def pick(self, *titles):
        """Chooses an entry of the open menu, through its submenus."""
        menu = popup = QApplication.activePopupWidget()
        for title in titles:
            action = next(action for action in menu.actions() if action.text() == title)
            menu = action.menu()
        popup.close()
        action.trigger()
        self.settle()

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def choose_file(self, path):
        assert isinstance(self.dialog, QFileDialog)
        self.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog.accept()
        self.settle()

    def answer(self, title):
        self.click(
            next(each for each in self.dialog.findChildren(QPushButton) if each.text().replace("&", "") == title)
        )

    def menu(self, *titles):
        """Chooses an entry of the menu bar."""
        menu = self.window.menuBar()
        for title in titles:
            action = next(action for action in menu.actions() if action.text().replace("&", "") == title)
            if (menu := action.menu()) is not None:
                menu.aboutToShow.emit()
        action.trigger()
        self.settle()

    def column_menu(self, name, *titles):
        table = self.tables.data
        section = self.session.project.dataset.find(name)
        table.scrollTo(table.model().index(0, section))
        header = table.horizontalHeader()
        self.click(header.viewport(), QPoint(header.sectionViewportPosition(section) + 20, header.height() - 6))
        self.pick(*titles)

    def press_in_banner(self, title):
        self.click(
            next(button for line in self.window.banner.lines for button in line.buttons if button.text() == title)
        )

    def at(self, panel, x, y):
        """Where a position in the data is on the screen."""
        viewport = panel.view.laid_out().frames[0].viewport
        return (QPointF(viewport.x(float(x)), viewport.y(float(y))) * panel.view.zoom).toPoint()

    def row_at(self, name):
        return self.at(self.map, *self.session.result.tables["row_coordinates"].loc[name][:2])

    @property
    def selected(self):
        project = self.session.project
        return set(project.analysis.row_names(project.dataset, np.flatnonzero(self.session.selection.rows)))

    @property
    def eigenvalues(self):
        return self.session.result.tables["eigenvalues"]["eigenvalue"].to_numpy()

    def shown_column(self, table, column):
        model = table.model()
        return [model.index(row, column).data() for row in range(model.rowCount())]
