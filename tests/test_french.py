"""The French catalogue is whole and true to the source, and reaches every door."""

import ast
import gettext
import json
import re
from string import Formatter

import docx
import numpy as np
import openpyxl
import pytest
import translations
from places import DATA

import acpgui
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind
from acpgui.project.examples import EXAMPLES

(PO,) = translations.CATALOGUES


def fields(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}


def test_every_message_is_translated_with_the_same_placeholders():
    with PO.with_suffix(".mo").open("rb") as stream:
        compiled = gettext.GNUTranslations(stream)
    source, catalogue, faults = translations.source_messages(), translations.read(PO), []
    assert {message.id for message in catalogue} == {message.id for message in source}, "run scripts/translations.py"
    for message in filter(lambda message: message.id, catalogue):
        texts, french = ((each,) if isinstance(each, str) else each for each in (message.id, message.string))
        shown = [compiled.ngettext(*texts, count) for count in (1, 2)] if len(texts) > 1 else [compiled.gettext(*texts)]
        same_shape = all(
            fields(one) == fields(other) and one.count("&") == other.count("&")
            for one, other in zip(texts, french, strict=True)
        )
        if not (all(french) and same_shape and list(french) == shown):
            faults.append(message.id)
    assert not faults


def test_no_message_escapes_extraction():
    known = {
        text
        for message in translations.source_messages()
        for text in ((message.id,) if isinstance(message.id, str) else message.id)
    }
    for path in (translations.ROOT / "acpgui").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "Message", "Plural"):
                text = node.args[0]
                # Only these two make a message from a template that they were given.
                assert (
                    text.value in known
                    if isinstance(text, ast.Constant)
                    else path.name in ("messages.py", "notices.py")
                ), path


def test_the_command_line_follows_the_system_and_keeps_its_keys(cli, monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    summary = cli("pca", DATA / "iris.csv")[1]
    assert (
        "ACP normée" in summary
        and "72,96" in summary
        and "Normed PCA" in cli("pca", DATA / "iris.csv", "--lang", "en")[1]
    )
    french, english = (
        json.loads(cli("pca", DATA / "airquality.csv", "--json", "--clusters", 3, "--lang", code)[1])
        for code in ("fr", "en")
    )
    assert french["notes"][0].startswith("44 cellules manquantes") and {**french, "notes": []} == {
        **english,
        "notes": [],
    }
    assert "Il n’y a pas de colonne" in cli("pca", DATA / "iris.csv", "--label", "z")[2]


def test_plurals(iris):
    iris.loc[3, "Petal.Width"] = None
    with acpgui.language("fr"):
        assert (
            acpgui.analyse(iris).notes[0].startswith("1 cellule manquante, dans «\xa0Petal.Width\xa0», a été estimée")
        )


@pytest.mark.parametrize(
    "key", [example.key for example in {example.method: example for example in EXAMPLES.values()}.values()]
)
def test_exports_hold_no_english(key, cli, tmp_path, qapp):
    example = EXAMPLES[key]
    options = ["--target", "Heat"] if key == "cement" else [] if key == "sheet" else ["--clusters", 3]
    outputs = ["--xlsx", tmp_path / "a.xlsx", "--report", tmp_path / "a.docx", "--figures", tmp_path, "--format", "svg"]
    assert cli(example.method, example.path, *options, *outputs, "--lang", "fr")[0] == 0
    book = openpyxl.load_workbook(tmp_path / "a.xlsx", read_only=True)
    texts = [paragraph.text for paragraph in docx.Document(tmp_path / "a.docx").paragraphs]
    texts += [
        cell
        for sheet in book
        for row in sheet.iter_rows(max_row=60, values_only=True)
        for cell in row
        if isinstance(cell, str)
    ]
    texts += [
        text
        for path in tmp_path.glob("*.svg")
        for text in re.findall(r">([^<]+)</text>", path.read_text(encoding="utf-8"))
    ]
    assert not [
        text
        for text in texts
        if re.search(r"(?<![\w.])(the|of|and|with|each|axis|rows?|cluster)\b", text, re.IGNORECASE)
    ]
    assert not [name for name in book.sheetnames if name[-1].isdecimal()]  # two titles cut to the same


def test_a_project_without_headings_replays_in_the_other_language(iris, tmp_path):
    iris.to_csv(tmp_path / "bare.csv", header=False, index=False)
    with acpgui.language("fr"):
        french = acpgui.analyse(acpgui.read(tmp_path / "bare.csv"))
        acpgui.save(french, tmp_path / "a.acp")
        expected = french.tables["column_coordinates"]
    again = acpgui.replay(tmp_path / "a.acp", tmp_path / "bare.csv")
    assert again.tables["column_coordinates"].equals(expected) and not any("no longer" in note for note in again.notes)


def test_small_cells_are_shown_without_an_exponent():
    column = Column("source:a", "a", Kind.NUMERIC, np.array([5.3e-05, -8.49e-06, 1e-5, 2e-12]))
    with acpgui.language("fr"):
        assert [column.shown(row) for row in range(4)] == ["0,000053", "-0,00000849", "0,00001", "2e-12"]
