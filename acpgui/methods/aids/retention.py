"""How many axes to keep: the usual rules side by side, and one recommendation."""

from functools import cache

import numpy as np

from acpgui.methods.aids.basis import AXIS, MOST_VARIABLES, WHOLE, Aid, Basis, Lines, listed_table
from acpgui.model.messages import Message
from acpgui.model.notices import Notice
from acpgui.model.progress import checkpoint
from acpgui.model.result import Findings, Table
from acpgui.model.vocabulary import RULE_TITLES, Rule
from acpgui.stats.arrays import Floats
from acpgui.stats.retention import broken_stick, chance_eigenvalues, elbow, leading_run

_DRAWS, _FEWEST_DRAWS = 200, 40
# In the units of `cost` below. Large tables need fewer draws, since their eigenvalues vary less.
_INSTANT, _QUICK = 6e7, 1.2e9


def retention(basis: Basis, spreads: Floats | None = None) -> Aid:
    """`spreads` are the deviations of the variables as a linear method analysed them; others have only two rules."""
    eigenvalues, inertia, size = basis.spectrum.eigenvalues, basis.spectrum.inertia, basis.table.size
    rank = int(min(basis.width, size - 1))
    cost = basis.width * rank * (rank + 200)
    withheld = None if spreads is None else basis.unless_slow(cost * _FEWEST_DRAWS > _QUICK)

    def padded(values: Floats) -> Floats:
        return np.append(values, np.full(len(eigenvalues), np.nan))[: len(eigenvalues)]

    @cache
    def chance() -> Floats:
        assert spreads is not None
        draws, seed = int(np.clip(_INSTANT // cost, _FEWEST_DRAWS, _DRAWS)), basis.settings["seed"]
        if not basis.table.sample.filled or basis.width > MOST_VARIABLES:
            return padded(chance_eigenvalues(spreads, max(round(size), 2), draws, seed, checkpoint))
        # Filled cells change the eigenvalues, so chance is set against those of the observed correlations.
        correlations, observed_size = basis.evidence
        observed = padded(np.linalg.eigvalsh(correlations * np.outer(spreads, spreads))[::-1])
        thresholds = padded(chance_eigenvalues(spreads, max(round(observed_size), 2), draws, seed, checkpoint))
        return thresholds * eigenvalues / np.where(observed > 0, observed, np.nan)

    def thresholds() -> Floats:
        stick = padded(inertia * broken_stick(max(rank, len(eigenvalues))))
        return np.column_stack([eigenvalues, np.full(len(eigenvalues), inertia / max(rank, 1)), stick, chance()])

    def counts() -> Lines:
        reached = np.flatnonzero(eigenvalues.cumsum() >= 0.8 * inertia * (1 - 1e-12))
        found = {Rule.INERTIA: reached[0] + 1 if reached.size else np.nan, Rule.ELBOW: elbow(eigenvalues)}
        if spreads is not None:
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
    if spreads is not None:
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
        advised = int(tables["axes_rules"].values[Rule.ELBOW if spreads is None else Rule.PARALLEL, 0])
        doubt = Message(
            "No axis carries more inertia than unrelated variables would give. The maps may show only chance."
        )
        return Findings({"recommended_axes": advised}, [] if advised else [Notice(doubt, warning=True)])

    return Aid(tables, findings)
