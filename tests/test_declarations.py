"""A method declares its own outputs, and nothing else has to know of it."""

import ast
import json
from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose
from places import DATA

import acpgui
from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.eigenvalues import EIGENVALUES, SCREE_PLOT, scree
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.variables import variables
from acpgui.analysis.axes import Axes, Spectrum
from acpgui.analysis.method import Fit, Method, Variant
from acpgui.analysis.options import COMMON_OPTIONS
from acpgui.analysis.places import Chapter, Shelf, Slot, Topic
from acpgui.analysis.result import AxisPassage, FigureKind, Findings, Passage, Use
from acpgui.analysis.table import (
    BY_AXIS,
    EACH_VARIABLE,
    DeclarationError,
    Index,
    TableColumn,
    TableKind,
    mirror_columns,
)
from acpgui.analysis.views.catalogue import available_figures, build_figure
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import Axis, Bars, Figure, Plot, Subject
from acpgui.figures.style import Style
from acpgui.methods import METHODS
from acpgui.stats.decomposition import decompose

SPANS = TableKind(
    key="spans",
    title=Message("Spans"),
    explanation=Message("Where each variable starts and ends."),
    index=EACH_VARIABLE,
    columns=(TableColumn("low", Message("from"), ".1f"), TableColumn("high", Message("to"), ".1f")),
    report=Chapter.OWN,
)
TIPS = TableKind(
    key="tips",
    title=Message("Tips"),
    explanation=Message("Where the first row stands."),
    index=Index(Message("Tip")),
    across=BY_AXIS,
    mirror=mirror_columns,
)
IRIS_SPANS = [[4.3, 7.9], [2.0, 4.4], [1.0, 6.9], [0.1, 2.5]]


def span_bars(result, _style):
    table = result.table(SPANS)
    highs = table.column("high")
    bars = Bars(Subject.OTHER, np.arange(len(highs)), highs, colours=[palettes.MAIN] * len(highs))
    plot = Plot(Axis("", -0.5, len(highs) - 0.5, names=list(table.index)), Axis("", 0, highs.max()), [bars])
    return Figure("", Message("Ends of the spans"), [plot])


def longest_span(result, _style):
    table = result.table(SPANS)
    yield Message("{name} spans most.", name=table.index[np.argmax(table.column("high") - table.column("low"))])


def tip_of_axis(result, axis):
    yield Message("Its tip is at {place:.2f}.", place=result.table(TIPS).values[0, axis])


SPAN_BARS = FigureKind(
    slot=Slot(key="span_bars", menu=Shelf.OWN, report=Shelf.OWN, workbook=True),
    title=Message("Span bars"),
    build=span_bars,
    table=SPANS,
)


def spans(basis):
    def ends():
        return {"high": np.max(basis.table.columns, axis=1), "low": np.min(basis.table.columns, axis=1)}

    return Aid(
        leading=[SPANS.table(basis.table.titles, ends)],
        tables=[basis.axis_table(TIPS, ["first"], lambda: basis.axes.coordinates[:1])],
        figures=[SPAN_BARS],
        passages=[Passage(Topic(Message("On spans")), longest_span), AxisPassage(tip_of_axis)],
        findings=lambda: Findings({"span_count": basis.width}, remarks=[Message("This is only a toy.")]),
    )


@pytest.fixture
def register(monkeypatch):
    """Puts in the registry a PCA that has these aids after the shared ones."""

    def with_aids(*own, shared=(scree, individuals)):
        def fit(table, settings, _watch):
            linear = decompose(table.columns, settings["axes"] or 5, standardise=True)
            axes = Axes(
                coordinates=linear.project(table.columns)[0],
                project=linear.project,
                spectrum=Spectrum(linear.eigenvalues, linear.eigenvalues.sum()),
            )
            aids = [*shared, lambda basis: variables(basis, correlations=linear.column_correlations), *own]
            return Fit(axes=axes, aids=aids, conventions=[])

        variant = Variant(Message("Toy"), Message("Measures spans."))
        monkeypatch.setitem(METHODS, "toy", Method(key="toy", variants=(variant,), options=COMMON_OPTIONS, fit=fit))

    return with_aids


def test_a_new_method_reaches_the_json_and_the_summary(register, cli):
    register(spans)
    answer = json.loads(cli("toy", DATA / "iris.csv", "--json")[1])
    assert list(answer["tables"])[:2] == ["spans", "eigenvalues"] and list(answer["tables"])[-1] == "tips"
    assert answer["tables"]["spans"]["columns"] == ["from", "to"] and answer["tables"]["spans"]["data"] == IRIS_SPANS
    assert answer["values"]["span_count"] == 4
    assert ["Petal.Length", "1.0", "6.9"] in map(str.split, cli("toy", DATA / "iris.csv")[1].splitlines())


def test_a_new_method_reaches_the_commentary_and_follows_flips(register, iris):
    register(spans)
    overview, first_axis, _, own = acpgui.commentary(acpgui.analyse(iris, "toy")).split("\n\n")[:4]
    assert overview.endswith("This is only a toy.") and "Its tip is at −2.26." in first_axis
    assert own == "On spans\nPetal.Length spans most."
    assert "Its tip is at 2.26." in acpgui.commentary(acpgui.analyse(iris, "toy", flip=[1]))


def test_a_new_method_reaches_the_list_of_figures(register, iris):
    register(spans)
    result = acpgui.analyse(iris, "toy")
    assert list(available_figures(result))[:5] == ["individuals", "variables", "scree", "span_bars", "biplot"]
    assert_allclose(build_figure("span_bars", result, Style()).plots[0].marks[0].values, [7.9, 4.4, 6.9, 2.5])


def test_a_new_method_reaches_the_report_and_the_workbook(register, cli, tmp_path, qapp):
    register(spans)
    outputs = ["--xlsx", tmp_path / "a.xlsx", "--report", tmp_path / "a.docx", "--figures", tmp_path, "--format", "svg"]
    assert cli("toy", DATA / "iris.csv", *outputs)[0] == 0
    assert "Ends of the spans" in (tmp_path / "span_bars.svg").read_text(encoding="utf-8")

    report = docx.Document(tmp_path / "a.docx")
    texts = [paragraph.text for paragraph in report.paragraphs]
    assert {"Petal.Length spans most.", "Figure 4. Ends of the spans"} <= set(texts)
    assert texts.index("Tables") < texts.index("Spans") < texts.index("Eigenvalues") and "Tips" not in texts
    lines = [[cell.text for cell in row.cells] for table in report.tables for row in table.rows]
    assert ["Petal.Length", "1.0", "6.9"] in lines

    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [list(line[1:]) for line in book["Spans"].values] == [["from", "to"], *IRIS_SPANS]
    assert ("On spans", "Petal.Length spans most.") in book["Commentary"].values
    assert "Tips" in book.sheetnames and len(book["Figures"]._images) == 4


def test_a_figure_takes_a_shared_slot_only_on_purpose(register, iris):
    own = replace(SPAN_BARS, slot=SCREE_PLOT.slot)
    register(spans, lambda _: Aid(figures=[own]))
    with pytest.raises(DeclarationError, match="figure scree is declared twice"):
        acpgui.analyse(iris, "toy")
    register(spans, lambda _: Aid(figures=[replace(own, replaces=True)]))
    assert str(build_figure("scree", acpgui.analyse(iris, "toy"), Style()).title) == "Ends of the spans"


@pytest.mark.parametrize(
    ("aids", "complaint"),
    [
        ([spans, spans], "table spans is declared twice"),
        ([lambda _: Aid(tables={"spans": np.zeros((4, 2))})], "'spans' as a table"),
        ([lambda _: Aid(figures=[SPAN_BARS])], "span_bars needs the table spans"),
        ([lambda _: Aid(uses={Use.SCORING: TIPS})], "SCORING needs the table tips"),
        ([lambda _: Aid(uses={Use.SPECTRUM: EIGENVALUES})], "SPECTRUM is declared twice"),
        ([lambda _: Aid(figures=[replace(SPAN_BARS, table=EIGENVALUES, replaces=True)])], "no figure span_bars"),
        ([lambda _: Aid(tables=[SPANS.table([], list, across=["more"])])], "no run of columns"),
        ([spans, lambda _: Aid(findings=lambda: Findings({"span_count": 1}))], "span_count is declared twice"),
    ],
)
def test_declarations_that_disagree_raise(register, iris, aids, complaint):
    register(*aids)
    with pytest.raises(DeclarationError, match=complaint):
        _ = acpgui.analyse(iris, "toy").values


def test_every_panel_must_be_filled(register, iris):
    register(shared=[individuals])
    with pytest.raises(DeclarationError, match="panel scree"):
        acpgui.analyse(iris, "toy")


def test_asking_for_what_was_not_declared_raises(iris):
    result = acpgui.analyse(iris)
    with pytest.raises(DeclarationError, match="no table spans"):
        result.table(SPANS)
    with pytest.raises(DeclarationError, match="no column high"):
        result.table(EIGENVALUES).column("high")
    with pytest.raises(DeclarationError, match="no figure span_bars"):
        build_figure("span_bars", result, Style())
    with pytest.raises(DeclarationError, match="a column twice"):
        replace(SPANS, columns=SPANS.columns * 2)


@pytest.mark.parametrize(
    "cells",
    [
        np.zeros((3, 3)),
        np.zeros((2, 3)),
        np.zeros(6),
        [],
        {"low": [1, 2, 3]},
        {"low": [1, 2, 3], "high": [1, 2]},
        {"low": [1, 2, 3], "high": [1, 2, 3], "middle": [1, 2, 3]},
    ],
)
def test_misshapen_values_raise(cells):
    table = SPANS.table(["a", "b", "c"], lambda: cells)
    with pytest.raises(DeclarationError, match="table spans"):
        _ = table.values


def test_tables_and_findings_wait_until_they_are_asked_for(register, iris):
    register(lambda _: Aid(tables=[SPANS.listed(pytest.fail)], findings=pytest.fail))
    assert "spans" in acpgui.analyse(iris, "toy", flip=[1]).tables


def test_methods_and_what_they_share_have_no_import_circle():
    root = Path(acpgui.__file__).parent
    paths = {
        ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for folder in ("analysis", "methods")
        for path in (root / folder).rglob("*.py")
    }
    imports = {
        module: {
            f"{node.module}.{alias.name}" if f"{node.module}.{alias.name}" in paths else node.module
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        for module, path in paths.items()
    }
    assert "acpgui.analysis.aids.aid" in imports["acpgui.analysis.method"]
    TopologicalSorter(imports).prepare()  # raises on a circle
