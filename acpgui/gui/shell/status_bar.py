"""The counts of rows, and the progress of background work with its Cancel button."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from acpgui.base.messages import Message, Plural, tr
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import plain_label, text_button, tip

_POLL_MS = 120  # work that ends sooner shows no progress bar
_MESSAGE_MS = 8000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.counts, self.activity, self.progress = plain_label(), plain_label(), QProgressBar()
        self.cancel = text_button(tr("Cancel"), session.jobs.cancel)
        self.stop = text_button(tr("Stop"), self._finish)
        self.stop.setToolTip(tip(tr("Stop training, and keep the best weights so far.")))
        self.progress.setFixedSize(160, 14)
        self.progress.setTextVisible(False)
        self.counts.setContentsMargins(6, 0, 0, 0)
        self.addWidget(self.counts)
        for widget in (self.activity, self.progress, self.stop, self.cancel):
            self.addPermanentWidget(widget)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self._show_progress()
        session.jobs.changed.connect(self._follow_jobs)
        session.informed.connect(self._inform)
        session.fitting.changed.connect(self._count)
        session.selection.changed.connect(self._count)

    def _inform(self, message: Message) -> None:
        self.showMessage(str(message), _MESSAGE_MS)

    def _finish(self) -> None:
        for job in self._session.jobs.running.values():
            if job.finish is not None:
                job.finish()

    def _follow_jobs(self) -> None:
        if not any(job.title for job in self._session.jobs.running.values()):
            self._poll.stop()
            self._show_progress()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        job = next((job for job in self._session.jobs.running.values() if job.title), None)
        for widget in (self.activity, self.progress, self.cancel):
            widget.setVisible(job is not None)
        self.stop.setVisible(any(each.finish for each in self._session.jobs.running.values()))
        if job is not None:
            self.activity.setText(str(job.title))
            self.progress.setRange(0, 100 if job.progress.done else 0)
            self.progress.setValue(round(100 * job.progress.done))

    def _count(self) -> None:
        result, parts = self._session.result, list[Message]()
        if result is not None and result.sample.active_rows.size:
            active, supplementary = len(result.sample.active_rows), len(result.sample.supplementary_rows)
            parts.append(Plural("{count:,} active row", "{count:,} active rows", active))
            if supplementary:
                parts.append(Message("{count:,} supplementary", count=supplementary))
            if left_out := len(result.dataset) - active - supplementary:
                parts.append(Message("{count:,} left out", count=left_out))
        if selected := int(np.count_nonzero(self._session.selection.rows)):
            parts.append(Message("{count:,} selected", count=selected))
        self.clearMessage()
        self.counts.setText("  ·  ".join(map(str, parts)))
