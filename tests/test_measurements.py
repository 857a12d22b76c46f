"""Limits, flags, codes, sums and formulas, as laboratories and statistical offices write them."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from test_reading import active, as_text, notes, read_text

import acpgui


def column_of(texts, name="x", **options):
    rows = [[f"r{row}", text, row % 3 + 0.5, row**2 / 4] for row, text in enumerate(texts)]
    return read_text(as_text([["name", name, "a", "b"], *rows], ";"), **options).columns[1]


@pytest.mark.parametrize(
    ("rule", "values"), [("half", [0.1, 1.5]), ("limit", [0.2, 3]), ("zero", [0, 0]), ("missing", [np.nan, np.nan])]
)
def test_values_under_a_limit(rule, values):
    column = column_of(["<0.2", "<LQ", "3", "40.5", ">100"], below_limit=rule)
    np.testing.assert_array_equal(column.values, [*values, 3, 40.5, 100])


def test_flags_are_dropped_and_other_units_are_not():
    flagged = column_of(["72.8 p", "70.1 bep", ": c", "12.5*", "3.5 (r)", "9.5 [p]", "8.5 s", "6.25p"])
    np.testing.assert_array_equal(flagged.values, [72.8, 70.1, np.nan, 12.5, 3.5, 9.5, 8.5, 6.25])
    assert not flagged.unread and column_of(["3 h", "4 h", "2 d", "5 h", "6 h"]).unread == {2: "2 d"}


@pytest.mark.parametrize(
    ("name", "texts", "seconds"),
    [
        ("Time", ["2:03:59", "2:10:00", "3:00:01"], [7439, 7800, 10_801]),
        ("x", ["4:35.2", "4:40.0", "4:31.5"], [275.2, 280, 271.5]),
        ("Durée", ["1h30", "2 h", "45 min"], [5400, 7200, 2700]),
        ("Heure", ["08:30", "14:10", "09:45"], None),
        ("x", ["08:30:00", "14:10:00", "09:45:00"], None),
    ],
)
def test_durations_are_measurements_and_times_of_day_are_not(name, texts, seconds):
    column = column_of(texts, name)
    assert column.values.tolist() == seconds if seconds else column.kind == "date"


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["095", *map(str, range(110, 130))], "numeric"),
        (["01000", *map(str, range(75_001, 75_020))], "text"),
        ([*map(str, range(1, 20)), "2A", "2B"], "text"),
        ([f"{number:02}" for number in range(1, 20)], "text"),
    ],
)
def test_codes_and_padded_measurements(texts, kind):
    assert column_of(texts).kind == kind


@pytest.mark.parametrize(
    ("name", "is_active"), [("userid", False), ("idclient", False), ("acid", True), ("lipid", True)]
)
def test_a_name_that_ends_in_id(name, is_active):
    frame = pd.DataFrame({"a": np.arange(12) % 5 / 2, name: np.random.default_rng(0).permutation(12) + 50})
    assert (name in active(read_text(frame.assign(b=frame["a"] ** 2).to_csv(index=False)))) == is_active


@pytest.mark.parametrize("seed", range(20))
def test_a_sum_is_found_wherever_it_stands_whatever_its_name(seed):
    generator = np.random.default_rng(seed)
    count, width = generator.integers(6, 60), generator.integers(3, 8)
    frame = pd.DataFrame(generator.integers(20, 900, (count, width)) / (1, 10)[seed % 2]).add_prefix("v")
    frame.index = [f"place {row}" for row in range(count)]
    at, whole = generator.choice([0, count // 2, count]), frame.sum().to_frame("Northbury").T.round(1)
    table = pd.concat([frame[:at], whole, frame[at:]])
    table.insert(generator.choice([0, width]), "People", table.sum(axis=1).round(1))
    table["rate"] = generator.random(count + 1).round(3)
    dataset = read_text(table.to_csv())
    assert list(active(dataset)) == [*frame.columns, "rate"] and len(dataset) == count
    assert "Northbury" in notes(dataset) and "People" in notes(dataset)


@pytest.mark.parametrize("seed", range(200))
def test_chance_makes_no_total(seed):
    generator = np.random.default_rng(seed)
    shape = generator.choice([5, 8, 30, 400]), generator.choice([2, 3, 6, 15])
    cells = [
        generator.integers(1, 6, shape),
        generator.poisson(0.7, shape),
        generator.integers(0, 100, shape),
        generator.lognormal(3, 2, shape).round(),
        np.outer(np.arange(1, shape[0] + 1), generator.integers(5, 50, shape[1])),
    ][seed % 5]
    dataset = read_text(pd.DataFrame(cells, index=[f"r{row}" for row in range(shape[0])]).add_prefix("v").to_csv())
    assert len(dataset) == shape[0] and (seed % 5 == 4 or len(active(dataset)) == shape[1])


def workbook_with_formulas(path, stored, rewrite):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name", "a", "b", "group"])
    for row in range(2, 10):
        book.active.append([f"r{row}", row**2, f"=B{row}*2" if row in (4, 7) else row % 3 + 0.5, f"g{row // 2}"])
    book.active.merge_cells("D2:D3")
    book.save(stream)
    with zipfile.ZipFile(stream) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            xml = source.read(name).decode()
            copy.writestr(name, rewrite(re.sub(r"<v ?/>|<v></v>", stored, xml)) if "worksheets" in name else xml)
    return path


@pytest.mark.parametrize("stored", ["", "<v>0</v>"])
@pytest.mark.parametrize(
    "rewrite",
    [
        str,
        lambda xml: re.sub(r"<(/?)(?=[a-z])", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
        lambda xml: re.sub(r' r="\w+"', "", xml),
        lambda xml: xml.replace('"', "'"),
    ],
    ids=["usual", "prefix", "no addresses", "single quotes"],
)
def test_uncomputed_formulas_and_merged_cells_in_any_spelling_of_xml(stored, rewrite, tmp_path):
    dataset = acpgui.read(workbook_with_formulas(tmp_path / "t.xlsx", stored, rewrite))
    assert np.flatnonzero(np.isnan(dataset.columns[2].values)).tolist() == [2, 5]
    assert "C4, C7" in notes(dataset) and dataset.columns[3].text(1) == "g1"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Isère Ardèche Corrèze Lozère Ariège Finistère Nièvre Deux-Sèvres"),
        ("cp1250", "Łódź Kraków Gdańsk Poznań Wrocław Białystok Częstochowa Toruń"),
        ("cp1251", "Москва Казань Самара Омск Тула"),
        ("cp932", "東京 大阪 さっぽろ 名古屋 ふくおか"),
    ],
)
def test_a_local_encoding_is_recognised(encoding, names, tmp_path):
    rows = [["name", "a", "b"], *([name, row + 0.5, row % 3] for row, name in enumerate(names.split()))]
    (tmp_path / "t.csv").write_text(as_text(rows, ";"), encoding=encoding)
    label = acpgui.read(tmp_path / "t.csv").columns[0]
    assert [label.text(row) for row in range(len(rows) - 1)] == names.split()
