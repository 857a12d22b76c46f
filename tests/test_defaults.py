"""Single cases in which a default could mislead. test_calibration.py has the rates."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from places import DATA
from scipy import optimize, stats
from scipy.spatial import Delaunay
from simulations import clumps, frame, holed, run, said, traits, worded
from sklearn.datasets import make_circles, make_s_curve
from sklearn.svm import LinearSVC

import acpgui
from acpgui.stats.outlines import ellipse


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    "rounded",
    [
        lambda steps: np.diff(0.1 * steps),
        lambda steps: np.diff(45_000 + steps / 24),
        lambda steps: (0.1 * steps[1:] + 0.7) - 0.1 * steps[1:] - 0.7,
    ],
    ids=["steps", "hours between dates", "a sum that should be zero"],
)
def test_a_column_constant_but_for_rounding_is_set_aside(random, rounded):
    table = frame(traits(random, 120, 2, 2))
    result = acpgui.analyse(table.assign(interval=rounded(np.arange(121))))
    assert "constant and was set aside: “interval”" in result.notes[0]
    assert_allclose(result.tables["eigenvalues"]["eigenvalue"], np.linalg.eigvalsh(table.corr())[::-1])


def test_a_column_that_varies_little_beside_its_size_takes_no_axis_away(random):
    table = frame(np.column_stack([traits(random, 80, 2, 2), random.integers(0, 3, 80)]).round(3))
    shifted = acpgui.analyse(table.assign(v4=table["v4"] + 1e13), active=list(table))
    assert_allclose(shifted.tables["eigenvalues"]["eigenvalue"], np.linalg.eigvalsh(table.corr())[::-1], atol=1e-4)


def test_estimated_correlations_are_the_likeliest(random):
    table = holed(random, traits(random, 200, 1, 3), 0.2)
    table = table[np.isnan(table).sum(axis=1) < 2]
    patterns = [
        (seen, table[(~np.isnan(table) == seen).all(axis=1)][:, seen]) for seen in np.unique(~np.isnan(table), axis=0)
    ]

    def covariance(values):
        root = np.zeros((3, 3))
        root[np.tril_indices(3)] = values[3:]
        return root @ root.T

    def cost(values):
        laws = (
            (stats.multivariate_normal(values[:3][seen], covariance(values)[np.ix_(seen, seen)]), rows)
            for seen, rows in patterns
        )
        return -sum(law.logpdf(rows).sum() for law, rows in laws)

    best = covariance(optimize.minimize(cost, [0, 0, 0, 1, 0, 1, 0, 0, 1]).x)
    expected, result = best / np.sqrt(np.outer(np.diag(best), np.diag(best))), run(table)
    assert_allclose(result.tables["correlation_matrix"], expected, atol=2e-3)
    assert_allclose(result.tables["eigenvalues"]["eigenvalue"], np.linalg.eigvalsh(expected)[::-1], atol=3e-3)
    assert_allclose(result.tables["column_summary"]["standard deviation"], np.sqrt(np.diag(best)), atol=2e-3)


def test_gaps_that_depend_on_another_variable_add_no_bias(random):
    table = traits(random, 3000, 1, 4)
    gappy = table.copy()
    gappy[table[:, 0] > 0.2, 1] = np.nan
    assert_allclose(run(gappy).tables["correlation_matrix"], np.corrcoef(table.T), atol=0.04)


def test_categories_help_to_fill_mixed_data(random):
    table = traits(random, 1500, 1, 4, 0.85)
    answers = frame(worded(table[:, 2:])).add_prefix("c")
    gappy = table[:, :2].copy()
    gappy[random.random(1500) < 0.4, 0] = np.nan
    whole, found = (
        acpgui.analyse(frame(each).join(answers), "famd").tables["variable_links"] for each in (table[:, :2], gappy)
    )
    assert_allclose(found["Dim 1"], whole["Dim 1"], atol=0.025)


@pytest.mark.parametrize(("method", "missing"), [("pca", "estimate"), ("efa", "estimate"), ("efa", "impute")])
def test_columns_never_observed_together_are_named_and_not_unrelated(random, method, missing):
    table = traits(random, 600, 1, 10, 0.6)
    table[:300, :3] = table[300:, 3:6] = np.nan
    result = run(table, method, missing=missing)
    assert "never or hardly observed together" in said(result) and "“v0” and “v3”" in said(result)
    assert result.tables["correlation_matrix"].iloc[:3, 3:6].mean().mean() == pytest.approx(0.36, abs=0.08)
    assert result.values["recommended_axes"] == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "estimated by EM"),
        ({"missing": "impute"}, "rows that have both"),
        ({"correlation": "spearman"}, "rows that have both"),
    ],
)
def test_a_factor_analysis_says_what_it_did_with_the_gaps(random, options, words):
    result = run(holed(random, traits(random, 200), 0.05), "efa", **options)
    assert words in {str(title): str(text) for title, text in result.description}["Missing cells"]
    assert words in result.notes[0] and "were imputed" not in said(result)


def test_sampling_weights_have_no_scale_and_kishs_size(random):
    table, weights = frame(traits(random, 200)), random.lognormal(0, 0.7, 200)
    small, large = (acpgui.analyse(table.assign(w=scale * weights), weights="w") for scale in (1e-3, 1e300))
    covariances = np.cov(table.T, aweights=weights)
    determinant = np.linalg.det(covariances) / np.diag(covariances).prod()
    expected = -(weights.sum() ** 2 / (weights @ weights) - 1 - 29 / 6) * np.log(determinant)
    assert small.values["bartlett_chi2"] == pytest.approx(expected) == large.values["bartlett_chi2"]


@pytest.mark.parametrize("weights_as", ["sampling", "counts"])
def test_a_crushing_weight_is_refused_by_its_row(random, weights_as):
    table = frame(worded(traits(random, 40))).assign(w=[1.0] * 39 + [1e300])
    with pytest.raises(acpgui.InputError, match="too large for “r39”"):
        acpgui.analyse(table, "mca", weights="w", weights_as=weights_as, clusters=3)


def test_thurstones_nine_tests_hold_three_factors():
    result = acpgui.analyse(acpgui.read(DATA / "thurstone.csv"), "efa", sample_size=213)
    rules, fits = result.tables["axes_rules"]["axes"], result.tables["fit_by_factors"]
    assert result.axes == 3 == rules["Advised"] == rules["Velicer's MAP"] and rules["Parallel analysis"] == 1
    two = acpgui.analyse(acpgui.read(DATA / "thurstone.csv"), "efa", sample_size=213, axes=2).values
    assert fits.loc["2", "χ²"] == pytest.approx(two["chi2"]) and fits["BIC"].idxmin() == "3"
    for key, level in (("rmsea_lower", 0.95), ("rmsea_upper", 0.05)):
        assert stats.ncx2.cdf(two["chi2"], two["df"], two[key] ** 2 * two["df"] * 212) == pytest.approx(level)


def test_promax_as_spss_defines_it(random):
    table = traits(random, 300, loading=0.6) + 0.3 * random.normal(size=(300, 1))
    varimax = run(table, "efa", axes=3, rotation="varimax").tables["loadings"].to_numpy()
    unit = varimax / np.linalg.norm(varimax, axis=1, keepdims=True)
    turn = np.linalg.solve(varimax.T @ varimax, varimax.T @ (unit * np.abs(unit) ** 3))
    expected = varimax @ turn * np.sqrt(np.diag(np.linalg.inv(turn.T @ turn)))
    found = run(table, "efa", axes=3, rotation="promax-spss").tables["loadings"].to_numpy()
    assert_allclose(np.sort(np.abs(found)), np.sort(np.abs(expected)), atol=1e-6)


def test_polychoric_correlations_get_no_verdict_from_chi2(random):
    result = run((traits(random, 300) > np.linspace(-1, 1, 12)).astype(float), "efa", correlation="polychoric")
    assert result.axes == 3 and np.isnan(result.values["rmsea"]) and "gets no verdict" in said(result)


def test_kaiser_is_above_one_in_a_wide_table(random):
    result = run(random.normal(size=(61, 200)))
    assert result.tables["axes_rules"]["axes"]["Kaiser"] == (result.tables["eigenvalues"]["eigenvalue"] > 1).sum() > 50


@pytest.mark.parametrize("method", ["pca", "kpca", "mca", "famd", "ca", "ppca", "efa"])
@pytest.mark.parametrize("seed", range(3))
def test_the_advised_axes_are_kept_and_nothing_scolds_the_default(method, seed):
    random = np.random.default_rng(seed)
    table = traits(random, 250, random.integers(6, 10), 3, 0.85, shared=0)
    result = run({"mca": worded(table), "ca": random.poisson(np.exp(2 + table / 2))}.get(method, table), method)
    assert result.axes >= result.values["recommended_axes"] > 5
    assert "Keep fewer" not in said(result) and not any("BIC" in note for note in result.notes)


def test_a_rotation_turns_only_the_advised_components(random):
    assert run(traits(random, 300), rotation="varimax").axes == 3


def test_a_group_effect_on_a_late_axis_is_told(random):
    table = traits(random, 400, 6, 4, 0.8, shared=0)
    table[:, 20:] += random.normal(0, 1.1, (400, 4))
    groups = np.where(table[:, 20:].mean(axis=1) > 0, "a", "b")
    others = {"Arm": groups, "Coin": random.choice(["x", "y"], 400)}
    text = said(acpgui.analyse(frame(table).assign(**others)))
    assert "“Arm” separate best on Dim 6" in text and "beyond chance, the groups of “Coin”" in text


def test_supplementary_rows_are_placed_in_words(random):
    table = traits(random, 60, 1, 6)
    table[:3] = [[3], [-3], [0]]
    text = said(run(table, supplementary_rows=["r0", "r1", "r2"]))
    assert "positive side of Dim 1: “r0”" in text and "negative side of Dim 1: “r1”" in text
    assert "near the centre of this plane: “r2”" in text


def test_two_values_make_no_correlation(random):
    result = acpgui.analyse(frame(traits(random, 50)).assign(rare=[1, 2] + [np.nan] * 48), supplementary=["rare"])
    assert result.tables["supplementary_column_correlations"].isna().all().all()
    assert "Too few values" in said(result) and "correlated with it" not in said(result)


def test_with_no_far_row_the_distances_are_the_classical_ones(random):
    table = traits(random, 100, shared=0)
    result, scaled = run(table), stats.zscore(table)
    left, lengths, _ = np.linalg.svd(scaled, full_matrices=False)
    assert result.values["outlier_axes"] == 3 < result.axes
    assert_allclose(result.tables["row_distances"]["T²"], 99 * (left[:, :3] ** 2).sum(axis=1))
    assert_allclose(result.tables["row_distances"]["Q"], ((left * lengths)[:, 3:] ** 2).sum(axis=1))


def test_clusters_are_told_from_slices_and_their_own_variables_prove_nothing(random):
    table = frame(clumps(random, 3))
    result = acpgui.analyse(table.assign(outside=table["v0"] + table["v1"]), supplementary=["outside"], clusters="auto")
    assert "natural groups" in said(result) and "slices" not in said(result)
    assert set(result.tables["cluster_description"]["p-value"].dropna().index) == {"outside"}
    assert "slices of one cloud" in said(run(traits(random, 150), clusters=3))


def test_ca_correlates_measurements_and_places_counts(random):
    counts = frame(random.poisson(8, (30, 6)))
    others = {"ph": random.normal(7, 1, 30), "cold": random.integers(-9, 5, 30), "depth": random.integers(1, 9, 30)}
    table = counts.assign(**others, ants=random.poisson(4, 30))
    result = acpgui.analyse(
        table, "ca", supplementary=[*others, "ants"], steps=["transform --columns depth --function log"]
    )
    assert list(result.tables["supplementary_column_coordinates"].index) == ["ants"]
    first, found = result.tables["row_coordinates"]["Dim 1"], result.tables["supplementary_column_correlations"]
    for name, values in {"ph": others["ph"], "cold": others["cold"], "log(depth)": np.log(others["depth"])}.items():
        covariances = np.cov(values, first, aweights=counts.sum(axis=1))
        assert found.loc[name, "Dim 1"] == pytest.approx(covariances[0, 1] / np.sqrt(np.diag(covariances).prod()))


def test_the_default_width_parts_concentric_circles():
    points, rings = make_circles(300, factor=0.3, noise=0.05, random_state=0)

    def parted(**options):
        plane = run(points, "kpca", **options).tables["row_coordinates"].iloc[:, :2]
        return LinearSVC(C=100).fit(plane, rings).score(plane, rings)

    assert parted() == 1 and parted(gamma_from="median") < 0.8
    close = make_circles(300, factor=0.45, noise=0.03, random_state=0)[0]
    assert "only chance" not in said(run(close, "kpca"))


def test_a_curved_method_is_worth_it_on_a_curved_sheet():
    assert "is worth it" in said(run(make_s_curve(400, noise=0.05, random_state=0)[0], "compare"))


def test_the_autoencoders_validation_loss_is_near_that_of_new_rows():
    losses = []
    for seed in range(4):
        table = np.random.default_rng(seed).normal(size=(440, 30))
        result = run(table[:40], "autoencoder", axes=5)
        errors = (result.reconstruct(frame(table[40:])) - table[40:]) / table[:40].std(axis=0)
        losses.append([result.values["validation_loss"], (errors**2).mean().mean()])
    validation, new = np.mean(losses, axis=0)
    assert validation > 0.8 * new


def test_the_ellipse_of_five_points_holds_95_percent_of_others(random):
    held = []
    for _ in range(400):
        points = random.normal(size=(25, 2))
        outline = Delaunay(ellipse(points[:5], np.ones(5), of_mean=False)[:-1:6])
        held.append((outline.find_simplex(points[5:]) >= 0).mean())
    assert np.mean(held) == pytest.approx(0.95, abs=0.02)


def test_a_contingency_table_keeps_its_axes():
    counts = np.array([[68, 20, 15, 5], [119, 84, 54, 29], [26, 17, 14, 14], [7, 94, 10, 16]])  # R's HairEyeColor
    assert run(counts, "ca").values["recommended_axes"] == 2
    assert run(50 * np.eye(5) + 10, "ca").values["recommended_axes"] == 4


def test_overdispersed_counts_are_dependent_without_a_pattern(random):
    result = run(random.negative_binomial(2, 0.15, (40, 10)), "ca")
    assert result.values["recommended_axes"] == 0 < result.tables["axes_rules"]["axes"]["Counts dealt at random"]
    assert "in no common pattern" in said(result)


@pytest.mark.filterwarnings("error")
def test_kernel_pca_of_repeated_rows_is_finite():
    result = run(1.0 * (np.random.default_rng(1).random((40, 5)) < 0.06), "kpca")
    assert np.isfinite(result.values["reconstruction_mse"]) and "nan" not in said(result)


@pytest.mark.parametrize("shape", [(100, 8), (6, 40)])
def test_factors_of_noise_get_no_verdict_and_no_alpha(random, shape):
    text = said(run(random.normal(size=shape), "efa"))
    assert "TLI" not in text and "α" not in text and "with caution" in text


def test_alpha_is_standardised_when_the_units_differ(random):
    table = traits(random, 200, 1, 5)
    result = run(table * [1000, 1, 1, 1, 1], "efa")
    alphas = result.tables["reliability"].iloc[0]
    assert alphas["α"] < 0.1 and f"α of {alphas['standardised α']:.2f}" in said(result)
    assert "standardised α" in said(result) and "standardised α" not in said(run(table, "efa"))


def test_means_of_groups_are_printed_plainly(random):
    table = clumps(random, 3)
    text = said(run((table - table.mean(axis=0)) * 1e6, clusters=3))
    assert "against 0)" in text and "e−" not in text and "e+" not in text


def test_the_summary_gives_the_mean_that_clusters_are_set_against(random):
    tables = run(holed(random, clumps(random, 3), 0.1), clusters=3).tables
    overall = tables["cluster_description"]["overall"]
    assert_allclose(tables["column_summary"]["observed mean"][overall.index], overall)


def test_corrected_percents_are_not_told_of_noise(random):
    assert "Benzécri" not in said(run(worded(random.normal(size=(200, 6))), "mca"))
    assert "Benzécri" in said(run(worded(traits(random, 200)), "mca"))


def test_probabilistic_pca_tests_and_advises_as_pca_does(random):
    table = holed(random, traits(random, 150, 1, 6), 0.1)
    result = run(table, "ppca")
    assert_allclose(result.values["bartlett_chi2"], run(table).values["bartlett_chi2"])
    assert "Read 1 axis" in said(result) and said(result).count("with caution") == 1


@pytest.mark.parametrize(("name", "warns"), [("Freq", True), ("effectif", True), ("n_obs", True), ("pond", False)])
def test_weights_named_as_counts_get_a_warning(random, name, warns):
    table = frame(traits(random, 30)).assign(**{name: random.integers(1, 200, 30)})
    (notice,) = [each for each in acpgui.analyse(table, weights=name).all_notices if "sampling" in str(each.message)]
    assert notice.warning is warns and notice.remedy.change.settings == {"weights_as": "counts"}


def test_one_cloud_is_cut_in_few_slices(random):
    assert all(run(random.random((150, 3)), clusters="auto").values["clusters"] <= 3 for _ in range(3))


def test_two_variables_get_no_verdict_from_kmo(random):
    assert "KMO" not in said(run(traits(random, 50, 1, 2)))
