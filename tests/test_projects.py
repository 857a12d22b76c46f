"""Project files: what goes in comes out, and neither a kill nor damage gives anything worse than a message."""

import errno
import io
import json
import multiprocessing
import os
import random
import shutil
import time
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from editing import excluding, ids, rows, typed
from numpy.testing import assert_allclose, assert_array_equal
from places import DATA, HERE

import acpgui
from acpgui import api, methods
from acpgui.analysis.views.catalogue import build_figure
from acpgui.data.notices import Forget
from acpgui.data.vocabulary import Kind, Role, RowRole, Transform
from acpgui.figures.figure import Subject
from acpgui.figures.page import Page
from acpgui.figures.style import Anchor
from acpgui.project import edits, replay, storage, studies, table_edits
from acpgui.project.choices import Choices
from acpgui.project.examples import EXAMPLES
from acpgui.project.history import History
from acpgui.project.project import Project
from acpgui.project.remedies import apply_remedy
from acpgui.project.saved import Saved
from acpgui.project.script import as_python
from acpgui.writing import exports

ROUNDS = int(os.environ.get("ACPGUI_FUZZ_ROUNDS", 150))
each_format = pytest.mark.parametrize(
    "path", sorted((HERE / "projects").glob("format-*.acp")), ids=lambda path: path.stem
)


def athletes():
    return Project.of(acpgui.read(DATA / "decathlon.csv"))


def outcome(project, learned=None):
    """Everything that the user would see."""
    try:
        result = api.run(Saved(project, learned or {}))
    except acpgui.InputError as error:
        return str(error)
    picture = exports.figure_sheet(build_figure("individuals", result, project.style), project.style, Page(dpi=40))
    return (
        result.tables["row_coordinates"].to_csv(),
        result.notes,
        list(map(repr, result.description)),
        picture.encoded("png"),
    )


def random_edit(project, choose):
    dataset = project.dataset
    column, row = choose.choice(dataset.column_ids), choose.choice(dataset.row_ids.tolist())
    some_rows = dataset.row_ids[[choose.random() < 0.1 for _ in range(len(dataset))]]

    def add(key, **settings):
        return table_edits.add_step(project, key, settings)

    def with_a_step(change, **settings):
        return change(project, choose.choice(dataset.steps), **settings) if dataset.steps else project

    return choose.choice(
        [
            lambda: edits.set_role(project, [column], choose.choice(list(Role))),
            lambda: edits.set_row_role(project, some_rows, choose.choice(list(RowRole))),
            lambda: table_edits.set_cell(project, row, column, choose.choice(["", "7,5", "=é"])),
            lambda: add("rename", column=column, name=f"<{choose.random():.3f}>"),
            lambda: add("type", columns=[column], type=choose.choice(list(Kind))),
            lambda: add("transform", columns=[column], function=choose.choice(list(Transform))),
            lambda: add("missing", columns=[column], codes=[1]),
            lambda: with_a_step(table_edits.switch_step, enabled=choose.random() < 0.5),
            lambda: with_a_step(table_edits.remove_step),
            lambda: edits.set_weight(project, [column], 2.5),
            lambda: table_edits.save_as_group(project, some_rows, "élite"),
            lambda: edits.filter_rows(project, "source:Competition", {"Decastar"}, RowRole.SUPPLEMENTARY),
            lambda: edits.set_method(project, choose.choice([key for key in methods.METHODS if key != "compare"]), {}),
            lambda: edits.set_option(project, "seed", choose.randrange(9)),
            lambda: table_edits.append_rows(project, acpgui.read(DATA / "decathlon.csv", range="A1:N4")),
            lambda: replay.reloaded(
                project, acpgui.read(DATA / "decathlon.csv", range=choose.choice([None, "A1:K30"]))
            ),
            lambda: apply_remedy(project, Forget()),
            lambda: project.restyled(flipped=frozenset({1}), axis_names={0: "a&b"}, outline="hull"),
            lambda: project.restyled(
                moves={("individuals", (0, 1)): {Anchor(Subject.ROW, row): (30.0, -20.5)}},
                wording={("individuals", "title"): "É"},
            ),
            lambda: studies.duplicate(project),
            lambda: studies.add_table(project, acpgui.read(DATA / "decathlon.csv")),
            lambda: studies.remove(project),
            lambda: project.showing(choose.randrange(len(project.studies))),
        ]
    )()


@pytest.mark.parametrize("seed", range(6))
def test_edits_undo_save_and_reopen_give_what_a_fresh_fit_gives(seed, tmp_path, qapp):
    choose, history = random.Random(seed), History(athletes())
    for step in range(40):
        if choose.random() < 0.25:
            choose.choice([history.undo, history.undo, history.redo])()
        else:
            try:
                history.record(None, random_edit(history.current, choose))
            except acpgui.InputError:
                continue
        if step % 10 == 9:
            storage.save(tmp_path / "a.acp", Saved(history.current))
            before, history = history.current, History(storage.load(tmp_path / "a.acp").project)
            assert studies.titles(history.current) == studies.titles(before)
            for rank in range(len(before.studies)):
                assert outcome(history.current.showing(rank)) == outcome(before.showing(rank))


@pytest.mark.parametrize("key", EXAMPLES)
def test_each_method_replays_without_its_source(key, tmp_path, qapp):
    source = shutil.copy(EXAMPLES[key].path, tmp_path)
    project = EXAMPLES[key].project(acpgui.read(source))
    result = api.run(Saved(project))
    acpgui.save(result, tmp_path / "a.acp")
    os.remove(source)  # noqa: PTH107
    assert_array_equal(acpgui.replay(tmp_path / "a.acp").tables["row_coordinates"], result.tables["row_coordinates"])


def test_a_stopped_training_is_not_trained_again(tmp_path):
    project, checks = (
        Project.of(acpgui.read(DATA / "curve.csv")).with_method("autoencoder", {"axes": 1}),
        iter(range(99)),
    )
    stopped = methods.run(project.dataset, project.analysis, stopped=lambda: next(checks) > 1)
    storage.save(tmp_path / "a.acp", Saved(project, stopped.learned))
    acpgui.save(acpgui.replay(tmp_path / "a.acp"), tmp_path / "a.acp")
    pd.testing.assert_frame_equal(acpgui.replay(tmp_path / "a.acp").tables["training"], stopped.tables["training"])


@each_format
def test_a_file_of_each_format_opens_whole(path):
    expected, saved = json.loads(path.with_suffix(".json").read_text(encoding="utf-8")), storage.load(path)
    assert studies.titles(saved.project) == list(expected)
    for name, coordinates in expected.items():
        assert_allclose(acpgui.replay(path, analysis=name).tables["row_coordinates"][:5], coordinates, atol=1e-6)
    style, first = saved.project.studies[0].style, acpgui.replay(path, analysis=next(iter(expected)))
    assert build_figure("individuals", first, style).pins == {("row", 0): (30.0, -20.5)}
    assert style.axis_names == {0: "Niveau"}
    assert (HERE / "projects" / f"format-{storage.FORMAT}.acp").exists()


def test_the_command_line_saves_and_replays_on_a_newer_file(cli, decathlon, tmp_path):
    def tables(*arguments):
        status, output, errors = cli(*arguments, "--json")
        assert status == 0, errors
        return json.loads(output)["tables"]["row_coordinates"]

    options = ["--supplementary", "Rank", "Points", "--supplementary-rows", "Karpov", "--axes", "3", "--flip", "2"]
    assert tables("pca", DATA / "decathlon.csv", *options, "--save", tmp_path / "a.acp") == tables(
        "replay", tmp_path / "a.acp"
    )
    newer = decathlon[::-1][5:].iloc[:, [0, *range(13, 0, -1)]]
    newer.to_excel(tmp_path / "plain.xlsx", index=False)
    newer.assign(Extra=np.arange(36.0) ** 0.5).to_excel(tmp_path / "new.xlsx", index=False)
    assert tables("replay", tmp_path / "a.acp", "--data", tmp_path / "new.xlsx") == tables(
        "pca", tmp_path / "plain.xlsx", *options
    )
    newer.drop(columns="Discus").to_csv(tmp_path / "less.csv", index=False)
    status, _, errors = cli("replay", tmp_path / "a.acp", "--data", tmp_path / "less.csv")
    assert status == 2 and "“Discus”" in errors
    assert "replay" in cli("pca", tmp_path / "a.acp")[2]


def test_on_a_newer_file_a_filter_holds_and_unnamed_rows_go_by_their_values(iris, tmp_path):
    iris.drop(columns="name").to_csv(tmp_path / "old.csv", index=False)
    iris.drop(columns="name")[::-1][10:].to_csv(tmp_path / "new.csv", index=False)
    project = edits.filter_rows(
        Project.of(acpgui.read(tmp_path / "old.csv")), "source:Species", {"versicolor", "virginica"}, RowRole.EXCLUDED
    )
    storage.save(tmp_path / "a.acp", Saved(excluding(project, 60, 145)))
    result = acpgui.replay(tmp_path / "a.acp", tmp_path / "new.csv")
    assert list(result.sample.active_rows) == [row for row in range(90) if row != 139 - 60]
    assert "cannot be found again: row 146" in " ".join(result.notes)


@pytest.mark.parametrize("edited", [False, True])
def test_the_copied_lines_of_python_repeat_the_analysis(edited, tmp_path):
    project = edits.set_role(athletes(), ["source:Rank"], Role.SUPPLEMENTARY)
    project = edits.set_role(project, ids(project, "Points", "Competition"), Role.IGNORED)
    project = edits.set_weight(project, ids(project, "100m"), 2)
    project = edits.set_row_role(excluding(project, 2), rows(project, "YURKOV", "Drews"), RowRole.SUPPLEMENTARY)
    project = edits.set_method(project, "kpca", {"gamma": 0.1}).restyled(flipped=frozenset({0}))
    if edited:
        project = studies.duplicate(typed(project, "Karpov", "100m", "12"))
        with pytest.raises(acpgui.InputError, match="Save the project"):
            as_python(project, None)
    storage.save(tmp_path / "a.acp", Saved(project))
    lines, names = as_python(project, tmp_path / "a.acp"), {}
    exec(lines, names)
    assert ("replay" in lines) == edited
    pd.testing.assert_frame_equal(
        names["result"].tables["row_coordinates"], api.run(Saved(project)).tables["row_coordinates"]
    )


def test_the_python_lines_replay_the_project_when_its_source_is_gone(tmp_path):
    (tmp_path / "a.csv").write_bytes((DATA / "iris.csv").read_bytes())
    with acpgui.language("fr"):
        project = studies.duplicate(Project.of(acpgui.read(tmp_path / "a.csv"))).showing(0)
        storage.save(tmp_path / "a.acp", Saved(project))
        assert "replay" in as_python(project, tmp_path / "a.acp", stopped=True)
        (tmp_path / "a.csv").unlink()
        lines, names = as_python(project, tmp_path / "a.acp"), {}
    exec(lines, names)
    assert names["result"].tables["eigenvalues"].iloc[0, 0] == pytest.approx(2.9185, abs=1e-4)


def _save_for_ever(path, projects, started):
    started.set()
    while True:
        for project in projects:
            storage.save(path, Saved(project))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_killed_at_fifty_moments_of_saving_the_project_stays_whole(tmp_path):
    tables = [np.random.default_rng(seed).normal(size=(2000, 10)) for seed in range(2)]
    projects, context = (
        [Project.of(acpgui.analyse(table).dataset) for table in tables],
        multiprocessing.get_context("fork"),
    )
    storage.save(tmp_path / "a.acp", Saved(projects[0]))
    drafts = set()
    for pause in np.random.default_rng(0).uniform(0, 0.04, 50):
        started = context.Event()
        child = context.Process(target=_save_for_ever, args=(tmp_path / "a.acp", projects, started))
        child.start()
        started.wait(20)
        time.sleep(pause)
        child.kill()
        child.join()
        drafts.update(tmp_path.glob("*.part"))
        found = np.array([column.values for column in storage.load(tmp_path / "a.acp").project.dataset.columns]).T
        assert any(np.array_equal(found, table) for table in tables)
    assert drafts  # some kills did fall in mid-save
    storage.save(tmp_path / "a.acp", Saved(projects[0]))
    assert [path.name for path in tmp_path.iterdir()] == ["a.acp"]


def test_a_full_disk_leaves_the_earlier_file(tmp_path, monkeypatch):
    storage.save(tmp_path / "a.acp", Saved(athletes()))
    before = (tmp_path / "a.acp").read_bytes()

    def full(_descriptor):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(acpgui.InputError, match="disk is full"):
        storage.save(tmp_path / "a.acp", Saved(studies.duplicate(athletes())))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def rewritten(path, change, source=HERE / "projects" / "format-1.acp"):
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(path, "w") as copy:
        for name in original.namelist():
            copy.writestr(name, change(name, original.read(name)))
    return path


def test_a_newer_format_and_a_pickle_get_a_message(tmp_path):
    newer = rewritten(tmp_path / "a.acp", lambda _name, content: content.replace(b'"format": 1', b'"format": 99'))
    with pytest.raises(acpgui.InputError, match="newer version"):
        storage.load(newer)
    objects = io.BytesIO()
    np.save(objects, np.array([[print]], dtype=object))
    with pytest.raises(acpgui.InputError, match="damaged"):
        storage.load(
            rewritten(tmp_path / "a.acp", lambda name, content: objects.getvalue() if "numbers" in name else content)
        )


@each_format
def test_damaged_bytes_give_a_message_or_the_same_cells(path, tmp_path):
    whole, choose = path.read_bytes(), random.Random(0)
    expected = storage.load(path).project.dataset.columns
    for _ in range(ROUNDS):
        at = choose.randrange(len(whole))
        (tmp_path / "a.acp").write_bytes(
            choose.choice([whole[:at], whole[:at] + choose.randbytes(2) + whole[at + 2 :]])
        )
        try:
            found = storage.load(tmp_path / "a.acp").project.dataset.columns
        except acpgui.InputError as error:
            assert "damaged" in str(error)
            continue
        for one, other in zip(found, expected, strict=True):
            assert_array_equal(one.values, other.values)


@pytest.mark.parametrize(
    "path",
    [*sorted((HERE / "projects").glob("format-*.acp")), HERE / "projects" / "data" / "styled.acp"],
    ids=lambda path: path.stem,
)
def test_a_tampered_document_gives_a_message_or_a_usable_project(path, tmp_path, qapp):
    choose = random.Random(0)

    def tamper(name, content):
        if name != "project.json":
            return content
        owner = document = json.loads(content)
        while True:
            key = choose.choice(list(owner) if isinstance(owner, dict) else range(len(owner)))
            if not (isinstance(owner[key], dict | list) and owner[key] and choose.random() < 0.9):
                break
            owner = owner[key]
        owner[key] = choose.choice([None, -1, 10**30, 1e999, 0.5, "", "{x}", [], [[]], {}, True])
        return json.dumps(document)

    for _ in range(ROUNDS):
        try:
            saved = storage.load(rewritten(tmp_path / "a.acp", tamper, path))
        except acpgui.InputError as error:
            assert "damaged" in str(error) or "newer" in str(error)
            continue
        assert outcome(saved.project.showing(0), saved.learned)
        storage.save(tmp_path / "b.acp", replace(saved, home=None))


def test_a_bug_in_the_loader_is_not_passed_off_as_damage(monkeypatch):
    monkeypatch.setattr(Choices, "__init__", lambda *_arguments, **_options: {}["slip"])
    for path in (HERE / "projects").glob("format-*.acp"):
        with pytest.raises(KeyError, match="slip"):
            storage.load(path)


def test_saving_a_replayed_result_keeps_the_whole_project(tmp_path, qapp):
    path = shutil.copy(HERE / "projects" / f"format-{storage.FORMAT}.acp", tmp_path / "a.acp")
    before = storage.load(path)
    acpgui.save(acpgui.replay(path), path)
    after = storage.load(path)
    assert studies.titles(after.project) == studies.titles(before.project) and after.panels == before.panels
    for rank in range(len(before.project.studies)):
        assert outcome(after.project.showing(rank), after.learned) == outcome(
            before.project.showing(rank), before.learned
        )


@pytest.mark.parametrize("flag", ["--scored", "--xlsx"])
@pytest.mark.parametrize("name", ["a.acp", "a.bak"])
def test_no_export_replaces_a_project(flag, name, cli, tmp_path, qapp):
    for path in (tmp_path / name, tmp_path / "other.acp"):
        storage.save(path, Saved(athletes()))
        before = path.read_bytes()
        status, _, errors = cli("replay", tmp_path / name, flag, path)
        assert status == 2 and path.name in errors and path.read_bytes() == before
