"""Reading, beside pandas."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import peers
import pyreadstat
from analysis import agree
from timing import best_times, in_r, report, survey_table

import acpgui

PEER_SCRIPT = """
import sys, pandas
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
table = pandas.read_excel(sys.argv[1], engine="calamine").select_dtypes("number")
print(PCA(5).fit(StandardScaler().fit_transform(table)).explained_variance_)
"""


def workbook_to_result(folder: Path, rows: int) -> None:
    path, size = folder / "table.xlsx", f"{rows:,} × 30 xlsx"
    survey_table(rows, 30).to_excel(path, index=False)

    def peer(engine: str) -> np.ndarray:
        table = pd.read_excel(path, engine=engine).select_dtypes("number")
        return peers.pca(table)

    (mine, found), (calamine, expected) = best_times(
        lambda: acpgui.analyse(acpgui.read(path)).tables["row_coordinates"].to_numpy(), partial(peer, "calamine")
    )
    agree(found, expected)
    report(f"{size} to PCA", mine, "pandas (calamine) + scikit-learn", calamine)
    report(
        f"{size} to PCA",
        mine,
        "pandas (openpyxl) + scikit-learn",
        best_times(partial(peer, "openpyxl"), rounds=1)[0][0],
    )
    in_r_time, first = in_r(
        pd.DataFrame({"unused": [0]}),
        f"PCA(Filter(is.numeric, as.data.frame(read_excel('{path.as_posix()}'))), graph=FALSE)$ind$coord[1, 1]",
        "readxl",
        "FactoMineR",
    )
    if first is not None:
        np.testing.assert_allclose(abs(found[0, 0]), abs(first), rtol=1e-5)
        report(f"{size} to PCA", mine, "readxl + FactoMineR", in_r_time)
    commands = (["-m", "acpgui", "pca"], ["-c", PEER_SCRIPT])
    (mine, _), (theirs, _) = best_times(
        *(
            partial(subprocess.run, [sys.executable, *words, path], check=True, capture_output=True)
            for words in commands
        )
    )
    report(f"{size} to PCA, command line", mine, "the same as a script (calamine)", theirs)


def french_csv(folder: Path, rows: int) -> None:
    path, table = folder / "table.csv", survey_table(rows, 30)
    text = table.to_csv(sep=";", decimal=",", index=False)
    for encoding in ("cp1252", "utf-8"):
        path.write_text(text, encoding=encoding)
        (mine, found), (theirs, expected) = best_times(
            partial(acpgui.read, path), partial(pd.read_csv, path, sep=";", decimal=",", encoding=encoding)
        )
        np.testing.assert_allclose(found.columns[30].values, expected["v29"], rtol=1e-14)
        report(f"Read a French CSV, {rows:,} × 30, {encoding}", mine, "read_csv, told the dialect", theirs)


def worded_survey(folder: Path, rows: int) -> None:
    scale = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    path, numbers = folder / "survey.csv", dict(zip(scale, range(1, 6), strict=True))
    pd.DataFrame(np.random.default_rng(0).choice(scale, (rows, 30))).add_prefix("q").to_csv(path, index=False)

    def peer() -> pd.DataFrame:
        return pd.read_csv(path, dtype="category").apply(lambda column: column.map(numbers).astype(float))

    (mine, found), (theirs, expected) = best_times(partial(acpgui.read, path), peer)
    np.testing.assert_array_equal(found.columns[29].values, expected["q29"])
    report(f"Read a survey in words, {rows:,} × 30", mine, "read_csv, told the scale", theirs)


def spss(folder: Path, rows: int) -> None:
    path = folder / "table.sav"
    pyreadstat.write_sav(survey_table(rows, 30), path)
    (mine, found), (theirs, (expected, _)) = best_times(partial(acpgui.read, path), partial(pyreadstat.read_sav, path))
    np.testing.assert_allclose(found.columns[30].values, expected["v29"])
    report(f"Read an SPSS file, {rows:,} × 30", mine, "pyreadstat", theirs)


def run() -> None:
    with TemporaryDirectory() as name:
        for rows in (5_000, 50_000):
            workbook_to_result(Path(name), rows)
        for rows in (100_000, 1_000_000):
            french_csv(Path(name), rows)
        for rows in (20_000, 200_000):
            worded_survey(Path(name), rows)
            spss(Path(name), rows)
