"""Seeded random files."""

import contextlib
import csv
import io
import random

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import acpgui
from acpgui.project.examples import EXAMPLES

WORDS = ["Évry", "Saint-Lô", "Le Mans", "l'Île", "Nice, sud", 'dit "le grand"', "Köln", "a;b"]


def spelt(value, decimal, thousands, sign, minus):
    digits = f"{abs(value):,.2f}".translate({ord(","): thousands, ord("."): decimal})
    return f"{minus * bool(value < 0)}{digits}{sign}"


@pytest.mark.parametrize("seed", [*range(150), 946])
def test_a_random_table_in_a_random_dialect_reads_back(seed, tmp_path):
    choose, generator = random.Random(seed), np.random.default_rng(seed)
    count, width = choose.choice([4, 9, 30, 30, 1500, 4000]), choose.randint(2, 8)
    values = (generator.normal(1, 1, (count, width)) * 10.0 ** generator.integers(0, 6, width)).round(2)
    values[1:-1][generator.random((count - 2, width)) < choose.choice([0, 0.05])] = np.nan
    workbook, decimal = choose.random() < 0.3 and count < 100, choose.choice(".,")
    encoding = choose.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])
    thousands = choose.choice(["", "", " ", "\u00a0", "'", "," if decimal == "." else "."])
    minus, gap = choose.choice("-" if encoding == "cp1252" else "-−"), choose.choice(["", "NA", "n.d.", "#N/A", "-"])
    signs = [choose.choice(["", "", "", " %", " €"]) for _ in range(width)]
    as_numbers = workbook and choose.random() < 0.7

    def cells(numbers):
        return [
            gap if np.isnan(value) else float(value) if as_numbers else spelt(value, decimal, thousands, sign, minus)
            for value, sign in zip(numbers, signs, strict=True)
        ]

    names = [f"mesure {letter}" for letter in "ABCDEFGH"[:width]]
    labels = [f"{choose.choice(WORDS)} {row}" for row in range(count)]
    rows = [[label, *cells(numbers)] for label, numbers in zip(labels, values, strict=True)]
    if choose.random() < 0.3:
        rows.insert(choose.randrange(1, count), [])
    if choose.random() < 0.3:
        rows.append(["Total", *cells(np.nansum(values, axis=0))])
    rows[:0] = [[choose.choice(["", "ville"]), *names], *choose.choice([[], [], [["", *["kg"] * width]]])]
    rows[:0] = choose.choice(
        [[], [["Enquête 2024"]], [["Enquête"], []], [["Export", "12/03/2024"], ["Version", 3], []]]
    )
    rows += choose.choice([[], [[], ["Source : service des études"]], [["* provisoire"]]])
    margin, padded = choose.choice([0, 0, 2]), choose.random() < 0.5
    rows = [[""] * margin + row + [""] * (width + 1 - len(row)) * padded for row in rows]

    path = tmp_path / "table"
    if workbook:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(path)
    else:
        text = io.StringIO()
        quoting = choose.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(
            text, delimiter=choose.choice(",;\t|"), quoting=quoting, lineterminator=choose.choice(["\n", "\r\n", "\r"])
        ).writerows(rows)
        path.write_bytes(text.getvalue().encode(encoding))

    dataset = acpgui.read(path)
    assert [column.name for column in dataset.columns[1:]] == names
    assert [dataset.columns[0].text(row) for row in range(len(dataset))] == labels
    assert_allclose(np.array([column.values for column in dataset.columns[1:]]).T, values, rtol=1e-14)
    assert list(dataset.suggested_roles) == ["label", *["active"] * width]


PIECES = [
    *',;\t|"\n\n\r .-e%0123456789ab',
    "NA",
    "1,5",
    "2.5",
    "1e308",
    "inf",
    "Total",
    "\0",
    "é",
    "\n\n",
    "2020",
    "'",
    "(",
    "TRUE",
]


def arbitrary_bytes(seed):
    choose = random.Random(seed)
    if seed % 5 == 0:
        return choose.randbytes(choose.randrange(2000))
    if seed % 5 == 1:
        content = bytearray(EXAMPLES["iris"].path.read_bytes())
        for _ in range(choose.randrange(4)):
            content[choose.randrange(len(content))] = choose.randrange(256)
        return bytes(content[: choose.choice([len(content), choose.randrange(len(content))])])
    if seed % 5 == 2:
        return "".join(choose.choices(PIECES, k=choose.randrange(200))).encode(
            choose.choice(["utf-8", "cp1252", "utf-16"])
        )
    width = choose.randint(1, 6)
    cells = [piece for piece in PIECES if piece.strip(',;\t|"\n\r')] + [""] * choose.randrange(20)
    lines = (";".join(choose.choices(cells, k=width + (choose.random() < 0.1))) for _ in range(choose.randrange(12)))
    return "\n".join(lines).encode()


@pytest.mark.parametrize("first", range(0, 1000, 100))
def test_arbitrary_bytes_give_a_table_or_a_message(first, tmp_path):
    for seed in range(first, first + 100):
        (tmp_path / "file").write_bytes(arbitrary_bytes(seed))
        try:
            dataset = acpgui.read(tmp_path / "file", transpose=seed % 7 == 0)
        except acpgui.InputError as error:
            assert str(error).startswith("Cannot read “file”. ")
            continue
        assert all(len(column.values) == len(dataset) > 0 for column in dataset.columns)
        with contextlib.suppress(acpgui.InputError):
            result = acpgui.analyse(dataset)
            assert np.isfinite(result.tables["row_coordinates"]).all(axis=None)
            assert all(each.values.shape == (len(each.index), len(each.columns)) for each in result.outputs.values())


ANSWERS = ["yes", "no", "25 to 34", "18 to 24", "full time", "Nice, sud", 'a 5" disk', "2 or 3 times a week", "a;b"]


@pytest.mark.parametrize("seed", range(80))
def test_a_random_table_of_words_reads_back(seed, tmp_path):
    choose = random.Random(seed)
    count, width = choose.choice([12, 40, 3000]), choose.randint(2, 6)
    levels = [choose.sample(ANSWERS, choose.randint(2, 4)) for _ in range(width)]
    rows = [[each[row] if row < len(each) else choose.choice(each) for each in levels] for row in range(count)]
    choose.shuffle(rows)
    names = [choose.choice(["q{}", "question {}", "Do you like item {}?"]).format(rank) for rank in range(width)]
    above = choose.choice([[], [["Survey of 2024"], []]])
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=choose.choice(",;\t|"),
        quoting=choose.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=choose.choice(["\n", "\r\n"]),
    ).writerows([*above, names, *rows])
    (tmp_path / "table").write_bytes(text.getvalue().encode(choose.choice(["utf-8", "utf-8-sig", "utf-16"])))
    dataset = acpgui.read(tmp_path / "table")
    assert [column.name for column in dataset.columns] == names
    assert [[column.text(row) for column in dataset.columns] for row in range(len(dataset))] == rows


FAULTS = [
    *(
        "1.234",
        "1,234",
        "1 234",
        "007",
        "+5",
        " 5",
        "5 ",
        "5.",
        "1e3",
        "-0",
        "(4)",
        "12%",
        "<2",
        "3 p",
        "1_000",
        "0x10",
    ),
    *("NA", "nan", "null", "-", "", "inf", "TRUE", "oops", '"7"', '"7', '7"', ' "7" ', "1234567890123456789"),
    *("0.1234567890123456789", "short", "long", "blank"),
]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("seed", range(4))
def test_a_fault_reads_the_same_on_any_line_of_a_long_file(fault, seed, tmp_path, monkeypatch):
    monkeypatch.setattr("acpgui.reading.text._HEAD_BYTES", 2000)
    monkeypatch.setattr("acpgui.reading.text._CHUNK_BYTES", 5000)
    choose = random.Random(f"{seed} {fault}")
    separator, decimal = [(";", ","), (";", "."), ("\t", "."), ("\t", ",")][seed]
    scale = choose.choice([1, 8])

    def line(row):
        return [
            f"r{row}",
            str(choose.randint(1, 3000)),
            f"{choose.randint(8, 999) / scale:g}".replace(".", decimal),
            "5",
        ]

    lines, faulty = [line(row) for row in range(2500)], ["odd", "12", "34", "6"]
    faulty[choose.choice([1, 2])] = fault
    faulty = {"short": faulty[:1] + faulty[3:], "long": [*faulty[:1], "1", "2", "3", "4"], "blank": []}.get(
        fault, faulty
    )

    def reading(place):
        rows = [["name", "a", "b", "c"], *lines[:place], faulty, *lines[place:]]
        (tmp_path / "table").write_text("".join(separator.join(row) + "\n" for row in rows), encoding="utf-8")
        dataset = acpgui.read(tmp_path / "table")
        cells = sorted([column.text(row) for column in dataset.columns] for row in range(len(dataset)))
        return cells, [notice.message.template for notice in dataset.notices], len(dataset.suspect_rows)

    first = reading(20)
    assert len(first[0]) == 2500 + (fault != "blank")
    for place in (choose.randrange(60, 200), choose.randrange(200, 2490)):
        assert reading(place) == first
