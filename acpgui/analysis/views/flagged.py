"""A plot of the active rows, with the outliers marked."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.result import Result
from acpgui.analysis.views.individuals import marker_size
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import Figure, Key, Legend, Naming, Plot, Points, Shape, Subject
from acpgui.figures.style import NOTHING, Style
from acpgui.stats.arrays import Floats, Mask


def flagged_rows(
    result: Result, style: Style, frame: Plot, *, places: tuple[Floats, Floats], priority: Floats, flagged: Mask
) -> Figure:
    """`frame` gives the axes, and the limits as its marks. Rows are labelled in order of `priority`."""
    order = np.random.default_rng(0).permutation(len(flagged))
    rows, flags = result.sample.active_rows[order], flagged[order].astype(np.uint8)
    labelled = priority[order] if style.labels != NOTHING else np.full(len(rows), np.nan)
    naming = Naming(result.analysis.row_names(result.dataset, rows), labelled, 20, most_in_a_crowd=20)
    x, y = (side[order] for side in places)
    palette = (palettes.MAIN, palettes.ACCENT)
    points = Points(
        subject=Subject.ROW,
        ids=rows,
        x=x,
        y=y,
        palette=palette,
        colours=flags,
        shapes=flags,
        size=marker_size(len(rows)),
        naming=naming,
    )
    keys = [Key(Message("Outlier"), palettes.ACCENT, Shape.TRIANGLE)]
    if frame.marks:
        keys.append(Key(Message("99 % limit"), palettes.ACCENT, None, hollow=True))
    plot = replace(frame, marks=[*frame.marks, points])
    return Figure("outliers", Message("Outliers"), [plot], legends=[Legend("", keys)], flagged=np.sort(rows[flags > 0]))
