"""A regression as a fit with one axis."""

from functools import partial

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.supplementary import SUPPLEMENTARY_AIDS
from acpgui.analysis.axes import Axes, Nature, Placed
from acpgui.analysis.method import Fit, Watch
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.methods.stepwise.checks import selection_notices
from acpgui.methods.stepwise.outputs import regression_results
from acpgui.methods.stepwise.regression import regress
from acpgui.methods.stepwise.sentences import REGRESSION_CONVENTIONS
from acpgui.stats.arrays import Columns
from acpgui.stats.regression import Rules


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    assert table.target is not None
    title, _ = table.target
    rules = Rules(settings["direction"], settings["enter"], settings["remove"])
    found = regress(table, rules, seed=settings["seed"], tick=watch.tick)

    def project(columns: Columns) -> Placed:
        return found.predict(columns)[:, None], None

    nature = Nature(name=lambda _axis: Message("Fitted {target}", target=title), signed=False)
    return Fit(
        axes=Axes(coordinates=project(table.columns)[0], project=project, nature=nature),
        aids=[individuals, *SUPPLEMENTARY_AIDS, partial(regression_results, found=found), data_summary],
        conventions=REGRESSION_CONVENTIONS,
        notices=list(selection_notices(table, found.selection)),
    )
