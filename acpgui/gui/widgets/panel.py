"""One of the four panels: a strip of tools above some content."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from acpgui.base.messages import tr
from acpgui.gui.widgets.look import icon, tip, tool_button


class Panel(QFrame):
    enlargeToggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.enlarge_button = tool_button("maximise", tr("Maximise this panel"), self.enlargeToggled.emit)

    def arrange(self, left: list[QWidget], right: list[QWidget], content: QWidget) -> None:
        strip = QHBoxLayout()
        strip.setContentsMargins(2, 1, 2, 1)
        strip.setSpacing(1)
        for widget in left:
            strip.addWidget(widget)
        strip.addStretch()
        for widget in (*right, self.enlarge_button):
            strip.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(strip)
        column.addWidget(content, 1)

    def show_enlarged(self, enlarged: bool) -> None:
        self.enlarge_button.setIcon(icon("restore" if enlarged else "maximise"))
        self.enlarge_button.setToolTip(tip(tr("Show all panels") if enlarged else tr("Maximise this panel")))
