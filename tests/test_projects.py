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
from numpy.testing import assert_allclose, assert_array_equal
from places import DATA, HERE

import acpgui
from acpgui import api, methods
from acpgui.analysis.axis_names import with_names
from acpgui.analysis.views.catalogue import build_figure
from acpgui.data.vocabulary import Kind, Role, RowRole, Transform
from acpgui.figures.page import Page
from acpgui.project import edits, merging, storage, studies
from acpgui.project.examples import EXAMPLES
from acpgui.project.history import History
from acpgui.project.project import Project
from acpgui.project.script import as_python
from acpgui.writing import exports

ROUNDS = int(os.environ.get("ACPGUI_FUZZ_ROUNDS", 150))


def athletes():
    return Project.of(acpgui.read(DATA / "decathlon.csv"))


def outcome(project, learned=None):
    """Everything that the user would see."""
    try:
        result = api.run(storage.Saved(project, learned or {}))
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
    column, rows = (
        choose.randrange(len(dataset.columns)),
        np.array([choose.random() < 0.1 for _ in range(len(dataset))]),
    )
    return choose.choice(
        [
            lambda: edits.set_role(project, [column], choose.choice(list(Role))),
            lambda: edits.set_row_role(project, rows, choose.choice(list(RowRole))),
            lambda: edits.set_cell(project, choose.randrange(len(dataset)), column, choose.choice(["", "7,5", "=é"])),
            lambda: edits.rename(project, column, f"<{choose.random():.3f}>"),
            lambda: edits.retype(project, [column], choose.choice(list(Kind))),
            lambda: edits.recode(project, [column], transform=choose.choice(list(Transform)), missing_codes=(1.0,)),
            lambda: edits.set_weight(project, [column], 2.5),
            lambda: edits.save_as_group(project, rows, "élite"),
            lambda: edits.filter_rows(project, 13, [0], RowRole.SUPPLEMENTARY),
            lambda: edits.set_method(project, choose.choice([key for key in methods.METHODS if key != "compare"]), {}),
            lambda: edits.set_option(project, "seed", choose.randrange(9)),
            lambda: merging.append_supplementary_rows(project, acpgui.read(DATA / "decathlon.csv", range="A1:N4")),
            lambda: merging.reloaded(project, acpgui.read(DATA / "decathlon.csv")),
            lambda: project.restyled(flipped=frozenset({1}), axis_names={0: "a&b"}, outline="hull"),
            lambda: project.restyled(
                moves={("individuals", (0, 1)): {("row", 0): (30.0, -20.5)}}, wording={("individuals", "title"): "É"}
            ),
            lambda: studies.duplicate(project),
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
            storage.save(tmp_path / "a.acp", storage.Saved(history.current))
            before, history = history.current, History(storage.load(tmp_path / "a.acp").project)
            assert studies.titles(history.current) == studies.titles(before)
            for rank in range(len(before.studies)):
                assert outcome(history.current.showing(rank)) == outcome(before.showing(rank))


@pytest.mark.parametrize("key", EXAMPLES)
def test_each_method_replays_without_its_source(key, tmp_path, qapp):
    source = shutil.copy(EXAMPLES[key].path, tmp_path)
    project = Project.of(acpgui.read(source), EXAMPLES[key])
    result = api.run(storage.Saved(project))
    acpgui.save(result, tmp_path / "a.acp")
    os.remove(source)  # noqa: PTH107
    assert_array_equal(acpgui.replay(tmp_path / "a.acp").tables["row_coordinates"], result.tables["row_coordinates"])


def test_a_stopped_training_is_not_trained_again(tmp_path):
    project, checks = (
        Project.of(acpgui.read(DATA / "curve.csv")).with_method("autoencoder", {"axes": 1}),
        iter(range(99)),
    )
    stopped = methods.run(project.dataset, project.analysis, stopped=lambda: next(checks) > 1)
    acpgui.save(stopped, tmp_path / "a.acp")
    pd.testing.assert_frame_equal(acpgui.replay(tmp_path / "a.acp").tables["training"], stopped.tables["training"])


@pytest.mark.parametrize("path", sorted((HERE / "projects").glob("format-*.acp")), ids=lambda path: path.stem)
def test_a_file_of_each_format_opens_whole(path):
    expected, saved = json.loads(path.with_suffix(".json").read_text(encoding="utf-8")), storage.load(path)
    assert studies.titles(saved.project) == list(expected)
    for name, coordinates in expected.items():
        assert_allclose(acpgui.replay(path, analysis=name).tables["row_coordinates"][:5], coordinates, atol=1e-6)
    style = saved.project.studies[0].style
    assert style.pins("individuals", (0, 1)) == {("row", 0): (30.0, -20.5)} and style.axis_names == {0: "Niveau"}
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


def test_on_a_newer_file_a_filter_holds_and_unnamed_rows_are_not_matched_by_rank(iris, tmp_path):
    iris.drop(columns="name").to_csv(tmp_path / "old.csv", index=False)
    iris.drop(columns="name")[::-1][10:].to_csv(tmp_path / "new.csv", index=False)
    project = edits.filter_rows(Project.of(acpgui.read(tmp_path / "old.csv")), 4, [1, 2], RowRole.EXCLUDED)
    storage.save(tmp_path / "a.acp", storage.Saved(edits.set_row_role(project, [60], RowRole.EXCLUDED)))
    result = acpgui.replay(tmp_path / "a.acp", tmp_path / "new.csv")
    assert list(result.sample.active_rows) == list(range(90)) and "cannot be found again" in " ".join(result.notes)


@pytest.mark.parametrize("edited", [False, True])
def test_the_copied_lines_of_python_repeat_the_analysis(edited, tmp_path):
    project = edits.set_role(edits.set_role(athletes(), [11], Role.SUPPLEMENTARY), [12, 13], Role.IGNORED)
    project = edits.set_row_role(edits.set_row_role(project, [2], RowRole.EXCLUDED), [3, 4], RowRole.SUPPLEMENTARY)
    project = edits.set_method(project, "kpca", {"gamma": 0.1}).restyled(flipped=frozenset({0}))
    if edited:
        project = studies.duplicate(edits.set_cell(project, 0, 1, "12"))
        with pytest.raises(acpgui.InputError, match="Save the project"):
            as_python(project, None)
    storage.save(tmp_path / "a.acp", storage.Saved(project))
    lines, names = as_python(project, tmp_path / "a.acp"), {}
    exec(lines, names)
    assert ("replay" in lines) == edited
    pd.testing.assert_frame_equal(
        names["result"].tables["row_coordinates"], api.run(storage.Saved(project)).tables["row_coordinates"]
    )


def test_the_python_lines_replay_the_project_when_its_source_is_gone(tmp_path):
    (tmp_path / "a.csv").write_bytes((DATA / "iris.csv").read_bytes())
    with acpgui.language("fr"):
        project = studies.duplicate(Project.of(acpgui.read(tmp_path / "a.csv"))).showing(0)
        storage.save(tmp_path / "a.acp", storage.Saved(project))
        assert "replay" in as_python(project, tmp_path / "a.acp", stopped=True)
        (tmp_path / "a.csv").unlink()
        lines, names = as_python(project, tmp_path / "a.acp"), {}
    exec(lines, names)
    assert names["result"].tables["eigenvalues"].iloc[0, 0] == pytest.approx(2.9185, abs=1e-4)


def _save_for_ever(path, projects, started):
    started.set()
    while True:
        for project in projects:
            storage.save(path, storage.Saved(project))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_killed_at_fifty_moments_of_saving_the_project_stays_whole(tmp_path):
    tables = [np.random.default_rng(seed).normal(size=(2000, 10)) for seed in range(2)]
    projects, context = (
        [Project.of(acpgui.analyse(table).dataset) for table in tables],
        multiprocessing.get_context("fork"),
    )
    storage.save(tmp_path / "a.acp", storage.Saved(projects[0]))
    for pause in np.random.default_rng(0).uniform(0, 0.04, 50):
        started = context.Event()
        child = context.Process(target=_save_for_ever, args=(tmp_path / "a.acp", projects, started))
        child.start()
        started.wait(20)
        time.sleep(pause)
        child.kill()
        child.join()
        found = np.array([column.values for column in storage.load(tmp_path / "a.acp").project.dataset.columns]).T
        assert any(np.array_equal(found, table) for table in tables)
    assert list(tmp_path.glob("*.part"))  # some kills did fall in mid-save


def test_a_full_disk_leaves_the_earlier_file(tmp_path, monkeypatch):
    storage.save(tmp_path / "a.acp", storage.Saved(athletes()))
    before = (tmp_path / "a.acp").read_bytes()

    def full(_descriptor):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(acpgui.InputError, match="disk is full"):
        storage.save(tmp_path / "a.acp", storage.Saved(studies.duplicate(athletes())))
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


def test_damaged_bytes_give_a_message_or_the_same_cells(tmp_path):
    whole, choose = (HERE / "projects" / "format-1.acp").read_bytes(), random.Random(0)
    expected = storage.load(HERE / "projects" / "format-1.acp").project.dataset.columns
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


def test_a_tampered_document_gives_a_message_or_a_usable_project(tmp_path, qapp):
    choose, saved = random.Random(0), storage.load(HERE / "projects" / "format-1.acp")
    first = saved.project.showing(0)
    named = with_names(api.run(replace(saved, project=first)), first.style, {0: "Niveau"})
    first, panels = first.restyled(axis_marks=named.axis_marks), {studies.titles(first)[0]: ["scree"]}
    storage.save(tmp_path / "whole.acp", replace(saved, project=first, figures=panels))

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
            saved = storage.load(rewritten(tmp_path / "a.acp", tamper, tmp_path / "whole.acp"))
        except acpgui.InputError as error:
            assert "damaged" in str(error) or "newer" in str(error)
            continue
        assert outcome(saved.project.showing(0), saved.learned)
        storage.save(tmp_path / "b.acp", replace(saved, home=None))
