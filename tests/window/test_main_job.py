import threading

import numpy as np
import pandas as pd
import pypdf
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QBuffer, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication
from readback.pictures import shows_points
from sklearn.decomposition import PCA, KernelPCA
from sklearn.preprocessing import StandardScaler

from acpgui.analysis.views.catalogue import build_figure
from acpgui.project.examples import EXAMPLES


def test_from_a_workbook_to_the_exported_numbers(app, decathlon, tmp_path):
    decathlon.to_excel(tmp_path / "athlètes.xlsx", index=False)
    app.open(tmp_path / "athlètes.xlsx")
    assert "athlètes.xlsx" in app.window.windowTitle() and "41 rows, 12 active variables" in app.window.banner.text
    assert app.window.banner.height() > 15 and all(panel.isVisible() for panel in app.window.workspace.panels)
    for name in ("Rank", "Points"):
        app.column_menu(name, "Supplementary")
    scaled = StandardScaler().fit_transform(decathlon.iloc[:, 1:11])

    for method, peer in (("Normed PCA", PCA(5)), ("Kernel PCA", KernelPCA(5, kernel="rbf", gamma=0.05))):
        app.choose(app.window.toolbar.method, method)
        if method == "Kernel PCA":
            app.type(app.window.workspace.side.method_forms["kpca"].fields["gamma"], "0,05")
        app.command("workbook")
        app.choose_file(tmp_path / method)
        sheet = pd.read_excel(tmp_path / f"{method}.xlsx", "Individuals, coordinates", index_col=0, engine="openpyxl")
        assert list(sheet.index) == list(decathlon["name"])
        assert_allclose(sheet.filter(like="Dim").abs(), np.abs(peer.fit_transform(scaled)), atol=1e-9)

    app.click(app.circle.export_button)
    dialog = app.dialog
    app.choose(dialog.format, "PDF drawing")
    app.choose(dialog.preset, "Journal column (85 mm)")
    app.type(dialog.wordings[0], "Figure 2")
    app.click(dialog.commands["save"])
    app.choose_file(tmp_path / "circle.pdf")
    page = pypdf.PdfReader(tmp_path / "circle.pdf").pages[0]
    assert "Figure 2" in " ".join(page.extract_text().split()) and round(page.mediabox.width) == 241


def test_the_examples_open_with_their_roles(athletes):
    plot = athletes.map.figure.plots[0]
    assert (str(plot.x.title), str(plot.y.title)) == ("Dim 1 (32.72 %)", "Dim 2 (17.37 %)")
    athletes.choose(athletes.window.toolbar.axes[1], "3")
    assert str(athletes.circle.figure.plots[0].y.title) == "Dim 3 (14.05 %)"
    athletes.window.opening.open_example(EXAMPLES["shells"])
    athletes.settle()
    athletes.answer("Don't save")
    assert (
        athletes.window.toolbar.method.currentText() == "Kernel PCA"
        and athletes.window.toolbar.colour.currentText() == "Shell"
    )


def test_a_dropped_file_and_a_pasted_block_open(app, iris):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(EXAMPLES["iris"].path)])
    details = Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(300, 300), *details))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(300, 300), *details))
    app.settle()
    dropped = app.eigenvalues
    QApplication.clipboard().setText(iris.to_csv(sep="\t", decimal=",", index=False))
    app.command("paste")
    assert "Pasted" in app.window.windowTitle() and dropped[0] == pytest.approx(2.9185, abs=1e-4)
    assert_allclose(app.eigenvalues, dropped)


def test_a_result_table_sorts_and_pastes_as_numbers(athletes):
    tables = athletes.tables
    tables.tabs.setCurrentIndex(1)
    athletes.choose(tables.chooser, "Individuals: coordinates")
    header = tables.results.horizontalHeader()
    for _ in range(2):
        athletes.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 20, 5))
    expected = athletes.session.result.tables["row_coordinates"].sort_values("Dim 1", ascending=False)
    assert athletes.shown_column(tables.results, 0) == list(expected.index)
    tables.results.setFocus()
    athletes.command("copy")
    lines = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert lines[0][:2] == ["Individual", "Dim 1"]
    assert [[float(cell) for cell in line[1:]] for line in lines[1:]] == expected.to_numpy().tolist()


def test_a_failed_analysis_clears_the_result_and_says_why(app, tmp_path):
    (tmp_path / "t.csv").write_text("n,a,b\nx,1,2\ny,2,7\nz,4,3\n")
    app.open(tmp_path / "t.csv")
    app.column_menu("b", "Ignored")
    assert app.session.result is None and app.map.view.drawing is None and "at least 2" in app.window.banner.text
    assert not app.window.commands.actions["workbook"].isEnabled()
    app.command("undo")
    assert app.map.view.drawing.figure.key == "individuals" and len(app.eigenvalues) == 2
    assert "at least 2" not in app.window.banner.text


def test_a_bad_file_leaves_the_work_untouched(athletes, tmp_path):
    before = athletes.session.result
    (tmp_path / "cut.xlsx").write_bytes(EXAMPLES["iris"].path.read_bytes()[:900])
    athletes.open(tmp_path / "cut.xlsx")
    assert "cut.xlsx" in athletes.window.banner.text and athletes.session.result is before


def test_a_late_result_never_replaces_a_newer_one(athletes, gate, qtbot):
    threads = threading.active_count()
    athletes.start_kernel_pca()
    assert not athletes.session.fitting.is_current
    athletes.choose(athletes.window.toolbar.method, "Covariance PCA")
    gate.set()
    qtbot.waitUntil(lambda: threading.active_count() <= threads)
    athletes.settle()
    assert str(athletes.session.result.title) == "Covariance PCA"


def test_cancel_stops_a_fit_which_can_be_asked_for_again(athletes, gate, qtbot):
    athletes.start_kernel_pca()
    qtbot.waitUntil(athletes.window.status.cancel.isVisible)
    athletes.click(athletes.window.status.cancel)
    assert athletes.session.result is None and not athletes.window.status.progress.isVisible()
    gate.set()
    athletes.press_in_banner("Compute")
    assert athletes.session.result.method == "kpca"


def as_png(image):
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data())


def test_every_figure_can_be_shown_enlarged_and_saved(athletes, tmp_path):
    athletes.click(athletes.scree.enlarge_button)
    assert not athletes.map.isVisible()
    chooser = athletes.scree.chooser
    for title in [chooser.itemText(index) for index in range(chooser.count())]:
        athletes.choose(chooser, title)
        layout, key = athletes.scree.view.laid_out(), chooser.currentData()
        expected = build_figure(key, athletes.session.result, athletes.session.project.style)
        assert [str(frame.plot.x.title) for frame in layout.frames] == [str(plot.x.title) for plot in expected.plots]
        assert layout.canvas.width() > 900 and athletes.scree.figure.key == key
    athletes.command("layout")
    assert athletes.map.isVisible() and athletes.scree.key == "scree"
    places = athletes.session.result.tables["row_coordinates"].iloc[:, :2]
    athletes.choose(athletes.window.toolbar.colour, "None")
    athletes.column_menu("Competition", "Ignored")
    athletes.choose(athletes.window.workspace.side.style_forms[0].fields["labels"], "None")
    athletes.command("figures")
    athletes.choose(athletes.dialog.figure, "Individuals map")
    assert shows_points(as_png(athletes.dialog.preview.image), places.to_numpy())
    athletes.click(athletes.dialog.commands["copy"])
    copied = QApplication.clipboard().image()
    assert copied.width() == round(170 * 300 / 25.4) and shows_points(as_png(copied), places.to_numpy())
    athletes.choose(athletes.dialog.format, "SVG drawing")
    athletes.click(athletes.dialog.commands["all"])
    athletes.choose_file(tmp_path)
    offered = {chooser.itemData(index) for index in range(chooser.count())}
    assert {path.stem for path in tmp_path.glob("*.svg")} == offered - {"dendrogram"}  # which needs clusters
