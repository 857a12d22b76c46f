"""Each method as the fastest Python peer does it. As a script: `python peers.py METHOD FILE.csv`.

A peer imports only what it needs, so that its script starts as soon as it can.
"""

import sys
import warnings

import numpy as np
import pandas as pd

GAMMA = 1 / 60


def standardised(table: pd.DataFrame) -> np.ndarray:
    from sklearn.preprocessing import StandardScaler

    return StandardScaler().fit_transform(table)


def pca(table: pd.DataFrame) -> np.ndarray:
    from sklearn.decomposition import PCA

    return PCA(5, random_state=0).fit_transform(standardised(table))


def landmarks(table: pd.DataFrame, gamma: float = GAMMA) -> np.ndarray:
    from sklearn.decomposition import PCA
    from sklearn.kernel_approximation import Nystroem

    features = Nystroem(n_components=1000, gamma=gamma, random_state=0).fit_transform(standardised(table))
    return PCA(5).fit_transform(features)


def log_likelihood(table: pd.DataFrame) -> float:
    from sklearn.decomposition import PCA

    scaled = standardised(table)
    model = PCA(5).fit(scaled)
    model.transform(scaled)
    return model.score(scaled) * len(table)


def common_variance(table: pd.DataFrame) -> float:
    """Parallel analysis is simulated as in psych, on 20 tables of noise."""
    from sklearn.decomposition import FactorAnalysis

    random, scaled = np.random.default_rng(0), standardised(table)
    chance = [np.linalg.eigvalsh(np.corrcoef(random.normal(size=table.shape[::-1]))) for _ in range(20)]
    count = np.argmin((np.linalg.eigvalsh(np.corrcoef(scaled.T)) > np.quantile(chance, 0.95, axis=0))[::-1])
    model = FactorAnalysis(int(count), rotation="varimax", random_state=0).fit(scaled)
    model.transform(scaled)
    return (model.components_**2).sum()


def first_eigenvalue(method: str, table: pd.DataFrame) -> float:
    import prince

    model = getattr(prince, method.upper())(n_components=5, random_state=0).fit(table)
    model.row_coordinates(table)
    return model.eigenvalues_[0]


def autoencoder_error(taught: np.ndarray, held: np.ndarray, seed: int = 0) -> float:
    from sklearn.neural_network import MLPRegressor

    layers = (32, 16, 2, 16, 32)
    model = MLPRegressor(hidden_layer_sizes=layers, activation="tanh", early_stopping=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):
        return ((model.fit(taught, taught).predict(held) - held) ** 2).mean()


def forward_selection(table: pd.DataFrame) -> list[str]:
    """Of the last column. It solves each candidate's normal equations from the rows, which is faster than `lstsq`."""
    from scipy.special import stdtr

    lines, chosen = np.vstack([table.to_numpy().T, np.ones(len(table))]), [-1]
    target = lines[-2]
    while candidates := set(range(len(lines) - 2)).difference(chosen):
        tests = {}
        for candidate in candidates:
            design = lines[[*chosen, candidate]]
            inverse = np.linalg.inv(design @ design.T)
            slopes = inverse @ (design @ target)
            variance = ((target - slopes @ design) ** 2).sum() / (len(target) - len(design))
            tests[candidate] = abs(slopes[-1]) / np.sqrt(variance * inverse[-1, -1])
        best = max(tests, key=tests.__getitem__)
        if 2 * stdtr(len(target) - len(chosen) - 1, -tests[best]) >= 0.05:
            break
        chosen.append(best)
    return list(table.columns[chosen[1:]])


def from_file(method: str, path: str) -> float:
    """One number by which to check the answer."""
    table = pd.read_csv(path).drop(columns="name", errors="ignore")
    numbers = table.select_dtypes("number")
    match method:
        case "pca" | "kpca":
            return (pca if method == "pca" else landmarks)(numbers)[:, 0].var()
        case "efa":
            return common_variance(numbers)
        case "ppca":
            return log_likelihood(numbers)
        case "autoencoder":
            return autoencoder_error(scaled := standardised(numbers), scaled)
        case "stepwise":
            return len(forward_selection(numbers))
    return first_eigenvalue(method, table)


if __name__ == "__main__":
    print(from_file(*sys.argv[1:]))
