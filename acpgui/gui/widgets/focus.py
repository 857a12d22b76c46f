"""The order of the Tab key. Forms and notices come and go, so it is worked out when the key is pressed."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QLineEdit, QWidget


def move_focus(parts: Sequence[QWidget], forward: bool) -> bool:
    """Part after part, and within each as one reads. Returns whether there was anywhere to go."""
    stops = [
        stop for part in parts for stop in sorted(filter(_is_a_stop, [part, *part.findChildren(QWidget)]), key=_place)
    ]
    if not stops:
        return False
    focused = stops[0].window().focusWidget()
    here = next((rank for rank, stop in enumerate(stops) if stop is focused), -1 if forward else 0)
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[(here + (1 if forward else -1)) % len(stops)].setFocus(reason)
    return True


def _is_a_stop(widget: QWidget) -> bool:
    takes_focus = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.focusProxy() is None
    return takes_focus and widget.isVisible() and widget.isEnabled() and not widget.isWindow()


def _place(widget: QWidget) -> tuple[int, int]:
    """The widgets of one strip share a line, though their heights differ."""
    corner, strip = widget.mapToGlobal(QPoint()), widget.parentWidget()
    top = strip.mapToGlobal(QPoint()).y() if strip is not None else 0
    return top if corner.y() - top < widget.fontMetrics().height() else corner.y(), corner.x()


def finish_typing(window: QWidget) -> None:
    """A cell or a field gives up its text only when it loses the focus."""
    if isinstance(field := window.focusWidget(), QLineEdit | QAbstractSpinBox):
        viewport = field.parentWidget()
        table = viewport.parentWidget() if viewport else None
        table.setFocus() if isinstance(table, QAbstractItemView) and window.isActiveWindow() else field.clearFocus()
