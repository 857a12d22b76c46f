"""The levels of the active categorical variables on the axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.individuals import cos2_of
from acpgui.analysis.places import BADLY_SHOWN, SECOND_PANEL, Shelf, Slot
from acpgui.analysis.points import CATEGORY_CONTRIBUTIONS, CATEGORY_POINTS, CATEGORY_V_TESTS
from acpgui.analysis.result import AxisPassage, FigureKind, Passage, Result, Use
from acpgui.analysis.views.bars import ranking
from acpgui.analysis.views.categories import categories_map
from acpgui.analysis.views.phrases import POOR, badly_shown, heaviest_sides
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats, Integers, ratio
from acpgui.stats.association import CategoryPositions, category_positions, group_means

_MAP = FigureKind(
    slot=Slot(key="categories", menu=Shelf.OWN, report=Shelf.OWN, workbook=True),
    title=Message("Categories map"),
    build=categories_map,
    table=CATEGORY_POINTS.coordinates,
)
_CONTRIBUTION_BARS = ranking(
    CATEGORY_CONTRIBUTIONS, Message("Contributions of categories"), menu=Shelf.RANKINGS, percents=True
)


@dataclass(frozen=True, eq=False)
class LevelPlaces:
    """Where the levels of some categorical variables stand. Each array has a line for each level."""

    basis: Basis
    codes: Sequence[Integers]  # for each variable, each active row's level, with −1 for a gap
    dilation: Floats | None  # (k,) from a level's centre to its place, when the two differ, as in MCA

    @lazy
    def _positions(self) -> list[CategoryPositions]:
        return [category_positions(codes, self.basis.axes.coordinates, self.basis.counts) for codes in self.codes]

    def coordinates(self) -> Floats:
        centres = np.vstack([each.centres for each in self._positions])
        return centres if self.dilation is None else centres * self.dilation

    def cos2(self) -> Floats:
        basis, counts = self.basis, self.basis.counts
        if self.dilation is not None:  # an MCA's level lies the farther out, the rarer it is
            sizes = np.concatenate([np.bincount(codes + 1, counts)[1:] for codes in self.codes])
            return ratio(self.coordinates() ** 2, (counts.sum() / sizes[sizes > 0] - 1 - 1e-12)[:, None])
        # A category's centre is a row of means, whose whole distance the method gives.
        columns = basis.table.with_indicators()
        centres = [group_means(codes, columns, counts)[2] for codes in self.codes]
        return cos2_of(basis, basis.axes.project(np.vstack(centres).T), rounding=1e-20)

    def v_tests(self) -> Floats:
        return np.vstack([each.v_tests for each in self._positions])

    def eta2(self) -> Floats:
        """This one has a line for each variable."""
        return np.array([each.eta2 for each in self._positions])


def categories(basis: Basis, *, contributions: Floats, dilation: Floats | None = None) -> Aid:
    """`contributions` is (levels, k). With no numeric variable, the categories take the variables' part."""
    labels = [label for levels in basis.table.categories for label in levels.labels]
    places = LevelPlaces(basis, [levels.codes for levels in basis.table.categories], dilation)
    alone = basis.width == 0
    return Aid(
        tables=[
            basis.axis_table(CATEGORY_POINTS.coordinates, labels, places.coordinates),
            basis.axis_table(CATEGORY_POINTS.cos2, labels, places.cos2),
            basis.axis_table(CATEGORY_CONTRIBUTIONS, labels, contributions.view),
            basis.axis_table(CATEGORY_V_TESTS, labels, places.v_tests),
        ],
        uses={Use.PATTERN: CATEGORY_POINTS.coordinates} if alone else {},
        figures=[replace(_MAP, slot=SECOND_PANEL) if alone else _MAP, _CONTRIBUTION_BARS],
        passages=[AxisPassage(_heaviest), Passage(BADLY_SHOWN, _badly_shown)],
    )


def _heaviest(result: Result, axis: int) -> Iterator[Message]:
    contributions = result.table(CATEGORY_CONTRIBUTIONS).values[:, axis]
    return heaviest_sides(result.table(CATEGORY_POINTS.coordinates), contributions, axis)


def _badly_shown(result: Result, style: Style) -> Iterator[Message]:
    if which := badly_shown(result, style, CATEGORY_POINTS):
        yield Message("Categories with a cos² under {limit:.1f}: {names}.", limit=POOR, names=which)
