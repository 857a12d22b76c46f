"""Tables whose truth is known, and what the default advice makes of them.

The tests run a few of each trial; benchmarks/advice.py runs many, for the manual.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

import acpgui

ODD_DIRECTION = np.array([1, 0, 0, 0, 0, -1, 0, 0, 1, 0, -1, 0])  # against the factors of `traits`


def traits(random, rows, factors=3, items=4, loading=0.7, shared=0.3):
    """Each item measures one factor, and the factors are correlated by `shared`."""
    scores = np.sqrt(shared) * random.normal(size=(rows, 1)) + np.sqrt(1 - shared) * random.normal(size=(rows, factors))
    errors = np.sqrt(1 - loading**2) * random.normal(size=(rows, factors * items))
    return loading * np.repeat(scores, items, axis=1) + errors


def holed(random, table, share):
    return np.where(random.random(table.shape) < share, np.nan, table)


def worded(table):
    return np.where(table < -0.4, "low", np.where(table > 0.4, "high", "middle"))


def clumps(random, count, rows=160, apart=7):
    centres = np.linalg.qr(random.normal(size=(8, count)))[0].T * apart / np.sqrt(2)
    return centres[random.permutation(rows) % count] + random.normal(size=(rows, 8))


def gradient(random, rows=60, species=15):
    """Each species thrives at one place along it."""
    return np.exp(-(((random.random((rows, 1)) - np.linspace(0, 1, species)) / 0.28) ** 2))


def frame(table):
    return pd.DataFrame(table, index=[f"r{row}" for row in range(len(table))]).add_prefix("v")


def run(table, method="pca", **options):
    return acpgui.analyse(frame(table), method, **options)


def said(result):
    return "\n".join([acpgui.commentary(result), *result.notes])


def advised(table, method="pca", **options):
    return run(table, method, **options).values["recommended_axes"]


def weighted(random, table, method="pca"):
    return acpgui.analyse(frame(table).assign(w=900 * random.lognormal(0, 0.6, len(table))), method, weights="w")


def mixed(random, table):
    half = table.shape[1] // 2
    columns = frame(table[:, :half]).join(frame(worded(table[:, half:])).add_prefix("c"))
    return acpgui.analyse(columns, "famd")


def added_by_gaps(random, method, rows=250, items=10):
    table = traits(random, rows, 1, items, 0.6)
    whole, gappy = (run(each, method, axes=2).tables["eigenvalues"] for each in (table, holed(random, table, 0.3)))
    return (gappy["percent"].iloc[0] - whole["percent"].iloc[0]) / 100


def new_rows_flagged(random, method, fitted=30, shift=0):
    table = traits(random, fitted + 50)
    table[fitted:] += shift * ODD_DIRECTION
    result = run(table, method, supplementary_rows=list(frame(table).index[fitted:]))
    return result.tables["supplementary_row_distances"]["outlier"].mean()


def flagged(table, method="pca"):
    return run(table, method).tables["row_likelihoods" if method == "ppca" else "row_distances"]["outlier"]


def hidden_outliers_found(random, method="pca", count=10):
    table = traits(random, 100)
    table[:count] += 6 * ODD_DIRECTION
    return flagged(table, method).iloc[:count].mean()


def skewed_ratings(random):
    cuts = np.array([0.2, 0.7, 1.2, 1.7])
    latent = traits(random, 400, 1, 10, 0.8)
    return np.column_stack(
        [(sign * line[:, None] > cuts).sum(axis=1) * sign for line, sign in zip(latent.T, [1, -1] * 5, strict=True)]
    )


def counts_groups(random):
    count = random.integers(2, 6)
    return run(clumps(random, count), clusters="auto").values["clusters"] == count


def called_groups(table, method="pca"):
    return acpgui.analyse(frame(table).infer_objects(), method, clusters="auto").values["clusters_p"] < 0.05


def with_a_coin(random):
    return np.column_stack([random.normal(size=(150, 4)).astype(object), random.choice(["m", "f"], 150)])


def abundances(random, means):
    """Counts that vary far more than Poisson's."""
    return random.negative_binomial(2, 2 / (2 + means))


def closed(amounts):
    return 100 * amounts / amounts.sum(axis=1, keepdims=True)


def warned(table, words):
    return any(words in note for note in run(table).notes)


def mistyped(random):
    table = random.normal(50, 10, (50, 8))
    table[7, 2] *= 10
    return table


def blamed(table):
    return "the table holds errors" in said(run(table))


def intervals_hold_one(random):
    bounds = run(random.normal(size=(60, 8)), axes=5).tables["eigenvalue_intervals"]
    return ((bounds.iloc[:, 1] <= 1) & (bounds.iloc[:, 2] >= 1)).mean()


@dataclass(frozen=True)
class Trial:
    question: str
    outcome: Callable[[np.random.Generator], float]
    low: float  # the tests hold the mean of a few outcomes between these
    high: float
    quick: int = 12  # how many they run

    def rate(self, count, seed):
        return np.mean([self.outcome(np.random.default_rng([seed, number])) for number in range(count)])


def seldom(question, outcome, quick=12, high=0.25):
    return Trial(question, outcome, 0, high, quick)


def mostly(question, outcome, quick=12, low=0.8):
    return Trial(question, outcome, low, 1, quick)


TRIALS = {
    "Axes on noise": [
        seldom("PCA advises an axis, 100 × 20", lambda r: advised(r.normal(size=(100, 20))) > 0),
        seldom("The same with 30 % of gaps, 150 × 12", lambda r: advised(holed(r, r.normal(size=(150, 12)), 0.3)) > 0),
        seldom(
            "The same with weights, 300 × 10",
            lambda r: weighted(r, r.normal(size=(300, 10))).values["recommended_axes"] > 0,
        ),
        seldom(
            "The same for 6 unrelated parts closed to 100 %",
            lambda r: advised(100 * r.dirichlet([9, 6, 4, 4, 3, 2], 100)) > 0,
        ),
        seldom(
            "The same for 5 very unequal parts, 200 rows",
            lambda r: advised(100 * r.dirichlet([30, 8, 5, 3, 1], 200)) > 0,
        ),
        seldom(
            "Bartlett's test is significant, with weights",
            lambda r: weighted(r, r.normal(size=(300, 10))).values["bartlett_p"] < 0.05,
        ),
        seldom("MCA advises an axis, 200 × 10", lambda r: advised(worded(r.normal(size=(200, 10))), "mca") > 0),
        seldom(
            "FAMD advises an axis, 150 × 8", lambda r: mixed(r, r.normal(size=(150, 8))).values["recommended_axes"] > 0
        ),
        seldom("CA advises an axis, 30 × 12 counts", lambda r: advised(r.poisson(5, (30, 12)), "ca") > 0),
        seldom(
            "The same for overdispersed counts, 40 × 10",
            lambda r: advised(abundances(r, np.full((40, 10), 11)), "ca") > 0,
        ),
        seldom(
            "The same with unequal rows and columns",
            lambda r: advised(abundances(r, r.lognormal(1.5, 0.8, (40, 1)) * r.lognormal(1, 0.7, 10)), "ca") > 0,
        ),
        seldom(
            "The same for 5 lognormal parts closed to 100 %",
            lambda r: advised(closed(r.lognormal(0, 0.8, (60, 5)) * [9, 5, 3, 2, 1]), "ca") > 0,
        ),
        seldom("Kernel PCA advises an axis, 120 × 6", lambda r: advised(r.normal(size=(120, 6)), "kpca") > 0),
        seldom(
            "The same with 30 % of gaps, 100 × 8",
            lambda r: advised(holed(r, r.normal(size=(100, 8)), 0.3), "kpca") > 0,
        ),
        seldom(
            "`compare` prefers a curved method, 400 × 3",
            lambda r: "is worth it" in said(run(r.normal(size=(400, 3)), "compare")),
            quick=2,
        ),
    ],
    "Axes that are there": [
        mostly(
            "PCA advises 3 of 3, with weights",
            lambda r: weighted(r, traits(r, 500, shared=0.1)).values["recommended_axes"] == 3,
        ),
        mostly(
            "PCA advises and keeps 8 of 8",
            lambda r: (found := run(traits(r, 400, 8, shared=0.1))).axes >= found.values["recommended_axes"] == 8,
        ),
        mostly("MCA advises some, for 3 factors", lambda r: advised(worded(traits(r, 200)), "mca") > 0, low=0.9),
        mostly(
            "CA advises some, for a gradient in overdispersed counts",
            lambda r: advised(abundances(r, 20 * gradient(r, 30, 10)), "ca") > 0,
        ),
        mostly(
            "Kernel PCA advises some, for 3 factors with 30 % of gaps",
            lambda r: advised(holed(r, traits(r, 100), 0.3), "kpca") > 0,
            quick=5,
        ),
        mostly(
            "A gradient is called an arch, and 1 axis advised",
            lambda r: (
                "is an arch" in said(found := run(r.poisson(20 * gradient(r)), "ca"))
                and found.values["recommended_axes"] == 1
            ),
        ),
        seldom("Three groups are called an arch", lambda r: "arch" in said(run(clumps(r, 3))), high=0.1),
    ],
    "Factor analysis": [
        mostly("Finds 1 factor of 1", lambda r: run(traits(r, 300, 1, 10, 0.6), "efa").axes == 1, low=0.85),
        mostly("Finds 4 of 4 that correlate at 0.6", lambda r: run(traits(r, 300, 4, shared=0.6), "efa").axes == 4),
        mostly(
            "Finds 1 of 1, polychoric, on skewed ratings",
            lambda r: run(skewed_ratings(r), "efa", correlation="polychoric").axes == 1,
        ),
        seldom(
            "Rejects a true model at 5 %, with 10 % of gaps",
            lambda r: run(holed(r, traits(r, 300, 3, 5, 0.8), 0.1), "efa", axes=3).values["p_value"] < 0.05,
        ),
        seldom(
            "Says that a true model fits poorly, at 50 rows",
            lambda r: "poorly" in said(run(traits(r, 50), "efa", axes=3)),
            high=0.1,
        ),
        mostly(
            "Says so of 2 factors for 3, at 300 rows", lambda r: "poorly" in said(run(traits(r, 300), "efa", axes=2))
        ),
    ],
    "Inertia that 30 % of gaps add to axis 1": [
        *(
            Trial(title, lambda r, method=method: added_by_gaps(r, method), -0.015, 0.015)
            for title, method in (("PCA, 250 × 10", "pca"), ("Kernel PCA", "kpca"), ("Probabilistic PCA", "ppca"))
        ),
        Trial("PCA, 40 × 300", lambda r: added_by_gaps(r, "pca", 40, 300), -0.015, 0.015),
    ],
    "Rows flagged as outliers, against two 99 % limits": [
        seldom("Ordinary rows, 100 × 12", lambda r: flagged(traits(r, 100)).mean(), high=0.04),
        seldom("Ordinary lognormal rows, 200 × 12", lambda r: flagged(np.exp(traits(r, 200))).mean(), high=0.04),
        seldom("Ordinary 0/1 rows, 200 × 8", lambda r: flagged(1.0 * (r.random((200, 8)) < 0.1)).mean(), high=0.04),
        seldom("Ordinary new rows, after 30 fitted", lambda r: new_rows_flagged(r, "pca"), high=0.05),
        seldom("The same in kernel PCA, after 45", lambda r: new_rows_flagged(r, "kpca", 45), high=0.06, quick=6),
        mostly("Odd new rows", lambda r: new_rows_flagged(r, "pca", 40, shift=5), low=0.9),
        mostly("Ten like outliers among 100 rows", hidden_outliers_found),
        mostly("Twenty of them", lambda r: hidden_outliers_found(r, count=20)),
        mostly("Ten, in kernel PCA", lambda r: hidden_outliers_found(r, "kpca"), quick=4),
        mostly("Ten, in probabilistic PCA", lambda r: hidden_outliers_found(r, "ppca"), quick=4),
    ],
    "Errors in the table": [
        mostly("A cell typed 10 times too large is named, 50 × 8", lambda r: warned(mistyped(r), "typing error")),
        seldom("A normal cell is, 20 × 8", lambda r: warned(r.normal(size=(20, 8)), "typing error"), high=0.1),
        seldom("A lognormal cell is, 50 × 12", lambda r: warned(np.exp(traits(r, 50)), "typing error"), high=0.1),
        seldom("Poisson counts are said to hold errors, 200 × 8", lambda r: blamed(r.poisson(1, (200, 8)))),
        seldom("A normal table is, 8 × 4", lambda r: blamed(r.normal(size=(8, 4))), high=0.1),
    ],
    "Clusters and intervals": [
        mostly("2 to 5 groups, 7 deviations apart, are counted", counts_groups, quick=4, low=0.75),
        mostly("Three such groups are called natural", lambda r: called_groups(clumps(r, 3)), quick=3, low=0.9),
        seldom("One normal cloud is", lambda r: called_groups(traits(r, 160)), quick=6),
        seldom("One flat cloud is", lambda r: called_groups(r.random((160, 2))), quick=4),
        seldom("One lognormal cloud is", lambda r: called_groups(np.exp(traits(r, 160))), quick=4),
        seldom(
            "One normal cloud is, in kernel PCA",
            lambda r: called_groups(r.normal(size=(150, 3)) + r.normal(size=(150, 1)), "kpca"),
            quick=4,
        ),
        seldom(
            "Unrelated 0/1 variables are, 200 × 5", lambda r: called_groups(1.0 * (r.random((200, 5)) < 0.3)), quick=4
        ),
        seldom(
            "Noise beside a two-level variable is, in FAMD", lambda r: called_groups(with_a_coin(r), "famd"), quick=4
        ),
        seldom("Random answers are, in MCA", lambda r: called_groups(r.choice(list("abc"), (200, 4)), "mca"), quick=4),
        mostly("Three groups are, in kernel PCA", lambda r: called_groups(clumps(r, 3), "kpca"), quick=2),
        mostly(
            "Three groups are, in ratings", lambda r: called_groups(np.rint(clumps(r, 3) / 1.5).clip(-2, 2)), quick=2
        ),
        mostly("Bootstrap intervals of noise eigenvalues hold the truth", intervals_hold_one, quick=4, low=0.85),
    ],
}
