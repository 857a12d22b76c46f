"""The methods beyond PCA, worked from the window."""

import numpy as np
import pandas as pd
import pytest
from driver import LEFT, PLAIN
from numpy.testing import assert_allclose
from PIL import Image
from places import DATA
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import acpgui
from acpgui.gui.dialogs.image import ImageDialog
from acpgui.gui.side.preview_slider import PreviewSlider
from acpgui.project.examples import EXAMPLE_IMAGE, EXAMPLES


def example(app, key):
    app.click(app.window.welcome.cards[key])
    return app


@pytest.mark.parametrize("key", EXAMPLES)
def test_each_example_fills_the_panels(app, key):
    session = example(app, key).session
    assert session.fitting.is_current and session.result.method == EXAMPLES[key].method
    assert set(session.figures.drawn) == {
        "loadings_map" if key == "personality" else "individuals",
        "variables",
        "scree",
    }


def test_the_width_follows_a_drag_and_one_undo_takes_it_back(app):
    session, widths = example(app, "shells").session, app.window.findChild(PreviewSlider)
    usual, slider, seen = session.result.values["gamma"], widths.slider, []
    assert widths.strip.maps.planes.shape == (6, 300, 2)
    slider.setSliderDown(True)
    for step in (5, 10, 15):
        slider.setSliderPosition(40 + step)
        app.settle()
        seen.append(session.result.values["gamma"])
    slider.setSliderDown(False)
    app.settle()
    assert_allclose(seen, usual * 3 ** (np.array([5, 10, 15]) / 20), rtol=0.01)
    app.command("undo")
    assert session.result.values["gamma"] == usual and session.editor.history.undoable is None
    app.click(widths.strip, QPoint(widths.strip.width() - 5, 10))
    assert session.result.values["gamma"] == pytest.approx(27 * usual, rel=0.01)


def test_training_is_shown_as_it_goes_and_stop_keeps_it(app, tmp_path, qtbot):
    turns = np.random.default_rng(0).uniform(0, 9, 4000)
    pd.DataFrame({f"v{rank}": np.sin(turns * (1 + rank / 3)) for rank in range(12)}).to_csv(
        tmp_path / "a.csv", index=False
    )
    app.open(tmp_path / "a.csv")
    app.choose(app.window.toolbar.method, "Autoencoder")
    session, field = app.session, app.window.workspace.side.method_forms["autoencoder"].fields["hidden"]
    field.selectAll()
    QTest.keyClicks(field, "600, 600")
    QTest.keyClick(field, Qt.Key.Key_Return)
    qtbot.waitUntil(app.window.status.stop.isVisible, timeout=30_000)
    assert session.result.analysis.settings["hidden"] == (600, 600) and not session.fitting.is_current
    checks = len(session.result.outputs["training"].index)
    QTest.mouseClick(app.window.status.stop, LEFT, PLAIN)
    app.settle()
    assert session.fitting.is_current and "stopped by hand" in app.window.banner.text
    assert checks <= len(session.result.outputs["training"].index) < checks + 10
    assert session.result.values["reconstruction_mse"] <= session.result.values["pca_mse"] + 1e-6


def test_one_click_makes_a_pca_of_the_chosen_variables(app):
    example(app, "cement").press_in_banner("PCA of these variables")
    tables = app.session.result.tables
    assert list(tables["column_correlations"].index) == ["Aluminate", "Alite"]
    assert "Heat" in tables["supplementary_column_correlations"].index
    app.command("undo")
    app.choose(app.window.workspace.side.method_forms["stepwise"].fields["target"], "Belite")
    assert app.session.result.tables["row_residuals"].columns[0] == "Belite"


def test_compared_maps_share_the_selection_and_offer_the_best_method(app):
    frames = example(app, "sheet").map.view.laid_out().frames
    assert len(frames) == 4
    zoom, area = app.map.view.zoom, frames[3].viewport.frame
    app.drag(app.map.view, [(area.topLeft() * zoom).toPoint() + QPoint(2, 2), (area.center() * zoom).toPoint()])
    assert 0 < app.session.selection.rows.sum() < 800 and app.map.view.drawing.selection is app.session.selection.rows
    app.press_in_banner("Use: Autoencoder")
    assert (app.session.result.method, app.session.result.axes) == ("autoencoder", 2)


def test_an_image_is_rebuilt_from_its_principal_directions_and_saved(app, qtbot, tmp_path):
    dialog = example(app, "image").window.findChild(ImageDialog)
    qtbot.waitUntil(dialog.save.isEnabled, timeout=30_000)
    dialog.slider.setValue(6)
    qtbot.waitUntil(lambda: "6 directions" in dialog.titles[1].text())
    lines = np.asarray(Image.open(EXAMPLE_IMAGE), dtype=float).reshape(427, -1)
    left, values, right = np.linalg.svd(lines - lines.mean(axis=0), full_matrices=False)
    assert f"{100 * (values[:6] ** 2).sum() / (values**2).sum():.1f} %" in dialog.figures.text()
    assert f"{lines.size / (6 * (427 + 1920) + 1920):.1f} to 1" in dialog.figures.text()
    app.click(dialog.save)
    app.choose_file(tmp_path / "small.png")
    qtbot.waitUntil(lambda: "Saved" in dialog.remark.text())
    expected = (lines.mean(axis=0) + left[:, :6] * values[:6] @ right[:6]).clip(0, 255)
    assert np.abs(np.asarray(Image.open(tmp_path / "small.png")).reshape(427, -1) - expected).max() <= 0.501


@pytest.mark.parametrize("mode", ["L", "P", "RGBA", "I;16", "broken"])
def test_any_image_opens_or_says_why(app, qtbot, tmp_path, mode):
    path = tmp_path / "a.png"
    path.write_bytes(b"\x89PNG") if mode == "broken" else Image.new(mode, (30, 20)).save(path)
    app.window.opening.open(path)
    dialog = app.window.findChild(ImageDialog)
    qtbot.waitUntil(lambda: ("Cannot read" if mode == "broken" else "Variance kept: 100.0") in dialog.figures.text())


def test_a_table_of_categories_is_offered_its_method_in_one_click(app):
    app.open(DATA / "poison.csv")
    app.choose(app.window.toolbar.method, "Normed PCA")
    assert app.session.result is None
    app.press_in_banner("Analyse the categories")
    assert app.session.result.method == "mca" and app.circle.chooser.currentText() == "Categories map"
    app.click(
        app.circle.view.viewport(),
        app.at(app.circle, *app.session.result.tables["category_coordinates"].loc["Potato=Potato_n"][:2]),
    )
    poison = pd.read_csv(DATA / "poison.csv", index_col=0)
    assert app.selected == set(poison.index[poison["Potato"] == "Potato_n"])


def test_roles_come_back_after_a_visit_to_another_method(athletes):
    before, box = athletes.session.project.analysis.roles, athletes.window.toolbar.method
    athletes.choose(box, "Mixed data")
    assert len(athletes.session.result.sample.active_categories) == 1
    for title in ("Multiple correspondences", "Factor analysis", "Normed PCA"):
        athletes.choose(box, title)
    assert athletes.session.project.analysis.roles == before and "loadings" not in athletes.session.result.tables


def test_loadings_show_sorted_with_small_values_dimmed(app):
    example(app, "personality").tables.tabs.setCurrentIndex(1)
    app.settle()
    model = app.tables.results.model()
    assert app.tables.chooser.currentText() == "Loadings, sorted"
    assert [model.index(0, column).data(Qt.ItemDataRole.ForegroundRole) is None for column in range(1, 6)] == [True] + [
        False
    ] * 4
    app.choose(app.window.workspace.side.method_forms["efa"].fields["rotation"], "Varimax")
    assert "factor_correlations" not in app.session.result.tables


def test_a_correlation_matrix_asks_for_its_sample_size(app, tmp_path):
    pd.read_csv(DATA / "bfi.csv", index_col=0).corr().round(3).to_csv(tmp_path / "r.csv")
    app.open(tmp_path / "r.csv")
    app.choose(app.window.toolbar.method, "Factor analysis")
    assert "sample size" in app.window.banner.text and app.map.chooser.currentText() == "Loadings heat map"
    field = app.window.workspace.side.method_forms["efa"].fields["sample_size"]
    assert field.isVisible()
    app.type(field, "600")
    from_rows = acpgui.analyse(acpgui.read(DATA / "bfi.csv"), "efa")
    assert app.session.result.axes == from_rows.axes
    assert app.session.result.values["chi2"] == pytest.approx(from_rows.values["chi2"], rel=0.01)
