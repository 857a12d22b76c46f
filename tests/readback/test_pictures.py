"""PNG and PDF files show what the SVG files do, and the pictures inside documents show the result."""

import numpy as np
import pandas as pd
import pypdf
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from readback.cases import TURNED, Case
from readback.comparing import reading
from readback.documents import letters, pdf_letters, read_docx, read_html
from readback.pictures import pdf_vertices, pixels_of, shows_points
from readback.svg import WHITE, read_svg, rgb
from readback.workbooks import read_members

# Between them, these draw every kind of mark.
SPOT_CHECKS = [case for case in TURNED if case.method in ("pca", "efa")]
PLAIN_DOTS = {"colour": "none", "labels": "none", "centres": False}
BARE = Case("pca", "bare", {"flip": [1], "excluded_rows": ["r5"]}, PLAIN_DOTS, plane=(3, 1))


@pytest.mark.parametrize("case", SPOT_CHECKS, ids=str)
def test_a_pdf_has_the_paths_and_the_texts_of_the_svg(case, run_of):
    run = run_of(case)
    for key, path in run.figures("pdf").items():
        with reading(path):
            drawing, (page,) = read_svg(run.figures("svg")[key]), pypdf.PdfReader(path).pages
            paths = [item.points for item in drawing.items if item.tag in ("path", "polyline", "polygon", "rect")]
            # A PDF page is a whole number of points, which moves things by up to a drawing unit.
            distances, _ = KDTree(pdf_vertices(page) * drawing.size).query(np.vstack(paths))
            assert distances.max() < 1.5
            assert pdf_letters(path) == letters("".join(item.text for item in drawing.items if item.tag == "text"))


@pytest.mark.parametrize("case", SPOT_CHECKS, ids=str)
def test_a_png_has_the_colours_of_the_svg(case, run_of):
    """Just inside the corner of each bar and tile, and at the centre of each marker that nothing is drawn over."""
    run, compared = run_of(case), 0
    for key, path in run.figures("png").items():
        drawing, pixels = read_svg(run.figures("svg")[key]), pixels_of(path.read_bytes())
        per_unit = pixels.shape[1] / drawing.size[0]
        assert pixels.shape[0] == pytest.approx(drawing.size[1] * per_unit, abs=1)
        for place, colour in _bare_spots(drawing):
            x, y = (place * per_unit).astype(int)
            assert_allclose(pixels[y, x], rgb(colour), atol=30, err_msg=f"{path} at {x}, {y}")  # markers are not opaque
            compared += 1
    assert compared > 100


def _bare_spots(drawing):
    painted = [item for item in drawing.items if item.tag != "text"]
    texts = [item for item in drawing.items if item.tag == "text" and item.angle == 0]
    lows, highs = (np.array([getattr(shape, corner) for shape in painted]) for corner in ("low", "high"))
    for rank, shape in enumerate(painted):
        if shape.clip and shape.tag in ("rect", "path") and shape.fill not in (None, WHITE):
            place = shape.low + 3 if shape.tag == "rect" else shape.centre
            covered = ((lows[rank + 1 :] - 2 < place) & (place < highs[rank + 1 :] + 2)).all(axis=1)
            unframed = (highs - lows)[rank + 1 :].min(axis=1) < np.ptp(drawing.frames[shape.clip], axis=0).min() - 1
            hidden = (covered & unframed).any() or any(text.distance_to(place) < 1.5 for text in texts)
            if (shape.high - shape.low).min() > 5.5 and not hidden:
                yield place, shape.fill


def _map_points(run):
    return run.tables["row_coordinates"][run.plane].to_numpy()


def test_the_map_is_told_from_its_mirror_images(run_of):
    run = run_of(BARE)
    picture, points = run.figures("png", dpi=50)["individuals"].read_bytes(), _map_points(run)
    assert shows_points(picture, points)
    for wrong in (points * [-1, 1], points * [1, -1], points[:, ::-1], points[1:]):
        assert not shows_points(picture, wrong)


def test_the_workbook_has_a_picture_of_the_map(run_of):
    run = run_of(BARE)
    pictures = read_members(run.write("--xlsx", "book.xlsx"), "xl/media")
    assert sum(shows_points(picture, _map_points(run)) for picture in pictures) == 1


@pytest.mark.parametrize(("name", "read"), [("report.html", read_html), ("report.docx", read_docx)])
def test_a_report_has_the_map_above_its_caption(name, read, run_of):
    run = run_of(BARE)
    section = dict(read(run.write("--report", name)))["Figures"]
    shown = [shows_points(picture, _map_points(run)) for picture in section.pictures]
    assert shown == ["Individuals (" in caption for caption in section.paragraphs] and any(shown)


def crowd():
    """Too many rows for a marker each, in a cloud that has no symmetry."""
    random = np.random.default_rng(0)
    along = random.uniform(size=31_000)
    values = np.column_stack([along, along**4]) + 0.02 * random.uniform(size=(len(along), 2))
    return pd.DataFrame(values, columns=["va", "vb"], index=pd.Index([f"r{n}" for n in range(len(along))], name="name"))


def test_a_crowd_drawn_as_a_picture_is_in_its_place(run_of):
    run = run_of(Case("pca", "crowd", style=PLAIN_DOTS, data=crowd))
    assert shows_points(run.figures("png", dpi=50)["individuals"].read_bytes(), _map_points(run))
