"""Stepwise selection against refitting every candidate by least squares."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import acpgui


def least_squares(frame, columns):
    design = np.column_stack([np.ones(len(frame)), frame[columns]])
    estimates, freedom = np.linalg.lstsq(design, frame["y"])[0], len(frame) - design.shape[1]
    variance = ((frame["y"] - design @ estimates) ** 2).sum() / freedom
    errors = np.sqrt(variance * (np.linalg.pinv(design) ** 2).sum(axis=1))
    return pd.DataFrame(
        {"estimate": estimates, "error": errors, "p": 2 * stats.t.sf(np.abs(estimates / errors), freedom)},
        ["(intercept)", *columns],
    )


def refitting(frame, direction):
    candidates = list(frame.columns[:-1])
    chosen = candidates.copy() if direction == "backward" else []
    while True:
        others = {name: least_squares(frame, [*chosen, name])["p"][name] for name in candidates if name not in chosen}
        entered = direction != "backward" and others and min(others.values()) < 0.05
        chosen += [min(others, key=others.get)] if entered else []
        while direction != "forward" and chosen and (p_values := least_squares(frame, chosen)["p"][1:]).max() > 0.1:
            chosen.remove(p_values.idxmax())
        if not entered:
            return least_squares(frame, chosen)


def tangled(seed, rows=60):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 3)) @ random.normal(size=(3, 8)) + random.normal(0, 0.4, (rows, 8))
    frame = pd.DataFrame(values * 10.0 ** random.integers(-2, 3, 8) + 20).add_prefix("v")
    return frame.assign(y=values[:, :3].sum(axis=1) + random.normal(size=rows))


@pytest.mark.parametrize("direction", ["mixed", "forward", "backward"])
@pytest.mark.parametrize("seed", range(6))
def test_it_takes_the_steps_that_refitting_takes(seed, direction):
    frame = tangled(seed)
    found, expected = (
        acpgui.analyse(frame, "stepwise", target="y", direction=direction).tables["coefficients"],
        refitting(frame, direction),
    )
    assert list(found.index) == list(expected.index)
    assert_allclose(found[["estimate", "standard error", "p"]], expected, rtol=1e-6)


def test_cross_validation_repeats_the_selection_in_each_fold():
    frame, squares = tangled(0), 0
    folds = np.random.default_rng(0).permutation(len(frame)) % 10
    for fold in range(10):
        model, held = refitting(frame[folds != fold], "mixed")["estimate"], frame[folds == fold]
        squares += ((held["y"] - model.iloc[0] - held[model.index[1:]] @ model[1:]) ** 2).sum()
    found = acpgui.analyse(frame, "stepwise", target="y").values["cross_validated_r2"]
    assert found == pytest.approx(1 - squares / len(frame) / frame["y"].var(ddof=0))


def test_noise_looks_good_until_it_is_cross_validated():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 80))).add_prefix("v")
    result = acpgui.analyse(frame, "stepwise", target="v0")
    assert result.values["r2"] > 0.3 and result.values["cross_validated_r2"] < 0
    assert "no better than the mean" in result.notes[0] and "it rises with" not in acpgui.commentary(result)
    assert "explain" not in acpgui.commentary(result) and result.values["recommended_axes"] == 0


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_a_collinear_candidate_is_skipped_by_name(direction):
    frame = tangled(1)
    frame.insert(8, "twin", 3 * frame["v0"] + 1)
    result = acpgui.analyse(frame, "stepwise", target="y", direction=direction, enter=1, remove=1)
    assert "twin" not in result.tables["coefficients"].index and any(
        "Skipped" in note and "twin" in note for note in result.notes
    )


@pytest.mark.parametrize("seed", range(5))
def test_it_cannot_cycle(seed):
    result = acpgui.analyse(tangled(seed), "stepwise", target="y", enter=0.99, remove=0.001)
    assert len(result.tables["steps"]) < 30 and any("earlier model" in note for note in result.notes)


def test_weights_are_repeated_rows_and_rows_without_a_target_are_predicted():
    frame = tangled(2).assign(count=np.arange(60) % 3 + 1)
    frame.loc[5, "y"] = np.nan
    weighted = acpgui.analyse(frame, "stepwise", target="y", weights="count", weights_as="counts")
    repeated = frame.dropna().loc[lambda rows: rows.index.repeat(rows["count"])].drop(columns="count")
    expected = refitting(repeated, "mixed")
    assert_allclose(weighted.tables["coefficients"][["estimate", "standard error", "p"]], expected, rtol=1e-6)
    slopes = expected["estimate"]
    prediction = slopes.iloc[0] + frame.loc[5, slopes.index[1:]] @ slopes[1:]
    assert weighted.tables["supplementary_row_coordinates"].iloc[0, 0] == pytest.approx(prediction)


def test_the_target_must_be_named_and_vary():
    with pytest.raises(acpgui.InputError, match="target"):
        acpgui.analyse(tangled(0), "stepwise")
    with pytest.raises(acpgui.InputError, match="constant"):
        acpgui.analyse(tangled(0).assign(y=1.0), "stepwise", target="y")
