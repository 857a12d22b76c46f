"""Multiple correspondence analysis, and factor analysis of mixed data (Pagès): both a PCA of indicator columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.basis import WHOLE, Aid, Basis, listed_table
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.profiles import axis_descriptions
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.analysis import CATEGORIES, NUMBERS, Analysis
from acpgui.analysis.gaps import fill_gaps
from acpgui.analysis.method import Family, Fit, Method, Spectrum, Variant, Watch
from acpgui.analysis.options import AXES, CLUSTERS, IMPUTE_AXES, MISSING, SEED, THOROUGH
from acpgui.analysis.preparation import prepare
from acpgui.analysis.result import Findings
from acpgui.analysis.scaling import LINEAR_SIGNS, correlation_tables
from acpgui.base.errors import InputError
from acpgui.base.memory import require_memory
from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick, stage
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Reanalyse, Reassign, Remedy
from acpgui.data.rows import Rows
from acpgui.data.vocabulary import Kind, Role
from acpgui.stats.arrays import Floats
from acpgui.stats.decomposition import decompose

_RARE = 5.0  # percent
_FREQUENCY = re.compile(r"n|nb|freq\w*|fréq\w*|counts?|effectifs?|nombre|weights?|poids", re.IGNORECASE)
_MOST_LEVELS = 3000
_MOST_INDICATOR_CELLS = 1_000_000_000

MERGE_RARE = Option(
    "merge_rare",
    Message("Merge under (%)"),
    Message("Within each variable, the rarest levels are merged until all hold this percent of the rows."),
    float,
    0.0,
    bounds=(0, 50),
)
_OWN_LEVEL = replace(
    MISSING,
    explanation=Message("A missing answer is a level of its own, unless its row is dropped."),
    default="level",
    choices={"level": Message("As a level"), "drop": MISSING.choices["drop"]},
)


def _prepare(dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick) -> ActiveTable:
    table = prepare(dataset, analysis, settings["missing"])
    categories = (
        [levels.merged(settings["merge_rare"] / 100) for levels in table.categories]
        if settings["merge_rare"]
        else table.categories
    )
    count = sum(len(levels.titles) for levels in categories)
    if count > _MOST_LEVELS or count * len(table.sample.weights) > _MOST_INDICATOR_CELLS:
        largest = max(categories, key=lambda levels: len(levels.titles))
        raise InputError(
            Message(
                "The active variables have {count:,} levels, which is too many; {column} alone has {own:,}. "
                "Merge the rare ones, or make it supplementary.",
                count=count,
                column=quoted(largest.name),
                own=len(largest.titles),
            )
        )
    require_memory(count * len(table.sample.weights) / 8 + 6 * count**2)
    merged = sum(len(levels.titles) for levels in table.categories) - count
    table = fill_gaps(replace(table, categories=categories), settings, tick)
    return replace(table, notices=[*table.notices, *_notices(dataset, analysis, table, merged)])


def _notices(dataset: Dataset, analysis: Analysis, table: ActiveTable, merged: int) -> Iterator[Notice]:
    if gappy := [levels.name for levels in table.categories if "" in levels.known]:
        yield Notice(
            Message("Missing answers count as a level, (NA), in {columns}.", columns=names(gappy)), warning=True
        )
    if Kind.NUMERIC not in analysis.takes:
        yield from _numbers_among_answers(dataset, analysis, table)
    if merged:
        yield Notice(
            Plural(
                "Rare levels were merged, leaving {count} level fewer.",
                "Rare levels were merged, leaving {count} levels fewer.",
                merged,
            )
        )
    rare = [
        (label, len(levels.titles) > 2)
        for levels in table.categories
        for label, share in zip(levels.labels, levels.shares, strict=True)
        if 100 * share < _RARE * (1 - 1e-9)
    ]
    if rare:
        message = Message(
            "Rare levels, under {limit:.0f} % of the rows, can take over an axis: {levels}.",
            limit=_RARE,
            levels=names((label for label, _ in rare), most=5),
        )
        remedy = Remedy(Message("Merge them"), Reanalyse(analysis.method, {"merge_rare": _RARE}))
        yield Notice(message, remedy if any(can_merge for _, can_merge in rare) else None, warning=True)
    others = Rows(dataset, table.sample.supplementary_rows)
    if others.positions.size and (
        new := [levels.name for levels in table.categories if (levels.codes_of(others) < 0).any()]
    ):
        message = Message(
            "In {columns}, supplementary rows have a level that no active row has. It counts as the average answer.",
            columns=names(new),
        )
        yield Notice(message, warning=True)


def _numbers_among_answers(dataset: Dataset, analysis: Analysis, table: ActiveTable) -> Iterator[Notice]:
    def listed(positions: tuple[int, ...]) -> Message:
        return names(dataset.columns[position].name for position in positions)

    if coded := tuple(at for at in table.sample.active_categories if dataset.columns[at].kind is Kind.NUMERIC):
        yield Notice(Message("Each number counts as a level in {columns}.", columns=listed(coded)))
    idle = [position for position in table.sample.supplementary_variables if position in analysis.waiting]
    counts = tuple(position for position in idle if _FREQUENCY.fullmatch(dataset.columns[position].name))[:1]
    if counts and table.counts is None:
        message = Message(
            "{column} may say how many individuals each row stands for, but each counts once.", column=listed(counts)
        )
        yield Notice(
            message,
            Remedy(Message("Weight the rows by it"), Reassign(dataset.ids_of(counts), Role.WEIGHT)),
            warning=True,
        )
    if coded := tuple(
        position for position in idle if position not in counts and dataset.columns[position].holds_codes
    ):
        message = Message("These look like coded answers, but build no axis: {columns}.", columns=listed(coded))
        yield Notice(
            message, Remedy(Message("Make active"), Reassign(dataset.ids_of(coded), Role.ACTIVE)), warning=True
        )


def _fit(table: ActiveTable, settings: Settings, watch: Watch, averaged: bool) -> Fit:
    """With `averaged`, the variables share one unit of weight, as in MCA; otherwise each has its own."""
    width, variables = len(table.titles), table.sample.variable_count
    numeric = np.ones(width) if table.column_weights is None else table.column_weights
    weights = np.concatenate([numeric, *(1 - levels.shares for levels in table.categories)])
    columns = table.with_indicators()
    axes = decompose(
        columns,
        settings["axes"],
        standardise=True,
        row_weights=table.unequal_weights,
        column_weights=weights / (variables if averaged else 1),
        tick=stage(watch.tick, 0, 0.6),
    )
    contributions, correlations = 100 * axes.vectors**2, axes.column_correlations
    eigenvalues, spectrum = (
        axes.eigenvalues[: axes.vectors.shape[1]],
        Spectrum(axes.eigenvalues, float(axes.eigenvalues.sum())),
    )
    starts = np.cumsum([0, *[1] * width, *(len(levels.titles) for levels in table.categories)])[:-1]
    shares = np.concatenate([np.ones(width), weights[width:]])[:, None]
    tables = {"variable_links": np.add.reduceat(correlations**2 * shares, starts)}
    if width:
        tables |= correlation_tables(correlations[:width]) | {"column_contributions": contributions[:width]}
    if table.categories:
        tables["category_contributions"] = contributions[width:]
    coding = (
        Message("The complete disjunctive table. A category stands at its individuals' centre, over √eigenvalue.")
        if averaged
        else Message("Numbers are standardised, and each level's indicator is divided by the root of its share.")
    )
    return Fit(
        *axes.project(columns, stage(watch.tick, 0.6, 1)),
        axes.project,
        conventions=[
            (Message("Variables"), coding),
            LINEAR_SIGNS,
        ],
        spectrum=replace(spectrum, corrected=_corrected(axes.eigenvalues, variables, len(weights)))
        if averaged
        else spectrum,
        tables=tables,
        aids=[axis_descriptions, clusters, retention, _level_summary, *[data_summary] * bool(width)],
        linear=axes,
        dilation=1 / np.sqrt(eigenvalues) if averaged else None,
    )


def _corrected(eigenvalues: Floats, variables: int, levels: int) -> Floats:
    """Benzécri's and Greenacre's percents, which leave out the inertia that coding by indicators adds."""
    adjusted = (variables / (variables - 1) * np.maximum(eigenvalues - 1 / variables - 1e-12, 0)) ** 2
    off_diagonal = variables / (variables - 1) * (eigenvalues @ eigenvalues - (levels - variables) / variables**2)
    return (
        100 * adjusted[:, None] / (np.array([adjusted.sum(), off_diagonal]) if adjusted.any() else np.full(2, np.nan))
    )


def _level_summary(basis: Basis) -> Aid:
    categories, corrected = basis.table.categories, basis.spectrum.corrected
    if not categories:
        return Aid()
    shares = np.concatenate([levels.shares for levels in categories])
    table = listed_table(
        Message("Categories: summary"),
        Message("How many active individuals each level holds."),
        Message("Category"),
        [(Message("individuals"), WHOLE), (Message("percent"), ".1f")],
        lambda: (
            [label for levels in categories for label in levels.labels],
            np.outer(shares, [basis.table.size, 100]),
        ),
    )
    remarks = []
    if corrected is not None and np.isfinite(corrected).all():
        benzecri, greenacre = corrected[:2].sum(axis=0)
        remarks.append(
            Message(
                "Raw percents understate an MCA. Corrected, the first two axes hold {benzecri:.1f} % (Benzécri) "
                "or {greenacre:.1f} % (Greenacre).",
                benzecri=benzecri,
                greenacre=greenacre,
            )
        )
    return Aid({"category_summary": table}, lambda: Findings(remarks=remarks))


MCA = Method(
    "mca",
    (Variant(Message("Multiple correspondences"), Message("MCA: for a survey whose answers are categories.")),),
    (AXES, _OWN_LEVEL, MERGE_RARE, CLUSTERS, SEED, THOROUGH),
    partial(_fit, averaged=True),
    Family.CATEGORIES,
    _prepare,
    CATEGORIES,
)
FAMD = Method(
    "famd",
    (Variant(Message("Mixed data"), Message("FAMD: for numbers and categories together, each counting equally.")),),
    (AXES, MISSING, MERGE_RARE, CLUSTERS, IMPUTE_AXES, SEED, THOROUGH),
    partial(_fit, averaged=False),
    Family.CATEGORIES,
    _prepare,
    NUMBERS | CATEGORIES,
)
