"""A named analysis and its style, in a project file."""

from acpgui.analysis.analysis import Analysis, Filter
from acpgui.base.options import settle
from acpgui.data.dataset import Dataset
from acpgui.data.vocabulary import Role, RowRole
from acpgui.figures.style import STYLE_OPTIONS, Style
from acpgui.methods import find_method
from acpgui.project.project import Study
from acpgui.project.storage.archive import Archive, Json, of_type, require


def write_study(archive: Archive, rank: int, study: Study) -> Json:
    analysis, style = study.analysis, study.style
    options = find_method(analysis.method).options
    return {
        "name": study.name,
        "method": analysis.method,
        # The defaults are kept too, so that a later version which changes one still gives the same numbers.
        "settings": (settings := settle(options, analysis.settings)),
        "left_to_default": [name for name in settings if name not in analysis.settings],
        "roles": analysis.roles,
        "waiting": sorted(map(int, analysis.waiting)),
        "row_roles": archive.put(f"analyses/{rank}/row_roles", [analysis.row_roles], "i1"),
        "filters": [[each.column, each.level, int(each.role)] for each in analysis.filters],
        "style": {option.name: getattr(style, option.name) for option in STYLE_OPTIONS},
        "flipped": sorted(style.flipped),
        "axis_names": list(style.axis_names.items()),
        "axis_marks": list(style.axis_marks.items()),
        "hidden": sorted(style.hidden),
        "wording": [[*slot, text] for slot, text in style.wording.items()],
        "moved_labels": [
            [figure, *plane, subject, int(position), *offset]
            for (figure, plane), pins in style.moves.items()
            for (subject, position), offset in pins.items()
        ],
    }


def read_study(archive: Archive, entry: Json, dataset: Dataset) -> Study:
    method, (row_roles,) = find_method(entry["method"]), archive.get(entry["row_roles"], "i")
    checked, defaults = settle(method.options, entry["settings"]), settle(method.options, {})
    analysis = Analysis(
        tuple(map(Role, entry["roles"])),
        row_roles,
        method.key,
        {
            name: value
            for name, value in checked.items()
            if name not in entry["left_to_default"] or value != defaults[name]
        },
        method.takes,
        frozenset(of_type(int, position) for position in entry["waiting"]),
        tuple(
            Filter(of_type(str, column), of_type(str, level), RowRole(role)) for column, level, role in entry["filters"]
        ),
    )
    require(
        all(
            role in analysis.possible_roles(column)
            for role, column in zip(analysis.roles, dataset.columns, strict=True)
        )
    )
    require(all(0 <= position < len(dataset.columns) for position in analysis.waiting))
    require(row_roles.shape == (len(dataset),) and 0 <= row_roles.min() <= row_roles.max() <= max(RowRole))
    return Study(of_type(str, entry["name"]), analysis, _read_style(entry))


def _read_style(entry: Json) -> Style:
    moves: dict[tuple[str, tuple[int, int]], dict[tuple[str, int], tuple[float, float]]] = {}
    for figure, x_axis, y_axis, subject, position, across, down in entry["moved_labels"]:
        pins = moves.setdefault((of_type(str, figure), (int(x_axis), int(y_axis))), {})
        pins[of_type(str, subject), int(position)] = float(across), float(down)
        require(abs(across) + abs(down) < 1e6)
    require(all(of_type(int, axis) >= 0 for axis in (*entry["flipped"], *dict(entry["axis_names"]))))
    return Style(
        **settle(STYLE_OPTIONS, entry["style"]),
        flipped=frozenset(entry["flipped"]),
        axis_names={int(axis): of_type(str, name) for axis, name in entry["axis_names"]},
        axis_marks={
            int(axis): {name: float(value) for name, value in marks.items()}
            for axis, marks in entry.get("axis_marks", ())
        },
        hidden=frozenset((of_type(str, column), of_type(str, level)) for column, level in entry["hidden"]),
        moves=moves,
        wording={
            (of_type(str, figure), of_type(str, slot)): of_type(str, text) for figure, slot, text in entry["wording"]
        },
    )
