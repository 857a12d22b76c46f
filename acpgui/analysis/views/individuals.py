"""The map of the individuals, alone or as a matrix of the first planes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from acpgui.analysis.points import ROW_POINTS, SUPPLEMENTARY_ROW_POINTS
from acpgui.analysis.result import Result
from acpgui.analysis.views.anchors import centre_ids
from acpgui.analysis.views.encoding import SHAPES, Encoding, encode, is_same_column, row_measure
from acpgui.analysis.views.plane import ORIGIN, Plane
from acpgui.base.messages import Message, Text, listing, names
from acpgui.data.column import Column
from acpgui.figures.figure import (
    INK,
    MUTED,
    ColourBar,
    Curve,
    Figure,
    Key,
    Legend,
    Mark,
    Naming,
    Plot,
    Points,
    Shape,
    Subject,
)
from acpgui.figures.style import CONTRIBUTION, COS2, NOTHING, Style
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.association import group_means
from acpgui.stats.outlines import convex_hull, ellipse

_MOST_CENTRES = 30
_MOST_OTHER_CENTRES = 12
_MOST_PLANE_AXES = 4
_OUTLINE_CAPTIONS = {
    "ellipse": Message("Ellipses: 95 % of each group's individuals, if normally distributed."),
    "confidence": Message("Ellipses: 95 % confidence region of each group's mean."),
    "hull": Message("Outlines: convex hull of each group."),
}


@dataclass(frozen=True, eq=False)
class Cloud:
    """The individuals in one plane, with what goes around them."""

    marks: list[Mark]
    legends: list[Legend | ColourBar]
    captions: list[Text]
    extent: Floats  # (m, 2) points that the frame must hold


def individuals_map(result: Result, style: Style) -> Figure:
    plane = Plane.chosen(result, style)
    drawn = cloud(plane)
    plot = Plot(*plane.frame(*drawn.extent.T), [*ORIGIN, *drawn.marks], equal_scales=True)
    title = Message("Individuals ({method})", method=result.title)
    return Figure("individuals", title, [plot], legends=drawn.legends, captions=drawn.captions, plane=plane.axes)


def planes_matrix(result: Result, style: Style) -> Figure:
    count = min(result.axes, _MOST_PLANE_AXES)
    style = replace(style, labels=NOTHING, centres=False)
    planes = [Plane(result, style, (x, y)) for y in range(1, count) for x in range(y)]
    clouds = [cloud(plane, marker_scale=0.7, shaded_with=planes) for plane in planes]
    # One range for all, so that every plane has the same scale.
    reach = np.concatenate([drawn.extent.ravel() for drawn in clouds])
    plots = []
    for plane, drawn in zip(planes, clouds, strict=True):
        (x, y), (across, up) = plane.axes, plane.frame(reach, reach)
        across, up = (across if y == count - 1 else replace(across, title="")), (replace(up, title="") if x else up)
        plots.append(Plot(across, up, [*ORIGIN, *drawn.marks], equal_scales=True, cell=(y - 1, x)))
    return Figure(
        "planes",
        Message("Individuals on the first planes"),
        plots,
        legends=clouds[0].legends,
        captions=clouds[0].captions,
    )


def cloud(
    plane: Plane,
    places: tuple[Floats, Floats] | None = None,
    *,
    marker_scale: float = 1,
    shaded_with: Sequence[Plane] = (),
) -> Cloud:
    """`places`, for the active rows then the supplementary ones, replace their coordinates; NaN leaves a row out."""
    sample = plane.result.sample
    active = len(sample.active_rows)
    rows = np.concatenate([sample.active_rows, sample.supplementary_rows])
    x, y = places or map(
        np.concatenate,
        zip(plane.pair(ROW_POINTS.coordinates), plane.pair(SUPPLEMENTARY_ROW_POINTS.coordinates), strict=True),
    )
    marker = marker_scale * marker_size(len(rows))
    encoding = encode(plane, rows, marker=marker, shaded_with=shaded_with)
    if places is not None:
        encoding.visible &= ~np.isnan(x + y)
    priority, most, most_in_a_crowd = _label_policy(plane, x, y)

    def points(members: Integers, hollow: bool) -> Points:
        # Shuffled, so that no group hides another by being drawn last.
        members = np.random.default_rng(0).permutation(members[encoding.visible[members]])
        ids = rows[members]
        texts = plane.result.analysis.row_names(plane.result.dataset, ids)
        naming = Naming(
            texts,
            priority[members],
            most,
            most_in_a_crowd=most_in_a_crowd,
            counted=True,
            of_selection=plane.style.labels != NOTHING,
        )
        return Points(
            subject=Subject.ROW,
            ids=ids,
            x=x[members],
            y=y[members],
            palette=encoding.palette,
            colours=encoding.colours[members],
            shapes=None if encoding.shapes is None else encoding.shapes[members],
            sizes=None if encoding.sizes is None else encoding.sizes[members],
            size=marker,
            hollow=hollow,
            naming=naming,
        )

    curves, captions = _outlines(plane, encoding, x[:active], y[:active])
    marks: list[Mark] = [*curves, points(np.arange(active), hollow=False)]
    keys = []
    if not np.isnan(x[active:] + y[active:]).all():
        marks.append(points(np.arange(active, len(rows)), hollow=True))
        keys.append(Key(Message("Supplementary"), MUTED, hollow=True))
    if hidden := [
        key.text for legend in encoding.legends if isinstance(legend, Legend) for key in legend.keys if key.hidden
    ]:
        captions.append(Message("Not shown: {groups}.", groups=listing(hidden, len(hidden), 4)))
    if plane.style.centres:
        marks += _centres(plane, encoding, x[:active], y[:active])
    corners = np.array([[np.nanmin(x), np.nanmin(y)], [np.nanmax(x), np.nanmax(y)]])
    legends = [*encoding.legends, *([Legend("", keys)] if keys else [])]
    return Cloud(marks, legends, captions, extent=np.vstack([corners, *(curve.points for curve in curves)]))


def marker_size(rows: int) -> float:
    return 6.0 if rows <= 160 else 4.5 if rows <= 1500 else 3.5


def _label_policy(plane: Plane, x: Floats, y: Floats) -> tuple[Floats, int, int]:
    """Each row's priority, how many are labelled, and how many when there are more than that in view."""
    style = plane.style
    if style.labels in (NOTHING, "selection"):
        return np.full(len(x), np.nan), 0, 0
    priority = row_measure(plane, CONTRIBUTION)
    supplementary = np.isnan(priority)
    priority[supplementary] = np.hypot(x[supplementary], y[supplementary])
    if style.labels == COS2:
        priority[~(row_measure(plane, COS2) >= style.label_cos2)] = np.nan
    elif style.labels == "top":
        return priority, style.label_count, style.label_count
    elif style.labels == "auto":
        # Row numbers say little, so fewer of them are worth the clutter.
        named = plane.result.analysis.row_names(plane.result.dataset, plane.result.sample.active_rows).label
        return (priority, 500, 20) if named else (priority, 50, 8)
    return priority, 1000, 1000


def _outlines(plane: Plane, encoding: Encoding, x: Floats, y: Floats) -> tuple[list[Curve], list[Text]]:
    kind, grouping, weights = plane.style.outline, encoding.grouping, plane.result.sample.weights
    if kind == NOTHING:
        return [], []
    codes = np.zeros(len(x), dtype=int) if grouping is None else grouping.values[plane.result.sample.active_rows]
    curves, too_small = [], []
    for code in np.flatnonzero(np.bincount(codes[codes >= 0])):
        members = np.flatnonzero((codes == code) & ~np.isnan(x))
        if not encoding.visible[members].any():
            continue
        points = np.column_stack([x[members], y[members]])
        outline = (
            convex_hull(points) if kind == "hull" else ellipse(points, weights[members], of_mean=kind == "confidence")
        )
        if outline is not None:
            curves.append(Curve(outline, MUTED if grouping is None else encoding.palette[code], filled=True))
        elif grouping is not None:
            too_small.append(grouping.levels[code])
    captions: list[Text] = [_OUTLINE_CAPTIONS[kind]] if curves else []
    if too_small:
        captions.append(Message("Too few points for an outline: {groups}.", groups=names(too_small, most=4)))
    return curves, captions


def columns_with_centres(result: Result, grouping: Column | None) -> list[Column]:
    """The one that colours the groups, then the other supplementary categories if their levels are few."""
    others = [result.dataset.columns[position] for position in result.sample.supplementary_categories]
    others = [column for column in others if not is_same_column(column, grouping)]
    if sum(len(column.levels) for column in others) > _MOST_OTHER_CENTRES:
        others = []
    return [grouping, *others] if grouping and len(grouping.levels) <= _MOST_CENTRES else others


def _centres(plane: Plane, encoding: Encoding, x: Floats, y: Floats) -> Iterator[Points]:
    result, grouping = plane.result, encoding.grouping
    columns = columns_with_centres(result, grouping)
    others = [column for column in columns if not is_same_column(column, grouping)]
    for column in columns:
        codes, sizes, centres = group_means(column.values[result.sample.active_rows], (x, y), result.sample.weights)
        shown = np.array([(column.id, level) not in plane.style.hidden for level in column.levels[codes]], dtype=bool)
        codes, sizes, centres = codes[shown], sizes[shown], centres[shown]
        coloured = is_same_column(column, grouping)
        shaped = coloured and plane.style.marker_shape in (None, column.id)
        texts = [
            level if coloured or (len(others) == 1 and len(level) > 3) else f"{column.name}={level}"
            for level in column.levels[codes]
        ]
        yield Points(
            subject=Subject.CENTRE,
            ids=centre_ids(result, column, codes),
            x=centres[:, 0],
            y=centres[:, 1],
            palette=encoding.palette if coloured else (INK,),
            colours=codes if coloured else np.zeros_like(codes),
            shapes=codes % len(SHAPES)
            if shaped
            else np.full(len(codes), SHAPES.index(Shape.CIRCLE if coloured else Shape.SQUARE)),
            size=11 if coloured else 8,
            hollow=not coloured,
            emphasised=True,
            naming=Naming(texts, sizes, essential=True),
        )
