"""The command line and the API as other programs meet them."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from places import DATA, HERE

import acpgui

ROOT = HERE.parent
IRIS = DATA / "iris.csv"


def run_python(*arguments, **variables):
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=environment | variables,
        timeout=100,
    )


def test_changing_a_table_leaves_the_result_as_it_was():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 4)))
    result = acpgui.analyse(frame)
    coordinates = result.tables["row_coordinates"]
    expected = coordinates.to_numpy() ** 2 / (coordinates.to_numpy() ** 2).sum(axis=0) * 100
    coordinates.iloc[:10] = 0.0
    coordinates *= 2
    np.testing.assert_allclose(result.tables["row_contributions"], expected)


def test_inspect(cli):
    answer = json.loads(cli("inspect", DATA / "decathlon.csv", "--json")[1])
    assert answer["rows"] == 41 and answer["sheet"] is None
    assert answer["columns"][1] == {
        "name": "100m",
        "kind": "numeric",
        "role": "active",
        "missing": 0,
        "mean": pytest.approx(10.998, abs=1e-3),
    }
    assert [column["role"] for column in answer["columns"]][::13] == ["label", "supplementary"]


def test_the_summary(cli):
    assert re.search(r"1 +2.9185 +72.96 +72.96", cli("pca", IRIS)[1])


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["pca", "--axes", "0"], "axes"),
        (["kpca", "--gamma", "nan"], "gamma"),
        (["pca", "--active", "Species", "Petal.Width"], "Species"),
        (["pca", "--supplementary-rows", "flowr3"], "flower3"),
        (["pca", "--active", "Petal.Width", "Sepal.Width", "--supplementary", "Petal.Width"], "two roles"),
        (["pca", "--colour", "Specie", "--figures", "unused"], "Species"),
        (["pca", "--size", "12", "--figures", "unused"], "--size"),
        (["pca", "--size", "1200x1200", "--dpi", "2400", "--figures", "unused"], "too large"),
        (["pca", "--sheet", "Data"], "Data"),
    ],
)
def test_bad_options_are_named(arguments, named, cli, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output, errors = cli(arguments[0], IRIS, *arguments[1:])
    assert (status, output) == (2, "") and named in errors and not list(tmp_path.iterdir())


def test_the_api_names_bad_options(iris):
    for options, named in (({"axis": 2}, "axes"), ({"axes": 2.5}, "whole number"), ({"method": "kpac"}, "kpca")):
        with pytest.raises(acpgui.InputError, match=named):
            acpgui.analyse(iris, **options)
    with pytest.raises(acpgui.InputError, match=r"Petal\.Width"):
        acpgui.analyse(iris).transform(iris.drop(columns="Petal.Width"))


def test_scores_keep_a_frames_index(iris):
    for frame in (iris.drop(columns="name"), iris.drop(columns="name")[::-3], iris.set_index("name")):
        assert list(acpgui.analyse(frame).tables["row_coordinates"].index) == list(frame.index)


def test_the_api_loads_no_qt_and_the_window_no_pandas():
    api = f"import acpgui, sys; acpgui.analyse(acpgui.read({str(IRIS)!r})); print('PySide6' in sys.modules)"
    window = "import acpgui.gui.shell.application, sys; print('pandas' in sys.modules)"
    assert [run_python("-c", code).stdout for code in (api, window)] == ["False\n"] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("variables", [{}, {"DISPLAY": ":987"}])
@pytest.mark.parametrize("door", [[ROOT / "main.py"], ["-m", "acpgui"]])
def test_with_no_display_the_headless_command_is_given(door, variables):
    run = run_python(*door, "data.xlsx", **variables)
    assert run.returncode == 2 and 'acpgui pca "data.xlsx"' in run.stderr


def test_figures_need_no_display(tmp_path):
    run = run_python(
        "-m",
        "acpgui",
        "kpca",
        IRIS,
        "--figures",
        tmp_path,
        "--format",
        "svg",
        "--size",
        "120x90",
        "--colour",
        "Petal.Width",
    )
    assert run.returncode == 0, run.stderr
    assert {"scree.svg", "individuals.svg", "variables.svg"} <= {path.name for path in tmp_path.iterdir()}
    assert ">Petal.Width<" in (tmp_path / "individuals.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/scripting.md"])
def test_the_python_examples_of_the_manual_run(page, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(code, {})
    assert ("72.96" if page == "README.md" else "Dim 3") in capsys.readouterr().out


def test_the_recipes_for_matching_scikit_learn(iris):
    from sklearn.decomposition import PCA, FactorAnalysis

    numbers = iris.select_dtypes("number")
    plain, found = PCA().fit(numbers), acpgui.analyse(numbers, covariance=True, divisor="n-1").tables
    np.testing.assert_allclose(found["eigenvalues"]["eigenvalue"], plain.explained_variance_)
    np.testing.assert_allclose(
        found["column_coordinates"].abs() / plain.explained_variance_**0.5, np.abs(plain.components_.T)
    )
    items = pd.read_csv(DATA / "bfi.csv", index_col=0)
    peer = FactorAnalysis(3, tol=1e-9, svd_method="lapack").fit((items - items.mean()) / items.std(ddof=0))
    found = acpgui.analyse(items, "efa", axes=3, extraction="ml", rotation="none").tables["loadings"]
    np.testing.assert_allclose(found.abs(), np.abs(peer.components_.T), atol=1e-4)


def test_a_small_file_is_analysed_without_waiting_for_pandas():
    program = f"import sys, acpgui.cli; acpgui.cli.main(['pca', {str(IRIS)!r}]); print('pandas' in sys.modules)"
    assert run_python("-c", program).stdout.split()[-1] == "False"
