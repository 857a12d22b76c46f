"""Runs the comparison on a sample of the rows."""

from functools import partial

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.supplementary import SUPPLEMENTARY_AIDS
from acpgui.analysis.axes import Axes, Nature
from acpgui.analysis.method import Fit, Watch
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.options import Settings, settle
from acpgui.base.progress import stage
from acpgui.data.notices import Notice
from acpgui.methods.comparison.outputs import side_by_side
from acpgui.methods.comparison.rivals import fit_all, held_out_errors, varying_part
from acpgui.methods.comparison.sentences import COMPARISON_CONVENTIONS
from acpgui.methods.kpca.structure import any_structure
from acpgui.methods.pca import PCA

_FEWEST_ROWS, _MOST_ROWS = 15, 3000


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    if len(table.sample.weights) < _FEWEST_ROWS:
        raise InputError(Message("Comparing methods needs at least {count} active rows.", count=_FEWEST_ROWS))
    settings = {**settings, "axes": min(settings["axes"], len(table.titles) - 1)}
    some = table.some_rows(_MOST_ROWS, settings["seed"])
    sample = table.on_rows(some)
    fits = list(fit_all(varying_part(sample)[0], settings, stage(watch.tick, 0, 0.3)))
    errors = held_out_errors(sample, settings, stage(watch.tick, 0.3, 0.95))
    linear = PCA.fit(
        table, settle(PCA.options, {"axes": settings["axes"]}), Watch(tick=stage(watch.tick, 0.95, 1))
    ).axes
    notices = []
    if len(some) < len(table.sample.weights):
        notices.append(Notice(Message("The methods are compared on a random {count:,} of the rows.", count=len(some))))
    return Fit(
        axes=Axes(coordinates=linear.coordinates, project=linear.project, nature=Nature(signed=False)),
        aids=[
            individuals,
            *SUPPLEMENTARY_AIDS,
            partial(side_by_side, table=table, some=some, fits=fits, held_out=errors),
            any_structure(table, settings),
            data_summary,
        ],
        conventions=COMPARISON_CONVENTIONS,
        chosen={"axes": linear.count},
        notices=notices,
    )
