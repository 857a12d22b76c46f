"""What a probabilistic model adds: likelihoods, uncertainties, simulated rows and a way to count the axes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.basis import P_VALUE, ROW, TOO_WIDE, Aid, Basis, listed_table
from acpgui.analysis.aids.data_summary import filled_cells
from acpgui.analysis.aids.outliers import LEVEL
from acpgui.analysis.result import FLAG, GENERAL, Findings, Table
from acpgui.analysis.scaling import Scaling
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message, Plural, names
from acpgui.base.progress import checkpoint
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats
from acpgui.stats.latent import LatentModel, closed_forms, log_likelihoods, maximise
from acpgui.stats.significance import chi2_p
from acpgui.stats.threads import in_threads

_MOST_AXES, _MOST_AXES_WITH_GAPS = 30, 10
_FOLDS = 5
_MOST_ROWS, _MOST_ROWS_WITH_GAPS = 50_000, 3000
_QUICK_CELLS_WITH_GAPS = 10_000


@dataclass(frozen=True, eq=False)
class Criteria:
    """How well each number of axes does, on a sample of the rows when they are many."""

    table: ActiveTable
    rows: Floats  # standardised, with their gaps
    seed: int

    @lazy
    def has_gaps(self) -> bool:
        return bool(self.table.gaps and np.isnan(self.rows).any())

    def _models(self, rows: Floats, weights: Floats) -> list[LatentModel]:
        weights, most = weights / weights.sum(), _MOST_AXES_WITH_GAPS if self.has_gaps else _MOST_AXES
        models = closed_forms(np.nan_to_num(rows).T, None, weights, most, checkpoint)[0]
        return [maximise(model, rows, weights, 1e-6, checkpoint)[0] for model in models] if self.has_gaps else models

    @lazy
    def values(self) -> Floats:
        """For each number of axes: the log-likelihood, the BIC, and the mean log-likelihood of held-out rows."""
        some = self.table.some_rows(_MOST_ROWS_WITH_GAPS if self.has_gaps else _MOST_ROWS, self.seed)
        rows, size = self.rows[some], self.table.size * len(some) / len(self.rows)
        weights = self.table.sample.weights[some] / self.table.sample.weights[some].sum()
        models = self._models(rows, weights)
        likelihoods = size * log_likelihoods(models, rows, weights)
        penalties = np.log(size) * np.array([model.parameters for model in models])
        held_out, folds = np.zeros(len(models)), np.random.default_rng(self.seed).permutation(len(rows)) % _FOLDS
        for held in (folds == fold for fold in range(min(_FOLDS, len(rows)))):
            taught = self._models(rows[~held], weights[~held]) if np.count_nonzero(~held) > 2 else []
            scores = log_likelihoods(taught, rows[held], weights[held])
            held_out += np.append(scores, np.full(len(models), np.nan))[: len(models)]
        return np.column_stack([likelihoods, penalties - 2 * likelihoods, held_out])

    def best(self, criterion: str) -> int:
        costs = self.values[:, 1] if criterion == "bic" else -self.values[:, 2]
        return 1 + int(np.argmin(np.append(np.nan_to_num(costs, nan=np.inf), np.inf)))


def axes_by_likelihood(basis: Basis, criteria: Criteria) -> Aid:
    slow = basis.width > MOST_VARIABLES or (criteria.has_gaps and criteria.rows.size > _QUICK_CELLS_WITH_GAPS)
    withheld = basis.unless_slow(slow and basis.settings["axes_by"] == "hand")
    table = listed_table(
        Message("How many axes: likelihood"),
        Message("The best number of axes has the lowest BIC, or the highest likelihood on rows left out of the fit."),
        Message("Axes"),
        [(Message("log-likelihood"), ".2f"), (Message("BIC"), ".2f"), (Message("held-out log-likelihood"), ".4f")],
        lambda: (range(1, len(criteria.values) + 1), criteria.values),
        withheld=withheld,
    )

    def findings() -> Findings:
        if withheld is not None:
            return Findings()
        by_bic, by_rows = criteria.best("bic"), criteria.best("held-out")
        remark = Plural(
            "The BIC is best with {count} axis, and the likelihood of held-out rows with {other}.",
            "The BIC is best with {count} axes, and the likelihood of held-out rows with {other}.",
            by_bic,
            other=by_rows,
        )
        remedy = Remedy(Message("Let the BIC choose"), Reanalyse(basis.analysis.method, {"axes_by": "bic"}))
        notices = [Notice(remark, remedy)] * (basis.settings["axes_by"] == "hand" and by_bic != basis.kept)
        return Findings({"axes_by_bic": by_bic, "axes_by_held_out": by_rows}, notices, [remark])

    return Aid({"axes_likelihoods": table}, findings)


def likelihood_tables(basis: Basis, model: LatentModel, rows: Floats, scaling: Scaling, found: Floats) -> Aid:
    """`found` holds each row's log-likelihood and distance."""
    table, count = basis.table, basis.settings["simulate"]
    gaps = np.isnan(rows) if table.gaps else np.zeros((1, 1), dtype=bool)

    @cache
    def by_row() -> Floats:
        tests = np.array(np.broadcast_arrays(found[:, 1], basis.width - gaps.sum(axis=1)))
        p_values = np.concatenate(in_threads(lambda run: chi2_p(*run), np.array_split(tests, 8, axis=1)))
        return np.column_stack([found, p_values, p_values < 1 - LEVEL])

    def uncertainties() -> Floats:
        variances = (
            np.broadcast_to(np.einsum("ijj->ij", each.covariances), each.means.shape)
            for _, each in model.posteriors(rows)
        )
        return np.sqrt(np.vstack(list(variances)))

    def cell_errors() -> Floats:
        variances = np.vstack(
            [np.broadcast_to(model.cell_variances(each), gaps[run].shape) for run, each in model.posteriors(rows)]
        )
        return (np.sqrt(variances) * scaling.units).T[gaps.T]

    tables = {
        "row_likelihoods": Table(
            Message("Outliers: likelihood"),
            Message("How likely each row is under the model, and whether its distance passes the 99 % limit."),
            ROW,
            basis.row_names(),
            [Message("log-likelihood"), Message("Mahalanobis distance²"), Message("p-value"), Message("outlier")],
            by_row,
            formats=[".3f", ".3f", P_VALUE, FLAG],
        ),
        "row_standard_errors": Table(
            Message("Individuals: uncertainty"),
            Message("The posterior standard deviation of each coordinate. It grows when a row has gaps."),
            ROW,
            basis.row_names(),
            basis.axis_names,
            uncertainties,
        ),
    }
    if gaps.any():
        tables["filled_cells"] = filled_cells(basis, cell_errors)
    if count:
        tables["simulated_rows"] = Table(
            Message("Simulated rows"),
            Message("New rows drawn at random from the model, in the variables' own units."),
            Message("Draw"),
            [str(draw + 1) for draw in range(count)],
            table.titles,
            lambda: scaling.restored(model.simulate(count, basis.settings["seed"])),
            withheld=TOO_WIDE if basis.width > MOST_VARIABLES else None,
            formats=[GENERAL] * basis.width,
        )

    def findings() -> Findings:
        likelihood, p_values = float(basis.counts @ by_row()[:, 0]), by_row()[:, 2]
        odd = np.argsort(p_values, kind="stable")[: np.count_nonzero(by_row()[:, 3])]
        remarks = [
            Message(
                "The noise variance is {noise:.3g} on the standardised scale, and the log-likelihood {value:,.1f}.",
                noise=model.noise,
                value=likelihood,
            ),
            Message(
                "Unlikely under the model, as 1 % of ordinary individuals would also be: {rows}.",
                rows=names(basis.row_names(odd[:5]), len(odd), 5),
            ),
        ]
        values = {"noise_variance": model.noise, "log_likelihood": likelihood}
        bic = np.log(table.size) * model.parameters - 2 * likelihood
        return Findings(values | {"bic": float(bic)}, remarks=remarks[: 1 + bool(odd.size)])

    return Aid(tables, findings)
