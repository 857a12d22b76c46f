"""Draws the pictures of docs/gallery.md and the README's screenshot, from the examples."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

import acpgui
from acpgui.analysis.views.catalogue import build_figure
from acpgui.analysis.views.encoding import style_choice
from acpgui.figures.page import Page
from acpgui.figures.style import COLUMN_STYLES, Style
from acpgui.gui.shell.main_window import MainWindow
from acpgui.project.examples import EXAMPLES
from acpgui.writing import exports

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
# File name: example, figure, options of the analysis, style.
GALLERY = {
    "individuals": ("decathlon", "individuals", {}, {"outline": "ellipse"}),
    "variables": ("decathlon", "variables", {}, {"variable_colour": "cos2"}),
    "scree": ("decathlon", "scree", {}, {}),
    "axes_rules": ("decathlon", "axes_rules", {}, {}),
    "encoded": (
        "decathlon",
        "individuals",
        {},
        {"colour": "Points", "marker_size": "cos2", "marker_shape": "Competition"},
    ),
    "biplot": ("iris", "biplot", {}, {"outline": "hull", "labels": "none"}),
    "planes": ("iris", "planes", {}, {}),
    "contributions": ("decathlon", "column_contributions", {}, {}),
    "correlations": ("decathlon", "correlations", {}, {}),
    "loadings": ("decathlon", "loadings", {}, {}),
    "outliers": ("decathlon", "outliers", {}, {}),
    "dendrogram": ("decathlon", "dendrogram", {"clusters": 4}, {}),
    "kernel": ("shells", "individuals", {}, {}),
    "paths": ("personality", "paths", {}, {}),
    "loadings_map": ("personality", "loadings_map", {}, {}),
    "joint": ("children", "individuals", {}, {}),
    "categories": ("poison", "variables", {}, {}),
    "compared": ("sheet", "individuals", {}, {"colour": "Along"}),
    "steps": ("cement", "scree", {}, {}),
    "linear": ("shells", "individuals", {"method": "pca"}, {}),
}


IN_THE_FRENCH_GUIDE = ("individuals", "variables", "scree")


def draw_figures(names: Iterable[str], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name in names:
        key, figure, options, choices = GALLERY[name]
        example = EXAMPLES[key]
        options = {"method": example.method, **example.settings, **options}
        result = acpgui.analyse(acpgui.read(example.path), **options, supplementary=example.supplementary)
        by_id = {name: style_choice(result, choices[name]) for name in COLUMN_STYLES if name in choices}
        style = Style(**choices | by_id)
        sheet = exports.figure_sheet(build_figure(figure, result, style), style, Page(dpi=130))
        (folder / f"{name}.png").write_bytes(sheet.encoded("png"))


def photograph_window() -> None:
    window = MainWindow()
    window.resize(1440, 900)
    window.show()
    window.opening.open_example(EXAMPLES["decathlon"])
    while window.session.jobs.running:
        QApplication.processEvents()
    QApplication.processEvents()
    window.grab().save(str(IMAGES / "window.png"))


if __name__ == "__main__":
    application = QApplication(["acpgui"])
    with TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        draw_figures(GALLERY, IMAGES)
        with acpgui.language("fr"):
            draw_figures(IN_THE_FRENCH_GUIDE, IMAGES / "fr")
        photograph_window()
