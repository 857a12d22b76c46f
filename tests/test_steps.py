"""A table is its source and its steps, from every door; and an analysis's choices are its own."""

import json

import numpy as np
import pandas as pd
import pytest
from editing import cells, ids, notes, opened, reloaded, renamed, result, roles, rows, step, typed
from numpy.testing import assert_allclose
from places import DATA
from sklearn.decomposition import PCA

import acpgui
from acpgui.analysis.axis_names import own_names, with_names
from acpgui.analysis.views.anchors import anchor_of
from acpgui.analysis.views.catalogue import build_figure
from acpgui.data.steps import STEP_KINDS
from acpgui.data.vocabulary import Role, RowRole
from acpgui.figures.figure import Points
from acpgui.project import edits, storage, studies, table_edits
from acpgui.project.project import Project
from acpgui.project.saved import Saved

TYPED_STEPS = {
    "edit": "edit --rows flower2 flower1 --columns Sepal.Length Sepal.Width --values 7,5 99",
    "rename": "rename --column Petal.Width --name 'Largeur du pétale'",
    "type": "type --columns Petal.Length --type categorical",
    "missing": "missing --columns Sepal.Width --codes 99 -999",
    "transform": "transform --columns Sepal.Length --function log",
    "group": "group --name odd --rows flower3 flower5",
    "append": f"append --file '{(DATA / 'iris.csv').as_posix()}'",
}


@pytest.fixture
def flowers():
    return Project.of(acpgui.read(DATA / "iris.csv"))


def sentences(project):
    return [str(stage.sentence) for stage in project.dataset.history]


def test_typed_steps_give_what_the_same_work_in_pandas_gives(iris, cli, tmp_path):
    assert {*TYPED_STEPS, "clr", "labels"} == STEP_KINDS.keys()  # see test_artefacts.py and test_surveys.py
    flags = [part for text in TYPED_STEPS.values() for part in ("--step", text)]
    status, output, errors = cli(
        "pca", DATA / "iris.csv", *flags, "--missing", "drop", "--json", "--save", tmp_path / "a.acp"
    )
    assert status == 0, errors
    tables = json.loads(output)["tables"]

    iris.loc[1, "Sepal.Length"] = 7.5
    prepared = iris[1:].assign(log=np.log(iris["Sepal.Length"]))[["log", "Sepal.Width", "Petal.Width"]]
    expected = PCA().fit((prepared - prepared.mean()) / prepared.std()).explained_variance_
    assert_allclose([line[0] for line in tables["eigenvalues"]["data"]], expected)
    assert tables["column_cos2"]["index"] == ["log(Sepal.Length)", "Sepal.Width", "Largeur du pétale"]
    assert {"Group=odd", "Petal.Length=1.4"} <= set(tables["supplementary_category_v_test"]["index"])
    assert len(tables["supplementary_row_coordinates"]["index"]) == 150

    from_python = acpgui.analyse(acpgui.read(DATA / "iris.csv", steps=list(TYPED_STEPS.values())), missing="drop")
    for again in (from_python, acpgui.replay(tmp_path / "a.acp")):
        assert_allclose(again.tables["row_coordinates"], tables["row_coordinates"]["data"])
        lines = {str(title): str(text) for title, text in again.description}
        assert lines["Step 4"] == "Taken as missing in “Sepal.Width”: 99; -999."
        assert lines["Step 6"] == "The group “odd” holds 2 rows: “flower3”, “flower5”."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("transfrom --columns Sepal.Length", "Did you mean “transform”"),
        ("transform --columns Sepal.Lenght --function log", "Did you mean “Sepal.Length”"),
        ("transform --columns Sepal.Length", "needs the option “function”"),
        ("transform --columns Species --function log", "do not hold numbers: “Species”"),
        ("transform --colour x", "--colour"),
        ("rename --column Species --name 'x", "quotation mark"),
        ("rename --column Species --name name", "already a column “name”"),
        ("type --columns Species --type numeric", "No cell of “Species”"),
        ("edit --rows flower1 --columns Sepal.Length --values many", "“many” is not a number"),
        ("edit --rows flower1 flower2 --columns Sepal.Length --values 1", "one row, one column and one value"),
        ("group --name a --rows nobody", "no row named “nobody”"),
        ("", "no step"),
    ],
)
def test_a_bad_step_is_refused_with_its_cause(text, cause, cli):
    status, _, errors = cli("inspect", DATA / "iris.csv", "--step", text)
    assert status == 2 and cause in errors


def test_new_rows_go_through_the_steps(iris):
    steps = [
        "missing --columns Sepal.Width --codes 99",
        TYPED_STEPS["rename"],
        TYPED_STEPS["transform"],
        TYPED_STEPS["append"],
    ]
    fitted = acpgui.analyse(iris, steps=steps, missing="mean")
    coded, blank = (iris[:2].assign(**{"Sepal.Width": value}) for value in (99, np.nan))
    assert_allclose(fitted.transform(coded), fitted.transform(blank))
    under_its_new_name = iris.rename(columns={"Petal.Width": "Largeur du pétale"})
    for frame in (iris, under_its_new_name):
        assert_allclose(fitted.transform(frame), fitted.tables["row_coordinates"], atol=1e-12)
    with pytest.raises(acpgui.InputError, match=r"“Sepal\.Width” does not hold numbers"):
        fitted.transform(iris.assign(**{"Sepal.Width": "wide"}))


def test_a_change_runs_only_the_steps_that_follow_it(flowers):
    project = renamed(
        step(typed(flowers, "flower1", "Sepal.Length", "9"), "missing", "Sepal.Width", codes=[3]), "Species", "Kind"
    )
    changed = table_edits.change_step(
        project, project.dataset.steps[1], {"columns": ids(project, "Sepal.Width"), "codes": [3.5]}
    )
    assert changed.dataset.history[0] is project.dataset.history[0]
    assert changed.dataset.history[1].before is project.dataset.history[1].before
    assert changed.dataset.columns[2].missing == 6 and "Kind" in roles(changed)


def test_the_list_keeps_only_what_still_matters(flowers):
    project = step(flowers, "transform", "Sepal.Length", "Sepal.Width", function="log")
    project = step(project, "transform", "Sepal.Width", function="sqrt")
    project = typed(
        typed(typed(project, "flower1", "Petal.Width", "1"), "flower1", "Petal.Width", "2"), "flower2", "name", "x"
    )
    assert sentences(project) == [
        "Logarithm: “Sepal.Length”.",
        "Square root: “Sepal.Width”.",
        "Edited by hand: “flower1”, “Petal.Width”, from 0.2 to 2; “flower2”, “name”, from “flower2” to “x”.",
    ]
    project = step(project, "transform", "Sepal.Length", "Sepal.Width", function="none")
    project = renamed(
        renamed(typed(typed(project, "flower1", "Petal.Width", "0,2"), "x", "name", "flower2"), "name", "a"),
        "a",
        "name",
    )
    assert sentences(project) == []


def test_a_step_that_can_no_longer_run_says_why_and_is_kept(flowers):
    project = renamed(table_edits.save_as_group(flowers, rows(flowers, "flower1"), "first"), "Group", "Mine")
    off = table_edits.switch_step(project, project.dataset.steps[0], enabled=False)
    assert "Step 2 (Rename) cannot be done in full. There is no column “Group”." in notes(off)
    assert cells(table_edits.switch_step(off, off.dataset.steps[0], enabled=True), "Mine") == cells(project, "Mine")


def test_a_rename_patches_nothing_and_loses_nothing(flowers):
    (species,), (width,) = ids(flowers, "Species"), ids(flowers, "Petal.Width")
    project = edits.set_weight(
        edits.filter_rows(flowers, species, {"setosa", "virginica"}, RowRole.EXCLUDED), [width], 2
    )
    project = project.restyled(colour=species, marker_size=width, hidden=frozenset({(species, "setosa")}))
    project = project.with_style(with_names(result(project), project.style, {0: "Size"}))
    regression = edits.set_method(studies.duplicate(project), "stepwise", {"target": width})
    after = renamed(renamed(regression, "Species", "Kind"), "Petal.Width", "Width")
    assert after.studies == regression.studies
    assert str(result(after).axis_names[0]) == "Fitted Width"
    first = after.showing(0)
    figure = build_figure("individuals", result(first), first.style)
    assert [str(legend.title) for legend in figure.legends] == ["Kind", "Width"]
    assert [key.hidden for key in figure.legends[0].keys] == [True, False]
    assert own_names(result(first), first.style) == {0: "Size"}


def test_moved_labels_follow_their_points_when_the_table_changes(flowers, iris, tmp_path):
    def moved_texts(project):
        fitted, texts = result(project), set()
        for key in ("individuals", "variables"):
            figure = build_figure(key, fitted, project.style)
            for mark in (mark for mark in figure.plots[0].marks if getattr(mark, "naming", None)):
                texts |= {
                    mark.naming.texts[at] for at, each in enumerate(mark.ids) if (mark.subject, each) in figure.pins
                }
        return texts

    project = opened(iris, tmp_path / "t.csv")
    fitted = result(project)
    for key, text in (("individuals", "flower60"), ("individuals", "versicolor"), ("variables", "Sepal.Width")):
        figure = build_figure(key, fitted, project.style)
        mark = next(
            each for each in figure.plots[0].marks if getattr(each, "naming", None) and text in list(each.naming.texts)
        )
        label = (mark.subject, int(mark.ids[list(mark.naming.texts).index(text)]))
        project = edits.move_label(project, figure, anchor_of(fitted, label), (20, 20))
    assert moved_texts(reloaded(project, iris[:49:-1][iris.columns[::-1]])) == {"flower60", "versicolor", "Sepal.Width"}


def test_what_one_analysis_does_leaves_the_roles_of_another(tmp_path):
    survey = pd.read_csv(DATA / "iris.csv").assign(
        size=["big", "small"] * 75, note=[f"n{row % 120}" for row in range(150)]
    )
    first = opened(survey, tmp_path / "t.csv").with_method("mca")
    assert roles(first)["note"] is Role.IGNORED
    second = studies.duplicate(first).with_method("pca")
    second = edits.set_weight(
        edits.set_role(second, ids(second, "note"), Role.SUPPLEMENTARY), ids(second, "Sepal.Width"), 3
    )
    second = table_edits.save_as_group(
        step(second, "type", "Petal.Width", type="categorical"), rows(second, "flower1"), "a"
    )
    assert second.studies[0].choices is first.choices
    assert roles(second.showing(0)) == {**roles(first), "Group": Role.IGNORED}
    pd.testing.assert_frame_equal(result(second.showing(0)).tables["eigenvalues"], result(first).tables["eigenvalues"])


def test_a_type_that_rules_out_another_analysis_role_is_named_there_and_can_be_taken_back(flowers):
    retyped = step(studies.duplicate(flowers), "type", "Petal.Width", type="categorical")
    assert "“Petal.Width” is active, but is now of a type" in notes(retyped.showing(0))
    assert roles(step(retyped, "type", "Petal.Width", type="numeric").showing(0)) == roles(flowers)


def test_each_analysis_names_its_table(flowers, tmp_path):
    both = studies.add_table(typed(flowers, "flower1", "Sepal.Length", "9"), acpgui.read(DATA / "decathlon.csv"))
    storage.save(tmp_path / "a.acp", Saved(typed(both, "Karpov", "100m", "20")))
    assert acpgui.replay(tmp_path / "a.acp", analysis="Analysis 1").tables["column_summary"]["maximum"].iloc[0] == 9
    assert acpgui.replay(tmp_path / "a.acp", analysis="decathlon").tables["column_summary"]["maximum"].iloc[0] == 20
    assert [each.source.name for each in studies.remove(both).tables.values()] == ["iris.csv"]


def test_a_group_in_a_project_from_a_dataframe_is_a_column_of_its_own(iris, tmp_path):
    acpgui.save(acpgui.analyse(iris.iloc[:, 1:]), tmp_path / "a.acp")
    project = storage.load(tmp_path / "a.acp").project
    storage.save(tmp_path / "a.acp", Saved(table_edits.save_as_group(project, project.dataset.row_ids[:3], "first")))
    project = storage.load(tmp_path / "a.acp").project
    assert_allclose(project.dataset.columns[0].values, iris["Sepal.Length"])
    assert cells(project, "Group") == ["first"] * 3 + ["Others"] * 147


@pytest.mark.parametrize("name", ["none", "cos2", "contribution"])
def test_a_column_named_like_a_style_styles_nothing_unasked(name, iris):
    fitted = acpgui.analyse(iris.rename(columns={"Sepal.Width": name}).drop(columns="Species"))
    figure = build_figure("individuals", fitted, fitted.saved.project.style)
    (cloud,) = (mark for mark in figure.plots[0].marks if isinstance(mark, Points))
    assert cloud.sizes is None and len(cloud.palette) == 1 and not figure.legends


@pytest.mark.parametrize("kind", ["floats", "mixed", "array"])
def test_changing_the_data_after_an_analysis_changes_none_of_its_tables(kind, iris):
    data = {"floats": iris.iloc[:, 1:5].copy(), "mixed": iris.copy(), "array": iris.iloc[:, 1:5].to_numpy(copy=True)}[
        kind
    ]
    expected, fitted = acpgui.analyse(data.copy()), acpgui.analyse(data)
    if kind == "array":
        data[:50] = 0
    else:
        data.iloc[:50, 2] = 0
        data.loc[60:, "Petal.Length"] *= 3
    for key in ("correlation_matrix", "column_summary", "residuals"):
        pd.testing.assert_frame_equal(fitted.tables[key], expected.tables[key])
