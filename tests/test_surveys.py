"""Ratings, tick boxes and long labels."""

import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from test_reading import as_text, notes, read_text

import acpgui
from acpgui.analysis.advice import advice
from acpgui.data.labels import without_shared_stems
from acpgui.project import storage, table_edits
from acpgui.project.project import Project
from acpgui.project.saved import Saved

AGREE = "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree"
SCALES = [
    AGREE,
    "Strongly Disagree|Disagree|Agree|Strongly Agree",
    "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
    "Strongly disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Strongly agree",
    "Very Inaccurate|Moderately Inaccurate|Slightly Inaccurate|Slightly Accurate|Moderately Accurate|Very Accurate",
    "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
    "Not at all satisfied|Slightly satisfied|Moderately satisfied|Very satisfied|Extremely satisfied",
    "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
    "Strongly disagree|Disagree|Not sure|Agree|Strongly agree",
    "1 - No|2|3|4 - Ok",
    "Very unlikely|Unlikely|Neutral|Likely|Very likely",
    "Never|Rarely|Sometimes|Often|Always",
    "Very poor|Poor|Fair|Good|Excellent",
    "Not at all|A little|Moderately|Quite a bit|Extremely",
    "Very low|Low|Medium|High|Very high",
    "Pas du tout d'accord|Pas d'accord|Ni d'accord ni pas d'accord|D'accord|Tout à fait d'accord",
    "Pas du tout d’accord|Plutôt pas d’accord|Neutre|Plutôt d’accord|Tout à fait d’accord",
    "Fortement en désaccord|En désaccord|Ni en accord ni en désaccord|En accord|Fortement en accord",
    "Pas du tout satisfait(e)|Peu satisfait(e)|Satisfait(e)|Très satisfait(e)",
    "Très insatisfaite|Plutôt insatisfaite|Plutôt satisfaite|Très satisfaite",
    "Pas du tout important|Peu important|Assez important|Très important",
    "Jamais|Rarement|Parfois|Souvent|Toujours",
    "Très mauvais|Mauvais|Moyen|Bon|Très bon",
    "Pas du tout|Un peu|Moyennement|Beaucoup|Énormément",
    "(1)|(2)|(3)|(4)|(5)",
    "1 (mou)|2|3|4|5|6|7 (dur)",
    "1 = Jamais|2|3|4 = Toujours",
    "1. Cold|2. Cool|3. Warm|4. Hot",
    "Strongly disagree (1)|Disagree (2)|Neutral (3)|Agree (4)|Strongly agree (5)",
    "Not at all 1|2|3|4|Very much 5",
]


def answered(scale, seed=0, count=40, items=4):
    words = np.array(scale.split("|"), dtype=object)
    steps = np.random.default_rng(seed).integers(0, len(words), (count, items))
    return steps + 1.0, pd.DataFrame(words[steps]).add_prefix("item ")


def numbers(dataset):
    return np.array([column.numbers for column in dataset.columns if column.kind == "numeric"]).T


@pytest.mark.parametrize("scale", SCALES)
def test_a_scale_is_numbered_in_its_order_through_a_file_and_a_frame(scale):
    steps, frame = answered(scale)
    frame.iloc[3, 1], frame.iloc[5, 2], steps[3, 1], steps[5, 2] = "Don't know", "", np.nan, np.nan
    for dataset in (read_text(frame.to_csv(index=False, sep=";")), acpgui.analyse(frame).dataset):
        assert_array_equal(numbers(dataset), steps)
        assert not any(column.unread for column in dataset.columns) and "Read as ratings" in notes(dataset)


def test_a_step_that_nobody_chose_in_one_item_keeps_its_place():
    steps, frame = answered(AGREE, count=15)
    frame["item 0"], steps[:, 0] = ["Agree", "Strongly agree", "Disagree"] * 5, [4, 5, 2] * 5
    assert_array_equal(numbers(read_text(frame.to_csv(index=False))), steps)


def test_two_blocks_keep_their_own_lengths():
    (five, first), (seven, second) = (
        answered(AGREE, count=60),
        answered(SCALES[2].replace("Neutral", "Neither"), count=60),
    )
    frame = first.join(second.add_prefix("other "))
    assert_array_equal(numbers(read_text(frame.to_csv(index=False))), np.hstack([five, seven]))


@pytest.mark.parametrize(
    "levels",
    [
        "1 - North|2 - South|3 - East",
        "Site 1|Site 2|Site 3",
        "Low|Medium|High",
        "Good|Fair|Poor",
        "<18|18-25|>65",
        "<5|>5",
    ],
)
def test_a_lone_grouping_stays_a_category(levels):
    frame = answered(levels, items=1)[1].assign(a=np.arange(40) % 7 / 2, b=np.arange(40) ** 0.5)
    assert read_text(frame.to_csv(index=False)).columns[0].kind == "categorical"


def test_brackets_among_bare_numbers_are_still_losses():
    dataset = read_text(as_text([["firm", "a", "b"], ["x", "(3)", 1.5], ["y", 4, 2.5], ["z", "(2)", 1], ["t", 7, 2]]))
    assert dataset.columns[1].values.tolist() == [-3, 4, -2, 7]


def test_ratings_give_mca_their_words():
    _, frame = answered(AGREE)
    as_words = acpgui.analyse(frame.astype("category"), "mca")
    result = acpgui.analyse(frame, "mca")
    assert_allclose(result.tables["eigenvalues"], as_words.tables["eigenvalues"])
    assert {level.label for level in result.levels} == {level.label for level in as_words.levels}


@pytest.mark.parametrize("rows", [[0], [1, 2], [3, 4, 5, 6]])
def test_a_few_new_rows_are_numbered_as_the_table_was(rows):
    _, frame = answered(SCALES[2])
    result = acpgui.analyse(frame, axes=2)
    assert_allclose(result.transform(frame.iloc[rows]), result.tables["row_coordinates"].iloc[rows], atol=1e-10)


@pytest.mark.parametrize("mark", ["x", "Yes", 1])
def test_tick_boxes_are_analysed_as_yes_and_no(mark):
    ticks = pd.DataFrame(np.random.default_rng(1).random((50, 4)) < 0.6, index=[f"P{n}" for n in range(50)]).add_prefix(
        "b"
    )
    result = acpgui.analyse(read_text(ticks.map(lambda ticked: mark if ticked else "").to_csv()), "mca")
    expected = acpgui.analyse(ticks.map(lambda ticked: "si" if ticked else "no"), "mca")
    assert_allclose(result.tables["eigenvalues"], expected.tables["eigenvalues"])


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([1, 2, 3, 4, 5, -9], [-9]),
        ([1, 2, 3, 4, 5, -1, -2], [-2, -1]),
        ([1, 2, 3, 4, 8, 9], [8, 9]),
        ([*range(11), 77, 88], [77, 88]),
        ([-2, -1, 0, 1, 2], []),
        ([-1, 1], []),
        (range(1, 10), []),
    ],
)
def test_small_codes_beside_ratings_are_pointed_out(values, codes):
    column = np.random.default_rng(0).permutation(np.resize(values, 61))
    dataset = read_text(pd.DataFrame({"a": np.arange(61) ** 0.5, "b": column}).to_csv(index=False))
    found = [
        each.remedy.change.codes
        for each in advice(dataset, dataset.suggested_roles)
        if "missing value" in str(each.message)
    ]
    assert sorted(code for each in found for _, code in each) == codes


def test_the_same_items_under_two_questions_stay_apart():
    stems = "How important to you is each of these?", "How satisfied are you with each of these?"
    headings = [f"{stem} [{item}]" for stem in stems for item in ("Price", "Taste")]
    assert without_shared_stems([*headings, "Weight [kg]"]) == [
        *("Price (important)", "Taste (important)", "Price (satisfied)", "Taste (satisfied)", "Weight [kg]")
    ]


def test_a_shortened_heading_still_names_its_column_in_a_script():
    frame = answered(AGREE)[1].rename(columns=lambda name: f"How well does this describe you? [{name}]")
    dataset = read_text(frame.to_csv(index=False))
    result = acpgui.analyse(dataset, ignored=[frame.columns[0]])
    assert list(result.tables["column_coordinates"].index) == ["item 1", "item 2", "item 3"]
    assert_allclose(result.transform(frame), result.tables["row_coordinates"], atol=1e-10)


@pytest.mark.parametrize("label", ["Refused", "Ne sait pas", "Not sure", "DK/NA"])
def test_an_spss_code_for_no_answer_is_no_rating(label, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).choice([1.0, 2, 3, 4, 9], (30, 3))).add_prefix("q")
    labels = {name: {1: "low", 4: "high", 9: label} for name in frame}
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels)
    assert_array_equal(numbers(acpgui.read(tmp_path / "t.sav")), frame.mask(frame == 9))


def test_spss_labels_times_and_dates(tmp_path):
    frame = pd.DataFrame({"q1": [1.0, 2, 4, 3], "q2": [2.0, 2, 1, 5], "duration": [90_000.0, 30.5, 200, 4000]})
    frame["born"] = [(datetime.date(1990, 5, 17) - datetime.date(1582, 10, 14)).days * 86_400.0, 1.3e10, 1.31e10, 9e15]
    labels = {"q1": "At my place of work I feel - valued", "q2": "At my place of work I feel - heard"}
    formats, declared = {"duration": "TIME11.2", "born": "DATE11"}, {"born": [9e15]}
    pyreadstat.write_sav(
        frame, tmp_path / "t.sav", column_labels=labels, variable_format=formats, missing_ranges=declared
    )
    dataset = acpgui.read(tmp_path / "t.sav")
    assert dataset.columns[2].values.tolist() == frame["duration"].tolist()
    assert [dataset.columns[3].text(row) for row in (0, 3)] == ["1990-05-17", ""]
    storage.save(tmp_path / "t.acp", Saved(table_edits.switch_labels(Project.of(dataset))))
    project = storage.load(tmp_path / "t.acp").project
    assert [column.name for column in project.dataset.columns] == ["valued", "heard", "duration", "born"]
    assert [column.label for column in table_edits.switch_labels(project).dataset.columns[:2]] == list(labels.values())
