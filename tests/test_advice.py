"""Advice that must follow what the user has chosen since the file was read."""

import numpy as np
import pandas as pd
import pytest

import acpgui


def test_a_total_is_said_to_be_left_out_only_while_it_is(iris, tmp_path):
    iris.assign(Total=iris.select_dtypes("number").sum(axis=1)).to_csv(tmp_path / "a.csv", index=False)
    data = acpgui.read(tmp_path / "a.csv")
    assert any("Left out as a total" in note for note in acpgui.analyse(data).notes)
    assert not any("Left out" in note for note in acpgui.analyse(data, supplementary=["Total"]).notes)


def test_the_commentary_says_when_most_rules_keep_more_than_chance_allows(decathlon):
    assert "Keep 1 to 4 axes" in acpgui.commentary(acpgui.analyse(decathlon.iloc[:, :11]))


def test_a_plain_second_axis_is_advised_though_parallel_analysis_misses_it():
    draws = np.random.default_rng(0).normal(size=(12, 6))
    whitened = np.linalg.qr(draws - draws.mean(axis=0))[0]
    turn = np.linalg.qr(np.column_stack([np.ones(6), [1, 1, 1, -1, -1, -1], draws[:6, :4]]))[0]
    table = pd.DataFrame(whitened * np.sqrt([4.1, 1.7, 0.05, 0.05, 0.05, 0.05]) @ turn.T).add_prefix("v")
    words = acpgui.commentary(acpgui.analyse(table))
    assert "Keep 2 axes: each stands out" in words and "with caution" not in words
    assert "strict" not in acpgui.commentary(acpgui.analyse(table, "kpca"))


@pytest.mark.parametrize(("first", "step", "advised"), [(570, -5, True), (1980, 1, False), (1, 1, False)])
def test_original_units_are_offered_for_spectra_alone(first, step, advised):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 30)), columns=first + step * np.arange(30))
    assert any("spectrum" in note for note in acpgui.analyse(table).notes) == advised
    assert not any("spectrum" in note for note in acpgui.analyse(table, covariance=True).notes)
