"""From a dataset and its roles to the complete numeric table that a method fits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.advice import advice, better_method
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.levels import Levels
from acpgui.analysis.sample import Sample
from acpgui.analysis.weights import individuals_of, shares_of, weights_notice
from acpgui.base.errors import InputError
from acpgui.base.messages import Joined, Message, Plural, names
from acpgui.base.options import Settings
from acpgui.data.dataset import Dataset
from acpgui.data.matrices import matrix_columns
from acpgui.data.notices import Notice
from acpgui.data.transforms import Transformer, transformer
from acpgui.data.vocabulary import Kind, Role, RowRole, Transform
from acpgui.stats.arrays import Columns, Floats, Integers, Mask
from acpgui.stats.constants import is_constant, plainly_differ

_HEAVIEST = 1e12  # a weight, over the sum of the others
_MOST_INDIVIDUALS = 1e15
_SHORT_COLUMN = 4096
_NO_ROWS: Integers = np.arange(0)


class Preparation:
    """Narrows down the rows and columns step by step, and keeps a notice for each step."""

    def __init__(self, dataset: Dataset, analysis: Analysis, fewest: int = 2) -> None:
        self.dataset, self.analysis, self.fewest = dataset, analysis, fewest
        self.rows: Integers = np.flatnonzero(analysis.row_roles == RowRole.ACTIVE)
        self.supplementary_rows: Integers = np.flatnonzero(analysis.row_roles == RowRole.SUPPLEMENTARY)
        self.active = analysis.columns(Role.ACTIVE)
        self.notices: list[Notice] = []
        if matrix_columns(dataset):
            raise InputError(Message("This table is a correlation matrix. Only PCA and factor analysis can use one."))

    def numbers(self, position: int) -> Floats:
        numbers = self.dataset.columns[position].numbers
        return numbers if len(self.rows) == len(numbers) else numbers[self.rows]

    def gaps(self, position: int) -> Mask:
        column = self.dataset.columns[position]
        return np.isnan(self.numbers(position)) if column.kind is Kind.NUMERIC else column.values[self.rows] < 0

    def row_list(self, rows: Integers) -> Message:
        return names(self.analysis.row_names(self.dataset, rows[:8]), len(rows))

    def column_list(self, positions: Sequence[int]) -> Message:
        return names(self.dataset.columns[position].name for position in positions)

    def gappy(self) -> list[int]:
        return sorted(set(self.dataset.gappy).intersection(self.active)) if self.dataset.gappy else []

    def drop_columns(self, dropped: Sequence[int], why: Message) -> None:
        if dropped:
            gone = set(dropped)
            self.active = [position for position in self.active if position not in gone]
            self.notices.append(Notice(why, warning=True))

    def drop_rows(self, dropped: Mask, why: Message) -> None:
        if dropped.any():
            self.rows = self.rows[~dropped]
            self.notices.append(Notice(why, warning=True))

    def check_weights(self, position: int, weights_as: str) -> None:
        weights = self.numbers(position)
        if not (weights >= 0).all():
            raise InputError(
                Message(
                    "The weight in {column} is negative or missing for {rows}.",
                    column=self.column_list([position]),
                    rows=self.row_list(self.rows[~(weights >= 0)]),
                )
            )
        weightless = self.rows[weights == 0]
        self.supplementary_rows = np.union1d(self.supplementary_rows, weightless)
        why = Message("Rows of weight zero are treated as supplementary: {rows}.", rows=self.row_list(weightless))
        self.drop_rows(weights == 0, why)
        if len(self.rows) > 1:
            self._require_usable_weights(position, weights_as)

    def _require_usable_weights(self, position: int, weights_as: str) -> None:
        weights = self.numbers(position)
        heaviest = int(weights.argmax())
        crushes = np.delete(shares_of(weights), heaviest).sum() < 1 / _HEAVIEST
        if crushes or (weights_as == "counts" and weights[heaviest] > _MOST_INDIVIDUALS):
            raise InputError(
                Message(
                    "The weight in {column} is too large for {rows}: {value:.3g}. Correct it, or exclude the row.",
                    column=self.column_list([position]),
                    rows=self.row_list(self.rows[[heaviest]]),
                    value=float(weights[heaviest]),
                )
            )

    def set_aside_gaps(self, drop: bool) -> None:
        empty = [position for position in self.gappy() if self.gaps(position).sum() > len(self.rows) / 2]
        why = Plural(
            "{count:,} column is more than half empty and was set aside: {columns}.",
            "{count:,} columns are more than half empty and were set aside: {columns}.",
            len(empty),
            columns=self.column_list(empty),
        )
        self.drop_columns(empty, why)
        if not self.gappy():
            return
        gaps = np.zeros(len(self.rows), dtype=np.int32)
        for position in self.gappy():
            gaps += self.gaps(position)
        dropped = gaps > (0 if drop else len(self.active) / 2)
        count, rows = int(dropped.sum()), self.row_list(self.rows[dropped])
        if drop:
            why = Plural(
                "{count:,} row has missing values and was dropped: {rows}.",
                "{count:,} rows have missing values and were dropped: {rows}.",
                count,
                rows=rows,
            )
        else:
            why = Plural(
                "{count:,} row is more than half empty and was set aside: {rows}.",
                "{count:,} rows are more than half empty and were set aside: {rows}.",
                count,
                rows=rows,
            )
        self.drop_rows(dropped, why)

    def require_enough(self) -> None:
        if len(self.active) < self.fewest and Kind.CATEGORICAL in self.analysis.takes:
            problem = Message(
                "This analysis needs at least 2 active variables of its types that vary, and has {found}.",
                found=len(self.active),
            )
        elif len(self.active) < self.fewest:
            problem = Plural(
                "This analysis needs at least {count} active numeric variable that varies, and has {found}.",
                "This analysis needs at least {count} active numeric variables that vary, and has {found}.",
                self.fewest,
                found=len(self.active),
            )
        elif len(self.rows) < 2:
            problem = Message("An analysis needs at least 2 active rows, and has {count}.", count=len(self.rows))
        else:
            return
        notices = [*self.notices, *better_method(self.dataset, self.analysis)]
        raise InputError(Joined(" ", [problem, *(notice.message for notice in notices)]))

    def take_categories(self, weights: Floats) -> dict[int, Levels]:
        """Those of the active variables that are analysed as levels, unless they have only one."""
        found, columns = {}, self.dataset.columns
        for position in self.active if Kind.CATEGORICAL in self.analysis.takes else ():
            numeric = columns[position].kind is Kind.NUMERIC
            if numeric and Kind.NUMERIC in self.analysis.takes:
                continue
            if numeric and not columns[position].holds_codes:
                raise InputError(
                    Message(
                        "{column} holds measurements. Make it supplementary, or analyse mixed data (famd).",
                        column=self.column_list([position]),
                    )
                )
            found[position] = Levels.of(columns[position], self.rows, weights)
        return found

    def sample(self, weights: Floats, categories: Sequence[int] = ()) -> Sample:
        columns, supplementary = self.dataset.columns, self.analysis.columns(Role.SUPPLEMENTARY)
        return Sample(
            active_rows=self.rows,
            supplementary_rows=self.supplementary_rows,
            active_columns=[position for position in self.active if position not in categories]
            if categories
            else self.active,
            supplementary_variables=[position for position in supplementary if columns[position].kind is Kind.NUMERIC],
            supplementary_categories=[
                position for position in supplementary if columns[position].kind is not Kind.NUMERIC
            ],
            weights=weights,
            active_categories=categories,
        )

    def report_zeroed(self, zeroed: dict[int, int]) -> None:
        if zeroed:
            message = Plural(
                "{count:,} missing cell was filled with zero, in {columns}.",
                "{count:,} missing cells were filled with zero, in {columns}.",
                sum(zeroed.values()),
                columns=self.column_list(list(zeroed)),
            )
            self.notices.append(Notice(message, warning=True))

    def report_supplementary_gaps(self, positions: Sequence[int]) -> None:
        incomplete = np.zeros(len(self.supplementary_rows), dtype=bool)
        for position in set(self.gappy()).intersection(positions):
            incomplete |= np.isnan(self.dataset.columns[position].numbers[self.supplementary_rows])
        if incomplete.any():
            rows = self.row_list(self.supplementary_rows[incomplete])
            note = Message("Supplementary rows whose gaps were filled before projection: {rows}.", rows=rows)
            self.notices.append(Notice(note, warning=True))


@dataclass(eq=False)
class _Numbers:
    columns: Columns
    constant: list[int] = field(default_factory=list)  # positions in the dataset, as in `zeroed`
    zeroed: dict[int, int] = field(default_factory=dict)
    transformers: dict[int, Transformer] = field(default_factory=dict)  # by rank among the columns, as in `gaps`
    gaps: dict[int, Integers] = field(default_factory=dict)


def _lines(work: Preparation, positions: list[int]) -> Columns:
    """These columns on the active rows."""
    dataset, whole = work.dataset, len(work.rows) == len(work.dataset)
    if whole and dataset.block is not None and len(positions) == len(dataset.block):
        return dataset.block
    numbers = (dataset.columns[position].numbers for position in positions)
    lines = list(numbers) if whole else [line[work.rows] for line in numbers]
    # Short columns are cheaper to copy into one array than to visit one by one.
    return np.array(lines).reshape(len(lines), len(work.rows)) if len(work.rows) <= _SHORT_COLUMN else lines


def _numeric_columns(work: Preparation, positions: list[int], weights: Floats, with_zero: bool) -> _Numbers:
    """Transformed, without the constant ones, and with each gap at zero or at its column's mean."""
    lines: Any = _lines(work, positions)
    stacked = isinstance(lines, np.ndarray)
    first, last = (lines[:, [0, -1]] if stacked else np.reshape([line[[0, -1]] for line in lines], (-1, 2))).T
    plain = plainly_differ(first, last)
    if unusual := [*work.dataset.gappy, *work.dataset.recoded]:
        plain &= ~np.isin(positions, unusual)
    found, varying = _Numbers(lines), np.ones(len(positions), dtype=bool)
    for rank in np.flatnonzero(~plain).tolist():
        column, numbers, place = work.dataset.columns[positions[rank]], lines[rank], rank - len(found.constant)
        gaps = np.flatnonzero(np.isnan(numbers)) if column.missing else _NO_ROWS
        numbers = np.nan_to_num(numbers) if len(gaps) and with_zero else numbers
        if is_constant(numbers):
            found.constant.append(positions[rank])
            varying[rank] = False
            continue
        if column.recoding.transform is not Transform.NONE:
            found.transformers[place] = transformer(column, numbers)
            numbers = found.transformers[place](numbers)
        if len(gaps) and with_zero:
            found.zeroed[positions[rank]] = len(gaps)
        elif len(gaps):
            found.gaps[place] = gaps
            numbers = np.nan_to_num(numbers, nan=np.nansum(numbers * weights) / (1 - weights[gaps].sum()))
        if len(gaps) or place in found.transformers:
            lines[rank] = numbers
    if found.constant:
        found.columns = lines[varying] if stacked else list(compress(lines, varying))
    return found


def prepare(dataset: Dataset, analysis: Analysis, settings: Settings, fewest: int = 2) -> ActiveTable:
    missing, weights_as = settings["missing"], settings["weights_as"]
    work, with_zero = Preparation(dataset, analysis, fewest), missing == "zero"
    work.require_enough()
    weight_columns = analysis.columns(Role.WEIGHT)
    for position in weight_columns:
        work.check_weights(position, weights_as)
    if not with_zero:
        work.set_aside_gaps(drop=missing == "drop")
    work.require_enough()

    given = work.numbers(weight_columns[0]) if weight_columns else None
    weights = np.full(len(work.rows), 1 / len(work.rows)) if given is None else shares_of(given)
    categories = work.take_categories(weights)
    numbers = [at for at in work.active if at not in categories] if categories else work.active
    found = _numeric_columns(work, numbers, weights, with_zero)
    constant = sorted([*found.constant, *(at for at, levels in categories.items() if len(levels.titles) < 2)])
    categories = {at: levels for at, levels in categories.items() if len(levels.titles) > 1}
    why = Plural(
        "{count:,} column is constant and was set aside: {columns}.",
        "{count:,} columns are constant and were set aside: {columns}.",
        len(constant),
        columns=work.column_list(constant),
    )
    work.drop_columns(constant, why)
    work.require_enough()
    sample = work.sample(weights, list(categories))
    work.report_zeroed(found.zeroed)
    work.report_supplementary_gaps(sample.active_columns)
    numeric = [dataset.columns[position] for position in sample.active_columns]
    column_weights = None
    if not analysis.column_weights.keys().isdisjoint(sample.active_columns):
        column_weights = np.array([analysis.column_weights.get(position, 1.0) for position in sample.active_columns])
    plain_names = [column.name for column in numeric]
    if given is not None:
        work.notices.append(weights_notice(given, weights_as, analysis.method, dataset.columns[weight_columns[0]].name))
    return ActiveTable(
        sample=sample,
        ids=[column.id for column in numeric],
        names=plain_names,
        titles=[column.title for column in numeric] if dataset.recoded else plain_names,
        columns=found.columns,
        counts=None if given is None else individuals_of(given, weights_as),
        transformers=found.transformers,
        fill_with_zero=with_zero,
        notices=[*advice(dataset, analysis.roles, Kind.NUMERIC in analysis.takes), *work.notices],
        column_weights=column_weights,
        gaps=found.gaps,
        categories=list(categories.values()),
    )


def supplementary_numbers(dataset: Dataset, position: int, rows: Integers) -> Floats:
    """A supplementary variable on the active rows, transformed but with its gaps."""
    column = dataset.columns[position]
    numbers = column.numbers[rows]
    return transformer(column, numbers)(numbers)
