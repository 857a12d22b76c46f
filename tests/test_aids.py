"""The reading aids, against R (reference/aids.R), scipy, scikit-learn and plain simulation."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from places import DATA
from scipy import stats
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import acpgui
from acpgui.stats.clustering import ward_tree

FROM_R = json.loads((DATA.parent / "aids.json").read_text())


def from_r(key):
    return pd.DataFrame(FROM_R[key]["data"], index=FROM_R[key]["index"])


def factors(seed, rows, columns, rank, noise=0.5):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        random.normal(size=(rows, rank)) @ random.normal(size=(rank, columns))
        + noise * random.normal(size=(rows, columns))
    )


def with_gaps(table, share, seed=0):
    return table.mask(np.random.default_rng(seed).random(table.shape) < share)


@pytest.fixture
def textbook(decathlon):
    return acpgui.analyse(decathlon, supplementary=["Rank", "Points"])


def test_axes_and_categories_as_factominer_describes_them(textbook):
    first, expected = textbook.tables["axis_description"].query("axis == 1"), from_r("first_axis")
    assert set(first.index) == set(expected.index)
    assert_allclose(first.loc[expected.index, "correlation"], expected.iloc[:, 0], rtol=1e-7)
    tested = first["p-value"].dropna()
    assert set(tested.index) == {"Rank", "Points"}  # the others made the axis
    assert_allclose(tested, expected.loc[tested.index].iloc[:, 1], rtol=1e-7)
    assert_allclose(textbook.tables["supplementary_category_cos2"], from_r("category_cos2"), rtol=1e-7)


def test_a_group_as_catdes_describes_it():
    profile = acpgui.analyse(acpgui.read(DATA / "wine.csv"), describe=["Soil=Reference"]).tables["selection_profile"]
    for expected in (from_r("soil_means"), from_r("soil_shares").rename(lambda name: f"{name} (%)")):
        assert_allclose(profile.loc[expected.index].iloc[:, :4], expected, rtol=1e-7, atol=1e-10)


def test_variable_weights_and_the_other_divisor(decathlon):
    events = decathlon.iloc[:, :11]
    weighted = acpgui.analyse(events, column_weights={"100m": 3, "Long.jump": 0.5}).tables
    assert_allclose(weighted["row_coordinates"].abs(), from_r("weighted_rows").abs(), rtol=1e-7)
    assert_allclose(weighted["column_contributions"], from_r("weighted_contributions"), rtol=1e-7)
    normed = acpgui.analyse(events, divisor="n-1").tables
    assert_allclose(normed["row_coordinates"].abs(), from_r("prcomp_normed").abs(), rtol=1e-7)
    assert_allclose(normed["row_coordinates"].var(), normed["eigenvalues"]["eigenvalue"][:5])
    assert_allclose(
        acpgui.analyse(events, divisor="n-1", covariance=True).tables["eigenvalues"]["eigenvalue"],
        FROM_R["prcomp_variances"],
        rtol=1e-7,
    )


def test_kmo_and_bartlett_as_psych_gives_them(textbook):
    expected = [FROM_R["kmo"], *(FROM_R["bartlett"][key] for key in ("chisq", "df", "p.value"))]
    assert_allclose(
        [textbook.values[key] for key in ("kmo", "bartlett_chi2", "bartlett_df", "bartlett_p")], expected, rtol=1e-7
    )
    assert_allclose(textbook.tables["column_kmo"]["KMO"], FROM_R["kmo_by_variable"], rtol=1e-7)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (factors(0, 5, 9, 2), "as many variables"),
        (factors(0, 30, 4, 2).assign(both=lambda t: t[0] + t[2]), "“0”, “2”, “both”"),
    ],
)
def test_a_statistic_that_cannot_be_computed_says_why_and_spares_the_rest(table, cause):
    result = acpgui.analyse(table, clusters=2)
    assert np.isnan(result.values["kmo"]) and cause in " ".join(result.notes)
    assert all(
        frame.shape[1] for frame in result.tables.values()
    ) and "This plane (Dim 1, Dim 2) shows" in acpgui.commentary(result)


def test_imputation_as_missmda_does_it():
    air = acpgui.read(DATA / "airquality.csv")
    expected = from_r("imputed").set_axis(["Ozone", "Solar.R", "Wind", "Temp"], axis=1)
    result = acpgui.analyse(air, missing="impute", impute_axes=2)
    cells, observed = result.tables["filled_cells"], pd.read_csv(DATA / "airquality.csv")
    places = [name.split(": ") for name in cells.index]
    assert_allclose(cells["value"], [expected.loc[row, column] for row, column in places], atol=0.01)
    outside = [
        not observed[column].min() <= expected.loc[row, column] <= observed[column].max() for row, column in places
    ]
    assert list(cells["outside the range"]) == outside and any(outside)
    assert "44 missing cells" in result.notes[0] and "outside the range" in result.notes[1]


@pytest.mark.parametrize("rank", [0, 1, 3])
def test_imputation_finds_the_number_of_axes_and_beats_the_mean(rank):
    table = factors(rank, 300, 12, rank)
    gappy = with_gaps(table, 0.1)
    result = acpgui.analyse(gappy, missing="impute")
    assert result.values["impute_axes"] == rank
    truth, means = (each.to_numpy().T[gappy.isna().to_numpy().T] for each in (table, gappy.fillna(gappy.mean())))
    assert np.std(result.tables["filled_cells"]["value"] - truth) <= np.std(means - truth) * (0.8 if rank else 1 + 1e-9)


@pytest.mark.parametrize("missing", ["estimate", "impute"])
@pytest.mark.parametrize("seed", range(4))
def test_properties_hold_with_gaps(seed, missing):
    analyse = partial(acpgui.analyse, missing=missing)
    table = with_gaps(factors(seed, 40, 6, 2), 0.08, seed)
    result = analyse(table, axes=3)
    coordinates = result.tables["row_coordinates"]
    assert_allclose(result.transform(table).loc[coordinates.index], coordinates, atol=1e-3)
    changed = (table * [1e-4, 1, 7, 1e5, 2, 3] + 50).sample(frac=1, random_state=seed)
    assert_allclose(analyse(changed, axes=3).tables["row_coordinates"].sort_index(), coordinates, atol=1e-4)
    weighted = analyse(table.assign(w=[2] + [1] * 39), weights="w", weights_as="counts")
    repeated = analyse(pd.concat([table, table[:1]], ignore_index=True))
    assert_allclose(weighted.tables["eigenvalues"], repeated.tables["eigenvalues"], atol=1e-4)
    assert weighted.values["bartlett_chi2"] == pytest.approx(repeated.values["bartlett_chi2"])


def test_imputed_cells_do_not_count_in_tests():
    table = factors(0, 60, 5, 1)
    table.iloc[:25, 0] = np.nan
    result = acpgui.analyse(table, describe=list(range(20, 40)))
    expected = stats.pearsonr(table[0][25:], result.tables["row_coordinates"]["Dim 1"][25:])
    assert result.tables["axis_description"].query("axis == 1").loc["0", "correlation"] == pytest.approx(expected[0])
    assert result.tables["selection_profile"].loc["0", "in the group"] == pytest.approx(table[0][25:40].mean())
    shortened = -(60 - 1 - 15 / 6) * np.log(np.linalg.det(table.corr()))
    assert 0.6 * shortened < result.values["bartlett_chi2"] < 0.9 * shortened


@pytest.mark.parametrize("shape", [(41, 10), (12, 30)])
def test_parallel_analysis_against_plain_simulation(shape):
    random = np.random.default_rng(5)
    simulated = [np.linalg.eigvalsh(np.corrcoef(random.normal(size=shape).T))[::-1][:5] for _ in range(2000)]
    found = acpgui.analyse(factors(0, *shape, 2)).tables["axes_thresholds"]["Parallel analysis"][:5]
    assert_allclose(found, np.quantile(simulated, 0.95, axis=0), rtol=0.04)


def test_the_rules_for_the_number_of_axes(textbook):
    assert list(textbook.tables["axes_rules"]["axes"][:3]) == [4, 1, 5]
    assert_allclose(textbook.tables["axes_thresholds"]["Broken stick"][:2], [2.929, 1.929], atol=1e-3)
    assert acpgui.analyse(factors(1, 500, 20, 3)).values["recommended_axes"] == 3
    noise = acpgui.analyse(factors(1, 200, 8, 0))
    assert noise.values["recommended_axes"] == 0 and "only chance" in " ".join(noise.notes)
    assert "too close" in " ".join(noise.notes) and noise.axes >= 5


def test_bootstrap_intervals_agree_with_theory_and_with_simulation():
    table = factors(2, 400, 4, 1) * [3, 2, 1, 1]
    bounds = acpgui.analyse(table, covariance=True, axes=2).tables["eigenvalue_intervals"].iloc[0]
    assert_allclose(
        bounds.iloc[1:] / bounds.iloc[0] - 1, np.array([-1.96, 1.96]) * np.sqrt(2 / 400), rtol=0.25
    )  # Anderson

    random = np.random.default_rng(0)

    def sample():
        data = pd.DataFrame(random.normal(size=(150, 1)) + random.normal(size=(150, 4)))
        data.iloc[:60, 0] = np.nan
        return acpgui.analyse(data, axes=1, impute_axes=1).tables

    estimates = [sample()["axis_description"].loc["0", "correlation"] for _ in range(150)]
    widths = [np.ptp(sample()["correlation_intervals"].iloc[0, 2:].to_numpy()) for _ in range(3)]
    assert np.mean(widths) == pytest.approx(np.ptp(np.quantile(estimates, [0.025, 0.975])), rel=0.3)


def test_outlier_limits_and_causes():
    table = factors(0, 20_000, 8, 3)
    table.iloc[7, 4] += 15
    result = acpgui.analyse(table, axes=3)
    distances, scores = result.tables["row_distances"], result.tables["row_coordinates"]
    assert_allclose(distances["T²"], (scores**2 / scores.var()).sum(axis=1))
    assert_allclose(
        distances["Q"], ((table - table.mean()) ** 2 / table.var(ddof=0)).sum(axis=1) - (scores**2).sum(axis=1)
    )
    for name, limit in (("T²", "t2_limit"), ("Q", "q_limit")):
        assert (distances[name] > result.values[limit]).mean() == pytest.approx(0.01, abs=0.004)
    assert result.tables["outlier_causes"].index[0] == "7: 4"


@pytest.mark.parametrize("seed", range(4))
def test_clusters_against_scipy_and_scikit_learn(seed):
    result = acpgui.analyse(factors(seed, 150, 6, 3), axes=3, clusters=5)
    points, found = result.tables["row_coordinates"].to_numpy(), result.tables["row_clusters"]["cluster"]
    ward, tree = linkage(points, "ward"), ward_tree(points, np.full(150, 1 / 150), 0)
    assert_allclose(tree.gains, ward[:, 2] ** 2 / 300)
    starts = pd.DataFrame(points).groupby(fcluster(ward, 5, "maxclust")).mean()
    peer = KMeans(5, init=starts, n_init=1, tol=0).fit(points)
    assert adjusted_rand_score(found, peer.labels_) == 1
    assert result.values["between_inertia_percent"] == pytest.approx(100 * (1 - peer.inertia_ / (points**2).sum()))
    doubled = ward_tree(points, np.array([2] + [1] * 149) / 151, 0)
    assert_allclose(doubled.gains, linkage(np.vstack([points, points[:1]]), "ward")[1:, 2] ** 2 / 302)


def test_a_large_table_is_preclustered_and_keeps_its_small_group():
    random = np.random.default_rng(0)
    groups = np.repeat([0, 1, 2, 3], [20_000, 15_000, 14_700, 300])
    table = pd.DataFrame(
        np.array([[0, 0, 0], [12, 0, 0], [0, 12, 0], [0, 0, 60]])[groups] + random.normal(size=(50_000, 3))
    )
    result = acpgui.analyse(table, clusters="auto")
    assert adjusted_rand_score(groups, result.tables["row_clusters"]["cluster"]) > 0.999 and "k-means" in " ".join(
        result.notes
    )
    assert result.tables["cluster_tree"]["rows"].sum() == 50_000 and len(result.tables["cluster_paragons"]) == 20


def test_more_clusters_than_rows_are_refused():
    with pytest.raises(acpgui.InputError, match="only 4 distinct"):
        acpgui.analyse(factors(0, 4, 3, 1), clusters=5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [{}, {"covariance": True}, {"divisor": "n-1", "column_weights": {"1": 4}}])
def test_reconstruction(seed, options):
    table = factors(seed, 9 + 10 * seed, 12, 3) * 20 + 5
    assert_allclose(acpgui.analyse(table, axes=12, **options).tables["reconstruction"], table)
    result = acpgui.analyse(table, axes=2, **options)
    assert_allclose(result.tables["reconstruction"].to_numpy() + result.tables["residuals"].to_numpy(), table)
    error = ((result.tables["residuals"].to_numpy() / table.std(ddof=0).to_numpy()) ** 2).mean()
    assert result.values["reconstruction_mse"] == pytest.approx(error)
    if not options:
        assert result.tables["reconstruction_errors"].loc["2", "mean squared error"] == pytest.approx(error)


def test_slow_tables_wait_to_be_asked_for(tmp_path, cli):
    factors(0, 3000, 20, 2).add_prefix("v").to_csv(tmp_path / "t.csv", index=False)
    answer = json.loads(cli("pca", tmp_path / "t.csv", "--json")[1])
    assert "eigenvalue_intervals" not in answer["tables"] and "Bootstrap" in " ".join(answer["notes"])
    assert "eigenvalue_intervals" in json.loads(cli("pca", tmp_path / "t.csv", "--json", "--thorough")[1])["tables"]


def test_the_commentary_says_what_the_numbers_support(textbook, iris):
    text = acpgui.commentary(textbook)
    assert "50.1 %" in text and "opposes high values of “Long.jump” (0.74)" in text and "“100m” (−0.77)" in text
    assert "Categories that stand away" not in text and "“Pole.vault”, “Javeline”" in text
    assert "opposes high values of “100m” (0.77)" in acpgui.commentary(textbook.flipped(frozenset({0})))
    kernel = acpgui.commentary(acpgui.analyse(iris, "kpca", clusters=3), ["Species=setosa"])
    assert "Below average: “Petal.Length” (1.462 against 3.758)" in kernel and "Cluster 3 has" in kernel


def test_the_suggested_number_of_clusters(textbook, decathlon):
    assert acpgui.analyse(decathlon.iloc[:, :11], clusters="hcpc").values["clusters"] == 4
    assert (
        acpgui.analyse(factors(0, 60, 3, 0) + np.repeat([0, 9], 30)[:, None], clusters="auto").values["clusters"] == 2
    )


def test_a_supplementary_row_is_described_and_an_imputed_cell_is_no_cause():
    table = factors(0, 80, 6, 1)
    table.iloc[3] = [np.nan, *(table.iloc[:, 1:].std() * 8 * np.sign(table.corr()[0][1:]))]
    for options in ({}, {"supplementary_rows": [3]}):
        profile = acpgui.analyse(table, axes=1, describe=[3], **options).tables["selection_profile"]
        assert profile.loc["0", "share of T² (%)"] == 0 and np.isnan(profile.loc["0", "v-test"])
        assert (
            profile.loc["1", "in the group"] == pytest.approx(table.iloc[3, 1]) and abs(profile.loc["1", "v-test"]) > 4
        )
