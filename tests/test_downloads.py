"""Small invented tables in the shapes that survey tools, statistical offices and laboratories export."""

import csv
from dataclasses import dataclass, field

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import acpgui

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
ACCORD = ["Pas du tout d’accord", "Plutôt pas d’accord", "Plutôt d’accord", "Tout à fait d’accord"]
COUNTRIES = ["Belgium", "Bulgaria", "Czechia", "Denmark", "Germany", "Estonia", "Ireland", "Greece", "Spain", "France"]
COUNT = 24
SHAPES = []


@dataclass
class Export:
    sheets: dict  # a text file has one, under its separator
    active: dict  # each measurement's name, with its values on the active rows
    label: str | None
    told: list = field(default_factory=list)


def shape(build):
    SHAPES.append(build)
    return build


def ratings(generator, items, top=5):
    return generator.integers(1, top + 1, (items, COUNT))


def stamp(row):
    return f"2024-03-{row + 1:02} 10:{row:02}:00"


def comma(value):
    return str(value).replace(".", ",")


@shape
def survey_monkey(g):
    marks, ticks = ratings(g, 3), g.random((3, COUNT)) < 0.5
    own = "Respondent ID,Collector ID,Start Date,End Date,IP Address,Email Address,First Name,Last Name,Custom Data 1"
    items, means = ["Price", "Quality", "Service"], ["Bus", "Car", "Bike"]
    rows = [
        [*own.split(","), "Your gender", "How far do you agree with these?", "", "", "How do you come?", "", ""],
        [*[""] * 9, "Response", *items, *means],
    ]
    for row in range(COUNT):
        answers = [AGREE[mark - 1] for mark in marks[:, row]] + [
            m * t for m, t in zip(means, ticks[:, row].tolist(), strict=True)
        ]
        records = [11800400 - 13 * row, 4021, stamp(row), stamp(row), f"192.0.2.{row}", "", "", "", ""]
        rows.append([*records, "FM"[row % 2], *answers])
    return Export({",": rows}, dict(zip(items, marks, strict=True)), "Respondent ID", ["tick boxes"])


@shape
def microsoft_forms(g):
    marks, items = ratings(g, 3), ["The pace was right", "The room was quiet", "I would come again"]
    rows = [["ID", "Start time", "Completion time", "Email", "Name", "Last modified time", *items]]
    for row in range(COUNT):
        records = [row + 1, stamp(row), stamp(row), f"p{row}@example.org", "", ""]
        rows.append(records + [AGREE[mark - 1] for mark in marks[:, row]])
    return Export({"Sheet1": rows}, dict(zip(items, marks, strict=True)), "ID")


@shape
def google_forms_in_french(g):
    marks, items = ratings(g, 3, 4).astype(float), ["L'accueil est bon", "Les prix sont justes", "C'est propre"]
    stem, ages = "Dans quelle mesure êtes-vous d'accord ?", g.integers(18, 70, COUNT)
    marks[1, 0] = np.nan
    rows = [["Horodateur", "Adresse e-mail", "1. Âge :", *(f"{stem} [{item}]" for item in items)]]
    for row in range(COUNT):
        answers = ["Je ne sais pas" if np.isnan(mark) else ACCORD[int(mark) - 1] for mark in marks[:, row]]
        rows.append([f"2024/03/{row + 1:02} 10:12:31 AM UTC+1", f"p{row}@example.org", f"{ages[row]} ans", *answers])
    return Export({",": rows}, {"1. Âge :": ages, **dict(zip(items, marks, strict=True))}, None, ["Je ne sais pas"])


@shape
def lime_survey(g):
    marks, items = ratings(g, 3), ["Calm", "Busy", "Safe"]
    own = ["Response ID", "Date submitted", "Last page", "Start language", "Seed"]
    rows = [[*own, *(f"How would you describe your street? [{item}]" for item in items), "Total time", "Group time: A"]]
    words = ["1 - Not at all", "2", "3", "4", "5 - Very much"]
    for row in range(COUNT):
        records = [2 * row + 1, stamp(row), g.integers(1, 4), "en", g.integers(10**9)]
        rows.append(records + [words[mark - 1] for mark in marks[:, row]] + g.uniform(20, 900, 2).round(2).tolist())
    return Export({";": rows}, dict(zip(items, marks, strict=True)), "Response ID")


@shape
def older_qualtrics(g):
    marks = ratings(g, 4)
    own = ["ResponseID", "ResponseSet", "Name", "IPAddress", "Status", "StartDate", "Finished"]
    rows = [
        [*(f"V{rank}" for rank in range(1, 8)), "Q1_1", "Q1_2", "Q1_3", "Q1_4", "LocationLatitude"],
        [
            *own,
            *(f"Please rate the following-{item}" for item in ("Food", "Wine", "Staff", "Music")),
            "LocationLatitude",
        ],
    ]
    for row in range(COUNT):
        records = [f"R_{g.integers(16**8):x}", "Default", "Anonymous", f"192.0.2.{row}", 8 * (row < 2), stamp(row)]
        rows.append([*records, int(row > 3), *marks[:, row], round(g.uniform(40, 50), 4)])
    return Export({",": rows}, {f"Q1_{rank + 1}": marks[rank] for rank in range(4)}, "V1")


@shape
def kobo(g):
    values, items = g.integers(1, 60, (3, COUNT)), ["goats", "hens", "distance"]
    rows = [["start", "end", *items, "_gps_latitude", "_gps_precision", "_id", "_uuid", "_submission_time", "_index"]]
    for row in range(COUNT):
        place = g.uniform(3, 14, 2).round(4).tolist()
        rows.append(
            [stamp(row), stamp(row), *values[:, row], *place, 900 + 7 * row, f"a{row}f-4c", stamp(row), row + 1]
        )
    return Export({"form": rows}, dict(zip(items, values, strict=True)), "_uuid")


@shape
def eurostat_workbook(g):
    values, years = g.uniform(50, 90, (3, 10)).round(1), ["2020", "2021", "2022"]
    values[1, 4] = np.nan
    rows = [
        ["Data extracted on 08/11/2023 17:23:16 from [ESTAT]"],
        ["Dataset:", "Employment"],
        ["Last updated:", "14/09/2023"],
    ]
    rows += [[], ["Time frequency", "", "Annual"], ["Unit of measure", "", "Percentage"], []]
    rows += [["TIME", "2020", "", "2021", "", "2022", ""], ["GEO (Labels)"]]
    rows.append(["European Union - 27 countries (from 2020)", 71.7, "", 73.1, "b", 74.6, ""])
    for country, (first, second, third) in zip(COUNTRIES, values.T.tolist(), strict=True):
        last = "d" if country in ("Spain", "France") else ""
        rows.append([country, first, "", ":" if np.isnan(second) else second, "b", third, last])
    rows += [[], ["Special value"], [":", "not available"], ["Available flags:"], ["b", "break in time series"]]
    summary = [["Contents", "Frequency", "Unit"], *([f"Sheet {rank}", "Annual", "Percentage"] for rank in range(5))]
    structure = [["Dimension", "Position", "Label"], *(["GEO", rank, name] for rank, name in enumerate(COUNTRIES))]
    sheets = {"Summary": summary, "Structure": structure, "Sheet 1": rows}
    return Export(sheets, dict(zip(years, values, strict=True)), "TIME", ["European Union"])


@shape
def world_bank_databank(g):
    values, years = g.uniform(1, 9, (3, 10)).round(5), [f"{year} [YR{year}]" for year in (2019, 2020, 2021)]
    values[0, 2] = np.nan
    rows = [["Series Name", "Series Code", "Country Name", "Country Code", *years]]
    lines = [
        *zip(COUNTRIES, values.T.tolist(), strict=True),
        ("World", [5.1, 5.2, 5.3]),
        ("Sub-Saharan Africa", [2.2, 2.1, 2.5]),
    ]
    for name, line in lines:
        rows.append(["Growth", "NY.GR", name, name[:3].upper(), *(".." if np.isnan(each) else each for each in line)])
    rows += [[""] * 7] * 3 + [
        ["Data from database: World Development Indicators", *[""] * 6],
        ["Last Updated: 10/24/2024"],
    ]
    return Export({",": rows}, dict(zip(years, values, strict=True)), "Country Name", ["World", "Sub-Saharan Africa"])


@shape
def our_world_in_data(g):
    values = g.uniform(1, 900, (2, 20)).round(2)
    rows = [["Entity", "Code", "Year", "Coal", "Oil"]]
    rows += [
        [COUNTRIES[row // 2], COUNTRIES[row // 2][:3].upper(), 2020 + row % 2, *values[:, row]] for row in range(20)
    ]
    for name, code in (("Europe", ""), ("World", "OWID_WRL")):
        rows += [[name, code, year, *g.uniform(2e4, 9e4, 2).round(2)] for year in (2020, 2021)]
    return Export({",": rows}, {"Coal": values[0], "Oil": values[1]}, None, ["World", "Europe"])


@shape
def insee_local_statistics(g):
    codes = [*(f"{number:02}" for number in range(1, 20)), "2A", "2B", "21", "22", "971"]
    values, names = g.uniform(5, 40, (2, COUNT)).round(1), ["Taux de pauvreté 2021", "Part des cadres 2021"]
    values[0, -1] = np.nan
    rows = [
        ["Insee - Statistiques locales"],
        ["Référentiel géographique : France par département"],
        ["Code", "Libellé", *names],
    ]
    for row, code in enumerate(codes):
        cells = ["N/A - résultat non disponible" if np.isnan(each) else each for each in values[:, row]]
        rows.append([code, f"Lieu {chr(65 + row)}", *cells])
    return Export({";": rows}, dict(zip(names, values, strict=True)), "Libellé")


@shape
def insee_regions_and_departments(g):
    values = g.integers(5_000, 400_000, (3, 12))
    rows = [["Estimation de population"], [], ["Zone", "Jeunes", "Adultes", "Aînés", "Population"]]

    def line(name, counts):
        return [name, *counts.tolist(), int(counts.sum())]

    for rank, region in enumerate(["Bretagne", "Normandie", "Occitanie"]):
        rows += [line(f"Lieu {chr(65 + row)}", values[:, row]) for row in range(4 * rank, 4 * rank + 4)]
        rows.append(line(region, values[:, 4 * rank : 4 * rank + 4].sum(axis=1)))
    rows += [line("Pays", values.sum(axis=1)), ["Source : Insee."]]
    return Export(
        {"2024": rows},
        dict(zip(["Jeunes", "Adultes", "Aînés"], values, strict=True)),
        "Zone",
        ["Bretagne", "Population"],
    )


@shape
def ciqual(g):
    values, names = g.uniform(1, 30, (3, COUNT)).round(2), ["Protéines (g/100 g)", "Lipides (g/100 g)", "Sel (g/100 g)"]
    cells = [list(map(comma, line)) for line in values]
    for row in range(0, COUNT, 2):
        cells[2][row], values[2, row] = "< 0,5", 0.25
    cells[1][3], values[1, 3] = "-", np.nan
    cells[0][5], values[0, 5] = "traces", np.delete(values[0], 5).min() / 2
    rows = [["alim_grp_code", "alim_code", "alim_nom_fr", *names]]
    rows += [
        [f"0{1 + row // 8}", 25_000 + 3 * row, f"Plat {row}, cuit", *(c[row] for c in cells)] for row in range(COUNT)
    ]
    return Export({";": rows}, dict(zip(names, values, strict=True)), "alim_nom_fr", ["half that limit"])


@shape
def otu_table(g):
    values, samples = g.poisson(30, (6, COUNT)), [f"PC.{354 + rank}" for rank in range(6)]
    rows = [["# Constructed from biom file"], ["#OTU ID", *samples, "taxonomy"]]
    rows += [[f"ASV_{row:03}", *values[:, row], f"k__Bacteria; p__{'ABC'[row % 3]}"] for row in range(COUNT)]
    return Export({"\t": rows}, dict(zip(samples, values, strict=True)), "#OTU ID", ["other way round"])


@shape
def metabolites_with_groups(g):
    values, samples = g.lognormal(3, 1, (8, COUNT)).round(2), [f"PIF_{100 + 7 * rank}" for rank in range(8)]
    rows = [["Sample", *samples], ["Label", *["ill"] * 4, *["control"] * 4]]
    rows += [[f"Acid {chr(65 + row)}", *values[:, row]] for row in range(COUNT)]
    return Export({",": rows}, dict(zip(samples, values, strict=True)), "Sample", ["other way round"])


@shape
def race_results(g):
    seconds = np.array([g.integers(low, high, COUNT) for low, high in ((1100, 2400), (3300, 5400), (2100, 4200))])

    def typed(value):
        return (
            f"{value // 3600}:{value // 60 % 60:02}:{value % 60:02}"
            if value >= 3600
            else f"{value // 60}:{value % 60:02}"
        )

    rows = [["Athlete", "Start", "Swim", "Bike", "Run"]]
    rows += [[f"Athlete {row}", f"09:{row:02}:00", *map(typed, seconds[:, row].tolist())] for row in range(COUNT)]
    return Export({",": rows}, dict(zip(["Swim", "Bike", "Run"], seconds, strict=True)), "Athlete", ["seconds"])


def saved(sheets, folder):
    name, rows = next(iter(sheets.items()))
    if len(name) == 1:
        with (folder / "export.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=name).writerows(rows)
        return folder / "export.csv"
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(folder / "export.xlsx")
    return folder / "export.xlsx"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("build", SHAPES, ids=lambda build: build.__name__)
def test_an_export_gives_its_measurements_and_nothing_else(build, seed, tmp_path):
    export = build(np.random.default_rng(seed))
    dataset = acpgui.read(saved(export.sheets, tmp_path))
    roles = list(zip(dataset.columns, dataset.suggested_roles, strict=True))
    active = {column.name: column for column, role in roles if role == "active"}
    assert list(active) == list(export.active)
    for name, values in export.active.items():
        assert_allclose(np.delete(active[name].numbers, dataset.suspect_rows), values, rtol=1e-12)
        assert not active[name].unread
    assert next((column.name for column, role in roles if role == "label"), None) == export.label
    told = " ".join(str(notice.message) for notice in dataset.notices)
    assert [words for words in export.told if words not in told] == []
