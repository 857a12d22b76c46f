"""Stepwise selection of the variables that predict a target. Its one axis is the fitted value."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.basis import P_VALUE, ROW, VARIABLE, WHOLE, Aid, Basis, listed_table
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.gaps import complete_table
from acpgui.analysis.method import Family, Fit, Method, Placed, Variant, Watch
from acpgui.analysis.options import IMPUTE_AXES, MISSING, SEED, THOROUGH
from acpgui.analysis.preparation import is_constant
from acpgui.analysis.result import GENERAL, Findings, Table
from acpgui.analysis.scaling import Scaling
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.base.options import Option, Refers, Settings
from acpgui.base.progress import Tick, checkpoint
from acpgui.data.column import require_numeric
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.data.transforms import transformer
from acpgui.data.vocabulary import MOST_VARIABLES, Role, RowRole
from acpgui.stats.arrays import Columns, Floats, Integers, ratio
from acpgui.stats.decomposition import checked_deviations
from acpgui.stats.regression import Rules, Selection, covariances_of, cross_validated_r2
from acpgui.stats.significance import student_p

_FOLDS = 10
_RUN = 2048

OPTIONS = (
    Option(
        "target",
        Message("Target"),
        Message("The variable to predict."),
        str,
        None,
        refers_to=Refers.COLUMN,
        numeric_only=True,
    ),
    Option(
        "direction",
        Message("Direction"),
        Message("Forward only adds variables, backward starts from them all and only removes, and mixed does both."),
        str,
        "mixed",
        {"mixed": Message("Mixed"), "forward": Message("Forward"), "backward": Message("Backward")},
    ),
    Option(
        "enter",
        Message("Enter at p under"),
        Message("A variable enters if the p-value of its Student test is under this."),
        float,
        0.05,
        bounds=(0, 1),
        applies=lambda settings: settings["direction"] != "backward",
    ),
    Option(
        "remove",
        Message("Remove at p over"),
        Message("A variable leaves if the p-value of its Student test is over this."),
        float,
        0.10,
        bounds=(0, 1),
        applies=lambda settings: settings["direction"] != "forward",
    ),
    replace(MISSING, default="drop"),  # a filled cell would count as evidence in the tests
    IMPUTE_AXES,
    SEED,
    THOROUGH,
)


def _prepare(dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick) -> ActiveTable:
    """The target is no candidate, and is never imputed: rows that lack it are predicted instead."""
    if settings["target"] is None:
        raise InputError(Message("Choose the variable to predict (option target)."))
    position = dataset.find(settings["target"])
    require_numeric(target := dataset.columns[position])
    unknown = np.flatnonzero(np.isnan(target.numbers) & (analysis.row_roles == RowRole.ACTIVE))
    if len(unknown) == np.count_nonzero(analysis.row_roles == RowRole.ACTIVE):
        raise InputError(Message("The target {name} has no value on the active rows.", name=quoted(target.name)))
    if analysis.roles[position] in (Role.ACTIVE, Role.SUPPLEMENTARY):
        analysis = analysis.without_column(position)
    table = complete_table(dataset, analysis.with_row_role(unknown, RowRole.SUPPLEMENTARY), settings, tick, fewest=1)
    if len(table.titles) > MOST_VARIABLES:
        raise InputError(Message("Stepwise selection takes at most {limit:,} candidates.", limit=MOST_VARIABLES))
    values = target.numbers[table.sample.active_rows]
    if is_constant(values):
        raise InputError(Message("The target {name} is constant on the active rows.", name=quoted(target.name)))
    message = Plural(
        "{count:,} row has no {target}, and is predicted instead: {rows}.",
        "{count:,} rows have no {target}, and are predicted instead: {rows}.",
        len(unknown),
        target=quoted(target.name),
        rows=names(analysis.row_names(dataset, unknown[:8]), len(unknown)),
    )
    notices = [*table.notices, *[Notice(message, warning=True)] * bool(len(unknown))]
    return replace(table, target=(target.title, transformer(target, values)(values)), notices=notices)


@dataclass(frozen=True, eq=False)
class _Regression:
    selection: Selection
    rules: Rules
    folds: Floats  # the cross-products of standardised rows
    means: Floats  # of the chosen variables, then of the target
    deviations: Floats
    slopes: Floats  # in the variables' own units

    def predict(self, columns: Columns) -> Floats:
        fitted = np.full(len(columns[0]), self.means[-1])
        for variable, mean, slope in zip(self.selection.chosen, self.means, self.slopes, strict=False):
            fitted += (columns[variable] - mean) * slope
        return fitted


def _fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    assert table.target is not None
    (title, target), weights = table.target, table.sample.weights
    columns = [*table.columns, target]
    scaling = Scaling.of(replace(table, columns=columns, column_weights=None, gaps={}))
    folds = _fold_moments(columns, scaling, weights, settings["seed"], watch.tick)
    rules = Rules(settings["direction"], settings["enter"], settings["remove"])
    if rules.direction == "backward" and table.size < len(columns) + 1:
        raise InputError(
            Message(
                "Backward selection of {count:,} candidates needs at least {rows:,} rows. Choose another direction.",
                count=len(table.titles),
                rows=len(columns) + 1,
            )
        )
    selection = Selection(covariances_of(folds.sum(axis=0))[1], table.size).run(rules, watch.tick)
    kept = [*selection.chosen, -1]
    means, deviations = scaling.means[kept], checked_deviations(scaling.deviations[kept] ** 2)
    found = _Regression(selection, rules, folds, means, deviations, selection.slopes * deviations[-1] / deviations[:-1])
    # One correction from the true residuals wins back the digits that a cross-product loses.
    residuals = (target - found.predict(columns)) * weights
    left = np.array([(columns[at] - mean) @ residuals for at, mean in zip(kept[:-1], means, strict=False)])
    within = selection.covariances[np.ix_(selection.chosen, selection.chosen)]
    found = replace(found, slopes=found.slopes + np.linalg.solve(within, left / deviations[:-1]) / deviations[:-1])

    def project(columns: Columns) -> Placed:
        return found.predict(columns)[:, None], None

    return Fit(
        *project(table.columns),
        project,
        conventions=[(Message("Model"), Message("Least squares with an intercept; two-sided Student tests."))],
        notices=list(_notices(table, selection)),
        aids=[partial(_tables, found=found), data_summary],
        axis_name=lambda _axis: Message("Fitted {target}", target=title),
        signed=False,
    )


def _fold_moments(columns: Columns, scaling: Scaling, weights: Floats, seed: int, tick: Tick) -> Floats:
    """One pass over the table serves the selection and its cross-validation."""
    count, width = len(weights), len(columns) + 1
    fold_of = np.random.default_rng(seed).permutation(count) % _FOLDS
    moments = np.zeros((min(_FOLDS, count), width, width))
    for start in range(0, count, 4 * _RUN):
        tick(start / count)
        run = slice(start, start + 4 * _RUN)
        order: Integers = np.argsort(fold_of[run], kind="stable")
        block = np.ones((width, len(order)))
        for column, line in zip(columns, block[1:], strict=True):
            np.take(column[run], order, out=line)
        block[1:] -= scaling.means[:, None]
        block[1:] /= scaling.deviations[:, None]
        block *= np.sqrt(weights[run][order])
        for fold, part in enumerate(np.split(block, np.bincount(fold_of[run]).cumsum()[:-1], axis=1)):
            moments[fold] += part @ part.T
    return moments


def _notices(table: ActiveTable, selection: Selection) -> Iterator[Notice]:
    if not selection.chosen:
        yield Notice(Message("No variable passes the test, so the model is only the target's mean."), warning=True)
    else:
        kept = tuple(table.ids[at] for at in sorted(selection.chosen))
        message = Message(
            "Chosen: {columns}. Their p-values and R² are optimistic, since the same rows chose them.",
            columns=names(table.titles[at] for at in selection.chosen),
        )
        remedy = Remedy(Message("PCA of these variables"), Reanalyse("pca", active=kept))
        yield Notice(message, remedy if len(kept) > 1 else None)
    if selection.collinear:
        message = Message(
            "Skipped, as exact combinations of variables already in the model: {columns}.",
            columns=names(table.titles[at] for at in sorted(selection.collinear)),
        )
        yield Notice(message, warning=True)
    if selection.cycled:
        message = Message("The selection came back to an earlier model and stopped. Set “remove” above “enter”.")
        yield Notice(message, warning=True)
    if selection.r2 > 1 - 1e-12:
        message = Message("The target is an exact combination of the chosen variables, so the tests mean nothing.")
        yield Notice(message, warning=True)
    if table.column_weights is not None:
        yield Notice(Message("This method takes no account of the variables' weights."), warning=True)
    if table.sample.filled:
        yield Notice(Message("The filled cells count as observed, which makes the tests too confident."), warning=True)


def _tables(basis: Basis, found: _Regression) -> Aid:
    table, selection, fitted = basis.table, found.selection, basis.fit.coordinates[:, 0]
    assert table.target is not None
    (title, target), size, chosen = table.target, table.size, selection.chosen
    residuals, titles = target - fitted, [table.titles[at] for at in chosen]
    unexplained = float(table.sample.weights @ residuals**2)
    error = np.sqrt(unexplained * size / selection.freedom)
    inverse = np.linalg.inv(selection.covariances[np.ix_(chosen, chosen)])
    centre, units = found.means[:-1] / found.deviations[:-1], found.deviations[:-1] / found.deviations[-1]
    estimates = np.append(found.means[-1] - found.means[:-1] @ found.slopes, found.slopes)
    errors = error * np.sqrt(
        np.append(1 + centre @ inverse @ centre, np.diag(inverse) / found.deviations[:-1] ** 2) / size
    )
    t_values, r2 = ratio(estimates, errors), 1 - unexplained / found.deviations[-1] ** 2

    def adjusted(r2: float, variables: int) -> float:
        return 1 - (1 - r2) * (size - 1) / (size - variables - 1)

    first = len(chosen) - sum(1 if step.entered else -1 for step in selection.steps)
    steps = [
        (Message("(start)"), [0, first, np.nan, selection.starting_r2, adjusted(selection.starting_r2, first)]),
        *(
            (
                f"{'+' if step.entered else '−'} {table.titles[step.variable]}",
                [rank, step.size, step.p_value, step.r2, adjusted(step.r2, step.size)],
            )
            for rank, step in enumerate(selection.steps, 1)
        ),
    ]
    tables = {
        "coefficients": listed_table(
            Message("Coefficients"),
            Message("The change in the target for one unit of each variable, the others being fixed."),
            VARIABLE,
            [(Message("estimate"), GENERAL), (Message("standard error"), GENERAL), ("t", ".2f"), ("p", P_VALUE)],
            lambda: (
                ["(intercept)", *titles],
                np.column_stack([estimates, errors, t_values, student_p(t_values, selection.freedom)]),
            ),
        ),
        "standardised_coefficients": listed_table(
            Message("Standardised coefficients"),
            Message("The same in standard deviations. A variance inflation factor over 10 means strong collinearity."),
            VARIABLE,
            [(Message("estimate"), ".3f"), (Message("standard error"), ".3f"), (Message("VIF"), ".2f")],
            lambda: (titles, np.column_stack([found.slopes * units, errors[1:] * units, np.diag(inverse)])),
        ),
        "steps": listed_table(
            Message("Steps"),
            Message("The variable that each step adds (+) or removes (−), and the model it leaves."),
            Message("Change"),
            [
                (Message("step"), WHOLE),
                (Message("variables"), WHOLE),
                ("p", P_VALUE),
                ("R²", ".4f"),
                (Message("adjusted R²"), ".4f"),
            ],
            lambda: ([name for name, _ in steps], [line for _, line in steps]),
        ),
        "row_residuals": Table(
            Message("Fitted values and residuals"),
            Message("Each row's target, its prediction, their difference, and that over the residual standard error."),
            ROW,
            basis.row_names(),
            [title, Message("fitted"), Message("residual"), Message("standardised residual")],
            lambda: np.column_stack([target, fitted, residuals, ratio(residuals, np.array(error))]),
            formats=[GENERAL, GENERAL, GENERAL, ".2f"],
        ),
    }

    def findings() -> Findings:
        honest = cross_validated_r2(found.folds, size, found.rules, checkpoint)
        values = {"r2": r2, "adjusted_r2": adjusted(r2, len(chosen)), "cross_validated_r2": honest}
        return Findings(values | {"residual_standard_error": error}, remarks=list(_remarks(basis, found, values)))

    return Aid(leading=tables, findings=findings)


def _remarks(basis: Basis, found: _Regression, values: dict[str, float]) -> Iterator[Message]:
    assert basis.table.target is not None
    yield Plural(
        "{count} of {candidates:,} candidates was chosen. It explains {percent:.1f} % of the variance of {target}.",
        "{count} of {candidates:,} candidates were chosen. They explain {percent:.1f} % of the variance of {target}.",
        len(found.selection.chosen),
        candidates=basis.width,
        percent=100 * values["r2"],
        target=quoted(basis.table.target[0]),
    )
    if not np.isnan(values["cross_validated_r2"]):
        yield Message(
            "On new rows, expect an R² near {r2:.3f}: that of {folds} folds, each with its own selection.",
            r2=values["cross_validated_r2"],
            folds=len(found.folds),
        )
    strength = np.argsort(-np.abs(found.slopes * found.deviations[:-1]), kind="stable")
    rising, falling = (
        [basis.table.titles[found.selection.chosen[at]] for at in strength if sign * found.slopes[at] > 0]
        for sign in (1, -1)
    )
    if rising:
        yield Message("The others being fixed, it rises with {columns}.", columns=names(rising))
    if falling:
        yield Message("The others being fixed, it falls with {columns}.", columns=names(falling))


METHOD = Method(
    "stepwise",
    (Variant(Message("Stepwise regression"), Message("Picks the few variables that predict a target.")),),
    OPTIONS,
    _fit,
    Family.PREDICTION,
    _prepare,
)
