"""Probabilistic PCA against scipy's normal law, and the properties of EM."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import acpgui
from acpgui.stats.latent import LatentModel, closed_forms, improve, log_likelihoods, maximise


def latent_table(seed, rows=300, columns=8, axes=3, gaps=0.0):
    random = np.random.default_rng(seed)
    whole = random.normal(size=(rows, axes)) @ random.normal(size=(axes, columns)) + random.normal(
        0, 0.5, (rows, columns)
    )
    return whole, np.where(random.random(whole.shape) < gaps, np.nan, whole)


def random_model(seed, columns=8, axes=3):
    random = np.random.default_rng(seed)
    return LatentModel(random.normal(size=columns), random.normal(size=(columns, axes)), 1.0)


@pytest.mark.parametrize("seed", range(5))
def test_em_never_lowers_the_likelihood(seed):
    rows, weights = latent_table(seed, gaps=0.25)[1], np.random.default_rng(seed).dirichlet(np.ones(300))
    model, likelihoods = random_model(seed), []
    for _ in range(40):
        model, likelihood = improve(model, rows, weights)
        likelihoods.append(likelihood)
    assert np.diff(likelihoods).min() > -1e-12 and likelihoods[-1] > likelihoods[0] + 1


@pytest.mark.parametrize("seed", range(3))
def test_em_meets_the_closed_form_on_complete_data(seed):
    rows, weights = latent_table(seed)[0], np.full(300, 1 / 300)
    (found, settled), exact = (
        maximise(random_model(seed), rows, weights, 1e-15),
        closed_forms(rows.T, None, weights, 3)[0][-1],
    )
    assert settled and found.noise == pytest.approx(exact.noise, rel=1e-6)
    assert_allclose(found.loadings, exact.loadings, atol=1e-5)


def test_rows_with_gaps_follow_the_conditional_normal_law():
    frame = pd.DataFrame(latent_table(0, rows=60, gaps=0.1)[1] * np.arange(1, 9)).add_prefix("v")
    result = acpgui.analyse(frame, "ppca", axes=2)
    loadings, units = result.tables["loadings"].to_numpy(), frame.std(ddof=0).to_numpy()
    covariance = (loadings @ loadings.T + result.values["noise_variance"] * np.eye(8)) * np.outer(units, units)
    mean = (
        (result.tables["reconstruction"] - result.tables["row_coordinates"].to_numpy() @ loadings.T * units)
        .iloc[0]
        .to_numpy()
    )
    cells = result.tables["filled_cells"]
    for row, values in enumerate(frame.to_numpy()):
        seen = ~np.isnan(values)
        law = multivariate_normal(mean[seen], covariance[np.ix_(seen, seen)])
        assert result.tables["row_likelihoods"].iloc[row, 0] == pytest.approx(
            law.logpdf(values[seen]) + np.log(units[seen]).sum()
        )
        for column in np.flatnonzero(~seen):
            slopes = np.linalg.solve(law.cov, covariance[seen, column])
            cell = cells.loc[f"{row}: v{column}"]
            assert cell["value"] == pytest.approx(mean[column] + slopes @ (values - mean)[seen])
            assert cell["standard error"] ** 2 == pytest.approx(
                covariance[column, column] - slopes @ covariance[seen, column]
            )
    assert_allclose(result.transform(frame), result.tables["row_coordinates"], atol=1e-10)


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("criterion", ["bic", "held-out"])
def test_the_criteria_find_the_true_number_of_axes(criterion, gaps):
    random = np.random.default_rng(1)
    rows = random.normal(size=(500, 3)).repeat(4, axis=1) + random.normal(0, 0.6, (500, 12))
    rows[random.random(rows.shape) < gaps] = np.nan
    assert acpgui.analyse(rows, "ppca", axes_by=criterion).axes == 3


def test_simulated_rows_have_the_models_moments(iris):
    result = acpgui.analyse(iris, "ppca", axes=3, simulate=50_000)
    simulated, observed = result.tables["simulated_rows"], iris.select_dtypes("number")
    assert_allclose(simulated.mean(), observed.mean(), atol=0.03)
    assert_allclose(simulated.cov(), observed.cov(ddof=0), atol=0.05)  # with p − 1 axes, the model is the sample's own
    assert not simulated.equals(acpgui.analyse(iris, "ppca", axes=3, simulate=50_000, seed=1).tables["simulated_rows"])


def test_a_row_that_breaks_the_correlations_is_the_least_likely(iris):
    iris.loc[7, "Petal.Length"] = 6.0
    found = acpgui.analyse(iris, "ppca", axes=2).tables["row_likelihoods"]
    assert found["log-likelihood"].idxmin() == "flower8" and found.loc["flower8", "outlier"] == 1


@pytest.mark.parametrize("options", [{}, {"column_weights": {"0": 3}}, {"missing": "mean"}, {"weights": "5"}])
def test_the_circle_holds_the_correlations_with_the_coordinates(options):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(np.abs(random.normal(size=(60, 6)) @ random.normal(size=(6, 6))) + 1)
    frame.iloc[3, 2] = np.nan if "missing" in options else 1
    tables = acpgui.analyse(frame, "ppca", axes=2, **options).tables
    both = np.hstack([frame.fillna(frame.mean()), tables["row_coordinates"]])
    covariances = np.cov(both.T, aweights=frame[5] if "weights" in options else None)
    expected = covariances / np.sqrt(np.outer(np.diag(covariances), np.diag(covariances)))
    np.testing.assert_allclose(tables["column_correlations"][:5], expected[:5, 6:], atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_likelihood_of_many_rows_is_the_sum_of_their_densities(seed):
    random = np.random.default_rng(seed)
    rows, weights = random.exponential(size=(400, 6)) @ random.normal(size=(6, 6)), random.uniform(0.1, 3, 400)
    rows[:, 5] = rows[:, 0] - rows[:, 1]
    model = LatentModel(random.normal(size=6), random.normal(size=(6, 2)), 0.7)
    law = multivariate_normal(model.mean, model.loadings @ model.loadings.T + 0.7 * np.eye(6))
    assert log_likelihoods([model], rows, weights) == pytest.approx([weights @ law.logpdf(rows)], rel=1e-10)
