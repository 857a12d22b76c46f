"""What the colour, shape and size of each individual stand for, with the legends that say so."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from acpgui.analysis.points import ROW_CONTRIBUTIONS, ROW_POINTS, SUPPLEMENTARY_ROW_POINTS
from acpgui.analysis.result import Result
from acpgui.analysis.views.plane import MEASURE_TITLES, Plane
from acpgui.base.errors import InputError, not_found
from acpgui.base.messages import Message, Text, number, quoted
from acpgui.data.column import Column
from acpgui.data.ids import ColumnId
from acpgui.data.vocabulary import Kind
from acpgui.figures import palettes
from acpgui.figures.figure import MUTED, ColourBar, Key, Legend, Shape
from acpgui.figures.style import CONTRIBUTION, COS2, NOTHING, Style
from acpgui.stats.arrays import Floats, Integers, Mask

SHAPES = tuple(Shape)
MOST_GROUPS = 250
_MOST_GROUPS_UNASKED = 12
_MOST_OFFERED = 300


@dataclass(eq=False)
class Encoding:
    """For the active rows, then the supplementary ones."""

    colours: Integers
    visible: Mask
    palette: tuple[str, ...] = (palettes.MAIN,)
    shapes: Integers | None = None
    sizes: Floats | None = None
    grouping: Column | None = None
    legends: list[Legend | ColourBar] = field(default_factory=list)


def _is_drawable(column: Column) -> bool:
    return len(column.levels) <= MOST_GROUPS


def is_same_column(first: Column | None, second: Column | None) -> bool:
    return first is not None and second is not None and first.id == second.id


def drawable_column(result: Result, wanted: ColumnId | None) -> Column | None:
    """That column, if it can set a colour, a shape or a size."""
    column = result.column(wanted)
    return column if column is not None and _is_drawable(column) else None


def column_title(result: Result, column: Column) -> Text:
    """The column of clusters keeps one name in every language, and is only shown translated."""
    return Message("Cluster") if column.id in result.derived else column.name


def row_measures(result: Result) -> list[str]:
    tables = {COS2: ROW_POINTS.cos2, CONTRIBUTION: ROW_CONTRIBUTIONS}
    return [measure for measure, kind in tables.items() if result.get(kind)]


def encodable(result: Result | None, kinds: Sequence[Kind], also: str | None = None) -> dict[str, Text]:
    """What a list offers to set a colour, a shape or a size: categories, then measures, then variables."""
    entries: dict[str, Text] = {NOTHING: Message("None")}
    if result is None:
        return entries
    dataset = result.dataset
    for kind in kinds:
        columns: Iterable[Column] = (*(dataset.columns[at] for at in dataset.worded), *result.derived.values())
        if kind is Kind.NUMERIC:
            entries |= {measure: MEASURE_TITLES[measure] for measure in row_measures(result)}
            columns = dataset.columns
        offered = (column for column in columns if column.kind is kind and _is_drawable(column))
        entries |= {column.id: column_title(result, column) for column in islice(offered, _MOST_OFFERED)}
    if (chosen := result.column(also)) is not None:
        entries.setdefault(chosen.id, column_title(result, chosen))
    return entries


def chosen_colour(result: Result, style: Style) -> str:
    """The style's colour if it still exists; by default the clusters, or the first category with few levels."""
    if style.colour is not None and (
        style.colour in (NOTHING, *row_measures(result)) or drawable_column(result, style.colour)
    ):
        return style.colour
    sample = result.sample
    # Among mixed data, a category is likely a grouping; in a survey, the first question is no more so than the others.
    positions = (*sample.supplementary_categories, *(sample.active_categories if sample.active_columns else ()))
    categories = (result.dataset.columns[position] for position in positions)
    few = (column.id for column in categories if 2 <= len(column.levels) <= _MOST_GROUPS_UNASKED)
    return next(iter(result.derived), None) or next(few, NOTHING)


def style_choice(result: Result, typed: str) -> str:
    """What a style keeps for a name typed as a colour, a size or a shape."""
    if typed == NOTHING:
        return typed
    columns = [column for column in (*result.dataset.columns, *result.derived.values()) if _is_drawable(column)]
    known = {name: name for name in (NOTHING, *row_measures(result))} | {column.name: column.id for column in columns}
    if typed not in known:
        raise not_found(
            Message("{name} is not a numeric column, a category or a measure.", name=quoted(typed)), typed, known
        )
    return known[typed]


def check_style(result: Result, style: Style) -> None:
    """Refuses typed choices that the figures would otherwise pass over."""
    if (column := drawable_column(result, style.marker_size)) and column.kind is not Kind.NUMERIC:
        raise InputError(Message("The markers' size needs numbers, and {name} has none.", name=quoted(column.name)))
    if (column := drawable_column(result, style.marker_shape)) and column.kind is Kind.NUMERIC:
        raise InputError(Message("The markers' shape needs categories, and {name} has none.", name=quoted(column.name)))
    if style.plane(result.axes) != (style.x_axis - 1, style.y_axis - 1):
        raise InputError(Message("The plane needs two different axes among the {count} kept.", count=result.axes))


def encode(plane: Plane, rows: Integers, *, marker: float = 6.0, shaded_with: Sequence[Plane] = ()) -> Encoding:
    """`marker` is the size of a plain marker. The planes `shaded_with` this one share its colour bar."""
    result, style = plane.result, plane.style
    colour = chosen_colour(result, style)
    encoding = Encoding(np.zeros(len(rows), dtype=np.uint8), np.ones(len(rows), dtype=bool))
    shaping = drawable_column(result, colour if style.marker_shape is None else style.marker_shape)
    shaping = shaping if shaping is not None and shaping.kind is not Kind.NUMERIC else None
    if (quantity := _quantity(plane, colour, rows)) is not None:
        title, values = quantity
        others = filter(None, (_quantity(other, colour, rows) for other in shaded_with))
        shaded = np.concatenate([values, *(each for _, each in others)])
        low, high = float(np.nanmin(shaded)), float(np.nanmax(shaded))
        encoding.palette = (*palettes.SEQUENTIAL, palettes.NO_VALUE)
        encoding.colours = palettes.shades(values, low, high)
        encoding.legends.append(ColourBar(title, low, high, palette=palettes.SEQUENTIAL))
    elif (grouping := drawable_column(result, colour)) and grouping.kind is not Kind.NUMERIC:
        encoding.grouping, count = grouping, len(grouping.levels)
        encoding.palette = (*(palettes.GROUPS[code % len(palettes.GROUPS)] for code in range(count)), palettes.NO_VALUE)
        encoding.colours = (grouping.values[rows] % (count + 1)).astype(np.uint8)
        _add_groups(encoding, grouping, rows, plane, coloured=True, shaped=is_same_column(shaping, grouping))
    if shaping is not None:
        encoding.shapes = (shaping.values[rows] % (len(shaping.levels) + 1) % len(SHAPES)).astype(np.uint8)
        if not is_same_column(shaping, encoding.grouping):
            _add_groups(encoding, shaping, rows, plane, coloured=False, shaped=True)
    if (quantity := _quantity(plane, style.marker_size or NOTHING, rows)) is not None:
        _add_sizes(encoding, *quantity, marker=marker)
    return encoding


def _quantity(plane: Plane, choice: str, rows: Integers) -> tuple[Text, Floats] | None:
    title: Text
    if column := drawable_column(plane.result, choice):
        if column.kind is not Kind.NUMERIC:
            return None
        title, values = column.name, column.numbers[rows]
    elif choice in row_measures(plane.result):
        title, values = MEASURE_TITLES[choice], row_measure(plane, choice)
    else:
        return None
    return None if np.isnan(values).all() else (title, values)


def row_measure(plane: Plane, measure: str) -> Floats:
    """For the active rows, then the supplementary ones; NaN where it is not defined."""
    sample = plane.result.sample
    return np.concatenate(
        [
            np.full(len(rows), np.nan) if (values := plane.measure(points, measure)) is None else values
            for points, rows in (
                (ROW_POINTS, sample.active_rows),
                (SUPPLEMENTARY_ROW_POINTS, sample.supplementary_rows),
            )
        ]
    )


def _add_groups(encoding: Encoding, column: Column, rows: Integers, plane: Plane, coloured: bool, shaped: bool) -> None:
    levels = [*column.levels, ""]
    codes = column.values[rows] % len(levels)
    hidden = np.array([(column.id, level) in plane.style.hidden for level in levels])
    if hidden.any():
        encoding.visible &= ~hidden[codes]
    keys = [
        Key(
            levels[code] or Message("(missing)"),
            encoding.palette[code] if coloured else MUTED,
            SHAPES[code % len(SHAPES)] if shaped else Shape.CIRCLE,
            group=(column.id, levels[code]),
            hidden=bool(hidden[code]),
            code=int(code),
        )
        for code in np.flatnonzero(np.bincount(codes))
    ]
    encoding.legends.append(Legend(column_title(plane.result, column), keys))


def _add_sizes(encoding: Encoding, title: Text, values: Floats, *, marker: float) -> None:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))

    def factors(values: Floats) -> Floats:
        # The marker's area grows evenly with the value.
        return np.sqrt(0.3 + 4.7 * np.nan_to_num((values - low) / ((high - low) or 1)))

    encoding.sizes = factors(values)
    steps = np.unique(np.linspace(low, high, 3))
    texts = [number(step, ",.0f" if abs(step) >= 100 else ".2g" if high <= 1 else ".3g") for step in steps]
    keys = [Key(text, MUTED, size=marker * factor) for text, factor in zip(texts, factors(steps), strict=True)]
    encoding.legends.append(Legend(title, keys))
