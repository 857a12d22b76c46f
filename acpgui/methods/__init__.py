"""The analysis methods, one file each, and the one function that runs any of them."""

from acpgui.methods import kpca, pca
from acpgui.methods.description import describe
from acpgui.methods.method import Method
from acpgui.methods.preparation import prepare
from acpgui.methods.tables import shared_tables
from acpgui.model.advice import advice
from acpgui.model.analysis import Analysis
from acpgui.model.dataset import Dataset
from acpgui.model.errors import InputError, not_found
from acpgui.model.messages import Message, Plural, quoted
from acpgui.model.notices import Notice
from acpgui.model.options import settle
from acpgui.model.result import Result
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
    try:
        fit = method.fit(table, settings, tick)
    except ScaleError as error:
        name = quoted(table.titles[error.column])
        raise InputError(
            Message("The values of {name} are too large or too small to compute with. Change its unit.", name=name)
        ) from error
    outputs = shared_tables(dataset, analysis, table, fit)
    notices = [*dataset.notices, *advice(dataset, analysis.roles), *table.notices, *fit.notices]
    kept = fit.coordinates.shape[1]
    if kept < analysis.settings.get("axes", 0):
        notices.append(Notice(Plural("This table has only {count} axis.", "This table has only {count} axes.", kept)))
    notices += [
        Notice(
            Message("{table} is left out of exports: there are over 1,000 variables.", table=quoted(str(output.title)))
        )
        for output in outputs.values()
        if not output.exported
    ]
    settings |= {"axes": kept, **fit.chosen}
    return Result(
        dataset,
        analysis,
        table.sample,
        method.variant(settings).title,
        describe(dataset, analysis, table.sample, method, settings, fit.conventions),
        outputs,
        fit.chosen,
        notices,
        project=lambda lookup: fit.project(table.complete(lookup))[0],
    )
