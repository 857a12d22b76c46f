"""What the button of a notice does."""

from functools import partial

import numpy as np

from acpgui.analysis.places import SECOND_PANEL
from acpgui.data.notices import Remedy, Show
from acpgui.data.source import Reading
from acpgui.gui.commands.sources import Sources
from acpgui.gui.session.editor import Effort
from acpgui.gui.session.session import Session
from acpgui.project.remedies import apply_remedy

_BESIDE_THE_MAP = 1


def follow_remedy(session: Session, sources: Sources, remedy: Remedy) -> None:
    change = remedy.change
    if isinstance(change, Reading):
        sources.reload(change)
    elif isinstance(change, Show):
        session.figures.show(_BESIDE_THE_MAP, change.figure)
        if change.figure != SECOND_PANEL.key:  # the usual one bears nothing out
            session.selection.select(np.isin(np.arange(len(session.selection.rows)), change.rows))
            session.commentaryWanted.emit()
    else:
        session.editor.edit(remedy.title, partial(apply_remedy, change=change), Effort.BY_ROW)
