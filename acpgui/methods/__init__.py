"""The analysis methods, one file each, and the one function that runs any of them."""

from collections.abc import Mapping, Sequence
from functools import partial

from acpgui.methods import kpca, pca
from acpgui.methods.aids.adequacy import adequacy
from acpgui.methods.aids.basis import Aid, Basis
from acpgui.methods.aids.clusters import clusters
from acpgui.methods.aids.data_summary import data_summary
from acpgui.methods.aids.outliers import Distances, outliers
from acpgui.methods.aids.profiles import axis_descriptions, selection_profile
from acpgui.methods.description import describe
from acpgui.methods.gaps import fill_gaps
from acpgui.methods.method import Method
from acpgui.methods.preparation import prepare
from acpgui.methods.tables import shared_tables
from acpgui.model.advice import advice
from acpgui.model.analysis import Analysis
from acpgui.model.dataset import Dataset
from acpgui.model.errors import InputError, not_found
from acpgui.model.messages import Message, Plural, Text, listing, quoted
from acpgui.model.notices import Notice
from acpgui.model.options import settle
from acpgui.model.progress import stage
from acpgui.model.result import Findings, Result, Table
from acpgui.stats.arrays import Tick, no_tick
from acpgui.stats.decomposition import ScaleError

METHODS = {method.key: method for method in (pca.METHOD, kpca.METHOD)}


def find_method(key: str) -> Method:
    if key not in METHODS:
        raise not_found(Message("There is no method {name}.", name=quoted(key)), key, METHODS)
    return METHODS[key]


def run(dataset: Dataset, analysis: Analysis, tick: Tick = no_tick) -> Result:
    method = find_method(analysis.method)
    settings = settle(method.options, analysis.settings)
    table = prepare(dataset, analysis, settings["missing"])
    imputing = 0.7 if table.gaps and settings["missing"] == "impute" else 0
    try:
        table = fill_gaps(table, settings, stage(tick, 0, imputing))
        fit = method.fit(table, settings, stage(tick, imputing, 1))
    except ScaleError as error:
        name = quoted(table.titles[error.column])
        raise InputError(
            Message("The values of {name} are too large or too small to compute with. Change its unit.", name=name)
        ) from error

    basis = Basis(dataset, analysis, table, fit, settings)
    outputs, distances = shared_tables(dataset, analysis, table, fit), Distances(basis)
    placed = (
        outputs["supplementary_row_coordinates"].values if len(table.sample.supplementary_rows) else fit.coordinates[:0]
    )
    aids = [
        axis_descriptions(basis),
        clusters(basis, placed),
        outliers(distances),
        *(aid(basis) for aid in fit.aids),
        adequacy(basis),
        data_summary(basis),
    ]
    outputs |= {key: output for aid in aids for key, output in aid.tables.items()}
    notices = [*dataset.notices, *advice(dataset, analysis.roles), *table.notices, *fit.notices]
    notices += [notice for aid in aids for notice in aid.notices]
    if basis.kept < analysis.settings.get("axes", 0):
        notices.append(
            Notice(Plural("This table has only {count} axis.", "This table has only {count} axes.", basis.kept))
        )
    chosen = {**fit.chosen, **({"impute_axes": table.impute_axes} if imputing else {})}
    settings = {**settings, "axes": basis.kept, **chosen}
    return Result(
        dataset,
        analysis,
        table.sample,
        method.variant(settings).title,
        describe(dataset, analysis, table.sample, method, settings, fit.conventions),
        outputs,
        chosen,
        notices,
        find=partial(_findings, aids, outputs),
        project=lambda lookup: fit.project(table.complete(lookup))[0],
        profile=partial(selection_profile, distances),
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
            Notice(Message("Left out of exports, because {reason}: {tables}.", reason=reason, tables=tables))
        )
    return Findings({key: value for each in found for key, value in each.values.items()}, notices)
