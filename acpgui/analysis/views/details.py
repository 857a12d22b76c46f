"""What is said about a point, an arrow or a bar under the pointer."""

import numpy as np

from acpgui.analysis.result import Result
from acpgui.analysis.views.encoding import chosen_colour, column_title, drawable_column
from acpgui.base.messages import number, tr
from acpgui.figures.figure import Subject
from acpgui.figures.style import Style


def details(result: Result, style: Style, subject: Subject, position: int) -> list[str]:
    """A name, then one line for each fact."""
    sample = result.sample
    if subject is Subject.AXIS:
        value, percent, cumulative = result.outputs["eigenvalues"].values[position, :3]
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
        groups = {"row": sample.active_rows, "supplementary_row": sample.supplementary_rows}
    elif subject is Subject.VARIABLE:
        lines = [result.dataset.columns[position].title]
        groups = {
            "column": np.array(sample.active_columns),
            "supplementary_column": np.array(sample.supplementary_variables),
        }
    elif subject is Subject.CATEGORY:
        lines, count = [result.levels[position].label], len(result.outputs["category_coordinates"].index)
        groups = {"category": np.arange(count), "supplementary_category": np.arange(count, len(result.levels))}
    else:
        return []
    for prefix, members in groups.items():
        at = int(np.searchsorted(members, position))
        if at < len(members) and members[at] == position:
            if prefix.startswith("supplementary"):
                lines.append(tr("Supplementary"))
            lines += [_on_axis(result, prefix, at, axis) for axis in style.plane(result.axes) if axis < result.axes]
    return lines


def _on_axis(result: Result, prefix: str, at: int, axis: int) -> str:
    def value(suffix: str) -> float:
        table = result.outputs.get(f"{prefix}_{suffix}")
        return np.nan if table is None else table.values[at, axis]

    place = value("correlations" if f"{prefix}_correlations" in result.outputs else "coordinates")
    if prefix == "column" and result.has_factors:
        place = result.outputs["loadings"].values[at, axis]
    facts = [number(place, ".3f")]
    if not np.isnan(cos2 := value("cos2")):
        facts.append(tr("cos² {value:.2f}", value=cos2))
    if not np.isnan(contribution := value("contributions")):
        facts.append(tr("contribution {value:.3g} %", value=contribution))
    return tr("{name}: {value}", name=result.axis_names[axis], value=" · ".join(facts))
