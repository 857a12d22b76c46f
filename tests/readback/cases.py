"""The analyses that are read back: three for every method, and a few that reach the rarer figures."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from readback.doors import METHOD_OPTIONS

# Three factors, with loadings of both signs, in an order that no sorting keeps.
LOADINGS = {
    "va": (0.9, 0.4, 0.0),
    "vb": (0.0, 0.9, 0.1),
    "vc": (-0.9, 0.0, 0.2),
    "vd": (0.1, 0.0, 0.9),
    "ve": (0.3, -0.8, 0.0),
    "vf": (0.8, 0.0, 0.1),
    "vg": (0.0, 0.3, -0.8),
    "vh": (0.1, 0.8, 0.3),
    "vi": (0.7, -0.1, 0.6),
}
LEVELS = {"soil": ("sand", "clay", "peat"), "zone": ("west", "east", "north"), "crop": ("rye", "oat", "hop")}


def mixed_table(rows=36):
    """Whole positive numbers and categories, which suit every method. One row is an outlier."""
    random = np.random.default_rng(1)
    factors = random.normal(size=(rows, 3))
    factors[:, 1] += 0.5 * factors[:, 0]
    values = factors @ np.array(list(LOADINGS.values())).T + 0.4 * random.normal(size=(rows, len(LOADINGS)))
    values[20, [2, 5]] += 3.5
    names = pd.Index([f"r{number}" for number in random.permutation(rows)], name="name")
    table = pd.DataFrame((10 * (values - values.min())).round() + 1, index=names, columns=list(LOADINGS))
    for factor, (column, levels) in zip(factors.T, LEVELS.items(), strict=True):
        table[column] = np.array(levels)[np.digitize(factor + 0.5 * random.normal(size=rows), [-0.5, 0.5])]
    return table


def gappy_table():
    """Longer than a report's tables, with gaps and a column of weights."""
    table = mixed_table(70)
    table.iloc[[4, 30], 1] = table.iloc[11, 3] = np.nan
    return table.assign(mass=np.random.default_rng(2).integers(1, 5, len(table)))


def spectra():
    """Columns named by their wavelengths, and so many that the heat map is a picture."""
    random = np.random.default_rng(3)
    wavelengths = np.arange(400, 720, 5)
    peaks = np.exp(-(((wavelengths - np.array([[450], [540], [660]])) / 50) ** 2))
    values = random.normal(size=(20, 3)) @ peaks + 0.1 * random.normal(size=(20, len(wavelengths)))
    names = pd.Index([f"r{number}" for number in range(20)], name="name")
    return pd.DataFrame(values.round(4), index=names, columns=[f"w{length}" for length in wavelengths])


@dataclass(frozen=True, eq=False)
class Case:
    method: str
    name: str
    options: dict = field(default_factory=dict)  # of the analysis, as `acpgui.analyse` takes them
    style: dict = field(default_factory=dict)  # of the figures, as the command line names them
    plane: tuple[int, int] = (1, 2)  # for a result that has these axes
    data: Callable[[], pd.DataFrame] = mixed_table

    def __str__(self):
        return f"{self.method}-{self.name}"


def _taken(method, **options):
    """Those of the options that a method has, with a target if it needs one."""
    return {name: value for name, value in {"target": "va", **options}.items() if name in METHOD_OPTIONS[method]}


def _plain(method):
    return Case(method, "plain", _taken(method))


def _turned(method):
    """Every role of a row and of a column, on another plane, with a flipped axis."""
    roles = {"supplementary": ["vi", "crop"], "supplementary_rows": ["r3", "r19"], "excluded_rows": ["r5", "r30"]}
    options = _taken(method, axes=3, clusters=3) | roles | {"flip": [3]}
    return Case(method, "turned", options, {"colour": "crop", "outline": "hull"}, plane=(3, 1))


def _shaded(method):
    """Numbers set the colours and the sizes."""
    style = {"colour": "vb", "marker_size": "vd", "marker_shape": "zone", "variable_colour": "cos2"}
    return Case(method, "shaded", _taken(method, axes=3) | {"supplementary_rows": ["r7"]}, style, plane=(2, 3))


PLAIN = [_plain(method) for method in METHOD_OPTIONS]
TURNED = [_turned(method) for method in METHOD_OPTIONS]
SHADED = [_shaded(method) for method in METHOD_OPTIONS]
GAPPY = Case("pca", "gappy", {"weights": "mass", "missing": "drop"}, {"colour": "soil"}, data=gappy_table)
CLUSTERED = Case("pca", "clustered", {"clusters": 4}, {"outline": "ellipse", "variable_colour": "contribution"})
RARE = [
    GAPPY,
    CLUSTERED,
    Case("pca", "covariance", {"covariance": True, "axes": 2, "flip": [1]}, {"colour": "contribution"}, plane=(2, 1)),
    Case("pca", "varimax", {"rotation": "varimax", "axes": 3, "flip": [2]}),
    Case("pca", "one-axis", {"axes": 1}, {"colour": "cos2"}),
    Case("efa", "one-factor", {"axes": 1}),
    Case("ca", "measured", {"supplementary": ["vh", "vi"], "supplementary_as": "measurements", "flip": [2]}),
    Case("pca", "estimated", {"supplementary": ["mass"]}, data=gappy_table),
    Case("pca", "spectra", data=spectra),
]
