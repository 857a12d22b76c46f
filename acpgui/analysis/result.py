"""What an analysis found, with the tables, figures and sentences that its method declared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING

import numpy as np

from acpgui.analysis.analysis import Analysis
from acpgui.analysis.places import Slot, Topic, Turn
from acpgui.analysis.sample import Level, Sample
from acpgui.analysis.table import FLAG, DeclarationError, Frames, Table, TableKind, as_frame
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message, Text
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.notices import Notice
from acpgui.data.rows import Rows
from acpgui.figures.figure import Figure
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats, Integers, Mask

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "FLAG",
    "AxisPassage",
    "FigureKind",
    "Findings",
    "Passage",
    "Result",
    "Sample",
    "SelectionPassage",
    "Table",
    "Use",
    "as_frame",
]


@dataclass(frozen=True, eq=False, kw_only=True)
class FigureKind:
    """A figure that a result can give."""

    slot: Slot
    title: Message  # in menus
    build: Callable[["Result", Style], Figure]
    table: TableKind  # what it draws; it is left out of exports when that table is
    replaces: bool = False  # it takes the slot from the figure that another aid put there
    covers: Slot | None = None  # it shows all that this other figure does, so a report needs only one of them
    opening: Slot | None = None  # the panel that the window opens with it in


@dataclass(frozen=True, eq=False)
class Passage:
    """Sentences for one section of the commentary."""

    topic: Topic
    write: Callable[["Result", Style], Iterable[Message]]
    turn: int = Turn.MEANING


@dataclass(frozen=True, eq=False)
class AxisPassage:
    """Sentences for the section of each axis. `write` is given the axis."""

    write: Callable[["Result", int], Iterable[Message]]
    turn: int = Turn.MEANING


@dataclass(frozen=True, eq=False)
class SelectionPassage:
    """Sentences about the selected rows. `write` is given those rows and their profile."""

    write: Callable[["Result", Integers, Table], Iterable[Message]]
    turn: int = Turn.MEANING


AnyPassage = Passage | AxisPassage | SelectionPassage


class Use(Enum):
    """A job that shared code has for a table, whichever table the method names for it."""

    SPECTRUM = auto()  # a line for each axis, with the columns eigenvalue, percent and cumulative
    PATTERN = auto()  # the variables or the categories by axis, by which an axis is recognised after a refit
    SCORING = auto()  # the variables by axis: the coefficients that give a centred row's coordinates
    CENTRING = auto()  # a line for each variable, with the column mean


@dataclass(frozen=True, eq=False)
class Findings:
    """The statistics and doubts that take a moment to establish, and so come after the maps."""

    values: Mapping[str, float] = field(default_factory=dict)
    notices: Sequence[Notice] = ()
    remarks: Sequence[Message] = ()  # for the commentary's overview


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    dataset: Dataset
    analysis: Analysis
    sample: Sample
    title: Message
    description: Sequence[tuple[Message, Text]]  # exactly what was computed, line by line
    axis_names: Sequence[Message]
    shares: Floats | None  # the percent of inertia on each kept axis; None when the axes are not variances
    levels: Sequence[Level]  # the lines of the tables of active categories, then of supplementary ones
    signed: bool  # its axes can be flipped
    has_factors: bool  # its axes are read by their loadings, as rotated components and common factors are
    outputs: Mapping[str, Table]
    uses: Mapping[Use, TableKind]
    figures: Mapping[str, FigureKind]  # in the order of menus
    passages: Sequence[AnyPassage]  # in their turns
    chosen: Mapping[str, float]  # the options that were settled from the data
    notices: Sequence[Notice]
    find: Callable[[], Findings]
    project: Callable[[Rows], Floats]
    profile: Callable[[Mask], Table]  # what sets some of the dataset's rows apart
    rebuild: Callable[[Rows], Floats] | None  # rows as the kept axes give them back
    derived: Mapping[ColumnId, Column] = field(default_factory=dict)  # found by the analysis, such as clusters
    learned: Mapping[str, Mapping[str, Floats]] = field(default_factory=dict)  # trained models, by fingerprint
    flips: frozenset[int] = frozenset()
    described: Mask | None = None  # the rows that a script asked to have described

    def __repr__(self) -> str:
        return f"<Result: {self.title}, {len(self.sample.active_rows)} rows, {self.axes} axes>"

    @property
    def method(self) -> str:
        return self.analysis.method

    @property
    def axes(self) -> int:
        """How many axes are kept."""
        return len(self.axis_names)

    def table(self, kind: TableKind) -> Table:
        if kind.key not in self.outputs:
            raise DeclarationError(f"This result of {self.method} declares no table {kind.key}.")
        return self.outputs[kind.key]

    def get(self, kind: TableKind | None) -> Table | None:
        """For a table that not every result has, such as those of supplementary rows."""
        return None if kind is None else self.outputs.get(kind.key)

    def serving(self, use: Use) -> Table | None:
        return self.get(self.uses.get(use))

    def repeats(self, key: str) -> bool:
        """Whether a table would show a reader nothing new."""
        return self.outputs[key].kind.redundant

    @lazy
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        return Frames(self.outputs)

    @lazy
    def findings(self) -> Findings:
        return self.find()

    @property
    def values(self) -> dict[str, float]:
        return {**self.chosen, **self.findings.values}

    @property
    def all_notices(self) -> list[Notice]:
        return [*self.notices, *self.findings.notices]

    @property
    def notes(self) -> list[str]:
        return [str(notice.message) for notice in self.all_notices]

    def column(self, wanted: ColumnId | None) -> Column | None:
        """One of the dataset's columns, or one that the analysis found."""
        if wanted in self.dataset.by_id:
            return self.dataset.column(wanted)
        return self.derived.get(wanted or "")

    def flipped(self, axes: frozenset[int]) -> "Result":
        """The same result with some axes mirrored, in every table alike."""
        mirrored = sorted(axis for axis in axes if axis < self.axes)
        if not (mirrored and self.signed):
            return self
        signs = np.ones(self.axes)
        signs[mirrored] = -1

        def mirror(table: Table) -> Table:
            turn = table.mirror
            return table if turn is None else replace(table, compute=lambda: turn(table, signs))

        line = Message("Axes flipped by hand"), ", ".join(str(axis + 1) for axis in mirrored)
        return replace(
            self,
            outputs={key: mirror(table) for key, table in self.outputs.items()},
            project=lambda rows: self.project(rows) * signs,
            find=lambda: self.findings,
            flips=self.flips ^ frozenset(mirrored),
            description=[*self.description, line],
        )
