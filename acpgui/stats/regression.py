"""Stepwise least squares. Each step sweeps one variable in or out of a cross-product (Goodnight, 1979)."""

from dataclasses import dataclass, field

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.significance import student_p

_COLLINEAR = 1e-10  # the share of a candidate's variance that the model leaves unexplained
_EXACT = 1e-14  # the same, for the target


@dataclass(frozen=True)
class Rules:
    direction: str
    enter: float
    remove: float


@dataclass(frozen=True)
class Move:
    variable: int
    entered: bool
    p_value: float
    r2: float
    size: int  # of the model after it


@dataclass(eq=False)
class Selection:
    """A regression of the last variable on some of the others, from the covariances of `size` individuals."""

    covariances: Floats
    size: float
    chosen: list[int] = field(default_factory=list)
    steps: list[Move] = field(default_factory=list)
    collinear: set[int] = field(default_factory=set)
    cycled: bool = False

    def __post_init__(self) -> None:
        self._swept, self._variances = self.covariances.copy(), np.maximum(np.diag(self.covariances), 1e-300)
        self.starting_r2 = 0.0

    @property
    def r2(self) -> float:
        return float(np.clip(1 - self._swept[-1, -1] / self._variances[-1], 0, 1))

    @property
    def freedom(self) -> float:
        return self.size - len(self.chosen) - 1

    @property
    def slopes(self) -> Floats:
        return np.linalg.solve(self.covariances[np.ix_(self.chosen, self.chosen)], self.covariances[self.chosen, -1])

    def run(self, rules: Rules, tick: Tick = no_tick) -> "Selection":
        if rules.direction == "backward":
            for variable in range(len(self._swept) - 1):
                tick(0)
                if self._is_free(variable) and self.freedom >= 2:
                    self._sweep(variable)
            self.starting_r2 = self.r2
        met = {frozenset(self.chosen)}
        while True:
            tick(0)
            entered = rules.direction != "backward" and self._enter(rules.enter)
            while rules.direction != "forward" and self._remove(rules.remove):
                tick(0)
            self.cycled = entered and frozenset(self.chosen) in met
            if self.cycled or not entered:
                return self
            met.add(frozenset(self.chosen))

    def _is_free(self, variable: int) -> bool:
        free = self._swept[variable, variable] > _COLLINEAR * max(self._variances[variable], 1e-12)
        (self.collinear.discard if free else self.collinear.add)(variable)
        return bool(free)

    def _residual(self, gain: float = 0) -> float:
        return max(self._swept[-1, -1] - gain, _EXACT * self._variances[-1])

    def _enter(self, threshold: float) -> bool:
        inside = set(self.chosen)
        candidates = [at for at in range(len(self._swept) - 1) if at not in inside and self._is_free(at)]
        if not candidates or self.freedom < 2 or self.r2 > 1 - 100 * _EXACT:
            return False
        gains = self._swept[candidates, -1] ** 2 / np.diag(self._swept)[candidates]
        best = int(np.argmax(gains >= gains.max() * (1 - 1e-10)))  # of twins, the first
        p_value = self._test(gains[best], self._residual(gains[best]), self.freedom - 1)
        return p_value < threshold and self._take(candidates[best], p_value)

    def _remove(self, threshold: float) -> bool:
        if not self.chosen:
            return False
        losses = self._swept[self.chosen, -1] ** 2 / -np.diag(self._swept)[self.chosen]
        p_value = self._test(losses.min(), self._residual(), self.freedom)
        return p_value > threshold and self._take(self.chosen[int(losses.argmin())], p_value)

    @staticmethod
    def _test(explained: float, residual: float, freedom: float) -> float:
        return float(student_p(np.sqrt(max(explained, 0) * freedom / residual), freedom))

    def _take(self, variable: int, p_value: float) -> bool:
        self._sweep(variable)
        self.steps.append(Move(variable, variable in self.chosen, p_value, self.r2, len(self.chosen)))
        return True

    def _sweep(self, variable: int) -> None:
        leaving, pivot, line = variable in self.chosen, self._swept[variable, variable], self._swept[variable].copy()
        self._swept -= np.outer(line, line / pivot)
        self._swept[variable] = self._swept[:, variable] = (-line if leaving else line) / pivot
        self._swept[variable, variable] = -1 / pivot
        self.chosen.remove(variable) if leaving else self.chosen.append(variable)


def covariances_of(moments: Floats) -> tuple[Floats, Floats]:
    """The means and the covariances, from the weighted cross-product of rows that start with a 1."""
    means = moments[0, 1:] / moments[0, 0]
    return means, moments[1:, 1:] / moments[0, 0] - np.outer(means, means)


def cross_validated_r2(folds: Floats, size: float, rules: Rules, tick: Tick = no_tick) -> float:
    """From each fold's cross-product, as above. The whole selection is run again without each fold."""
    whole, errors = folds.sum(axis=0), 0.0
    for fold in folds:
        means, covariances = covariances_of(whole - fold)
        if covariances[-1, -1] <= 1e-12:
            return np.nan
        found = Selection(covariances, size * (1 - fold[0, 0] / whole[0, 0])).run(rules, tick)
        residual = np.zeros(len(fold))
        residual[1:][found.chosen], residual[-1] = -found.slopes, 1
        residual[0] = -residual[1:] @ means
        errors += residual @ fold @ residual
    return float(1 - errors / (whole[0, 0] * covariances_of(whole)[1][-1, -1]))
