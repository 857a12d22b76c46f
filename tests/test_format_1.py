"""Projects of format 1 open whole, as steps and choices by id. test_cases.py checks their numbers."""

import shutil

import pandas as pd
import pytest
from editing import cells, notes, on_another_file, result, roles
from places import DATA, HERE

import acpgui
from acpgui.analysis.axis_names import own_names
from acpgui.analysis.views.catalogue import build_figure
from acpgui.data.vocabulary import Role, RowRole
from acpgui.project import storage, studies, table_edits

SAMPLES = HERE / "projects" / "data"


def moved(project, key):
    """The texts of a figure's moved labels, with their offsets."""
    figure = build_figure(key, result(project), project.style)
    return {
        mark.naming.texts[at]: figure.pins[mark.subject, each]
        for mark in figure.plots[0].marks
        if getattr(mark, "naming", None)
        for at, each in enumerate(mark.ids.tolist())
        if (mark.subject, each) in figure.pins
    }


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.acp")), ids=lambda path: path.stem)
def test_saved_again_each_analysis_gives_the_same_result(path, tmp_path):
    copy = shutil.copy(path, tmp_path / "a.acp")
    acpgui.save(acpgui.replay(copy), copy)
    for name in studies.titles(storage.load(path).project):
        before, after = acpgui.replay(path, analysis=name), acpgui.replay(copy, analysis=name)
        pd.testing.assert_frame_equal(after.tables["row_coordinates"], before.tables["row_coordinates"])
        assert after.notes == before.notes


def test_edits_become_steps_that_can_be_taken_back(iris):
    project = storage.load(SAMPLES / "edited.acp").project.showing(0)
    assert [step.key for step in project.dataset.steps] == ["append", "edit", "group", "rename", "missing", "transform"]
    assert cells(project, "name")[3] == "Renamed row" and "Quatrième" in roles(project)
    assert project.choices.column_weights == {"source:Petal.Width": 2}
    for step in reversed(project.dataset.steps):
        project = table_edits.remove_step(project, step)
    assert cells(project, "name") == list(iris["name"][:146]) and cells(project, "Sepal.Length")[2] == "4.7"


def test_a_filter_now_names_the_levels_that_it_keeps(iris, tmp_path):
    project = studies.find(storage.load(SAMPLES / "edited.acp").project, "Filtré")
    iris.loc[:9, "Species"] = "hybrid"
    after = on_another_file(project, iris[:146], tmp_path / "new.csv")
    assert set(cells(after, "Species", RowRole.ACTIVE)) == {"setosa", "versicolor"} and "“hybrid”" in notes(after)


def test_styles_moved_labels_and_panels_keep_their_targets(iris):
    saved = storage.load(SAMPLES / "styled.acp")
    pca, mca, regression = map(saved.project.showing, range(3))
    assert cells(pca, "Sepal.Width")[0] == "5.1"  # the first two columns had traded names
    figure = build_figure("individuals", result(pca), pca.style)
    assert figure.title == "Flowers" and [str(legend.title) for legend in figure.legends] == ["Species", "Petal.Width"]
    assert [key.text for key in figure.legends[0].keys if key.hidden] == ["setosa"]
    assert moved(pca, "individuals") == {"flower60": (30, -20), "virginica": (10, 40), "Others": (-35, 5)}
    assert moved(pca, "variables") == {"log(Petal.Length)": (5, 25)}
    assert own_names(result(pca), pca.style) == {1: "Width"}
    assert moved(mca, "variables") == {"versicolor": (20, 20)} and saved.panels[mca.study.id] == ["", "", "links"]
    assert str(result(regression).axis_names[0]) == "Fitted Sepal.Width"


def test_a_trained_model_is_used_and_not_trained_again():
    saved = storage.load(SAMPLES / "trained.acp")
    (fingerprint, model), again = *saved.learned.items(), acpgui.replay(SAMPLES / "trained.acp")
    assert list(again.learned) == [fingerprint] and (again.learned[fingerprint]["weights"] == model["weights"]).all()


def test_a_dataframe_of_format_1_has_no_added_rows_and_no_group():
    project = storage.load(SAMPLES / "frame.acp").project
    assert not project.dataset.steps and roles(project)["name"] is Role.LABEL
    assert len(acpgui.replay(SAMPLES / "frame.acp", DATA / "iris.csv").dataset) == 150
