"""The axes that a method found, as numbers."""

from collections.abc import Callable
from dataclasses import dataclass

from acpgui.base.messages import Message
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.decomposition import Decomposition

# The coordinates of some rows and, where that has a meaning, their squared distances to the centre.
Placed = tuple[Floats, Floats | None]


@dataclass(frozen=True, eq=False)
class Spectrum:
    eigenvalues: Floats
    inertia: float  # what the percentages are of


@dataclass(frozen=True, eq=False, kw_only=True)
class Chance:
    """How the eigenvalues compare with those of unrelated variables."""

    simulated: Floats  # for each eigenvalue, what 95 % of such tables stay under
    limits: Floats  # what each must exceed to be advised
    count: int  # of the axes that are advised
    variables: int | None = None  # how many share the inertia, for the rules that need to know
    unseen_shape: bool = False  # no axis is advised, yet the rows plainly lie on a curve


def _dimension_name(axis: int) -> Message:
    return Message("Dim {number}", number=axis + 1)


@dataclass(frozen=True, kw_only=True)
class Nature:
    """How a method's axes are named and read."""

    name: Callable[[int], Message] = _dimension_name
    signed: bool = True  # an axis has two sides to describe, and may be flipped
    factors: bool = False  # they are read by their loadings, and have no order of merit
    common: bool = False  # they are common factors, and are called so
    curved: bool = False  # they are no linear function of the variables


@dataclass(frozen=True, eq=False, kw_only=True)
class Axes:
    """The k axes of n rows."""

    coordinates: Floats  # (n, k)
    project: Callable[[Columns], Placed]  # for other rows
    distances: Floats | None = None  # (n,) squared; None when the axes do not share out an inertia, NaN if indefinite
    spectrum: Spectrum | None = None
    shares: Floats | None = None  # (k,) in percent, when they are not the spectrum's
    linear: Decomposition | None = None  # when the axes are its own
    rebuild: Callable[[Floats], Floats] | None = None  # from (m, k) coordinates to (m, p) rows in their own units
    chance: Callable[[], Chance] | None = None  # it simulates when first called, so the map must not call it
    nature: Nature = Nature()

    @property
    def count(self) -> int:
        return self.coordinates.shape[1]

    @property
    def percents(self) -> Floats | None:
        """Of the inertia, on each axis; None when the axes are not variances."""
        if self.shares is not None or self.spectrum is None:
            return self.shares
        return 100 * self.spectrum.eigenvalues[: self.count] / self.spectrum.inertia
