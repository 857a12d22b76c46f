"""The tables by which loadings are read: sorted by factor, with communalities, variances and reliabilities."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.basis import VARIABLE, WHOLE, Aid, Basis
from acpgui.analysis.result import FLAG, Findings, Table
from acpgui.base.lazy import LazyNames
from acpgui.base.messages import Message, Plural, names
from acpgui.data.vocabulary import MOST_VARIABLES, SALIENT
from acpgui.stats.adequacy import pairwise_correlations
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.factors import cronbach_alpha
from acpgui.stats.rotation import Factors

_FACTOR = Message("Factor")


def loading_tables(basis: Basis, factors: Factors) -> Aid:
    pattern, titles, axes, kept = factors.pattern, basis.table.titles, basis.axis_names, basis.kept
    sizes, communalities = np.abs(pattern), factors.communalities
    homes = np.where(sizes.max(axis=1) >= SALIENT, sizes.argmax(axis=1), kept)
    order, crossed = np.lexsort((-sizes.max(axis=1), homes)), np.count_nonzero(sizes >= SALIENT, axis=1) > 1
    percents = 100 * factors.variances / basis.width
    scales = [np.flatnonzero(homes == axis) for axis in range(kept)]
    tables = {
        "sorted_loadings": Table(
            Message("Loadings, sorted"),
            Message(
                "Each variable under the factor it loads most. Values under 0.3 are dimmed; two above that are flagged."
            ),
            VARIABLE,
            [titles[at] for at in order.tolist()],
            [*axes, Message("communality"), Message("cross-loading")],
            lambda: np.column_stack([pattern, communalities, np.where(crossed, 1, np.nan)])[order],
            lambda values, signs: values * np.append(signs, [1, 1]),
            formats=[".3f"] * (kept + 1) + [FLAG],
            faint=[SALIENT] * kept + [0, 0],
        ),
        "communalities": Table(
            Message("Communalities"),
            Message("The share of each variable's variance that the factors account for, and the share left."),
            VARIABLE,
            titles,
            [Message("communality"), Message("uniqueness")],
            lambda: np.column_stack([communalities, 1 - communalities]),
        ),
        "factor_variance": Table(
            Message("Variance by factor"),
            Message("The variance that each factor accounts for once rotated, and its share of the whole."),
            _FACTOR,
            LazyNames(axes.copy),
            [Message("variance"), Message("percent"), Message("cumulative percent")],
            lambda: np.column_stack([factors.variances, percents, percents.cumsum()]),
            formats=[".3f", ".2f", ".2f"],
            lists_axes=True,
        ),
    }
    if not np.array_equal(factors.correlations, np.eye(kept)):
        tables["factor_correlations"] = Table(
            Message("Correlations between factors"),
            Message("Those of the model. Estimated scores correlate a little differently."),
            _FACTOR,
            LazyNames(axes.copy),
            axes,
            factors.correlations.view,
            lambda values, signs: values * np.outer(signs, signs),
            lists_axes=True,
        )
    if basis.width <= MOST_VARIABLES:
        tables["reliability"] = Table(
            Message("Cronbach's α"),
            Message(
                "For the variables that load most on each factor, by 0.3 or more. Those of the other sign are reversed."
            ),
            _FACTOR,
            LazyNames(axes.copy),
            [Message("variables"), Message("reversed"), "α", Message("standardised α")],
            lambda: np.array([_reliability(basis, items, pattern[items, axis]) for axis, items in enumerate(scales)]),
            formats=[WHOLE, WHOLE, ".3f", ".3f"],
            lists_axes=True,
        )

    def remarks() -> Iterator[Message]:
        yield Message("Together, the factors account for {percent:.1f} % of the variance.", percent=percents.sum())
        if crossed.any():
            yield Message(
                "Loading on several factors: {columns}.",
                columns=names(titles[at] for at in np.flatnonzero(crossed).tolist()),
            )
        if (loose := np.flatnonzero(homes == kept)).size:
            yield Message("Loading on no factor: {columns}.", columns=names(titles[at] for at in loose.tolist()))

    def scale(axis: int) -> Message:
        count, turned, raw, standardised = tables["reliability"].values[axis]
        alpha, items = standardised if np.isnan(raw) else raw, scales[axis]
        if count < 3:
            return Plural(
                "It rests on {count} variable, which is too few to trust it.",
                "It rests on {count} variables, which is too few to trust it.",
                int(count),
            )
        fields = {"items": names(titles[at] for at in order.tolist() if homes[at] == axis), "alpha": alpha}
        if not turned:
            return Message("As a scale, {items} have a Cronbach's α of {alpha:.2f}.", **fields)
        others = names(titles[at] for at in items[_keys(pattern[items, axis]) < 0].tolist())
        return Message(
            "As a scale, {items} have a Cronbach's α of {alpha:.2f}, with {others} reversed.", **fields, others=others
        )

    def findings() -> Findings:
        by_axis = {axis: scale(axis) for axis in range(kept) if "reliability" in tables}
        return Findings(remarks=list(remarks()), axis_remarks=by_axis)

    return Aid(leading=tables, findings=findings)


def _keys(loadings: Floats) -> Floats:
    """1 for the items that go the way most do, and −1 for the others."""
    signs = np.sign(loadings)
    return signs * (np.sign(signs.sum()) or np.sign(loadings.sum()) or 1)


def _reliability(basis: Basis, items: Integers, loadings: Floats) -> list[float]:
    table, keys = basis.table, _keys(loadings)
    if len(items) < 2:
        return [len(items), 0, np.nan, np.nan]
    if len(table.sample.weights):
        observed, weights = np.array([table.observed(rank) for rank in items.tolist()]), table.sample.weights
        correlations, shares = pairwise_correlations(observed, weights)[0], ~np.isnan(observed) * weights
        centred = np.nan_to_num(observed - np.average(np.nan_to_num(observed), 1, shares)[:, None])
        deviations = np.sqrt(np.average(centred**2, 1, shares))
    else:
        correlations, deviations = basis.evidence[0][np.ix_(items, items)], np.full(len(items), np.nan)
    alphas = (cronbach_alpha(correlations * np.outer(each, each)) for each in (keys * deviations, keys))
    return [len(items), int((keys < 0).sum()), *alphas]
