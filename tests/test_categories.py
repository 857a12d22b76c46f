"""CA, MCA and FAMD against values frozen from FactoMineR (reference/factors.R), and their awkward cases."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from places import DATA, HERE
from scipy.stats import chi2_contingency

import acpgui

FROZEN = json.loads((HERE / "reference" / "factors.json").read_text())


def table(name):
    return pd.read_csv(DATA / f"{name}.csv", index_col=0)


def with_supplementary(method):
    if method == "ca":
        return acpgui.analyse(
            table("children"), "ca", axes=3, supplementary="university", supplementary_rows=["health", "work"]
        )
    if method == "famd":
        others = ["Label", "Overall.quality", "Typical"]
        return acpgui.analyse(table("wine"), "famd", axes=3, supplementary=others, supplementary_rows=["1FON", "3EL"])
    poison = table("poison")
    poison["Age"] = np.arange(1, 56) % 7 + (poison["Fever"] == "Fever_y")
    poison.iloc[[2, 8, 19, 30], 0] = None
    return acpgui.analyse(
        poison, "mca", axes=3, supplementary=["Cheese", "Icecream"], supplementary_rows=poison.index[52:]
    )


@pytest.mark.parametrize(
    ("method", "key"), [(method, key) for method in ("ca", "mca", "famd") for key in FROZEN[method]]
)
def test_against_factominer(method, key):
    result, expected = with_supplementary(method), np.array(FROZEN[method][key])
    signs = np.sign((result.tables["row_coordinates"].to_numpy() * FROZEN[method]["row_coordinates"]).sum(axis=0))
    found = result.tables[key].to_numpy()[-len(expected) :] * (signs if result.outputs[key].mirror else 1)
    assert_allclose(found, expected, atol=1e-8)


def test_the_quality_of_mixed_categories():
    found = acpgui.analyse(table("wine"), "famd", axes=3).tables["category_cos2"]
    assert_allclose(found, FROZEN["famd_category_cos2"], atol=1e-8)


def test_corrected_percentages():
    found, inertias = (
        acpgui.analyse(table("poison"), "mca").tables["eigenvalues"],
        np.array(FROZEN["adjusted_inertias"]),
    )
    assert_allclose(found["Greenacre percent"][: len(inertias)], FROZEN["greenacre"])
    assert_allclose(found["Benzécri percent"][: len(inertias)], 100 * inertias / inertias.sum())


@pytest.mark.parametrize("seed", range(5))
def test_ca_treats_rows_and_columns_alike(seed):
    random = np.random.default_rng(seed)
    counts = pd.DataFrame(random.poisson(random.gamma(2, 4, random.integers(3, 15, 2))) + 1.0)
    counts = counts.rename(index="r{}".format, columns="c{}".format)
    result, turned = acpgui.analyse(counts, "ca"), acpgui.analyse(counts.T, "ca")
    for measure in ("coordinates", "cos2", "contributions"):
        assert_allclose(result.tables[f"row_{measure}"].abs(), turned.tables[f"column_{measure}"].abs(), atol=1e-8)
    assert [result.values[key] for key in ("chi2", "p_value", "df")] == pytest.approx(chi2_contingency(counts)[:3])


def test_ca_refuses_a_negative_count_by_cell_and_sets_empty_lines_aside(tmp_path):
    counts = table("children")
    padded = counts.assign(none=0).reindex([*counts.index, "silence"], fill_value=0)
    result = acpgui.analyse(padded, "ca")
    assert "“none”" in " ".join(result.notes) and "“silence”" in " ".join(result.notes)
    pd.testing.assert_frame_equal(
        result.tables["row_coordinates"], acpgui.analyse(counts, "ca").tables["row_coordinates"]
    )
    counts.loc["hard", "cep"] = -2
    counts.to_csv(tmp_path / "a.csv")
    with pytest.raises(acpgui.InputError, match="C6 in “cep” holds “-2”"):
        acpgui.analyse(acpgui.read(tmp_path / "a.csv"), "ca")


def test_ca_knows_margins_by_their_sums():
    counts = table("children")
    padded = counts.assign(All=counts.sum(axis=1))
    assert "total or a mean of other columns: “All”" in acpgui.analyse(padded, "ca").notes[0]
    assert "“All” is the exact sum" in acpgui.analyse(padded, "ca", active=list(padded.columns)).notes[0]
    padded.loc["All"] = padded.sum()
    assert acpgui.analyse(padded, "ca").values["chi2"] == pytest.approx(chi2_contingency(counts)[0])


def test_mca_names_the_numbers_that_it_leaves_idle():
    frame = table("poison").iloc[:, :3].assign(q1=np.arange(55) * 7 % 5, Freq=np.arange(55) % 4 + 1)
    notes = " ".join(acpgui.analyse(frame, "mca").notes)
    assert "build no axis: “q1”." in notes and "“Freq” may say how many" in notes


def test_blanks_are_zero_counts_however_many():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(0.5, (30, 8)) * 1.0).add_prefix("text")
    assert_allclose(
        *(acpgui.analyse(each, "ca").tables["row_coordinates"] for each in (counts, counts.where(counts > 0)))
    )


def test_mca_keeps_homonyms_apart_and_reads_codes_as_levels():
    poison = table("poison")
    expected = acpgui.analyse(poison, "mca").tables["category_coordinates"]
    answers = poison.map(lambda text: text[-1])
    found = acpgui.analyse(answers, "mca").tables["category_coordinates"]
    assert list(found.index[:3]) == ["Nausea=n", "Nausea=y", "Vomiting=n"]
    assert_allclose(found, expected)
    assert_allclose(acpgui.analyse((answers == "y") + 1, "mca").tables["category_coordinates"], expected)


def test_rare_levels_are_named_and_can_be_merged():
    frame = table("poison").iloc[:, :4].assign(Town=["Lyon"] * 26 + ["Metz"] * 25 + ["Pau", "Pau", "Gap", "Foix"])
    assert "“Town=Foix”" in " ".join(acpgui.analyse(frame, "mca").notes)
    merged = acpgui.analyse(frame, "mca", merge_rare=5)
    by_hand = acpgui.analyse(frame.replace(["Pau", "Gap", "Foix"], "Foix + Gap + Pau"), "mca")
    pd.testing.assert_frame_equal(merged.tables["category_coordinates"], by_hand.tables["category_coordinates"])
    assert_allclose(merged.transform(frame), merged.tables["row_coordinates"], atol=1e-12)


def test_famd_of_one_kind_is_pca_or_mca(iris):
    numbers, poison = iris.select_dtypes("number"), table("poison")
    assert_allclose(
        acpgui.analyse(numbers, "famd").tables["row_coordinates"], acpgui.analyse(numbers).tables["row_coordinates"]
    )
    mixed, multiple = (acpgui.analyse(poison, method).tables["eigenvalues"]["eigenvalue"] for method in ("famd", "mca"))
    assert_allclose(mixed, 11 * multiple)


@pytest.mark.parametrize("method", ["mca", "famd"])
def test_weights_are_repeated_rows(method):
    frame = table("wine").iloc[:, :5].assign(count=np.arange(21) % 3 + 1)
    weighted = acpgui.analyse(frame, method, weights="count", weights_as="counts").tables["category_v_test"]
    repeated = frame.loc[frame.index.repeat(frame.pop("count"))].reset_index(drop=True)
    assert_allclose(weighted, acpgui.analyse(repeated, method).tables["category_v_test"], atol=1e-8)
