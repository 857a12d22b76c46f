import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import KernelCenterer, StandardScaler

import acpgui
from acpgui.project.examples import EXAMPLES

KERNELS = ["rbf", "laplacian", "poly", "sigmoid", "cosine", "linear"]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("rows", [60, 700], ids=["dense", "lanczos"])
def test_each_kernel_agrees_with_scikit_learn(kernel, rows):
    random = np.random.default_rng(3)
    values = random.normal(size=(rows + 5, 6)) @ random.normal(size=(6, 6))
    scaler = StandardScaler().fit(values[:rows])
    fitted, new = scaler.transform(values[:rows]), scaler.transform(values[rows:])
    settings = {"gamma": 0.2, "degree": 3, "coef0": 0.5}
    gram, cross = (pairwise_kernels(each, fitted, kernel, filter_params=True, **settings) for each in (fitted, new))
    centerer = KernelCenterer().fit(gram)
    spectrum, vectors = np.linalg.eigh(centerer.transform(gram))
    leading, vectors = spectrum[::-1][:4], vectors[:, ::-1][:, :4]

    result = acpgui.analyse(pd.DataFrame(values[:rows]), "kpca", kernel=kernel, axes=4, **settings)
    found = result.tables["row_coordinates"].to_numpy()
    vectors = vectors * np.sign((found * vectors).sum(axis=0))
    assert_allclose(result.tables["eigenvalues"]["eigenvalue"][:4], leading / rows)
    assert_allclose(result.tables["eigenvalues"]["percent"][:4], 100 * leading / spectrum[spectrum > 0].sum())
    assert_allclose(found, vectors * np.sqrt(leading), atol=1e-7)
    assert_allclose(
        result.transform(pd.DataFrame(values[rows:])), centerer.transform(cross) @ vectors / np.sqrt(leading), atol=1e-7
    )
    assert_allclose(result.tables["column_correlations"], np.corrcoef(fitted.T, found.T)[:6, 6:], atol=1e-9)
    assert (result.tables["column_correlations"].sum() > 0).all()
    if kernel == "sigmoid":
        assert f"{-100 * spectrum[spectrum < 0].sum() / spectrum[spectrum > 0].sum():.3g} %" in result.notes[0]
    assert ("row_cos2" in result.tables) == (kernel != "sigmoid")


def test_a_linear_kernel_is_a_pca(iris):
    linear, plain = acpgui.analyse(iris, "kpca", kernel="linear"), acpgui.analyse(iris)
    for key in ("eigenvalues", "row_coordinates", "row_cos2", "row_contributions", "column_correlations"):
        assert_allclose(linear.tables[key], plain.tables[key], atol=1e-8)


def test_only_the_kernel_separates_the_shells_and_with_the_default_width():
    shells = acpgui.read(EXAMPLES["shells"].path)
    assert acpgui.analyse(shells).tables["supplementary_eta2"].to_numpy().max() < 0.05
    assert acpgui.analyse(shells, "kpca").tables["supplementary_eta2"].iloc[0, 0] > 0.95


def factor_table(rows, columns=8):
    random = np.random.default_rng(2)
    return pd.DataFrame(
        random.normal(size=(rows, 3)) @ random.normal(size=(3, columns)) + random.normal(size=(rows, columns))
    )


@pytest.mark.parametrize("kernel", ["rbf", "poly", "cosine", "linear"])
@pytest.mark.parametrize("weighted", [False, True])
def test_landmarks_come_close_to_the_exact_kernel(kernel, weighted):
    table = factor_table(2500).assign(w=np.resize([1, 5], 2500) if weighted else 1)
    exact, approximate = (
        acpgui.analyse(table, "kpca", kernel=kernel, axes=3, weights="w", landmarks=each) for each in (None, 400)
    )
    assert_allclose(approximate.tables["eigenvalues"][:3], exact.tables["eigenvalues"][:3], rtol=0.01)
    for key in ("row_coordinates", "row_cos2"):
        assert (approximate.tables[key] - exact.tables[key]).abs().mean().max() < 0.02 * exact.tables[key].std().max()
    assert_allclose(approximate.transform(table[:9]), approximate.tables["row_coordinates"][:9], atol=1e-6)


@pytest.mark.parametrize(("kernel", "gamma"), [("rbf", 0.5), ("rbf", 1), ("laplacian", None)])
def test_the_estimated_error_is_near_the_true_one(kernel, gamma):
    exact, rough = (
        acpgui.analyse(factor_table(3000), "kpca", kernel=kernel, gamma=gamma, axes=5, landmarks=each)
        for each in (None, 100)
    )
    true = (
        100 * (1 - rough.tables["eigenvalues"]["eigenvalue"][:5] / exact.tables["eigenvalues"]["eigenvalue"][:5]).max()
    )
    assert true > 2 and 0.5 < rough.values["landmark_error_percent"] / true < 2.5 and "more accurate" in rough.notes[0]


def test_a_large_table_gets_landmarks_and_a_narrow_kernel_more():
    table = factor_table(13_000)
    wide, narrow = (acpgui.analyse(table, "kpca", gamma=gamma) for gamma in (None, 0.6))
    assert wide.values["landmarks"] == 1000 < narrow.values["landmarks"] and "1,000 landmark rows" in wide.notes[0]
    with pytest.raises(acpgui.InputError, match="5,000"):
        acpgui.analyse(table, "kpca", kernel="sigmoid")


@pytest.mark.parametrize(
    "options", [{"kernel": "poly", "gamma": 1e12, "degree": 20, "coef0": 1e6}, {"gamma": 1e12}, {"gamma": 1e-12}]
)
@pytest.mark.parametrize(("rows", "landmarks"), [(40, None), (600, None), (600, 50)])
def test_extreme_settings_give_finite_numbers_or_a_message(options, rows, landmarks):
    try:
        result = acpgui.analyse(
            pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 3))), "kpca", landmarks=landmarks, **options
        )
    except acpgui.InputError as error:
        assert "gamma" in str(error)
    else:
        assert np.isfinite(result.tables["row_coordinates"]).all(axis=None)
        assert result.tables["eigenvalues"]["percent"].sum() < 100 + 1e-3


def test_pre_images_of_a_linear_kernel_lose_no_more_than_pca(iris):
    error = acpgui.analyse(iris, "kpca", kernel="linear", axes=2).values["reconstruction_mse"]
    assert error <= acpgui.analyse(iris, axes=2).values["reconstruction_mse"]
    exact = acpgui.analyse(iris, "kpca", kernel="linear", axes=4).tables["reconstruction"]
    assert_allclose(exact, iris.select_dtypes("number"), atol=1e-8)


def test_pre_images_take_the_noise_off_a_curve():
    random = np.random.default_rng(0)
    turns = random.uniform(-1, 1, 500)
    clean = np.column_stack([np.cos(turns * pace + pace) for pace in np.linspace(1, 5, 12)])
    noisy = clean + random.normal(0, 0.25, clean.shape)
    errors = [
        ((acpgui.analyse(noisy, method, axes=2).tables["reconstruction"] - clean) ** 2).mean(axis=None)
        for method in ("kpca", "pca")
    ]
    assert errors[0] < 0.5 * min(errors[1], 0.25**2)
