"""Every figure of every method, read back from its SVG file, shows what the result's tables hold."""

from dataclasses import replace

import pytest

from readback.cases import PLAIN, RARE, SHADED, TURNED, Case
from readback.comparing import reading
from readback.expectations import check_figure
from readback.panels import read_figure


@pytest.mark.parametrize("case", [*PLAIN, *TURNED, *SHADED, *RARE], ids=str)
def test_every_figure_shows_the_results_tables(case, run_of):
    run = run_of(case)
    files = run.figures("svg")
    # The window draws the tree before clusters are asked for, but it goes out only with them.
    on_screen_only = set() if "row_clusters" in run.tables else {"dendrogram"}
    assert set(files) == run.offered_figures() - on_screen_only
    for path in files.values():
        with reading(path):
            check_figure(run, read_figure(path))


def test_the_colour_bar_holds_for_every_plane_of_the_matrix(run_of):
    run = run_of(Case("pca", "contributions", style={"colour": "contribution"}))
    check_figure(run, read_figure(run.figures("svg")["planes"]))


def test_a_figure_without_a_check_fails(run_of):
    run = run_of(PLAIN[0])
    figure = read_figure(run.figures("svg")["scree"])
    with pytest.raises(AssertionError, match="Nothing states what 'Sunburst' must show"):
        check_figure(run, replace(figure, title="Sunburst"))


def test_a_mark_that_no_check_reads_fails(run_of):
    run = run_of(PLAIN[0])
    scree, circle = (read_figure(run.figures("svg")[key]) for key in ("scree", "variables"))
    scree.panels[0].marks["arrows"] = circle.panels[0].take("arrows")
    with pytest.raises(AssertionError, match="which its check does not read"):
        check_figure(run, scree)
