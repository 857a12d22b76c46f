"""The analysis methods, one file each, and the one function that runs any of them."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.advice import standing_notices
from acpgui.analysis.aids.basis import Aid, Basis
from acpgui.analysis.aids.profiles import selection_profile
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.description import describe
from acpgui.analysis.method import Fit, Learned, Method, Watch
from acpgui.analysis.preparation import prepare
from acpgui.analysis.result import Findings, Result, Table
from acpgui.analysis.tables import shared_tables
from acpgui.base.errors import InputError, not_found
from acpgui.base.memory import require_memory
from acpgui.base.messages import Joined, Message, Plural, Text, listing, quoted
from acpgui.base.options import Settings, settle
from acpgui.base.progress import Tick, no_tick, stage
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice
from acpgui.data.rows import Rows
from acpgui.data.vocabulary import Role, RowRole
from acpgui.methods import autoencoder, ca, comparison, efa, kpca, mixed, pca, ppca, stepwise
from acpgui.stats.arrays import Floats
from acpgui.stats.decomposition import ScaleError

_IN_ORDER = (
    *(pca.METHOD, efa.METHOD, ppca.METHOD),
    *(ca.METHOD, mixed.MCA, mixed.FAMD),
    *(kpca.METHOD, autoencoder.METHOD, comparison.METHOD, stepwise.METHOD),
)
METHODS = {method.key: method for method in _IN_ORDER}


def find_method(key: str) -> Method:
    if key not in METHODS:
        raise not_found(Message("There is no method {name}.", name=quoted(key)), key, METHODS)
    return METHODS[key]


def run(
    dataset: Dataset,
    analysis: Analysis,
    tick: Tick = no_tick,
    *,
    learned: MutableMapping[str, Learned] | None = None,
    show: Callable[[Result], None] | None = None,
    stopped: Callable[[], bool] = lambda: False,
) -> Result:
    """The last three serve methods that train: see `Watch`."""
    if analysis.obstacles:
        raise InputError(Joined(" ", (notice.message for notice in analysis.obstacles)))
    method = find_method(analysis.method)
    settings = settle(method.options, analysis.settings)
    gaps = settings.get("missing") == "impute" and bool(dataset.gappy)
    require_memory(_numbers_needed(method, analysis, settings, gaps))
    table = None
    try:
        table = method.prepare(dataset, analysis, settings, stage(tick, 0, 0.5 * gaps))

        def show_fit(fit: Fit) -> None:
            assert show is not None and table is not None
            show(_result(method, Basis(dataset, analysis, table, fit, {**settings, "clusters": 0})))

        watch = Watch(stage(tick, 0.5 * gaps, 1), show and show_fit, stopped, {} if learned is None else learned)
        fit = method.fit(table, settings, watch)
    except ScaleError as error:
        table = table or prepare(dataset, analysis, "mean")
        name = quoted(
            table.target[0] if table.target and error.column == len(table.titles) else table.titles[error.column]
        )
        raise InputError(
            Message("The values of {name} are too large or too small to compute with. Change its unit.", name=name)
        ) from error
    return replace(
        _result(method, Basis(dataset, analysis, fit.completed or table, fit, settings)), learned=watch.learned
    )


def _numbers_needed(method: Method, analysis: Analysis, settings: Settings, imputing: bool) -> float:
    """A rough bound: copies of the table, the coordinates, and the eigenvectors of its smaller side."""
    rows, columns = int(np.count_nonzero(analysis.row_roles == RowRole.ACTIVE)), analysis.roles.count(Role.ACTIVE)
    copies = method.copies + 3 * imputing + (rows < len(analysis.row_roles)) + (columns > rows)
    return rows * columns * copies + 3 * rows * min(settings.get("axes") or 5, rows) + 6 * min(rows, columns) ** 2


def _result(method: Method, basis: Basis) -> Result:
    dataset, analysis, table, fit = basis.dataset, basis.analysis, basis.table, basis.fit
    aids = [aid(basis) for aid in fit.aids]
    outputs = {key: output for aid in aids for key, output in aid.leading.items()} | shared_tables(basis)
    outputs |= {key: output for aid in aids for key, output in aid.tables.items()}
    notices = [*standing_notices(dataset, analysis), *table.notices, *fit.notices]
    notices += [notice for aid in aids for notice in aid.notices]
    chosen = {**table.chosen, **fit.chosen}
    if "axes" not in chosen and basis.kept < (analysis.settings.get("axes") or 0):
        message = Plural("This table has only {count} axis.", "This table has only {count} axes.", basis.kept)
        notices.append(Notice(message))
    settings = {**basis.settings, "axes": basis.kept, **chosen}
    spectrum = fit.spectrum
    shares = 100 * spectrum.eigenvalues[: basis.kept] / spectrum.inertia if spectrum else None

    def project(rows: Rows) -> Floats:
        return fit.project(table.complete(rows))[0]

    def rebuild(rows: Rows) -> Floats:
        assert fit.rebuild is not None
        return fit.rebuild(project(rows))

    return Result(
        dataset,
        analysis,
        table.sample,
        method.variant(settings).title,
        describe(dataset, analysis, table.sample, method, settings, fit.conventions),
        basis.axis_names,
        shares if fit.shares is None else fit.shares,
        basis.levels,
        outputs,
        chosen,
        notices,
        find=partial(_findings, aids, outputs),
        project=project,
        rebuild=rebuild if fit.rebuild else None,
        profile=partial(selection_profile, basis, next((aid.shares for aid in aids if aid.shares), None)),
        derived={name: column for aid in aids for name, column in aid.derived.items()},
    )


def _findings(aids: Sequence[Aid], outputs: Mapping[str, Table]) -> Findings:
    found, withheld = [aid.findings() for aid in aids], dict[Text, list[Message]]()
    for table in outputs.values():
        if table.withheld:
            withheld.setdefault(table.withheld, []).append(table.title)
    notices = [notice for each in found for notice in each.notices]
    for reason, titles in withheld.items():
        tables = listing((Message("“{name}”", name=title) for title in titles), len(titles), 12)
        notices.append(
            Notice(
                Message("Left out of exports, because {reason}: {tables}.", reason=reason, tables=tables), minor=True
            )
        )
    values = {key: value for each in found for key, value in each.values.items()}
    by_axis = {axis: remark for each in found for axis, remark in each.axis_remarks.items()}
    return Findings(values, notices, [remark for each in found for remark in each.remarks], by_axis)
