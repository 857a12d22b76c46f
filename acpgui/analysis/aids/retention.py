"""How many axes to keep: the usual rules side by side, and one recommendation."""

from collections.abc import Callable
from functools import cache

import numpy as np

from acpgui.analysis.aids.basis import AXIS, WHOLE, Aid, Basis, Lines, listed_table
from acpgui.analysis.axis_rules import RULE_TITLES, Rule
from acpgui.analysis.result import Findings, Table
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats
from acpgui.stats.retention import broken_stick, chance_eigenvalues, elbow, leading_run

_DRAWS, _FEWEST_DRAWS = 200, 40
# In the units of `cost` below. Large tables need fewer draws, since their eigenvalues vary less.
_INSTANT, _QUICK = 6e7, 1.2e9


Chance = Callable[[], Floats]  # for each eigenvalue, the size that it must pass


def _cost(width: int, size: float) -> float:
    rank = min(width, size - 1)
    return width * rank * (rank + 200)


def _padded(values: Floats, count: int) -> Floats:
    return np.append(values, np.full(count, np.nan))[:count]


def chance_spectrum(eigenvalues: Floats, spreads: Floats, observed: Floats | None, size: float, seed: int) -> Chance:
    """Parallel analysis, for variables with these deviations.

    When the eigenvalues are not those of the `observed` correlations, as with filled cells, these meet chance instead.
    """

    @cache
    def simulate() -> Floats:
        draws = int(np.clip(_INSTANT // max(_cost(len(spreads), size), 1), _FEWEST_DRAWS, _DRAWS))
        limits = _padded(chance_eigenvalues(spreads, max(round(size), 2), draws, seed, checkpoint), len(eigenvalues))
        if observed is None:
            return limits
        own = _padded(np.linalg.eigvalsh(observed * np.outer(spreads, spreads))[::-1], len(eigenvalues))
        return limits * eigenvalues / np.where(own > 0, own, np.nan)

    return simulate


def linear_retention(basis: Basis, spreads: Floats) -> Aid:
    """`spreads` are the deviations of the variables as they were analysed."""

    @cache
    def chance() -> Floats:
        gappy = basis.table.sample.filled and basis.width <= MOST_VARIABLES
        observed, size = basis.evidence if gappy else (None, basis.table.size)
        return chance_spectrum(basis.spectrum.eigenvalues, spreads, observed, size, basis.settings["seed"])()

    return retention(basis, chance)


def retention(basis: Basis, chance: Chance | None = None) -> Aid:
    """Without a simulation of chance, only two rules apply."""
    eigenvalues, inertia, size = basis.spectrum.eigenvalues, basis.spectrum.inertia, basis.table.size
    rank = int(min(basis.width, size - 1))
    withheld = None if chance is None else basis.unless_slow(_cost(basis.width, size) * _FEWEST_DRAWS > _QUICK)

    def thresholds() -> Floats:
        assert chance is not None
        stick = _padded(inertia * broken_stick(max(rank, len(eigenvalues))), len(eigenvalues))
        return np.column_stack([eigenvalues, np.full(len(eigenvalues), inertia / max(rank, 1)), stick, chance()])

    def counts() -> Lines:
        reached = np.flatnonzero(eigenvalues.cumsum() >= 0.8 * inertia * (1 - 1e-12))
        found = {Rule.INERTIA: reached[0] + 1 if reached.size else np.nan, Rule.ELBOW: elbow(eigenvalues)}
        if chance is not None:
            rules = (Rule.KAISER, Rule.BROKEN_STICK, Rule.PARALLEL)
            found |= {
                rule: leading_run(eigenvalues, limits) for rule, limits in zip(rules, thresholds().T[1:], strict=True)
            }
        return [RULE_TITLES[rule] for rule in Rule], [[found.get(rule, np.nan)] for rule in Rule]

    tables = {
        "axes_rules": listed_table(
            Message("How many axes: rules"),
            Message("The number of axes that each rule keeps. Parallel analysis is the most reliable."),
            Message("Rule"),
            [(Message("axes"), WHOLE)],
            counts,
            withheld=withheld,
        )
    }
    if chance is not None:
        tables["axes_thresholds"] = Table(
            Message("How many axes: thresholds"),
            Message("What an eigenvalue must exceed: the mean, a stick broken at random, or 95 % of unrelated tables."),
            AXIS,
            [str(axis + 1) for axis in range(len(eigenvalues))],
            [Message("eigenvalue"), *(RULE_TITLES[rule] for rule in (Rule.KAISER, Rule.BROKEN_STICK, Rule.PARALLEL))],
            thresholds,
            withheld=withheld,
        )

    def findings() -> Findings:
        if withheld is not None:
            return Findings()
        advised = int(tables["axes_rules"].values[Rule.ELBOW if chance is None else Rule.PARALLEL, 0])
        doubt = Message(
            "No axis carries more inertia than unrelated variables would give. The maps may show only chance."
        )
        return Findings({"recommended_axes": advised}, [] if advised else [Notice(doubt, warning=True)])

    return Aid(tables, findings)
