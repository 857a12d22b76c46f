"""What makes an axis without being a finding is named, and its remedy works."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from simulations import closed, frame, gradient, run, said, traits, worded

import acpgui
from acpgui import api
from acpgui.project.remedies import apply_remedy
from acpgui.project.saved import Saved


@pytest.fixture
def random():
    return np.random.default_rng(0)


def remedied(result, words):
    (notice,) = [notice for notice in result.all_notices if words in str(notice.message)]
    return api.run(Saved(apply_remedy(result.saved.project, notice.remedy.change)))


def eigenvalues(result):
    return result.tables["eigenvalues"]["eigenvalue"].to_numpy()


def spectrum_of(table):
    return np.linalg.eigvalsh(np.corrcoef(table.T))[::-1]


def test_one_row_that_makes_the_first_axis_silences_the_verdicts(random):
    table = random.normal(size=(40, 6))
    table[7] += 40
    result = run(table)
    assert "“r7” alone makes 97 % of axis 1" in said(result)
    assert "KMO" not in said(result) and "Keep 1 axis" not in said(result)
    assert_allclose(eigenvalues(remedied(result, "alone makes")), spectrum_of(np.delete(table, 7, axis=0)))


def test_one_column_that_makes_the_first_axis_by_its_unit(random):
    table = traits(random, 80) * [1000, *[1] * 11]
    assert_allclose(eigenvalues(remedied(run(table, covariance=True), "“v0” alone makes 100 %")), spectrum_of(table))


@pytest.mark.parametrize("swing", [1.2, 2.5])
def test_temperatures_have_a_size_effect_and_a_second_axis(random, swing):
    levels, amplitudes = random.normal(11, 3, (2, 20, 1))[0], random.normal(8, swing, (20, 1))
    months = levels - amplitudes * np.cos(np.arange(12) * np.pi / 6) + random.normal(0, 0.25, (20, 12))
    result = run(months)
    assert result.values["recommended_axes"] == result.values["outlier_axes"] == 2
    assert "size effect" in said(result) and "Badly described" not in said(result)
    assert 2 in result.tables["axes_rules"]["axes"].filter(like="Parallel").tolist()
    style = remedied(result, "size effect").saved.project.style
    assert (style.x_axis, style.y_axis) == (2, 3)


def test_an_arch_is_one_gradient(random):
    result = run(gradient(random) + random.normal(0, 0.05, (60, 15)))
    assert result.values["recommended_axes"] == 1 < result.tables["axes_rules"]["axes"]["Parallel analysis"]
    assert remedied(result, "is an arch").axes == 1


def test_closed_parts_are_not_said_to_oppose_and_get_log_ratios(random):
    amounts = random.lognormal(0, 0.4, (100, 5)) * [9, 5, 3, 2, 1]
    parts = (100 * amounts / amounts.sum(axis=1, keepdims=True)).round(2)
    result = run(parts)
    assert "opposes" not in said(result) and "KMO measure" not in said(result)
    ratios = np.log(parts) - np.log(parts).mean(axis=1, keepdims=True)
    for mended in (remedied(result, "adds up to about 100"), run(parts, steps=["clr"])):
        assert_allclose(eigenvalues(mended)[:4], spectrum_of(ratios)[:4])
        assert "adds up" not in said(mended)
        assert_allclose(mended.transform(frame(3 * parts[:4])), mended.tables["row_coordinates"][:4], atol=1e-9)
    parts[3, 2] = 0
    with pytest.raises(acpgui.InputError, match="“v2”"):
        run(parts, steps=["clr"])
    with pytest.raises(acpgui.InputError, match="“v2”"):
        mended.transform(frame(parts))


def test_added_rows_cannot_skip_the_log_ratios(random, tmp_path):
    parts = frame(random.dirichlet([5, 4, 3, 2], 30))
    parts[:3].to_csv(tmp_path / "more.csv")
    adding = f"append --file '{(tmp_path / 'more.csv').as_posix()}'"
    tables = acpgui.analyse(parts, steps=[adding, "clr"]).tables
    assert_allclose(tables["supplementary_row_coordinates"], tables["row_coordinates"][:3])
    with pytest.raises(acpgui.InputError, match="Add the rows before"):
        acpgui.analyse(parts, steps=["clr", adding])


def test_skew_is_named_and_a_logarithm_mends_it(random):
    logs = traits(random, 200)
    result = run(np.exp(logs))
    assert "judged by their logarithms" in said(result)
    assert_allclose(eigenvalues(remedied(result, "strongly skewed")), spectrum_of(logs))
    assert run(np.exp(logs), outliers="classical").tables["row_distances"]["outlier"].mean() > 0.05


def test_an_axis_of_skipped_questions_is_named(random):
    answers = worded(traits(random, 200, 1, 8, 0.5)).astype(object)
    answers[:25, :4] = None
    assert len(remedied(run(answers, "mca"), "Missing answers make").sample.active_rows) == 175


def test_an_ordinary_table_gets_none_of_these_notices(random):
    assert not [notice for notice in run(traits(random, 150, shared=0)).all_notices if not notice.minor]


@pytest.mark.parametrize("names", ["{}", "X{}", "{} nm"])
def test_a_measurement_beside_a_spectrum_builds_no_axis(random, names):
    spectra = pd.DataFrame(random.normal(0.4, 0.01, (25, 40)), columns=[names.format(900 + 4 * at) for at in range(40)])
    table = spectra.assign(Protein=random.normal(12, 2, 25))
    result = acpgui.analyse(table)
    assert list(result.tables["supplementary_column_correlations"].index) == ["Protein"]
    for each in (result, acpgui.analyse(table, active=list(table))):
        assert_allclose(
            eigenvalues(remedied(each, "looks like a spectrum")), eigenvalues(acpgui.analyse(spectra, covariance=True))
        )


@pytest.mark.parametrize("count", [2, 4])
def test_a_few_rows_that_make_the_first_axis_together(random, count):
    table = random.normal(20, 1, (60, 6))
    table[:count] = 0
    result = run(table)
    assert not any(words in said(result) for words in ("size effect", "KMO", "Keep 1 axis"))
    assert_allclose(eigenvalues(remedied(result, "together make")), spectrum_of(table[count:]))


def test_the_end_of_a_long_tail_gets_logarithms_and_is_not_deleted(random):
    logs = random.uniform(0, 10, (60, 1)) + random.normal(0, 0.3, (60, 2))
    logs[0] = 11.7
    result = run(np.exp(logs))
    assert "ordinary on the scale of logarithms: “r0”" in said(result)
    assert_allclose(eigenvalues(remedied(result, "of axis 1")), spectrum_of(logs))
    apart = said(run(np.exp(logs), supplementary_rows=["r0"]))
    assert "Supplementary individuals far out on the map" in apart and "No supplementary individual" not in apart


@pytest.mark.parametrize("method", ["pca", "ppca", "kpca", "efa", "famd", "autoencoder", "stepwise"])
@pytest.mark.parametrize("typed", [718.3, 7.183])
def test_a_wild_cell_is_named_by_every_method(random, method, typed):
    table = 70 + traits(random, 50, 1, 5)
    table[7, 0], table[3, 1] = typed, np.nan
    result = run(table, method, **{"stepwise": {"target": "v0"}, "autoencoder": {"epochs": 2}}.get(method, {}))
    (notice,) = [notice for notice in result.all_notices if "typing error" in str(notice.message)]
    assert notice.warning and f"{typed} in “v0” for “r7”" in str(notice.message)


def test_a_code_for_a_missing_value_is_not_also_a_typing_error(random):
    table = random.integers(1, 6, (50, 5))
    table[7, 2] = 99
    assert "codes for a missing value" in said(run(table)) and "typing error" not in said(run(table))


def test_showing_the_outliers_selects_the_named_row_and_counts_those_that_the_figure_marks(random):
    table = traits(random, 300)
    table[0, :2] = 7, -7
    result = run(table)
    (notice,) = [notice for notice in result.all_notices if "far out along" in str(notice.message)]
    marked = np.count_nonzero(result.tables["row_distances"]["outlier"])
    assert notice.remedy.change.rows == (0,) and f"In all, {marked} rows" in str(notice.message)


def test_parts_beside_another_measurement_are_found(random):
    parts = closed(random.lognormal(0, 0.4, (100, 5)) * [9, 5, 3, 2, 1]).round(2)
    other = random.normal(50, 10, (100, 1))
    result = run(np.hstack([other, parts]))
    assert "“v1”, “v2”, “v3”, “v4”, “v5” add up to about 100" in said(result)
    assert result.values["recommended_axes"] == 0
    ratios = np.log(parts) - np.log(parts).mean(axis=1, keepdims=True)
    assert_allclose(eigenvalues(remedied(result, "add up to"))[:5], spectrum_of(np.hstack([other, ratios]))[:5])


def test_log_ratios_are_not_blamed_on_a_fixed_total(random):
    assert "fixed total" not in said(run(random.dirichlet([5, 4, 3, 2], 60), steps=["clr"]))


def test_a_small_axis_is_vouched_for_by_a_supplementary_variable(random):
    kinds = np.arange(200) % 2
    table = frame(traits(random, 200, 1, 6, 0.99) + 0.25 * np.outer(kinds, [1, -1, 1, -1, 0, 0]))
    text = said(acpgui.analyse(table.assign(kind=np.where(kinds, "a", "b"))))
    assert "tied to: Dim 2 (“kind”)" in text and "with caution" not in text
    assert "Differences of profile are on" not in said(acpgui.analyse(table))
