import io
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdf
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPolygonF
from readback.comparing import Axes
from readback.panels import read_figure
from readback.pictures import has_colour
from scipy import stats

import acpgui
from acpgui.analysis.views.catalogue import available_figures, build_figure
from acpgui.figures import palettes
from acpgui.figures.figure import Curve, Points, Subject
from acpgui.figures.page import PAGE_PRESETS, Page
from acpgui.figures.painting import picking
from acpgui.figures.painting.drawing import Drawing
from acpgui.figures.style import Anchor, Style
from acpgui.stats.outlines import ellipse
from acpgui.writing import exports

SIZE = QSizeF(700, 520)


@pytest.fixture(scope="module", autouse=True)
def _with_qt(qapp):
    """Figures are painted by Qt."""


@pytest.fixture
def textbook(decathlon):
    return acpgui.analyse(decathlon, supplementary=["Rank", "Points"])


def cloud(seed, rows, groups=0):
    random = np.random.default_rng(seed)
    names = [
        "".join(random.choice(list("abcdefgh"), random.integers(1, 12))) + str(row) for row in range(min(rows, 3000))
    ]
    table = pd.DataFrame(
        random.normal(size=(rows, 4)) @ random.normal(size=(4, 4)), index=names if rows <= 3000 else None
    )
    return acpgui.analyse(table.assign(kind=np.repeat(list("ABCDE"[:groups]), rows // groups)) if groups else table)


def sheet(result, key, page=None, **style):
    return exports.figure_sheet(build_figure(key, result, Style(**style)), Style(**style), page or Page())


def boxes(layout):
    return {label.key: label.box(layout.frames[0].viewport) for label in layout.labellings[0].labels}


def assert_clear(layout):
    viewport, placed = layout.frames[0].viewport, list(boxes(layout).values())
    assert all(viewport.frame.adjusted(-0.01, -0.01, 0.01, 0.01).contains(box) for box in placed)
    assert not any(first.intersects(second) for first, second in combinations(placed, 2))


@pytest.mark.parametrize("key", ["individuals", "variables"])
def test_the_decathlon_pdf_shows_every_name_clear_of_the_others(key, textbook, decathlon):
    figure = sheet(textbook, key)
    page = pypdf.PdfReader(io.BytesIO(figure.encoded("pdf"))).pages[0]
    expected = [*decathlon["name"], "Decastar"] if key == "individuals" else decathlon.columns[1:13]
    text = " ".join(page.extract_text().split())
    assert all(name in text for name in (*expected, "Dim 1 (32.72 %)", "Dim 2 (17.37 %)"))
    assert "labelled" not in text and not page.images
    assert_allclose([page.mediabox.width, page.mediabox.height], np.array([170, 130]) * 72 / 25.4, atol=0.6)
    layout = figure.drawing.lay_out(figure.size)
    assert_clear(layout)
    across, up = layout.frames[0].viewport.scales
    assert across == pytest.approx(-up)


@pytest.mark.parametrize("seed", range(8))
def test_labels_on_seeded_clouds(seed):
    result = cloud(seed, [15, 60, 200, 500][seed % 4])
    drawing = sheet(result, "individuals").drawing
    layout = drawing.lay_out(SIZE)
    assert_clear(layout)
    viewport, placed, total = layout.frames[0].viewport, boxes(layout), len(result.dataset)
    points = viewport.points(result.outputs["row_coordinates"].values)
    assert len(placed) >= 15
    assert not any(box.contains(QPointF(*point)) for box in placed.values() for point in points)
    assert placed == boxes(sheet(result, "individuals").drawing.lay_out(SIZE))
    assert layout.caption == ([f"{len(placed)} of {total} labelled"] if len(placed) < total else [])
    farthest = np.argsort(-(result.outputs["row_coordinates"].values[:, :2] ** 2).sum(axis=1))[:5]
    assert all(("row", row) in placed for row in farthest)


def test_zooming_and_selecting_reveal_labels():
    result = cloud(0, 500)
    figure = build_figure("individuals", result, Style())
    before = boxes(Drawing(figure).lay_out(SIZE))
    assert boxes(Drawing(figure).lay_out(SIZE, ((-0.5, 0.5), (-0.5, 0.5)))).keys() - before.keys()
    central = int(np.argmin((result.outputs["row_coordinates"].values[:, :2] ** 2).sum(axis=1)))
    assert ("row", central) not in before
    assert ("row", central) in boxes(Drawing(figure, np.arange(500) == central).lay_out(SIZE))


def test_a_dragged_label_is_exported_where_it_was_dropped(textbook, tmp_path):
    row, offset = 5, (40, -25)
    figure = sheet(textbook, "individuals", moves={("individuals", (0, 1)): {Anchor(Subject.ROW, row): offset}})
    (tmp_path / "map.svg").write_bytes(figure.encoded("svg"))
    (panel,), places = read_figure(tmp_path / "map.svg").panels, textbook.tables["row_coordinates"]
    (label,) = [label for label in panel.take("labels") if label.text == places.index[row]]
    assert_allclose(label.centre - Axes.of_numbers(panel).place(places.iloc[row, :2]), offset, atol=0.5)


def test_which_rows_are_labelled(textbook):
    def labelled(**style):
        return {row for _, row in boxes(sheet(textbook, "individuals", centres=False, **style).drawing.lay_out(SIZE))}

    distances = (textbook.outputs["row_coordinates"].values[:, :2] ** 2).sum(axis=1)
    assert labelled(labels="top", label_count=4) == set(np.argsort(-distances)[:4])
    assert labelled(labels="cos2", label_cos2=0.7) == set(
        np.flatnonzero(textbook.outputs["row_cos2"].values[:, :2].sum(axis=1) >= 0.7)
    )
    assert labelled(labels="none") == labelled(labels="selection") == set()


def test_ellipses_against_scipy():
    points = np.random.default_rng(0).normal(size=(12, 2)) @ [[2, 1], [0, 1]]
    inverse = np.linalg.inv(np.cov(points.T))
    hotelling = 2 * 11 / 10 * stats.f.ppf(0.95, 2, 10)
    for of_mean, radius2 in ((False, hotelling * (1 + 1 / 12)), (True, hotelling / 12)):
        offsets = ellipse(points, np.ones(12), of_mean=of_mean) - points.mean(axis=0)
        assert_allclose(np.einsum("ij,jk,ik->i", offsets, inverse, offsets), radius2)


@pytest.mark.parametrize("outline", ["ellipse", "confidence", "hull"])
def test_a_small_group_keeps_its_points(outline, iris):
    figure = build_figure("individuals", acpgui.analyse(iris[:102]), Style(outline=outline))
    marks = figure.plots[0].marks
    assert sum(isinstance(mark, Curve) for mark in marks) == 2 and "virginica" in str(figure.captions[1])
    assert np.bincount(next(mark for mark in marks if isinstance(mark, Points)).colours).tolist() == [50, 50, 2]


def test_the_first_groups_differ_in_grey():
    greys = [Image.new("RGB", (1, 1), colour).convert("L").getpixel((0, 0)) for colour in palettes.GROUPS[:3]]
    assert min(abs(first - second) for first, second in combinations(greys, 2)) > 15


def test_a_large_cloud_is_a_picture_in_which_no_group_hides_another():
    figure = sheet(cloud(0, 60_000, groups=2), "individuals", Page(dpi=100), centres=False, labels="none")
    assert len(pypdf.PdfReader(io.BytesIO(figure.encoded("pdf"))).pages[0].images) == 1
    red, _, blue = np.moveaxis(np.array(Image.open(io.BytesIO(figure.encoded("png"))).convert("RGB"), dtype=int), 2, 0)
    assert 0.8 < (red > blue + 40).sum() / (blue > red + 40).sum() < 1.25


def test_a_lasso_takes_the_rows_inside_it():
    result = cloud(1, 20_000)
    layout = sheet(result, "individuals").drawing.lay_out(SIZE)
    viewport, (x, y) = layout.frames[0].viewport, result.outputs["row_coordinates"].values[:, :2].T
    triangle = QPolygonF([QPointF(*point) for point in viewport.points(np.array([[0, 0], [2, 0], [0, 2.0]]))])
    found = np.isin(np.arange(20_000), picking.rows_within(layout, triangle))
    depth = np.minimum(np.minimum(x, y), 2 - x - y)
    assert found[depth > 0.03].all() and not found[depth < -0.03].any() and found.sum() > 1000
    assert not picking.rows_within(layout, QPolygonF(QRectF(-50, -50, 20, 20))).size


def test_users_text_is_drawn_as_typed(iris):
    names = ["a<b & c", "<b>été</b>", "αβγ", "温度"]
    result = acpgui.analyse(iris.rename(columns=dict(zip(iris.columns[1:5], names, strict=True))))
    svg = ElementTree.fromstring(sheet(result, "variables", axis_names={0: "x<y"}).encoded("svg"))
    texts = {"".join(element.itertext()) for element in svg.iterfind(".//{*}text")}
    assert {*names, "Dim 1: x<y (72.96 %)"} <= texts
    assert (svg.get("width"), svg.get("height")) == ("170mm", "130mm") and svg.find(".//{*}image") is None


def test_a_png_carries_its_size_its_dpi_and_its_transparency(textbook):
    for transparent in (False, True):
        image = Image.open(io.BytesIO(sheet(textbook, "scree", Page(127, 76.2, 200, 8, transparent)).encoded("png")))
        assert image.size == (1000, 600) and round(image.info["dpi"][0]) == 200
        assert image.convert("RGBA").getpixel((999, 0))[3] == (0 if transparent else 255)


@pytest.mark.parametrize("span", [(0.02, 0.97), (0.51, 0.99), (11, 58), (-0.4, 0.4), (1100, 1990)])
@pytest.mark.parametrize("page", [Page(), Page(85, 130)], ids=["beside", "below"])
def test_a_colour_bar_has_two_values_at_least(span, page, iris, tmp_path):
    result = acpgui.analyse(iris.assign(depth=np.linspace(*span, len(iris))), supplementary=["depth"])
    (tmp_path / "map.svg").write_bytes(sheet(result, "individuals", page, colour="source:depth").encoded("svg"))
    bar = read_figure(tmp_path / "map.svg").legends.bars["depth"]
    assert_allclose(bar.values[[0, -1]], span, atol=bar.tolerance)


def odd_tables():
    random = np.random.default_rng(0)
    yield pd.DataFrame(random.normal(size=(2, 3)))  # a single axis
    yield pd.DataFrame(random.normal(size=(12, 300)), columns=range(400, 1000, 2))
    yield pd.DataFrame(random.normal(size=(120, 3)) * 1e9, columns=["long name " * 20, "b", "c"]).assign(
        g=[f"group {n % 40}" for n in range(120)]
    )
    yield pd.DataFrame([[0, 0], [0, 0], [1, 1.5], [-1, -1.5], [np.nan, 0.1]]).assign(g=["a", "a", "b", "b", None])


def assert_something_is_drawn_in_each_frame(figure, layout):
    png = replace(figure, page=replace(figure.page, dpi=60)).encoded("png")
    for frame in layout.frames:
        corners = np.array(frame.viewport.frame.getCoords()) / np.tile(figure.size.toTuple(), 2)
        assert has_colour(png, *corners), figure.drawing.title


@pytest.mark.parametrize("table", list(odd_tables()))
@pytest.mark.parametrize("options", [{}, {"covariance": True}, {"method": "kpca"}])
def test_every_figure_of_odd_tables_stays_on_its_page(table, options):
    result = acpgui.analyse(table, **options)
    style = {"outline": "ellipse", "marker_size": "cos2", "variable_colour": "cos2"}
    for key in available_figures(result):
        for page in (Page(), PAGE_PRESETS[1][1]):
            figure = sheet(result, key, page, **style)
            layout = figure.drawing.lay_out(figure.size)
            assert_clear(layout)
            assert all(
                layout.canvas.contains(rect)
                for rect in (*(e.rect for e in layout.legend), *(f.outer for f in layout.frames))
            ), key
            assert_something_is_drawn_in_each_frame(figure, layout)
