"""A sheet whose formulas place new rows on the axes, without the application."""

import numpy as np
from openpyxl.styles import PatternFill
from openpyxl.utils import get_column_letter

from acpgui.analysis.result import Result, Use
from acpgui.base.messages import tr
from acpgui.data.vocabulary import MOST_VARIABLES, Transform
from acpgui.writing.excel.sheets import Book
from acpgui.writing.records import Cell

_INPUT_ROWS, _EXAMPLES = 100, 3
_MOST_TRANSFORMED = 150  # a formula holds at most 8,192 characters
_FUNCTIONS = {Transform.NONE: "", Transform.LOG: "LN", Transform.SQRT: "SQRT"}


def add_scoring(book: Book, result: Result) -> str | None:
    """Returns the sheet's title; None when the axes are not weighted sums that a formula can write."""
    coefficients, centring = result.serving(Use.SCORING), result.serving(Use.CENTRING)
    if coefficients is None or centring is None:
        return None
    columns = [result.dataset.columns[position] for position in result.sample.active_columns]
    transforms = [column.recoding.transform for column in columns]
    plain = set(transforms) == {Transform.NONE}
    if Transform.RANK in transforms or len(columns) > (MOST_VARIABLES if plain else _MOST_TRANSFORMED):
        return None
    width = len(columns)
    axes, letters = list(map(str, coefficients.columns)), [get_column_letter(at + 2) for at in range(width)]
    page = book.page(
        tr("Scoring"), [20, *(min(30, max(11, len(column.title) + 2)) for column in columns), *[11] * len(axes)]
    )
    page.heading(
        tr("Type or paste new rows in the shaded cells. A row gets its coordinates once all its values are there.")
    )
    page.header(["", *(column.title for column in columns)])
    page.append([page.cell(tr("Mean")), *map(page.cell, centring.column("mean").tolist())])
    means = page.rows
    for title, line in zip(axes, coefficients.values.T.tolist(), strict=True):
        page.append([page.cell(title), *map(page.cell, line)])
    page.append([])
    page.header([tr("Individual"), *(column.name for column in columns), *axes])

    def span(row: object) -> str:
        return f"$B{row}:${letters[-1]}{row}"

    def formula(row: int, axis: int) -> str:
        line = means + 1 + axis
        terms = (
            f"({_FUNCTIONS[each]}({at}{row})-{at}${means})*{at}${line}"
            for at, each in zip(letters, transforms, strict=True)
        )
        total = f"SUMPRODUCT({span(row)}-{span(f'${means}')},{span(f'${line}')})" if plain else "+".join(terms)
        return f'=IF(COUNT({span(row)})<{width},"",{total})'

    first = result.sample.active_rows[:_INPUT_ROWS]
    values = np.array([column.numbers[first] for column in columns]).T
    complete = np.flatnonzero(~np.isnan(values).any(axis=1))[:_EXAMPLES]
    names = result.analysis.row_names(result.dataset, first[complete])
    examples: list[list[Cell]] = [[name, *line] for name, line in zip(names, values[complete].tolist(), strict=True)]
    shade = PatternFill("solid", fgColor="FFF8E1")
    examples += [[None] * (width + 1)] * (_INPUT_ROWS - len(examples))
    for line in examples:
        scores = [page.cell(number_format="0.000") for _ in axes]
        for axis, cell in enumerate(scores):
            cell.value = formula(page.rows + 1, axis)
        page.append([*(page.cell(value, fill=shade) for value in line), *scores])
    return page.title
