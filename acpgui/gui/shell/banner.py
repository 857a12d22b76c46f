"""Says how the file was read, what went wrong, and what the user should know."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from acpgui.analysis.advice import advice, better_method, standing_notices
from acpgui.base.messages import Message, Plural, Text, tr
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import Role
from acpgui.figures import palettes
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import plain_label, text_button, theme, tool_button
from acpgui.project.first_look import first_look_notices

_SHOWN_UNASKED = 2
_TALLEST = 200
_CLOSE = Message("Dismiss")  # shown as a cross

Button = tuple[Text, Callable[[], object]]


class Line(QWidget):
    """A tinted sentence with its buttons."""

    def __init__(self, text: Text, colour: str, buttons: list[Button]) -> None:
        super().__init__()
        self._colour = colour
        self.label: QLabel = plain_label(text, wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 2, 4, 2)
        row.addWidget(self.label, 1)
        self.buttons = [
            tool_button("close", title, action) if title is _CLOSE else text_button(title, action)
            for title, action in buttons
        ]
        for button in self.buttons:
            row.addWidget(button)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().colour(self._colour, 0.07 if self._colour == palettes.MAIN else 0.17))
            painter.fillRect(0, 0, 3, self.height(), theme().colour(self._colour))


class Banner(QScrollArea):
    changeWanted = Signal()
    remedyWanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._expanded = session, False
        self._read: set[str] = set()  # the notices that the user has put away
        self._problem: tuple[Message, list[Button]] | None = None
        self._offer: list[tuple[Text, str, list[Button]]] = []
        self.lines: list[Line] = []
        self._height = 0
        self._project: object = None
        self._history: object = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()
        session.problem.connect(self.show_problem)
        session.problemWithWayOut.connect(self.show_problem)
        session.offered.connect(self._show_offer)
        session.projectChanged.connect(self._follow_project)
        session.fitting.changed.connect(self._refresh)
        session.fitting.findingsChanged.connect(self._refresh)

    @property
    def text(self) -> str:
        return "\n".join(line.label.text() for line in self.lines)

    def show_problem(self, problem: Message | None, *buttons: Button) -> None:
        self._problem = None if problem is None else (problem, list(buttons))
        self._refresh()

    def _show_offer(self, offer: Message | None, buttons: list[Button]) -> None:
        """Unlike a problem, it stays until it is answered."""
        self._offer = [] if offer is None else [(offer, palettes.WARNING, list(buttons))]
        self._refresh()

    def _follow_project(self) -> None:
        if self._session.editor.history is not self._history:
            self._history, self._read, self._expanded = self._session.editor.history, set(), False
        if self._session.project is not self._project:
            self._project, self._problem = self._session.project, None
        self._refresh()

    def _toggle(self) -> None:
        self._expanded = not self._expanded
        self._refresh()

    def _put_away(self, notice: Notice) -> None:
        self._read.add(str(notice.message))
        self._refresh()

    def _notices(self) -> list[Notice]:
        """Warnings first, then what has a remedy."""
        session, project = self._session, self._session.project
        if session.result is not None:
            notices = [*session.result.notices, *session.fitting.findings.notices]
            notices[:0] = first_look_notices(project, session.result, session.figures.shown)
        else:
            notices = [
                *standing_notices(project.dataset, project.analysis),
                *(advice(project.dataset, project.analysis.roles) if session.fitting.failure else ()),
            ]
        notices = [replace(each, minor=True) if str(each.message) in self._read else each for each in notices]
        return sorted(notices, key=lambda notice: (notice.minor, not notice.warning, notice.remedy is None))

    def _contents(self) -> list[tuple[Text, str, list[Button]]]:
        session, lines = self._session, list(self._offer)
        if self._problem is not None:
            lines.append(
                (
                    self._problem[0],
                    palettes.ERROR,
                    [*self._problem[1], (_CLOSE, partial(self.show_problem, None))],
                )
            )
        if not session.is_open:
            return lines
        if session.fitting.failure is not None:
            dataset, analysis = session.project.dataset, session.project.analysis
            remedies = [notice.remedy for notice in analysis.obstacles[:1] or better_method(dataset, analysis)]
            ways: list[Button] = [(each.title, partial(self.remedyWanted.emit, each)) for each in remedies if each]
            lines.append(
                (
                    session.fitting.failure,
                    palettes.ERROR,
                    [(tr("Compute"), session.fitting.refit)] if session.fitting.cancelled else ways,
                )
            )
        notices, project = self._notices(), session.project
        buttons: list[Button] = [(tr("Change…"), self.changeWanted.emit)]
        unasked = min(_SHOWN_UNASKED, sum(not notice.minor for notice in notices))
        if len(notices) > unasked:
            more = Plural("{count} more note", "{count} more notes", len(notices) - unasked)
            buttons.insert(0, (tr("Fewer notes") if self._expanded else more, self._toggle))
        active = session.result.sample.variable_count if session.result else project.analysis.roles.count(Role.ACTIVE)
        lines.append((project.dataset.summary(active), palettes.MAIN, buttons))
        for notice in notices if self._expanded else notices[:unasked]:
            remedy = notice.remedy
            buttons = [(remedy.title, partial(self.remedyWanted.emit, remedy))] if remedy else []
            buttons += [] if notice.minor else [(_CLOSE, partial(self._put_away, notice))]
            lines.append((notice.message, palettes.WARNING if notice.warning else palettes.MAIN, buttons))
        return lines

    def _refresh(self) -> None:
        contents = self._contents()
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(1)
        self.lines = [Line(*content) for content in contents]
        for line in self.lines:
            column.addWidget(line)
        column.addStretch()
        if (old := self.takeWidget()) is not None:
            old.deleteLater()  # one of its buttons may be the caller
        self.setWidget(page)
        self.setVisible(bool(contents))
        self._fit_height()

    def _fit_height(self) -> None:
        """It keeps its room while notices are still to come, or the panels would jump twice at each edit."""
        if (page := self.widget()) is not None:
            least = self._height if self._session.fitting.expects_findings else 0
            self._height = max(least, min(page.heightForWidth(self.window().width()), _TALLEST))
            self.setFixedHeight(self._height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()
