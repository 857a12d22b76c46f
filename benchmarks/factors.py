"""Factor analysis and the methods for categories, beside psych, FactoMineR, scikit-learn and prince."""

import numpy as np
import pandas as pd
import peers
from timing import best_times, factor_table, in_r, report

import acpgui


def answers(rows: int, columns: int, levels: int) -> pd.DataFrame:
    return factor_table(rows, columns).apply(lambda column: pd.qcut(column, levels, labels=False) + 1)


def factor_analysis(rows: int, columns: int) -> None:
    table = factor_table(rows, columns)

    def ours() -> float:
        tables = acpgui.analyse(table, "efa").tables
        assert tables["row_coordinates"].shape == (rows, 5)
        return tables["communalities"].iloc[:, 0].sum()

    (mine, found), (python, expected) = best_times(ours, lambda: peers.common_variance(table))
    call = "sum(fa(table, fa.parallel(table, fa = 'pc', plot = FALSE)$ncomp)$communality)"
    theirs, in_psych = in_r(table, call, "psych", "GPArotation")
    np.testing.assert_allclose(found, [expected, in_psych or expected], rtol=2e-3)
    work = f"Factor analysis with parallel analysis, {rows:,} × {columns}"
    report(work, mine, "numpy + FactorAnalysis", python)
    report(work, mine, "psych", theirs)


def polychoric(rows: int, columns: int) -> None:
    table = answers(rows, columns, 5)
    [(mine, found)] = best_times(
        lambda: (
            acpgui.analyse(table, "efa", axes=5, correlation="polychoric")
            .tables["correlation_matrix"]
            .abs()
            .sum(axis=None)
        )
    )
    theirs, expected = in_r(table, "sum(abs(polychoric(table, correct = 0)$rho))", "psych")
    np.testing.assert_allclose(found, expected or found, rtol=1e-4)
    report(
        f"Polychoric correlations, then factors, {rows:,} × {columns}", mine, "psych, the correlations alone", theirs
    )


def categories(method: str, table: pd.DataFrame, numbers: int = 0) -> None:
    frame, call = table.copy(), method.upper()
    for name in frame.columns[numbers:]:
        frame[name] = pd.Categorical.from_codes(frame[name] - 1, list("abcde"))

    def ours() -> float:
        tables = acpgui.analyse(frame, method).tables
        columns = tables["column_coordinates" if method == "ca" else "category_coordinates"]
        assert len(tables["row_coordinates"]) == len(frame) and len(columns)
        return tables["eigenvalues"].iloc[0, 0]

    (mine, found), (python, expected) = best_times(ours, lambda: peers.first_eigenvalue(method, frame), rounds=2)
    setup = f"for (j in setdiff(seq_along(table), seq_len({numbers}))) table[[j]] <- factor(table[[j]]);"
    theirs, in_factominer = in_r(table, f"{call}(table, graph = FALSE)$eig[1]", "FactoMineR", setup=setup)
    np.testing.assert_allclose(found, in_factominer or expected, rtol=1e-4)
    work = f"{call}, {len(frame):,} × {frame.shape[1]}"
    report(work, mine, "prince", python)
    report(work, mine, "FactoMineR", theirs)


def run() -> None:
    for rows in (500, 5_000):
        factor_analysis(rows, 100)
        polychoric(rows, 50)
    for rows in (10_000, 100_000):
        categories("mca", answers(rows, 30, 5))
        mixed = pd.concat([factor_table(rows, 15), answers(rows, 15, 5).add_prefix("c")], axis=1)
        categories("famd", mixed, numbers=15)
        counts = pd.DataFrame(np.random.default_rng(0).poisson(answers(rows, 50, 5)) * 1.0).add_prefix("text")
        categories("ca", counts, numbers=50)
