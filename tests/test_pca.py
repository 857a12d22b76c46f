import os
import time

import numpy as np
import pandas as pd
import psutil
import pytest
from editing import step
from numpy.testing import assert_allclose
from scipy.stats import rankdata

import acpgui
from acpgui import methods
from acpgui.base.apart import run_apart
from acpgui.base.progress import Cancelled, Progress
from acpgui.data.vocabulary import RowRole
from acpgui.project import edits
from acpgui.project.project import Project
from acpgui.stats import eigen
from acpgui.stats.decomposition import decompose

SEEDS = range(6)


def random_table(seed, rows=None, columns=None):
    random = np.random.default_rng(seed)
    rows, columns = rows or random.integers(6, 40), columns or random.integers(3, 25)
    values = random.normal(size=(rows, columns)) @ random.normal(size=(columns, columns))
    return pd.DataFrame(values, columns=[f"v{column}" for column in range(columns)])


def table_of(data, key, method="pca", **options):
    return acpgui.analyse(data, method, **options).tables[key].to_numpy()


@pytest.mark.parametrize("shape", [(30, 6), (8, 40), (70_000, 4), (5000, 210)])
@pytest.mark.parametrize("standardise", [True, False])
def test_weighted_decomposition_equals_an_svd(shape, standardise):
    random = np.random.default_rng(1)
    values = random_table(0, *shape).to_numpy() + 5
    rows, columns = random.dirichlet(np.ones(shape[0])), random.uniform(0.5, 2, shape[1])
    centred = values - rows @ values
    scaled = centred / np.sqrt(rows @ centred**2) if standardise else centred
    left, singular, _ = np.linalg.svd(np.sqrt(rows)[:, None] * scaled * np.sqrt(columns), full_matrices=False)

    found = decompose(list(values.T), 3, standardise=standardise, row_weights=rows, column_weights=columns)
    coordinates, distances = found.project(list(values.T))
    assert_allclose(found.eigenvalues, singular[: min(shape[0] - 1, shape[1])] ** 2, rtol=1e-8)
    assert_allclose(np.abs(coordinates), np.abs(left * singular / np.sqrt(rows)[:, None])[:, :3], atol=1e-7)
    assert_allclose(distances, scaled**2 @ columns)


@pytest.mark.parametrize("shape", [(400, 5), (6, 400)])
def test_the_smallest_axes_survive_the_cross_product(shape):
    random, singular = np.random.default_rng(0), np.array([1, 1e-2, 1e-5, 1e-7, 1e-9])
    left = np.linalg.qr(np.column_stack([np.ones(shape[0]), random.normal(size=(shape[0], 5))]))[0][:, 1:]
    right = np.linalg.qr(random.normal(size=(shape[1], 5)))[0]
    found = table_of(pd.DataFrame(left * singular @ right.T), "eigenvalues", covariance=True)
    assert_allclose(found[:, 0], singular**2 / shape[0], rtol=1e-5)


@pytest.mark.parametrize("shape", [(1200, 850), (820, 1500)])
@pytest.mark.parametrize("kind", ["plain", "repeated eigenvalues", "collinear"])
def test_a_large_square_table_agrees_with_a_singular_value_decomposition(shape, kind):
    random = np.random.default_rng(3)
    values = random.normal(size=(shape[0], 3)) @ random.normal(size=(3, shape[1])) + random.normal(size=shape)
    if kind == "repeated eigenvalues":
        left, _, right = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
        values = left * np.r_[9, 9, 9, 9, 5, np.linspace(2, 1, len(right) - 6), shape[0] > shape[1]] @ right
    elif kind == "collinear":
        values[:, 1], values[1] = values[:, 0] + values[:, 2], values[0]
    tables = acpgui.analyse(pd.DataFrame(values), covariance=True).tables
    left, sizes, _ = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    sizes = sizes[sizes > 1e-10 * sizes[0]]
    np.testing.assert_allclose(tables["eigenvalues"].iloc[:, 0], sizes**2 / shape[0], rtol=1e-7)
    found, expected = tables["row_coordinates"].to_numpy(), left[:, :5] * sizes[:5]
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-8 * sizes[0] ** 2)


@pytest.mark.parametrize("far", [0, 1e9])
def test_a_long_table_keeps_its_digits_when_the_rows_that_are_sampled_mislead(far):
    values = np.random.default_rng(0).normal(size=(30_000, 4)) @ np.triu(np.ones((4, 4))) + 1e6
    values[::300, 0] += far
    result = acpgui.analyse(pd.DataFrame(values))
    expected = np.linalg.eigvalsh(np.corrcoef(values.T))[::-1]
    np.testing.assert_allclose(result.tables["eigenvalues"].iloc[:, 0], expected, rtol=1e-12)
    np.testing.assert_allclose(result.tables["row_coordinates"].mean(), 0, atol=1e-9)


def test_long_eigenproblems_give_the_same_in_another_process_and_can_be_cancelled(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 6)))
    expected = acpgui.analyse(frame).tables["row_coordinates"]
    monkeypatch.setattr(eigen, "_LONGEST_SIDE", 3)
    np.testing.assert_allclose(acpgui.analyse(frame).tables["row_coordinates"], expected, atol=1e-12)
    progress, children = Progress(), psutil.Process().children()
    progress.cancelled = True
    with pytest.raises(Cancelled):
        run_apart(progress.tick, time.sleep, 1000)
    assert psutil.Process().children() == children
    with pytest.raises(ChildProcessError):
        run_apart(Progress().tick, os._exit, 1)
    with pytest.raises(np.linalg.LinAlgError):
        run_apart(Progress().tick, np.linalg.cholesky, -np.eye(2))


def test_iris_gives_the_textbook_figures(iris):
    result = acpgui.analyse(iris)
    assert result.tables["eigenvalues"]["percent"].round(2).tolist()[:2] == [72.96, 22.85]
    assert round(result.tables["column_contributions"].loc["Sepal.Width", "Dim 2"], 2) == 85.25
    assert_allclose(result.tables["correlation_matrix"], iris.iloc[:, 1:5].corr())


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", ["pca", "kpca"])
def test_units_and_row_order_change_nothing(seed, method):
    table, random = random_table(seed), np.random.default_rng(seed)
    changed = (table * 10.0 ** random.integers(-8, 8, table.shape[1])).sample(frac=1, random_state=seed)
    changed += changed.std() * 100
    expected, found = (acpgui.analyse(each, method, axes=3).tables["row_coordinates"] for each in (table, changed))
    assert_allclose(found.sort_index(), expected, atol=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_identities_of_a_normed_pca(seed):
    table = random_table(seed)
    tables = acpgui.analyse(table, axes=1000).tables
    eigenvalues = tables["eigenvalues"]["eigenvalue"]
    assert_allclose(eigenvalues.sum(), table.shape[1])
    assert_allclose(tables["row_coordinates"].var(ddof=0), eigenvalues)
    assert (tables["column_coordinates"].sum() > 0).all()
    for side in ("row", "column"):
        assert_allclose(tables[f"{side}_contributions"].sum(), 100)
        assert_allclose(tables[f"{side}_cos2"].sum(axis=1), 1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("options", [{}, {"covariance": True}, {"method": "kpca", "gamma": 0.1}])
def test_a_weight_of_two_is_a_repeated_row(seed, options):
    table = random_table(seed)
    table["kind"] = np.resize(["a", "b", "b"], len(table))
    weighted, repeated = table.assign(w=[2] + [1] * (len(table) - 1)), pd.concat([table, table[:1]], ignore_index=True)
    for key in ("eigenvalues", "column_correlations", "supplementary_category_v_test", "supplementary_eta2"):
        assert_allclose(
            table_of(weighted, key, weights="w", weights_as="counts", axes=3, **options),
            table_of(repeated, key, axes=3, **options),
            atol=1e-8,
        )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", ["pca", "kpca"])
def test_an_active_row_projects_onto_itself(seed, method):
    table = random_table(seed)
    before = table.copy()
    result = acpgui.analyse(table, method, axes=3)
    assert_allclose(result.transform(table[table.columns[::-1]]), result.tables["row_coordinates"], atol=1e-9)
    twins = acpgui.analyse(
        pd.concat([table, table[:2]], ignore_index=True),
        method,
        axes=3,
        supplementary_rows=[len(table), len(table) + 1],
    )
    assert_allclose(twins.tables["supplementary_row_coordinates"], result.tables["row_coordinates"][:2], atol=1e-9)
    assert_allclose(twins.tables["supplementary_row_cos2"], result.tables["row_cos2"][:2], atol=1e-9)
    pd.testing.assert_frame_equal(table, before)


def test_a_tie_in_the_sign_goes_to_the_first_variable():
    assert (table_of(random_table(0, 20, 2), "column_coordinates")[0] > 0).all()


@pytest.mark.parametrize(
    ("missing", "mend"),
    [("mean", lambda t: t.fillna(t.mean())), ("zero", lambda t: t.fillna(0)), ("drop", lambda t: t.dropna())],
)
def test_gaps(missing, mend):
    table = random_table(0, 20, 4)
    table.iloc[[2, 7], [1, 3]] = np.nan
    result = acpgui.analyse(table, missing=missing)
    pd.testing.assert_frame_equal(
        result.tables["row_coordinates"], acpgui.analyse(mend(table)).tables["row_coordinates"]
    )
    assert "“v1”" in result.notes[0] or "“2”" in result.notes[0]


def test_mostly_empty_rows_and_columns_are_set_aside_by_name():
    table = random_table(0, 10, 5).set_axis(list("abcdefghij"))
    table.iloc[:6, 0] = table.iloc[8, 1:4] = np.nan
    result = acpgui.analyse(table)
    assert "“v0”" in result.notes[0] and "“i”" in result.notes[1]
    assert_allclose(result.tables["eigenvalues"], table_of(table.drop(index="i", columns="v0"), "eigenvalues"))


def test_a_column_that_varies_only_by_rounding_is_constant():
    result = acpgui.analyse(random_table(0, 6, 3).assign(flat=[0.1 + 0.2, 0.3] * 3))
    assert "flat" in result.notes[0] and "flat" not in result.tables["column_cos2"].index


@pytest.mark.parametrize("method", ["pca", "kpca"])
def test_values_that_overflow_are_refused_by_name(method):
    with pytest.raises(acpgui.InputError, match="huge"):
        acpgui.analyse(random_table(0, 6, 3).assign(huge=np.arange(1, 7) * 1.5e200), method)


@pytest.mark.parametrize(("transform", "function"), [("log", np.log), ("sqrt", np.sqrt), ("rank", rankdata)])
def test_transforms_use_the_active_rows_only(transform, function):
    table = random_table(0, 15, 3).abs().round(1) + 1.5
    project = Project.of(acpgui.analyse(table).dataset)
    project = step(project, "transform", "v0", function=transform)
    project = edits.set_row_role(project, project.dataset.row_ids[[14]], RowRole.SUPPLEMENTARY)
    result = methods.run(project.dataset, project.analysis)
    assert_allclose(
        result.tables["row_coordinates"],
        table_of(table[:14].assign(v0=function(table["v0"][:14]) + 0.1), "row_coordinates"),
    )
    assert result.tables["column_cos2"].index[0] == f"{transform}(v0)"


def test_flipping_an_axis_mirrors_every_signed_table(decathlon):
    result = acpgui.analyse(decathlon, supplementary=["Rank"], supplementary_rows=["Karpov"])
    flipped = result.flipped(frozenset({1}))
    for key, table in result.tables.items():
        if "Dim 2" in table:
            signed = key.endswith(("coordinates", "correlations", "v_test", "coefficients"))
            assert_allclose(flipped.tables[key]["Dim 2"], table["Dim 2"] * (-1 if signed else 1))
    for key in ("axis_description", "correlation_intervals"):
        table = flipped.tables[key].query("axis == 2 and index == 'Discus'").iloc[0]
        assert_allclose(table["correlation"], flipped.tables["column_correlations"].loc["Discus", "Dim 2"])
    assert table.iloc[2] < table["correlation"] < table.iloc[3]
    assert_allclose(flipped.transform(decathlon[:1]), flipped.tables["row_coordinates"][:1])
