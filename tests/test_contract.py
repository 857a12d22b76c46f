"""What every method promises, whatever it computes."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from readback.panels import read_figure
from readback.pictures import has_colour

import acpgui
from acpgui import methods
from acpgui.analysis.views.catalogue import MAIN_FIGURES, available_figures, build_figure
from acpgui.base.progress import Cancelled
from acpgui.figures.page import Page
from acpgui.figures.style import Style
from acpgui.project.examples import EXAMPLES
from acpgui.writing import exports

pytestmark = pytest.mark.parametrize("method", methods.METHODS)
CLEAR_OF_LEGENDS = (0, 0, 0.8, 0.85)  # the left, top, right and bottom of a part of a figure


@pytest.fixture(scope="module", autouse=True)
def _with_qt(qapp):
    """Figures are painted by Qt."""


def table(rows=40, columns=6, seed=0):
    """Whole positive numbers and categories, which suit every method."""
    random = np.random.default_rng(seed)
    latent = random.normal(size=(rows, 2))
    values = latent @ random.normal(size=(2, columns)) + random.normal(size=(rows, columns))
    frame = pd.DataFrame((10 * (values - values.min())).round() + 1).add_prefix("v")
    for rank in range(3):
        frame[f"c{rank}"] = pd.Categorical(
            np.array(list("abc"))[np.digitize(latent[:, rank % 2] + random.normal(size=rows), [-0.5, 0.5])]
        )
    return frame


def analyse(frame, method, **options):
    return acpgui.analyse(frame, method, **options, **({"target": "v1"} if method == "stepwise" else {}))


def use_everything(result, folder):
    for output in result.outputs.values():
        assert output.values.shape == (len(output.index), len(output.columns))
    assert np.isfinite(result.tables["row_coordinates"].to_numpy()).all()
    assert not {"nan", "inf"} & set(re.findall("[a-z]+", acpgui.commentary(result)))
    assert set(MAIN_FIGURES) <= set(available_figures(result))
    for key in available_figures(result):
        sheet = exports.figure_sheet(build_figure(key, result, Style()), Style(), Page())
        drawing = sheet.encoded("svg").decode()
        assert not re.search(r"\b(nan|inf)\b", drawing), key
        (folder / "figure.svg").write_text(drawing, encoding="utf-8")
        for panel in read_figure(folder / "figure.svg").panels:
            drawn = {kind for kind, marks in panel.marks.items() if marks} - {"guides", "labels"}
            assert drawn or "No variable was chosen." in drawing, key


def test_the_same_seed_gives_the_same_result_and_the_input_is_unchanged(method):
    frame = table()
    frame.iloc[3, 2] = np.nan
    before = frame.copy(deep=True)
    first, second = analyse(frame, method), analyse(frame, method)
    for key, output in first.outputs.items():
        assert_array_equal(output.values, second.outputs[key].values, key)
    pd.testing.assert_frame_equal(frame, before)


def test_new_rows_fall_where_active_and_supplementary_ones_do(method):
    frame = table()
    result, without = analyse(frame, method, supplementary_rows=[38, 39]), analyse(frame[:38], method)
    assert_allclose(result.tables["row_coordinates"], without.tables["row_coordinates"], atol=1e-8)
    expected = pd.concat([result.tables["row_coordinates"], result.tables["supplementary_row_coordinates"]])
    assert_allclose(without.transform(frame[frame.columns[::-1]]), expected, atol=1e-7)


def test_cancel_is_honoured_from_start_to_end(method):
    done, ticks = analyse(table(), method), []
    methods.run(done.dataset, done.analysis, ticks.append)
    assert ticks and 0 <= min(ticks) <= max(ticks) <= 1
    for last in {0, len(ticks) // 2, len(ticks) - 1}:

        def tick(_done, calls=itertools.count(), last=last):  # noqa: B008
            if next(calls) >= last:
                raise Cancelled

        with pytest.raises(Cancelled):
            methods.run(done.dataset, done.analysis, tick)


AWKWARD = {
    "plain": table,
    "a constant column": lambda: table().assign(v0=3.0, c0="a"),
    "all constant": lambda: table().iloc[[0] * 20].reset_index(drop=True),
    "gaps": lambda: table().mask(np.random.default_rng(0).random((40, 9)) < 0.1),
    "wide": lambda: table(16, 60),
    "three rows": lambda: table(3),
    "two columns": lambda: table()[["v0", "v1", "c0", "c1"]],
    "twins": lambda: table().assign(v2=lambda frame: frame["v0"], c2=lambda frame: frame["c0"]),
    "far scales": lambda: table().assign(v0=lambda frame: frame["v0"] * 1e12, v2=lambda frame: frame["v2"] * 1e-9),
    "overflowing": lambda: table().assign(v0=lambda frame: frame["v0"] * 1e200),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_an_awkward_table_gives_a_whole_result_or_a_clear_error(method, kind, tmp_path):
    try:
        result = analyse(AWKWARD[kind](), method)
    except acpgui.InputError as error:
        assert kind not in ("plain", "a constant column", "gaps") and str(error).endswith(".")
        return
    assert kind != "all constant"
    use_everything(result, tmp_path)


def test_it_has_an_example_and_goes_out_in_every_export(method, cli, tmp_path, qapp):
    assert any(example.method == method for example in EXAMPLES.values())
    table().to_csv(tmp_path / "in.csv", index=False)
    outputs = ["--xlsx", tmp_path / "a.xlsx", "--report", tmp_path / "a.html", "--figures", tmp_path, "--dpi", 40]
    target = ["--target", "v1"] * (method == "stepwise")
    status, printed, errors = cli(method, tmp_path / "in.csv", *target, *outputs, "--scored", tmp_path / "s.csv")
    assert status == 0 and "in.csv: 40 active rows" in printed, errors
    assert {"Summary", "Figures", "Commentary"} <= set(pd.ExcelFile(tmp_path / "a.xlsx").sheet_names)
    assert all(has_colour((tmp_path / f"{key}.png").read_bytes(), *CLEAR_OF_LEGENDS) for key in MAIN_FIGURES)
    scores = analyse(table(), method).tables["row_coordinates"]
    assert_allclose(pd.read_csv(tmp_path / "s.csv")[scores.columns], scores, atol=1e-8)
