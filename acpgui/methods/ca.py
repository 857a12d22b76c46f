"""Correspondence analysis: a PCA of the rows' profiles, weighted by their totals, with the χ² distance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import chi2_test
from acpgui.analysis.aids.basis import ROW, TOO_WIDE, VARIABLE, Aid, Basis
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.method import Family, Fit, Method, Spectrum, Variant, Watch
from acpgui.analysis.options import AXES, CLUSTERS, MISSING, SEED, THOROUGH
from acpgui.analysis.preparation import Preparation
from acpgui.analysis.result import Findings, Table
from acpgui.analysis.scaling import LINEAR_SIGNS
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Settings
from acpgui.base.progress import Tick, stage
from acpgui.base.text import plain_number
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Reassign, Remedy
from acpgui.data.vocabulary import MOST_VARIABLES, Role, Transform
from acpgui.stats.arrays import Floats, Integers, ratio
from acpgui.stats.decomposition import decompose
from acpgui.stats.significance import chi2_p

_LARGEST_COUNT = 1e100
_QUICK_CELLS = 50_000


def _counts(dataset: Dataset, positions: Sequence[int], rows: Integers) -> Floats:
    """(p, n), with zero for a blank. A cell that cannot be a count is refused by its address."""
    counts = np.array([dataset.columns[position].numbers[rows] for position in positions]).reshape(
        len(positions), len(rows)
    )
    faulty = (counts < 0) | (counts > _LARGEST_COUNT)
    for line, position in zip(faulty, positions, strict=True):
        if dataset.columns[position].unread:
            line |= np.isin(rows, list(dataset.columns[position].unread))
    for rank, at in np.argwhere(faulty)[:1].tolist():
        column, row = dataset.columns[positions[rank]], int(rows[at])
        raise InputError(
            Message(
                "Correspondence analysis needs counts of 0 or more, but {address} in {column} holds {value}.",
                address=dataset.address(row, positions[rank]),
                column=quoted(column.name),
                value=quoted(column.text(row) or plain_number(counts[rank, at])),
            )
        )
    return np.nan_to_num(counts)


def _without_margins(work: Preparation, counts: Floats) -> Floats:
    """A row and a column that are both exact sums of the others are margins, whatever their names."""
    rows, columns = (
        np.isclose(2 * lines, lines.sum(axis=0), rtol=1e-9).all(axis=1) & (len(lines) > 2) & lines.any()
        for lines in (counts.T, counts)
    )
    margin = [position for position, is_sum in zip(work.active, columns, strict=True) if is_sum]
    if rows.sum() == columns.sum() == 1:
        work.drop_rows(rows, Message("Left out as a margin: the row {rows}.", rows=work.row_list(work.rows[rows])))
        work.drop_columns(
            margin, Message("Left out as a margin: the column {columns}.", columns=work.column_list(margin))
        )
        return counts[~columns][:, ~rows]
    if rows.any() or margin:
        message = Message(
            "{name} is the exact sum of the others, but is analysed with them. If it is a margin, exclude it.",
            name=work.column_list(margin) if margin else work.row_list(work.rows[rows]),
        )
        remedy = Remedy(Message("Make supplementary"), Reassign(work.dataset.ids_of(margin), Role.SUPPLEMENTARY))
        work.notices.append(Notice(message, remedy if margin else None, warning=True))
    return counts


def _row_codes(work: Preparation, counts: Floats) -> Iterator[Notice]:
    if work.active[:1] == [0] and len(counts[0]) > 2 and (np.diff(counts[0]) > 0).all():
        message = Message(
            "{column} rises on every row, as codes for the rows do, but is analysed as counts.",
            column=work.column_list([0]),
        )
        yield Notice(
            message,
            Remedy(Message("Use it as the label"), Reassign(work.dataset.ids_of([0]), Role.LABEL)),
            warning=True,
        )


def _prepare(dataset: Dataset, analysis: Analysis, settings: Settings, _tick: Tick) -> ActiveTable:
    work = Preparation(dataset, analysis)
    work.require_enough()
    transformed = {at for at in dataset.recoded if dataset.columns[at].recoding.transform is not Transform.NONE}
    if altered := [at for at in work.active if at in transformed or at in analysis.column_weights]:
        raise InputError(
            Message(
                "Correspondence analysis takes counts as they are. Remove the transform or the weight of {columns}.",
                columns=work.column_list(altered),
            )
        )
    for position in analysis.columns(Role.WEIGHT):
        work.check_weights(position)
    if settings["missing"] == "drop":
        work.set_aside_gaps(drop=True)
    work.report_zeroed({at: count for at in work.gappy() if (count := int(work.gaps(at).sum()))})
    counts = _without_margins(work, _counts(dataset, work.active, work.rows))
    work.notices += _row_codes(work, counts)
    filled_columns, filled_rows = counts.sum(axis=1) > 0, counts.sum(axis=0) > 0
    empty = [at for at, filled in zip(work.active, filled_columns, strict=True) if not filled]
    work.drop_columns(
        empty, Message("Columns that hold no count were set aside: {columns}.", columns=work.column_list(empty))
    )
    unplaced = ~_counts(dataset, work.active, work.supplementary_rows).any(axis=0)
    rows = work.row_list(np.append(work.rows[~filled_rows], work.supplementary_rows[unplaced]))
    if unplaced.any() or not filled_rows.all():
        work.notices.append(Notice(Message("Rows that hold no count were set aside: {rows}.", rows=rows), warning=True))
    work.rows, work.supplementary_rows = work.rows[filled_rows], work.supplementary_rows[~unplaced]
    work.require_enough()
    counts = counts[filled_columns][:, filled_rows]
    totals = counts.sum(axis=0)
    profiles, totals = (
        counts / totals,
        totals * np.prod([work.numbers(at) for at in analysis.columns(Role.WEIGHT)], axis=0),
    )
    titles = [dataset.columns[position].name for position in work.active]
    return ActiveTable(
        work.sample(totals / totals.sum()),
        dataset.ids_of(work.active),
        titles,
        titles,
        profiles,
        counts=totals / totals.mean(),  # in tests on rows, each counts for one on average
        fill_with_zero=True,
        notices=work.notices,
        as_profiles=True,
        chosen={"total": float(totals.sum())},
    )


def _fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    profiles, weights = np.asarray(table.columns), table.sample.weights
    masses = profiles @ weights
    axes = decompose(
        profiles,
        settings["axes"],
        standardise=False,
        row_weights=weights,
        column_weights=1 / masses,
        constants=True,
        tick=stage(watch.tick, 0, 0.6),
    )
    if not axes.eigenvalues[0] > 1e-20:
        raise InputError(Message("All the rows have the same profile, so there is nothing to map."))
    coordinates = axes.vectors * np.sqrt(axes.eigenvalues[: axes.vectors.shape[1]] / masses[:, None])
    distances = (axes.deviations / masses) ** 2
    return Fit(
        *axes.project(profiles, stage(watch.tick, 0.6, 1)),
        axes.project,
        conventions=[
            (Message("Distance"), Message("χ², between profiles. Rows and columns are weighted by their totals.")),
            (Message("Map"), Message("Symmetric: rows and columns both have principal coordinates.")),
            LINEAR_SIGNS,
        ],
        spectrum=Spectrum(axes.eigenvalues, float(axes.eigenvalues.sum())),
        tables={
            "column_coordinates": coordinates,
            "column_cos2": np.minimum(ratio(coordinates**2, np.where(distances > 1e-24, distances, 0)[:, None]), 1),
            "column_contributions": 100 * axes.vectors**2,
        },
        aids=[partial(_independence, masses=masses, distances=distances), clusters, retention],
        linear=axes,
        place_columns=partial(_place_columns, table),
    )


def _place_columns(table: ActiveTable, basis: Basis) -> dict[str, Floats]:
    """A supplementary column of counts stands at the mean of the rows it is spread over, over √eigenvalue."""
    sample, weights = table.sample, table.sample.weights
    counts = np.array([basis.dataset.columns[at].numbers[sample.active_rows] for at in sample.supplementary_variables])
    for position in basis.analysis.columns(Role.WEIGHT):
        counts *= basis.dataset.columns[position].numbers[sample.active_rows]
    counts = np.nan_to_num(counts)
    profiles = ratio(counts, np.where((counts < 0).any(axis=1), 0, counts.sum(axis=1))[:, None])
    coordinates = profiles @ basis.fit.coordinates / np.sqrt(basis.spectrum.eigenvalues[: basis.kept])
    distances = (profiles - weights) ** 2 @ (1 / weights)
    return {
        "supplementary_column_coordinates": coordinates,
        "supplementary_column_cos2": ratio(coordinates**2, np.where(distances > 1e-24, distances, 0)[:, None]),
    }


def _independence(basis: Basis, masses: Floats, distances: Floats) -> Aid:
    table, weights, inertia = basis.table, basis.table.sample.weights, basis.spectrum.inertia
    total, freedom = table.chosen["total"], (len(weights) - 1) * (basis.width - 1)
    row_distances = basis.fit.distances
    assert row_distances is not None
    withheld = (
        TOO_WIDE if basis.width > MOST_VARIABLES else basis.unless_slow(len(weights) * basis.width > _QUICK_CELLS)
    )
    explanation = Message("Each one's share of the total count, and of the inertia.")
    headings = [Message("mass (%)"), Message("inertia (%)")]
    tables = {
        "row_masses": Table(
            Message("Rows: masses"),
            explanation,
            ROW,
            basis.row_names(),
            headings,
            lambda: 100 * np.column_stack([weights, weights * row_distances / inertia]),
            decimals=2,
        ),
        "column_masses": Table(
            Message("Columns: masses"),
            explanation,
            VARIABLE,
            table.titles,
            headings,
            lambda: 100 * np.column_stack([masses, masses * distances / inertia]),
            decimals=2,
        ),
        "chi2_residuals": Table(
            Message("Departures from independence"),
            Message("(observed − expected) / √expected. Beyond ±2, a cell is fuller or emptier than chance allows."),
            ROW,
            basis.row_names(),
            table.titles,
            lambda: (np.asarray(table.columns).T - masses) * np.sqrt(total * weights[:, None] / masses),
            withheld=withheld,
            decimals=2,
            faint=[2] * basis.width,
        ),
    }

    def findings() -> Findings:
        p_value, notices = float(chi2_p(total * inertia, freedom)), []
        scarce = np.searchsorted(np.sort(weights), 5 / (total * masses)).sum() / (len(weights) * basis.width)
        if any(
            (np.nan_to_num(basis.dataset.columns[at].numbers[table.sample.active_rows]) % 1).any()
            for at in table.sample.active_columns
        ):
            notices.append(Notice(Message("Some cells are not whole numbers. The χ² test holds only for true counts.")))
        elif scarce > 0.2:
            message = Message(
                "{share:.0f} % of the expected counts are under 5, so the χ² test is only a rough guide.",
                share=100 * scarce,
            )
            notices.append(Notice(message))
        test = chi2_test(total * inertia, freedom, p_value)
        remark = Message("Rows and columns are not independent ({test}).", test=test)
        if p_value >= 0.05:
            remark = Message(
                "Rows and columns may be independent, and the map may show only chance ({test}).", test=test
            )
            notices.append(Notice(remark, warning=True))
        values = {"chi2": total * inertia, "df": freedom, "p_value": p_value, "inertia": inertia}
        return Findings(values, notices, [remark])

    return Aid(tables, findings)


METHOD = Method(
    "ca",
    (Variant(Message("Correspondence analysis"), Message("CA: for a table of counts, such as words by texts.")),),
    (
        AXES,
        replace(
            MISSING,
            explanation=Message("A blank cell is a count of zero, unless its row is dropped."),
            default="zero",
            choices={key: MISSING.choices[key] for key in ("zero", "drop")},
        ),
        CLUSTERS,
        SEED,
        THOROUGH,
    ),
    _fit,
    Family.CATEGORIES,
    _prepare,
    copies=3,
)
