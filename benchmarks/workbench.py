"""The reading aids, beside FactoMineR and missMDA when Rscript and they are installed."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import prince
from timing import best_times, factor_table, in_r, report

import acpgui


def all_tables(table: pd.DataFrame, **options: object) -> float:
    tables = acpgui.analyse(table, **options).tables
    for side, measure in product(("row", "column"), ("coordinates", "cos2", "contributions")):
        assert tables[f"{side}_{measure}"].size
    return tables["eigenvalues"].iloc[0, 0]


def with_prince(table: pd.DataFrame) -> float:
    model = prince.PCA(n_components=5, random_state=0).fit(table)
    rows = model.row_coordinates(table), model.row_cosine_similarities(table), model.row_contributions_
    columns = model.column_correlations, model.column_cosine_similarities_, model.column_contributions_
    assert all(each.size for each in (*rows, *columns))
    return model.eigenvalues_[0]


def compare(work: str, table: pd.DataFrame, options: dict[str, object], peer: str, call: str) -> None:
    [(mine, found)] = best_times(partial(all_tables, table, **options))
    theirs, expected = in_r(table, call, "FactoMineR", "missMDA")
    if expected is not None:
        np.testing.assert_allclose(found, expected, rtol=1e-3)
    report(f"{work}, {len(table):,} × {table.shape[1]}", mine, peer, theirs)


def run() -> None:
    for rows in (10_000, 100_000):
        table = factor_table(rows, 50)
        compare("PCA with its tables", table, {}, "FactoMineR", "PCA(table, graph = FALSE)$eig[1]")
        (mine, found), (theirs, expected) = best_times(partial(all_tables, table), partial(with_prince, table))
        np.testing.assert_allclose(found, expected, rtol=1e-4)
        report(f"PCA with its tables, {rows:,} × 50", mine, "prince", theirs)
        gappy = table.mask(np.random.default_rng(1).random(table.shape) < 0.05)
        call = "PCA(imputePCA(table, ncp = 5)$completeObs, graph = FALSE)$eig[1]"
        compare(
            "Impute 5 % on 5 axes, then PCA",
            gappy,
            {"missing": "impute", "impute_axes": 5},
            "missMDA + FactoMineR",
            call,
        )
        report(
            f"The same gaps, estimated as by default, {rows:,} × 50",
            best_times(lambda gappy=gappy: acpgui.analyse(gappy))[0][0],
        )
    call = "{pca <- PCA(table, graph = FALSE); HCPC(pca, nb.clust = 4, graph = FALSE); pca$eig[1]}"
    compare("PCA and 4 clusters", factor_table(3_000, 20), {"clusters": 4}, "FactoMineR (HCPC)", call)
    table = factor_table(1_000_000, 20)
    report("PCA and 4 clusters, 1,000,000 × 20", best_times(lambda: acpgui.analyse(table, clusters=4), rounds=1)[0][0])
