import docx
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from places import DATA
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from sklearn.decomposition import PCA

import acpgui
from acpgui import methods
from acpgui.gui.dialogs.image import ImageDialog
from acpgui.project import storage
from acpgui.project.examples import EXAMPLE_IMAGE
from acpgui.project.home import Home
from acpgui.project.project import Project
from acpgui.project.saved import Saved


def test_from_the_workbook_to_a_report_in_a_few_clicks(app, decathlon, tmp_path):
    decathlon.to_excel(tmp_path / "decathlon.xlsx", index=False)
    app.open(tmp_path / "decathlon.xlsx")
    for name in ("Rank", "Points"):
        app.column_menu(name, "Supplementary")  # 2 clicks each
    assert app.window.toolbar.colour.currentText() == "Competition"
    app.click(app.window.toolbar.ellipses, QPoint(6, app.window.toolbar.ellipses.height() // 2))  # 1
    assert "Ellipses" in str(app.map.figure.captions[0])
    app.command("report")  # 2, through the Export button
    app.dialog.accept()  # 1
    app.settle()
    assert "Dim 1 (32.72 %)" in [
        paragraph.text for paragraph in docx.Document(tmp_path / "decathlon-report.docx").paragraphs
    ]


def test_the_commentary_follows_the_analysis_and_the_selection(athletes):
    athletes.tables.tabs.setCurrentIndex(2)
    athletes.settle()
    assert "50.1 %" in athletes.tables.commentary.toPlainText()
    athletes.choose(athletes.window.toolbar.axes[1], "3")
    athletes.type(athletes.window.toolbar.search, "Casarsa")
    text = athletes.tables.commentary.toPlainText()
    assert "46.8 %" in text and "Above average: “400m” (53.2 against 49.62)" in text
    athletes.tables.tabs.setCurrentIndex(1)
    athletes.choose(athletes.tables.chooser, "What sets the selection apart")
    assert athletes.shown_column(athletes.tables.results, 0)[0] == "400m"


def test_every_result_table_shows(athletes):
    athletes.choose(athletes.window.workspace.side.method_forms["pca"].fields["clusters"], "Automatic")
    athletes.tables.tabs.setCurrentIndex(1)
    for table in athletes.session.result.outputs.values():
        athletes.choose(athletes.tables.chooser, str(table.title))
        assert athletes.shown_column(athletes.tables.results, 0) == list(table.index)
        for column in range(len(table.columns)):
            shown = athletes.shown_column(athletes.tables.results, column + 1)
            # A flag shows as "yes" or as nothing.
            numbers = [float(text.replace("−", "-").replace("yes", "1") or "nan") for text in shown]
            assert_allclose(np.nan_to_num(numbers), np.nan_to_num(table.values[:, column]), rtol=0.01, atol=0.051)


def test_dragging_the_cut_sets_the_clusters(athletes):
    athletes.choose(athletes.circle.chooser, "Dendrogram")
    heights = athletes.circle.figure.cut_heights
    athletes.drag(
        athletes.circle.view,
        [athletes.at(athletes.circle, 9, height) for height in (heights[0], heights[1], heights[2:4].mean())],
    )
    assert athletes.session.result.values["clusters"] == 4 and athletes.window.toolbar.colour.currentText() == "Cluster"
    assert [key.text for key in athletes.map.figure.legends[0].keys] == ["1", "2", "3", "4"]


def test_outliers_are_excluded_in_one_click(athletes, decathlon):
    flagged = athletes.session.result.tables["row_distances"].query("outlier == 1").index
    athletes.choose(athletes.circle.chooser, "Outliers")
    athletes.click(athletes.circle.exclude_button)
    kept = decathlon[~decathlon["name"].isin(flagged)].iloc[:, 1:11]
    assert 0 < len(kept) < 41
    assert_allclose(athletes.eigenvalues, np.linalg.eigvalsh(kept.corr())[::-1])


def test_imputed_cells_are_marked(app):
    app.open(DATA / "airquality.csv")
    value = app.session.result.tables["filled_cells"].loc["day5: Ozone", "value"]
    cell = app.tables.data.model().index(4, 1)
    assert cell.data().startswith(f"({value:.4g})".replace("-", "−")) and "Imputed" in cell.data(
        Qt.ItemDataRole.ToolTipRole
    )
    assert "44 missing cells" in app.window.banner.text


def test_weights_and_the_divisor(app):
    table = pd.read_csv(DATA / "usarrests_population.csv", index_col=0)
    app.open(DATA / "usarrests_population.csv")
    app.column_menu("Population", "Weight")
    app.column_menu("Murder", "Weight of the variable…")
    app.type(app.dialog.findChild(QLineEdit), "4")
    app.choose(app.window.toolbar.method, "Covariance PCA")
    app.choose(app.window.workspace.side.advanced_forms["pca"].fields["divisor"], "n − 1")
    lines = (table.iloc[:, :4] * [2, 1, 1, 1]).T
    assert_allclose(app.eigenvalues, np.linalg.eigvalsh(np.cov(lines, aweights=table["Population"]))[::-1])
    field = app.window.workspace.side.method_forms["pca"].fields["weights_as"]
    assert field.isVisible()
    app.choose(field, "Counts of individuals")
    assert_allclose(app.eigenvalues, np.linalg.eigvalsh(np.cov(lines, fweights=table["Population"]))[::-1])


def test_cancelling_a_slow_figure_brings_the_panel_back(athletes):
    athletes.session.figures.show(1, "dendrogram")
    athletes.session.jobs.cancel()
    athletes.settle()
    assert athletes.circle.view.drawing.figure.key == "variables" and athletes.session.fitting.is_current


def test_a_report_describes_the_selection(athletes, tmp_path):
    athletes.click(athletes.map.view.viewport(), athletes.row_at("Casarsa"))
    athletes.command("report")
    athletes.choose_file(tmp_path / "a.html")
    assert "“Casarsa” is compared with" in (tmp_path / "a.html").read_text(encoding="utf-8")


def with_a_slip(app, tmp_path, value=9.6):
    frame = pd.read_csv(DATA / "iris.csv")
    frame.iloc[6, 1] = value
    frame.to_csv(tmp_path / "slip.csv", index=False)
    app.open(tmp_path / "slip.csv")


def test_a_far_outlier_is_pointed_out_and_shown_beside_the_map(app, tmp_path):
    with_a_slip(app, tmp_path)
    assert "“flower7” lies far out" in app.window.banner.text
    app.press_in_banner("Show the outliers")
    assert app.selected == {"flower7"} and app.circle.key == "outliers" and app.map.key == "individuals"
    app.click(app.circle.exclude_button)
    assert "“flower7” lies far" not in app.window.banner.text and 6 not in app.session.result.sample.active_rows


def test_a_slip_that_makes_an_axis_is_named_with_its_column_and_set_aside(app, tmp_path):
    with_a_slip(app, tmp_path, value=46)
    assert (
        "“flower7” alone makes 84 % of axis 2" in app.window.banner.text and "“Sepal.Length”" in app.window.banner.text
    )
    app.press_in_banner("Make supplementary")
    assert list(app.session.result.sample.supplementary_rows) == [6] and "alone makes" not in app.window.banner.text


def test_closed_parts_get_log_ratios_as_a_step(app, tmp_path):
    parts = pd.DataFrame(100 * np.random.default_rng(0).dirichlet([8, 5, 4, 3], 60)).add_prefix("part ")
    parts.to_csv(tmp_path / "parts.csv", index=False)
    app.open(tmp_path / "parts.csv")
    app.press_in_banner("Take log-ratios")
    ratios = np.log(parts).sub(np.log(parts).mean(axis=1), axis=0)
    assert_allclose(app.eigenvalues[:3], np.linalg.eigvalsh(ratios.corr())[:0:-1])
    assert [step.key for step in app.session.project.dataset.steps] == ["clr"]


def test_a_notice_can_be_put_away_and_found_again(app, tmp_path):
    with_a_slip(app, tmp_path)
    banner = app.window.banner
    app.click(next(line for line in banner.lines if "lies far" in line.label.text()).buttons[-1])
    app.column_menu("Species", "Ignored")
    assert "lies far" not in banner.text
    app.click(banner.lines[0].buttons[0])
    assert "lies far" in banner.text


def test_the_panels_stay_still_while_the_same_notices_are_found_again(app, tmp_path):
    with_a_slip(app, tmp_path)
    heights = set()
    app.session.jobs.changed.connect(lambda: heights.add(app.window.banner.maximumHeight()))
    app.column_menu("Species", "Ignored")
    assert heights == {app.window.banner.height()} and "lies far" in app.window.banner.text


def test_each_analysis_keeps_its_own_figures(athletes, tmp_path):
    athletes.choose(athletes.scree.chooser, "Outliers")
    athletes.command("add_study")
    athletes.choose(athletes.scree.chooser, "Dendrogram")
    athletes.choose(athletes.window.toolbar.method, "Factor analysis")
    assert list(athletes.session.figures.shown) == ["loadings_map", "variables", "dendrogram"]
    athletes.command("save")
    athletes.choose_file(tmp_path / "two.acp")
    athletes.command("close")
    assert athletes.window.welcome.isVisible() and not athletes.session.is_open
    athletes.open(tmp_path / "two.acp")
    assert athletes.scree.figure.key == "dendrogram"
    athletes.command("next_study")
    assert [panel.figure.key for panel in athletes.window.workspace.figures] == ["individuals", "variables", "outliers"]


def test_closing_asks_about_unsaved_work(athletes):
    athletes.column_menu("100m", "Ignored")
    athletes.command("close")
    athletes.answer("Cancel")
    assert athletes.session.filing.is_modified
    athletes.command("close")
    athletes.answer("Don't save")
    assert not athletes.session.is_open


def test_a_language_switch_keeps_the_tab_and_the_image_tool(athletes):
    athletes.tables.tabs.setCurrentIndex(1)
    athletes.choose(athletes.tables.chooser, "Variables: cos²")
    athletes.window.opening.open(EXAMPLE_IMAGE)
    athletes.menu("View", "Language", "Français")
    assert athletes.tables.page is athletes.tables.results and athletes.tables.key == "column_cos2"
    assert athletes.window.findChild(ImageDialog).isVisible()


def test_training_again_after_a_stop_can_be_undone(app):
    project = Project.of(acpgui.read(DATA / "curve.csv")).with_method("autoencoder", {"axes": 1})
    stopped = methods.run(project.dataset, project.analysis, stopped=lambda: True)
    app.session.open(Home.at(None, Saved(project, stopped.learned)))
    app.settle()
    app.press_in_banner("Train again, to the end")
    assert len(app.session.result.tables["training"]) > 1 and "stopped by hand" not in app.window.banner.text
    app.command("undo")
    assert app.session.result.tables["row_coordinates"].equals(stopped.tables["row_coordinates"])


def test_factors_names_follow_their_items_into_the_tables_and_the_workbook(app, tmp_path):
    app.click(app.window.welcome.cards["personality"])

    def traits():
        loadings = app.session.fitting.named_result.tables["loadings"]
        return {title: loadings[title].abs().idxmax()[0] for title in loadings}

    app.right_click(app.map.view.viewport(), QPoint(5, 5))
    app.pick("Name the factors…")
    for field, letter in zip(app.dialog.fields, traits().values(), strict=True):
        field.setText(f"={letter}")
    app.answer("OK")
    order = list(traits().values())
    spin = app.window.workspace.side.method_forms["efa"].fields["axes"]
    spin.stepUp()  # from the five that were found
    app.settle()
    assert app.session.result.axes == 6 and list(traits().values())[:5] != order
    named = {title: letter for title, letter in traits().items() if ":" in title}
    assert len(named) >= 3 and all(title.endswith(f"={letter}") for title, letter in named.items())
    app.command("undo")
    app.tables.tabs.setCurrentIndex(1)
    app.settle()
    titles = [f"Factor {rank}: ={letter}" for rank, letter in enumerate(order, 1)]
    assert [app.tables.results.linked.heading(column) for column in range(1, 6)] == titles
    app.command("workbook")
    app.choose_file(tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", None, engine="calamine")
    assert list(sheets["Data with scores"].columns[-5:]) == list(sheets["Cronbach’s α"].iloc[:, 0]) == titles
    app.command("save")
    app.choose_file(tmp_path / "a.acp")
    assert storage.load(tmp_path / "a.acp").project.style.axis_marks == app.session.project.style.axis_marks


def test_a_named_axis_keeps_its_direction(app, tmp_path):
    speed = np.random.default_rng(0).normal(size=(200, 1))
    values = speed * [1, 1, 1, -1, -1] + np.random.default_rng(1).normal(0, [0.2, 0.2, 0.2, 0.5, 0.5], (200, 5))
    pd.DataFrame(values, columns=["a", "b", "c", "slow", "late"]).to_csv(tmp_path / "a.csv", index=False)
    app.open(tmp_path / "a.csv")

    def direction(result):
        return np.sign(np.corrcoef(result.tables["row_coordinates"]["Dim 1"], speed[:, 0])[0, 1])

    app.right_click(app.map.view.viewport(), QPoint(5, 5))
    app.pick("Name the axes…")
    app.dialog.fields[0].setText("Speed")
    app.answer("OK")
    for name in "abc":
        app.column_menu(name, "Ignored")
    assert direction(acpgui.analyse(values[:, 3:])) == -1 and direction(app.session.result) == 1
    app.command("save")
    app.choose_file(tmp_path / "a.acp")
    assert direction(acpgui.replay(tmp_path / "a.acp")) == 1
    app.menu("Analysis", "Axes", "Flip Dim 1: Speed")
    assert direction(app.session.result) == -1
    app.column_menu("a", "Active")
    assert direction(app.session.result) == -1


def test_a_supplementary_row_is_judged_against_the_limits_of_the_others(app, tmp_path):
    with_a_slip(app, tmp_path)
    app.press_in_banner("Show the outliers")
    assert app.tables.page is app.tables.commentary and "times the 99 % limit" in app.tables.commentary.toPlainText()
    app.menu("Edit", "Selected rows", "Make supplementary")
    result, frame = app.session.result, pd.read_csv(tmp_path / "slip.csv").select_dtypes("number")
    others = frame.drop(6)
    model = PCA(1).fit((others - others.mean()) / others.std(ddof=0))
    row = (frame.loc[[6]] - others.mean()) / others.std(ddof=0)
    residuals = (row - model.inverse_transform(model.transform(row))).to_numpy()[0]
    expected = [(model.transform(row) ** 2 / model.explained_variance_).sum(), residuals @ residuals, 1]
    assert_allclose(result.tables["supplementary_row_distances"].loc["flower7"], expected)
    assert_allclose(result.tables["outlier_residuals"].loc["flower7"], residuals)
    assert list(app.circle.figure.plots[0].marks[-1].ids) == [6]


def test_a_zoom_is_found_again_on_coming_back_to_an_analysis(athletes):
    QTest.keyClick(athletes.map.view, Qt.Key.Key_Plus)
    zoom = athletes.map.view.view
    athletes.command("add_study")
    athletes.column_menu("100m", "Ignored")
    assert zoom is not None and athletes.map.view.view is None
    athletes.command("next_study")
    assert athletes.map.view.view == zoom


def test_rows_keep_their_names_when_the_table_is_scrolled(athletes):
    table = athletes.tables.data
    table.horizontalScrollBar().setValue(400)
    assert table.model().headerData(0, Qt.Orientation.Vertical) == "SEBRLE"
    table.horizontalScrollBar().setValue(0)
    assert table.model().headerData(0, Qt.Orientation.Vertical) == "2"
