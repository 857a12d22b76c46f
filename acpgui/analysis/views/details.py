"""What is said about a point, an arrow or a bar under the pointer."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.points import (
    CATEGORY_POINTS,
    COLUMN_POINTS,
    ROW_POINTS,
    SUPPLEMENTARY_CATEGORY_POINTS,
    SUPPLEMENTARY_COLUMN_POINTS,
    SUPPLEMENTARY_CORRELATIONS,
    SUPPLEMENTARY_ROW_POINTS,
    PointTables,
)
from acpgui.analysis.result import Result, Use
from acpgui.analysis.table import TableKind
from acpgui.analysis.views.encoding import chosen_colour, column_title, drawable_column
from acpgui.base.messages import number, tr
from acpgui.figures.figure import Subject
from acpgui.figures.style import Style


def details(result: Result, style: Style, subject: Subject, position: int) -> list[str]:
    """A name, then one line for each fact."""
    sample = result.sample
    if subject is Subject.AXIS:
        spectrum = result.table(result.uses[Use.SPECTRUM])
        value, percent, cumulative = spectrum.select("eigenvalue", "percent", "cumulative")[position]
        return [
            tr("Axis {number}", number=position + 1),
            tr("Eigenvalue: {value:.4g}", value=value),
            tr("{percent:.2f} % of the inertia, {cumulative:.2f} % cumulated", percent=percent, cumulative=cumulative),
            tr("Click to keep the axes up to this one."),
        ]
    if subject is Subject.ROW:
        lines = [result.analysis.row_names(result.dataset, np.array([position]))[0]]
        colouring = drawable_column(result, chosen_colour(result, style))
        if colouring is not None and colouring.text(position):
            lines.append(tr("{name}: {value}", name=column_title(result, colouring), value=colouring.shown(position)))
        groups = {ROW_POINTS: sample.active_rows, SUPPLEMENTARY_ROW_POINTS: sample.supplementary_rows}
    elif subject is Subject.VARIABLE:
        lines = [result.dataset.columns[position].title]
        groups = {
            COLUMN_POINTS: np.array(sample.active_columns),
            replace(SUPPLEMENTARY_COLUMN_POINTS, correlations=None): np.array(sample.supplementary_counts),
            replace(SUPPLEMENTARY_COLUMN_POINTS, coordinates=SUPPLEMENTARY_CORRELATIONS): np.array(
                sample.supplementary_variables
            ),
        }
    elif subject is Subject.CATEGORY:
        lines, count = [result.levels[position].label], len(result.table(CATEGORY_POINTS.coordinates).index)
        groups = {
            CATEGORY_POINTS: np.arange(count),
            SUPPLEMENTARY_CATEGORY_POINTS: np.arange(count, len(result.levels)),
        }
    else:
        return []
    for points, members in groups.items():
        at = int(np.searchsorted(members, position))
        if at < len(members) and members[at] == position:
            if points.supplementary:
                lines.append(tr("Supplementary"))
            lines += [
                _on_axis(result, points, at, axis=axis) for axis in style.plane(result.axes) if axis < result.axes
            ]
    return lines


def _on_axis(result: Result, points: PointTables, at: int, *, axis: int) -> str:
    def value(kind: TableKind | None) -> float:
        table = result.get(kind)
        return np.nan if table is None else table.values[at, axis]

    place = value(points.correlations if result.get(points.correlations) else points.coordinates)
    if points == COLUMN_POINTS and result.has_factors:
        place = value(result.uses[Use.PATTERN])
    facts = [number(place, ".3f")]
    cos2 = place**2 if points.coordinates is SUPPLEMENTARY_CORRELATIONS else value(points.cos2)
    if not np.isnan(cos2):
        facts.append(tr("cos² {value:.2f}", value=cos2))
    if not np.isnan(contribution := value(points.contributions)):
        facts.append(tr("contribution {value:.3g} %", value=contribution))
    return tr("{name}: {value}", name=result.axis_names[axis], value=" · ".join(facts))
