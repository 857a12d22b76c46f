"""Common factors and rotations against values frozen from R (reference/factors.R), and their awkward cases."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from editing import step
from numpy.testing import assert_allclose
from places import DATA, HERE
from scipy import optimize, stats

import acpgui
from acpgui.data.cells.kinds import as_kind
from acpgui.data.vocabulary import Kind
from acpgui.project.project import Project
from acpgui.stats.ordinal import polychoric
from acpgui.stats.rotation import rotate

FROZEN = json.loads((HERE / "reference" / "factors.json").read_text())


@pytest.fixture(scope="module")
def bfi():
    return pd.read_csv(DATA / "bfi.csv", index_col=0)


def matching(found, expected):
    """The matrix that reorders and mirrors our axes into the expected ones."""
    products = np.asarray(found / np.linalg.norm(found, axis=0)).T @ np.array(expected)
    return np.sign(products) * (np.abs(products) == np.abs(products).max(axis=0))


def assert_same_axes(found, expected, tolerance):
    assert_allclose(np.asarray(found) @ matching(found, expected), expected, atol=tolerance)


@pytest.mark.parametrize("extraction", ["ml", "minres"])
def test_fit_indices(bfi, extraction):
    values = acpgui.analyse(bfi, "efa", axes=5, extraction=extraction).values
    assert {key: values[key] for key in FROZEN["fit"][extraction]} == pytest.approx(FROZEN["fit"][extraction], rel=1e-3)


@pytest.mark.parametrize("scores", ["regression", "bartlett"])
def test_pattern_factor_correlations_and_scores(bfi, scores):
    tables = acpgui.analyse(bfi, "efa", axes=5, extraction="ml", scores=scores).tables
    turn = matching(tables["loadings"], FROZEN["pattern"])
    assert_allclose(tables["loadings"] @ turn, FROZEN["pattern"], atol=1e-4)
    assert_allclose(turn.T @ tables["factor_correlations"].to_numpy() @ turn, FROZEN["phi"], atol=1e-4)
    assert_allclose(tables["column_correlations"] @ turn, np.array(FROZEN["pattern"]) @ FROZEN["phi"], atol=1e-4)
    assert_allclose(tables["row_coordinates"][:20] @ turn * (599 / 600) ** 0.5, FROZEN["scores"][scores], atol=1e-3)
    assert tables["factor_variance"]["variance"].sum() == pytest.approx(tables["communalities"]["communality"].sum())


@pytest.mark.parametrize(("rotation", "kaiser"), [("quartimax", True), ("oblimin", False), ("varimax", False)])
def test_rotations(bfi, rotation, kaiser):
    found = acpgui.analyse(bfi, "efa", axes=5, extraction="ml", rotation=rotation, kaiser=kaiser).tables["loadings"]
    assert_same_axes(found, FROZEN["rotations"][rotation], 1e-4)


def test_several_starts_leave_the_saddle_that_one_stays_on():
    loadings = np.array([[0.6, 0.5]] * 3 + [[0.6, -0.5]] * 3)
    assert np.sort(np.abs(rotate(loadings, "varimax").pattern))[:, 0].max() < 0.08


def test_rotated_components():
    result = acpgui.analyse(pd.read_csv(DATA / "usarrests.csv"), axes=2, rotation="varimax", divisor="n-1")
    assert_same_axes(result.tables["row_coordinates"], FROZEN["rotated_components"], 1e-5)


def test_correlations(bfi):
    def matrix(frame, kind):
        return acpgui.analyse(frame, "efa", correlation=kind).tables["correlation_matrix"]

    assert_allclose(matrix(bfi.iloc[:, :10], "polychoric"), FROZEN["polychoric"], atol=2e-4)
    assert_allclose(matrix(bfi, "spearman"), FROZEN["spearman"], atol=1e-12)
    gappy = bfi.iloc[:, :10].mask((np.arange(600)[:, None] - np.arange(10)) % 17 == 0)
    assert_same_axes(
        acpgui.analyse(gappy, "efa", axes=2, rotation="none", missing="impute").tables["loadings"],
        FROZEN["pairwise"],
        1e-3,
    )


@pytest.mark.parametrize("truth", [-0.97, -0.4, 0.1, 0.8, 0.99])
def test_a_polychoric_correlation_is_the_likeliest(truth):
    latent = np.random.default_rng(0).multivariate_normal([0, 0], [[1, truth], [truth, 1]], 400)
    codes = np.array([np.digitize(latent[:, 0], [-1.5, 0.2, 0.9]), np.digitize(latent[:, 1], [-0.3, 1.2])])
    counts = pd.crosstab(*codes).to_numpy()
    cuts = [stats.norm.ppf(np.append(0, counts.sum(axis=side).cumsum()) / 400).clip(-9, 9) for side in (1, 0)]

    def cost(value):
        corners = stats.multivariate_normal(cov=[[1, value], [value, 1]]).cdf(
            np.stack(np.meshgrid(*cuts, indexing="ij"), axis=2)
        )
        return -(counts * np.log(np.diff(np.diff(corners, axis=0)).clip(1e-300))).sum()

    expected = optimize.minimize_scalar(cost, bounds=(-0.9999, 0.9999)).x
    found = polychoric(codes, np.ones(400))[0, 1]
    assert found == pytest.approx(expected, abs=1e-4) or cost(found) <= cost(expected) + 1e-6


def test_parallel_analysis_finds_the_five_traits_with_their_reliabilities(bfi):
    result = acpgui.analyse(bfi, "efa", axes_by="parallel")
    table = result.tables["sorted_loadings"]
    assert result.axes == 5 == result.values["recommended_axes"]
    homes = table.iloc[:, :5].abs().idxmax(axis=1)
    assert homes[table.iloc[:, :5].abs().max(axis=1) >= 0.3].is_monotonic_increasing
    assert_allclose(result.tables["reliability"].loc[homes["C1"]], [5, 2, *FROZEN["alpha"]], atol=1e-9)
    assert table["cross-loading"].notna().equals((table.iloc[:, :5].abs() >= 0.3).sum(axis=1) > 1)


@pytest.mark.parametrize("kept", ["whole", "lower", "upper"])
@pytest.mark.parametrize("method", ["efa", "pca"])
def test_a_correlation_matrix_gives_what_its_rows_give(bfi, tmp_path, kept, method):
    lower = np.tri(25, dtype=bool)
    bfi.corr().where({"whole": lower | True, "lower": lower, "upper": lower.T}[kept]).to_excel(tmp_path / "r.xlsx")
    found = acpgui.analyse(acpgui.read(tmp_path / "r.xlsx"), method, sample_size=600, rotation="promax")
    expected = acpgui.analyse(bfi, method, rotation="promax")
    pd.testing.assert_frame_equal(found.tables["loadings"], expected.tables["loadings"], atol=1e-6)
    assert found.values["bartlett_chi2"] == pytest.approx(expected.values["bartlett_chi2"])
    assert "row_coordinates" not in found.tables and acpgui.commentary(found)


def printed(matrix, style):
    """A matrix as papers and other programs give it."""
    lower, text = np.tri(len(matrix), k=-1, dtype=bool), matrix.map("{:.2f}".format)
    diagonal = np.eye(len(matrix), dtype=bool)
    return {
        "with means": lambda: pd.concat(
            [text, pd.DataFrame(3.2, ["Mean", "SD"], text.columns), pd.DataFrame(600, ["N"], text.columns)]
        ),
        "with a note": lambda: text.where(lower | diagonal, "").reindex([*text.index, "Note. N = 600"]),
        "no diagonal": lambda: text.where(lower, "").iloc[:, :-1],
        "dashes": lambda: text.where(lower, "").mask(diagonal, "—"),
        "alphas": lambda: text.where(lower, "").mask(diagonal, "(.85)"),
        "zeros": lambda: text.where(lower | diagonal, "0"),
        "stars": lambda: (text.replace(r"0\.", ".", regex=True) + "**").where(lower, "").mask(diagonal, "1"),
        "commas": lambda: text.replace(r"\.", ",", regex=True).where(~lower, ""),
        "numbered": lambda: pd.concat(
            [pd.Series(4.1, text.index, name="M"), text.where(lower, "").set_axis(range(1, 7), axis=1)], axis=1
        ).set_axis([f"{rank}. {name}" for rank, name in enumerate(text.index, 1)]),
        "covariances": lambda: matrix * np.outer(np.arange(1, 7), np.arange(1, 7)),
    }[style]()


@pytest.mark.parametrize(
    "style",
    [
        "with means",
        "with a note",
        "no diagonal",
        "dashes",
        "alphas",
        "zeros",
        "stars",
        "commas",
        "numbered",
        "covariances",
    ],
)
def test_a_matrix_as_it_is_printed_gives_the_same_factors(bfi, tmp_path, style):
    matrix = bfi.iloc[:, 3:9].corr().round(2)
    printed(matrix, style).to_csv(tmp_path / "r.csv", sep=";")
    found = acpgui.analyse(acpgui.read(tmp_path / "r.csv"), "efa", axes=2)
    pd.testing.assert_frame_equal(
        found.tables["loadings"], acpgui.analyse(matrix, "efa", axes=2).tables["loadings"], atol=1e-6
    )
    assert found.values.get("sample_size") == (600 if style.startswith("with") else None)


def test_flows_and_distances_are_not_taken_for_correlations():
    random, towns = np.random.default_rng(0), list("abcde")
    shares, points = random.dirichlet(np.ones(5), 5), random.random((5, 2))
    for cells in (shares, np.linalg.norm(points[:, None] - points, axis=2), (shares + shares.T) * 100 // 1):
        assert len(acpgui.analyse(pd.DataFrame(cells, towns, towns)).tables["row_coordinates"]) == 5


def test_a_faulty_matrix_is_refused_by_cell_and_no_other_method_takes_it_for_data(bfi, tmp_path):
    matrix = bfi.iloc[:, :6].corr().round(2)
    assert "sample size" in acpgui.analyse(matrix, "efa").notes[0]
    with pytest.raises(acpgui.InputError, match="correlation matrix"):
        acpgui.analyse(matrix, "kpca")
    matrix.iloc[3, 1] = 0.9
    matrix.to_csv(tmp_path / "r.csv")
    with pytest.raises(acpgui.InputError, match="C5"):
        acpgui.analyse(acpgui.read(tmp_path / "r.csv"), "efa")


def test_doubts_are_said_in_plain_words(bfi):
    with pytest.raises(acpgui.InputError, match="at most 2 factors"):
        acpgui.analyse(bfi.iloc[:, :5], "efa", axes=3, extraction="ml")
    assert "too many" in " ".join(acpgui.analyse(bfi.iloc[:, :5], "efa", axes=3).notes)
    notes = " ".join(acpgui.analyse(bfi.iloc[:, :6].assign(both=bfi["A1"] + bfi["A2"]), "efa").notes)
    assert "“A1”, “A2”, “both” are tied" in notes
    with pytest.raises(acpgui.InputError, match="“wide” has"):
        acpgui.analyse(bfi.assign(wide=np.arange(600) % 50 * 1.5), "efa", correlation="polychoric")


def test_an_spss_file_keeps_its_labels_and_missing_codes(bfi, tmp_path):
    frame = (
        bfi.iloc[:, :10]
        .astype(float)
        .reset_index(drop=True)
        .assign(sex=np.arange(600) % 2 + 1.0, town=["Évry", "?!"] * 300)
    )
    frame.loc[:9, "A1"], frame.loc[0, "sex"] = 99, 9
    scale = {1: "Never", 2: "2", 3: "3", 4: "4", 5: "5", 6: "Always"}
    labels = {**dict.fromkeys(frame.columns[:10], scale), "sex": {1: "Homme", 2: "Femme", 9: "Refus"}}
    missing = {"A1": [{"lo": 90, "hi": 99}], "sex": [9], "town": ["?!"]}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels, missing_ranges=missing)
    dataset = acpgui.read(tmp_path / "a.sav")
    first, sex, town = (dataset.columns[at] for at in (0, 10, 11))
    assert (first.missing, list(sex.levels), sex.missing, list(town.levels)) == (10, ["Homme", "Femme"], 1, ["Évry"])
    expected = acpgui.analyse(frame.iloc[:, :10].replace(99, np.nan), "efa")
    assert_allclose(acpgui.analyse(dataset, "efa").tables["loadings"], expected.tables["loadings"])
    project = step(Project.of(dataset), "type", dataset.columns[1].name, type=Kind.CATEGORICAL)
    project = step(project, "type", sex.name, type=Kind.NUMERIC)
    assert list(project.dataset.columns[1].levels) == list(scale.values())
    assert_allclose(project.dataset.columns[10].numbers[1:], frame["sex"][1:])
    (tmp_path / "cut.sav").write_bytes((tmp_path / "a.sav").read_bytes()[:900])
    with pytest.raises(acpgui.InputError, match="damaged SPSS"):
        acpgui.read(tmp_path / "cut.sav")


def test_the_commentary_reads_every_factor_and_speaks_of_factors(bfi):
    result = acpgui.analyse(bfi, "efa", axes=5)
    text, loadings = acpgui.commentary(result), result.tables["loadings"]
    sections = [section for section in text.split("\n\n") if section.startswith("Factor ")]
    assert len(sections) == 5 and "axes" not in text and "plane" not in text
    for section, (_, column) in zip(sections, loadings.items(), strict=True):
        assert all((f"“{name}” (" in section) == (abs(value) >= 0.3) for name, value in column.items())


def test_codes_that_share_a_label_stay_apart_as_categories_and_come_back(tmp_path):
    frame = pd.DataFrame({"job": [1.0, 2, 3] * 4, "a": np.arange(12) / 7, "b": np.sin(np.arange(12))})
    labels = {"job": {1: "Farmer", 2: "Other", 3: "Other"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels, variable_measure={"job": "nominal"})
    column = acpgui.read(tmp_path / "a.sav").columns[0]
    assert list(column.levels) == ["Farmer", "Other (2)", "Other (3)"]
    assert_allclose(as_kind(column, Kind.NUMERIC).values, frame["job"])
