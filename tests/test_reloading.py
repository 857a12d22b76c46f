"""After a reload, or on another file, each choice is on the same row and column, or a notice names it."""

import random

import numpy as np
import pandas as pd
import pytest
from editing import (
    cells,
    excluding,
    ids,
    notes,
    on_another_file,
    opened,
    reloaded,
    result,
    roles,
    rows,
    step,
    typed,
)
from numpy.testing import assert_allclose

import acpgui
from acpgui.data.notices import Forget
from acpgui.data.vocabulary import Role, RowRole
from acpgui.project import edits, replay, storage, studies, table_edits
from acpgui.project.project import Project
from acpgui.project.remedies import apply_remedy
from acpgui.project.saved import Saved

EXCLUDED = RowRole.EXCLUDED


def soils(count=12, seed=0):
    values = np.random.default_rng(seed).uniform(1, 9, (count, 4)).round(4)
    frame = pd.DataFrame(values, columns=["Co", "CO", "lead", "zinc"])
    frame.insert(0, "plot", [f"plot {seed}-{row}" for row in range(count)])
    return frame.assign(site=np.resize(["north", "south"], count))


@pytest.fixture
def project(tmp_path):
    return opened(soils(), tmp_path / "soils.csv")


@pytest.fixture
def unlabelled(tmp_path):
    return excluding(opened(soils().drop(columns="plot"), tmp_path / "soils.csv"), 3)


def only_north(project):
    return edits.filter_rows(project, project.dataset.id_named("site"), {"north"}, EXCLUDED)


def test_a_deleted_row_passes_its_exclusion_to_no_other(unlabelled):
    after = reloaded(unlabelled, soils().drop(columns="plot").drop(index=3))
    assert not after.analysis.row_roles.any() and "cannot be found again: row 4." in notes(after)


def test_sorting_the_source_does_not_move_an_exclusion(unlabelled):
    after = reloaded(unlabelled, soils().drop(columns="plot").sort_values("lead"))
    assert cells(after, "zinc", EXCLUDED) == [str(soils()["zinc"][3])]


def test_a_row_without_a_label_is_followed_through_a_correction(unlabelled):
    corrected = soils().drop(columns="plot")
    corrected.loc[3, "lead"] = 5
    after = reloaded(unlabelled, corrected[::-1])
    assert cells(after, "zinc", EXCLUDED) == [str(soils()["zinc"][3])] and "row 4 is now row 9" in notes(after)


def test_rows_that_share_a_label_are_told_apart(tmp_path):
    frame = soils().replace({"plot 0-7": "plot 0-2"})
    after = reloaded(excluding(opened(frame, tmp_path / "t.csv"), 2), frame[::-1])
    assert cells(after, "zinc", EXCLUDED) == [str(frame["zinc"][2])]


def test_of_two_identical_rows_the_one_that_stays_is_not_guessed(tmp_path):
    frame = pd.concat([soils(), soils()[:1]])
    after = reloaded(excluding(opened(frame, tmp_path / "t.csv"), 0), frame[1:])
    assert not after.analysis.row_roles.any() and "cannot be found again: “plot 0-0”" in notes(after)


def test_labels_that_only_number_the_rows_are_not_trusted(tmp_path):
    def numbered(frame):
        return frame.assign(plot=[f"R{row}" for row in range(len(frame))])

    after = reloaded(excluding(opened(numbered(soils()), tmp_path / "t.csv"), 3), numbered(soils()[1:]))
    assert cells(after, "zinc", EXCLUDED) == [str(soils()["zinc"][3])] and "“R3” is now “R2”" in notes(after)


def test_a_corrected_label_keeps_its_exclusion_and_is_named(project):
    after = reloaded(excluding(project, 3), soils().replace({"plot 0-3": "Plot three"}))
    assert cells(after, "plot", EXCLUDED) == ["Plot three"] and "“plot 0-3” is now “Plot three”" in notes(after)


def test_a_row_that_comes_back_finds_its_role_again_even_after_a_save(project, tmp_path):
    without = reloaded(excluding(project, 3), soils().drop(index=3))
    storage.save(tmp_path / "a.acp", Saved(without))
    without = storage.load(tmp_path / "a.acp").project
    assert "“plot 0-3”" in notes(without)
    assert cells(reloaded(without, soils()), "plot", EXCLUDED) == ["plot 0-3"]
    forgotten = apply_remedy(without, Forget())
    assert "plot 0-3" not in notes(forgotten) and not reloaded(forgotten, soils()).analysis.row_roles.any()


@pytest.mark.parametrize("asked", [None, "May"])
def test_renaming_the_sheet_loses_nothing(asked, tmp_path):
    def write(**sheets):
        with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
            for name, frame in sheets.items():
                frame.to_excel(book, sheet_name=name, index=False)

    write(May=soils(), June=soils(seed=1))
    project = excluding(Project.of(acpgui.read(tmp_path / "t.xlsx", asked)), 3)
    project = table_edits.save_as_group(typed(project, "plot 0-1", "lead", "7"), rows(project, "plot 0-5"), "wet")
    project = table_edits.append_rows(project, acpgui.read(tmp_path / "t.xlsx", "June"))
    write(June=soils(seed=1), Spring=soils())
    sheet = replay.reading_again(project.dataset.source).sheet
    after = replay.reloaded(project, acpgui.read(tmp_path / "t.xlsx", sheet))
    for key in ("row_coordinates", "supplementary_row_coordinates", "supplementary_category_coordinates"):
        pd.testing.assert_frame_equal(result(after).tables[key], result(project).tables[key])
    assert sheet == "Spring" and cells(after, "Group").index("wet") == 5


def test_a_filter_keeps_its_levels_and_names_a_new_one(project, tmp_path):
    newer = soils().assign(site=np.resize(["north", "south", "west"], 12))
    after = on_another_file(only_north(project), newer, tmp_path / "new.csv")
    assert cells(after, "site", RowRole.ACTIVE) == ["north"] * 4 and "new there: “west”" in notes(after)
    lines = {str(title): str(text) for title, text in result(after).description}
    assert lines["Filter"] == "“site” is “north”; the other rows are excluded."


@pytest.mark.parametrize("heading", ["Site", "Location"])
def test_a_filter_follows_its_column_under_another_heading(project, heading):
    after = reloaded(only_north(project), soils().rename(columns={"site": heading})[::-1])
    assert cells(after, heading, RowRole.ACTIVE) == ["north"] * 6


def test_an_analysis_never_runs_without_its_filter(project, tmp_path):
    with pytest.raises(acpgui.InputError, match="lacks columns that the analysis needs: “site”"):
        on_another_file(only_north(project), soils().drop(columns="site"), tmp_path / "new.csv")
    after = reloaded(only_north(project), soils().drop(columns="site"))
    with pytest.raises(acpgui.InputError, match="no longer there: “site”"):
        result(after)
    assert len(result(apply_remedy(after, Forget())).sample.active_rows) == 12


def test_a_kept_level_that_is_gone_is_named(project):
    both = edits.filter_rows(
        reloaded(project, soils().assign(site=list("abc") * 4)), *ids(project, "site"), {"a", "b"}, EXCLUDED
    )
    assert "keeps “b”, which no row has" in notes(reloaded(both, soils().assign(site=list("acc") * 4)))


@pytest.mark.parametrize("lost", ["Co", "CO"])
def test_a_column_is_not_taken_for_its_twin_in_another_case(project, lost, tmp_path):
    newer = soils(seed=1).drop(columns=lost)
    with pytest.raises(acpgui.InputError, match=f"needs: “{lost}”"):
        on_another_file(project, newer, tmp_path / "new.csv")
    with pytest.raises(acpgui.InputError, match=f"no column “{lost}”"):
        result(project).transform(newer)
    assert f"no longer there: “{lost}”" in notes(reloaded(project, soils().drop(columns=lost)))


def test_a_column_that_only_another_analysis_needs_is_missed_in_both(project, tmp_path):
    project = edits.set_role(studies.duplicate(project), ids(project, "zinc"), Role.IGNORED)
    after = on_another_file(project, soils(seed=1).drop(columns="zinc"), tmp_path / "new.csv")
    assert "the analysis “Analysis 1” needs: “zinc”" in notes(after)
    assert "no longer there: “zinc”" in notes(after.showing(0))


def test_a_typed_cell_outlasts_a_reload_unless_the_source_has_changed_there(project):
    project = typed(typed(project, "plot 0-1", "lead", "7,5"), "plot 0-2", "lead", "8")
    corrected = soils()
    corrected.loc[2, "lead"] = 3
    after = reloaded(project, corrected[::-1])
    assert cells(after, "lead")[::-1][1:3] == [
        "7.5",
        "3",
    ] and "its values stand: “plot 0-2”, “lead” is 3, not 8." in notes(after)
    assert cells(apply_remedy(after, Forget()), "lead") == cells(after, "lead")
    assert "stand" not in notes(apply_remedy(after, Forget()))


def test_a_value_typed_for_last_month_is_not_put_in_this_months_gap(tmp_path):
    may, june = soils(), soils().assign(zinc=soils(seed=1)["zinc"])
    may.loc[1, "lead"] = june.loc[1, "lead"] = np.nan
    project = typed(opened(may, tmp_path / "may.csv"), "plot 0-1", "lead", "7")
    after = on_another_file(project, june, tmp_path / "june.csv")
    assert cells(after, "lead")[1] == "" and "not carried over" in notes(after)
    assert [each.enabled for each in after.dataset.steps] == [False]
    longer = on_another_file(project, pd.concat([soils(seed=2), may]), tmp_path / "longer.csv")
    assert cells(longer, "lead")[13] == "7"


def test_unlabelled_rows_of_another_sample_are_nobody_that_was_excluded(tmp_path):
    def answers(seed):
        return pd.DataFrame(np.random.default_rng(seed).integers(1, 6, (60, 3)), columns=list("abc"))

    project = excluding(opened(answers(0), tmp_path / "t.csv"), *range(0, 60, 2))
    after = on_another_file(project, answers(1), tmp_path / "new.csv")
    assert not after.analysis.row_roles.any() and "cannot be found again" in notes(after)


def test_a_saved_dataframe_replays_on_the_new_file_alone(tmp_path):
    acpgui.save(acpgui.analyse(soils()), tmp_path / "a.acp")
    soils(9, seed=1).to_csv(tmp_path / "new.csv", index=False)
    again = acpgui.replay(tmp_path / "a.acp", tmp_path / "new.csv")
    assert len(again.dataset) == 9
    assert_allclose(again.tables["row_coordinates"], acpgui.analyse(soils(9, seed=1)).tables["row_coordinates"])


def test_columns_without_headings_are_not_matched_by_their_place_in_silence(tmp_path):
    soils().to_csv(tmp_path / "t.csv", header=False, index=False)
    project = step(Project.of(acpgui.read(tmp_path / "t.csv")), "transform", "Column C", function="log")
    assert "by their place" not in notes(replay.reloaded(project, acpgui.read(tmp_path / "t.csv")))
    soils().drop(columns="Co").to_csv(tmp_path / "t.csv", header=False, index=False)
    assert "only by their place: “Column B”, “Column C”" in notes(
        replay.reloaded(project, acpgui.read(tmp_path / "t.csv"))
    )


def test_a_column_whose_words_are_mended_in_the_source_becomes_numbers(tmp_path):
    spoilt = soils().astype({"lead": object})
    spoilt.loc[:4, "lead"] = [f"see note {row}" for row in range(5)]
    project = opened(spoilt, tmp_path / "t.csv")
    assert roles(project)["lead"] is Role.IGNORED
    assert_allclose(
        result(reloaded(project, soils())).tables["eigenvalues"], acpgui.analyse(soils()).tables["eigenvalues"]
    )


def test_added_numbers_keep_their_point_in_a_column_that_is_retyped_later(tmp_path):
    words = soils().assign(lead=[*(f"see note {row}" for row in range(5)), *(f"{row}00,5" for row in range(1, 8))])
    project = step(opened(words, tmp_path / "t.csv"), "type", "lead", type="numeric")
    soils(3, seed=1).assign(lead=[1.234, 2.5, 3]).to_csv(tmp_path / "more.csv", index=False)
    assert cells(table_edits.append_rows(project, acpgui.read(tmp_path / "more.csv")), "lead")[-4:] == [
        "700.5",
        "1.234",
        "2.5",
        "3",
    ]


def test_a_table_with_other_columns_starts_afresh_and_says_so(project, iris):
    after = reloaded(excluding(project, 3), iris)
    assert len(result(after).sample.active_rows) == 150 and "start afresh" in notes(after)


class Expected:
    """What random edits should leave, kept by each row's and column's true identity, which the project never sees."""

    def __init__(self, frame, project):
        self.frame, self.project = frame, project
        self.rows = dict(zip(frame.index, project.dataset.row_ids.tolist(), strict=True))
        self.columns = dict(zip(frame.columns, project.dataset.column_ids, strict=True))
        self.typed, self.excluded, self.grouped = {}, set(), set()
        self.names, self.ignored, self.logged = {}, set(), set()

    def edit(self, choose):
        row, name = choose.choice(list(self.rows)), choose.choice([each for each in self.columns if each[0] == "v"])
        row_ids, column = np.array([self.rows[row]]), self.columns[name]
        match choose.randrange(6):
            case 0:
                self.typed[row, name] = text = str(choose.randrange(100, 999))
                self.project = table_edits.set_cell(self.project, self.rows[row], column, text)
            case 1:
                self.excluded.add(row)
                self.project = edits.set_row_role(self.project, row_ids, EXCLUDED)
            case 2:
                self.grouped.add(row)
                self.project = table_edits.save_as_group(self.project, row_ids, "picked")
            case 3:
                self.names[name] = f"{name} {choose.random():.6f}"
                self.project = table_edits.add_step(
                    self.project, "rename", {"column": column, "name": self.names[name]}
                )
            case 4 if len(self.ignored) < 2:
                self.ignored.add(name)
                self.project = edits.set_role(self.project, [column], Role.IGNORED)
            case _:
                self.logged.add(name)
                self.project = table_edits.add_step(self.project, "transform", {"columns": [column], "function": "log"})


def measurements(choose, rows, labels):
    frame = pd.DataFrame([[round(choose.uniform(1, 9), 5) for _ in range(7)] for _ in rows], index=rows).add_prefix("v")
    if labels != "none":
        frame.insert(0, "name", [f"row {row if labels == 'distinct' else row - row % 7 // 6}" for row in rows])
    return frame


@pytest.mark.parametrize("labels", ["distinct", "repeated", "none"])
@pytest.mark.parametrize("seed", range(12))
def test_random_edits_stay_in_place_in_a_shuffled_renamed_and_extended_source(seed, labels, tmp_path):
    choose = random.Random(seed)
    frame = measurements(choose, range(30), labels)
    expected = Expected(frame, opened(frame, tmp_path / "t.csv"))
    for _ in range(25):
        expected.edit(choose)

    gone_rows, (gone, recased, retitled) = set(choose.sample(range(30), 3)), choose.sample(list(frame)[-7:], 3)
    newer = pd.concat([frame.drop(index=list(gone_rows)), measurements(choose, range(35, 41), labels)])
    newer = newer.drop(columns=gone).assign(extra=[choose.random() for _ in range(len(newer))])
    newer = newer.loc[choose.sample(list(newer.index), len(newer)), choose.sample(list(newer), newer.shape[1])]
    headings = {recased: recased.upper(), retitled: "another heading"}
    storage.save(tmp_path / "a.acp", Saved(expected.project))
    after = reloaded(storage.load(tmp_path / "a.acp").project, newer.rename(columns=headings))

    for name in (each for each in newer if each[0] == "v"):
        shown = expected.names.get(name, headings.get(name, name))
        assert cells(after, shown) == [
            expected.typed.get((row, name), f"{newer[name][row]:.15g}") for row in newer.index
        ]
        assert roles(after)[shown] is (Role.IGNORED if name in expected.ignored else Role.ACTIVE)
        assert after.dataset.columns[after.dataset.find(shown)].title.startswith("log") == (name in expected.logged)
    assert (after.analysis.row_roles == EXCLUDED).tolist() == [row in expected.excluded for row in newer.index]
    if expected.grouped:
        assert [each == "picked" for each in cells(after, "Group")] == [row in expected.grouped for row in newer.index]
    said = notes(after)
    assert f"“{gone}”" in said and "“extra”" in said and "“another heading”" in said
    for row in gone_rows & {*expected.excluded, *expected.grouped, *(row for row, _ in expected.typed)}:
        assert (f"row {row + 1}" if labels == "none" else f"“{frame['name'][row]}”") in said
