"""Finds room for labels. Arrays in, arrays out; the same input always gives the same places."""

import math
from dataclasses import dataclass

import numpy as np

from acpgui.stats.arrays import Floats, Integers, Mask

LEADER_FROM = 5.0  # a label further than this from its marker gets a leader line

_ANGLES = np.arange(24) * np.pi / 12
_RINGS = np.array([0.0, 3.0, 9.0, 16.0, 26.0, 38.0, 52.0, 70.0])
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_RINGS), 1))
_DISTANCES = np.repeat(_RINGS, len(_ANGLES))
# Which point of a label's border faces its marker, from its centre, in half sizes.
_FACING = _DIRECTIONS / np.abs(_DIRECTIONS).max(axis=1, keepdims=True)
_ALONG_LEADER = np.linspace(0.15, 0.95, 6)
_COVERING = 500.0
_UNPLACED = 2000.0
_MOST_RETRIED = 80
_RETRIES = 8
_EFFORT = 2500  # leader lines tried; counted rather than timed, so that the outcome never varies


class Obstacles:
    """What is drawn in a frame, on a grid of one drawing unit: what labels must avoid, and lines they would rather."""

    def __init__(self, width: float, height: float) -> None:
        self.solid = np.zeros((int(height) + 1, int(width) + 1), dtype=bool)
        self.faint = np.zeros_like(self.solid)
        self.dense = False  # there are so many points that a label may as well lie over them

    def add_markers(self, centres: Floats, radius: float, solid: bool = True) -> None:
        grid = self.solid if solid else self.faint
        height, width = grid.shape
        x, y = centres.round().astype(np.intp).T
        reach = np.arange(-int(radius + 0.5), int(radius + 0.5) + 1)
        if len(centres) * len(reach) ** 2 > 4 * grid.size:
            reach = np.arange(1)  # a dense cloud covers the ground without its markers' size
        kept = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        rows, columns = np.clip(y[kept, None] + reach, 0, height - 1), np.clip(x[kept, None] + reach, 0, width - 1)
        grid[rows[:, :, None], columns[:, None, :]] = True

    def add_segments(self, starts: Floats, ends: Floats, solid: bool) -> None:
        longest = np.abs(ends - starts).max(initial=0)
        steps = np.linspace(0, 1, int(min(longest, 2_000_000 / max(len(starts), 1))) + 2)[:, None, None]
        self.add_markers(np.clip((starts + steps * (ends - starts)).reshape(-1, 2), -1e6, 1e6), 0, solid)


@dataclass(frozen=True, eq=False)
class Wishes:
    """n labels, the most telling first."""

    anchors: Floats  # (n, 2)
    sizes: Floats  # (n, 2)
    gaps: Floats  # (n,) the radius of each marker, with some air
    headings: Floats  # (n, 2) the side each label prefers; longer for a stronger wish
    may_cover: Mask  # (n,) better over points and arrows than absent
    pinned: Floats  # (n, 2) the offset of a label's centre that the user chose, or NaN


def place(wishes: Wishes, obstacles: Obstacles) -> tuple[Floats, Mask]:
    """Each label's (left, top, right, bottom), NaN if it found no room, and whether it lies over something."""
    count = len(wishes.anchors)
    if not count:
        return np.empty((0, 4)), np.empty(0, dtype=bool)
    options = _Options(wishes, obstacles)
    pinned = ~np.isnan(wishes.pinned[:, 0])
    order = np.argsort(~pinned, kind="stable")
    best = latest = options.greedy(order)
    # Those that fared worst choose first next time. No outcome may drop a label for a less telling one.
    grievance = np.zeros(count)
    for _ in range(_RETRIES if count <= _MOST_RETRIED and not obstacles.dense else 0):
        regret = options.costs_of(latest) - options.costs.min(axis=1).clip(max=_UNPLACED)
        if regret.max() < 8 or options.leaders_tried > _EFFORT:
            break
        grievance += regret
        latest = options.greedy(np.lexsort((-grievance, ~pinned)))
        best = min(best, latest, key=lambda choices: ((choices < 0).tolist(), options.costs_of(choices).sum()))
    everyone = np.arange(count)
    return np.where(best[:, None] >= 0, options.boxes[everyone, best], np.nan), options.covers[everyone, best]


def leader(anchor: Floats, box: Floats, gap: float) -> tuple[Floats, Floats] | None:
    """The line from a marker's edge to the nearest point of its label, if the label is far enough to need one."""
    end = np.minimum(np.maximum(anchor, box[:2]), box[2:])
    length = math.dist(anchor, end)
    return (anchor + (end - anchor) * (gap - 1) / length, end) if length > gap + LEADER_FROM else None


class _Options:
    """Every place each label could take, with its cost before other labels are considered."""

    def __init__(self, wishes: Wishes, obstacles: Obstacles) -> None:
        self.wishes, self.solid, self.shape = wishes, obstacles.solid, obstacles.solid.shape
        self.dense, self.leaders_tried = obstacles.dense, 0
        limits = np.array(self.shape[::-1]) - 1
        anchors, halves = wishes.anchors[:, None], wishes.sizes[:, None] / 2
        reach = (wishes.gaps[:, None] + _DISTANCES)[:, :, None] * _DIRECTIONS
        centres = anchors + reach + halves * _FACING
        pinned = ~np.isnan(wishes.pinned[:, 0])
        centres[pinned, 0] = np.clip(
            (anchors + wishes.pinned[:, None])[pinned], halves[pinned], limits - halves[pinned]
        )[:, 0]
        self.boxes = np.concatenate([centres - halves, centres + halves], axis=2)
        inside = (self.boxes[..., :2] >= -1e-9).all(axis=2) & (self.boxes[..., 2:] <= limits + 1e-9).all(axis=2)
        cells = np.concatenate([np.floor(self.boxes[..., :2]), np.ceil(self.boxes[..., 2:])], axis=2)
        self.cells = np.clip(cells, 0, np.tile(limits, 2)).astype(np.intp)

        solid, faint = _summed(obstacles.solid), _summed(obstacles.faint)
        covered, crossed = _within(solid, self.cells), _within(faint, self.cells)
        # A label that touches another marker could be read as that one's.
        around = _within(solid, np.clip(self.cells + np.array([-3, -3, 3, 3]), 0, np.tile(limits, 2)))
        crowding = np.minimum(around - around[:, : len(_ANGLES)].min(axis=1, keepdims=True).clip(max=14), 24).clip(
            min=0
        )
        starts = anchors + (wishes.gaps[:, None, None] + 2) * _DIRECTIONS
        track = starts[:, :, None] + _ALONG_LEADER[:, None] * (anchors + reach - starts)[:, :, None]
        x, y = np.moveaxis(np.clip(track, 0, limits).astype(np.intp), 3, 0)
        far = _DISTANCES > LEADER_FROM
        self.costs = (
            _DISTANCES * 0.8
            + 5 * far
            - wishes.headings @ _DIRECTIONS.T
            + 0.45 * crowding
            + np.minimum(0.3 * crossed, 9)
            + 7 * far * obstacles.solid[y, x].sum(axis=2)
            + np.where(covered > 0, 6 if obstacles.dense else _COVERING + np.minimum(covered, 300) * 0.3, 0)
        )
        self.costs[~inside | ((covered > 0) & ~wishes.may_cover[:, None])] = np.inf
        self.costs[far & obstacles.solid[y, x][..., 1:].any(axis=2) & (not obstacles.dense)] = np.inf
        self.costs[pinned & inside[:, 0], 0] = -100
        self.covers = (covered + crossed > 0) | obstacles.dense
        ranking = np.argsort(self.costs, axis=1, kind="stable")
        possible = np.isfinite(self.costs).sum(axis=1)
        self.rankings = [ranking[label, :size].tolist() for label, size in enumerate(possible)]

    def costs_of(self, choices: Integers) -> Floats:
        return np.where(choices >= 0, self.costs[np.arange(len(choices)), choices], _UNPLACED)

    def greedy(self, order: Integers) -> Integers:
        """Each label in turn takes its cheapest place that is clear of earlier labels and leaders."""
        taken = np.zeros((self.shape[0] + 1, self.shape[1] + 1), dtype=bool)
        choices = np.full(len(order), -1)
        for label in order.tolist():
            anchor, gap, cells = self.wishes.anchors[label], self.wishes.gaps[label], self.cells[label].tolist()
            for option in self.rankings[label]:
                left, top, right, bottom = cells[option]
                if taken[(top + bottom) // 2, (left + right) // 2] or taken[top:bottom, left:right].any():
                    continue
                chosen_by_user = self.costs[label, option] == -100
                line = (
                    leader(anchor, self.boxes[label, option], gap)
                    if option >= 2 * len(_ANGLES) or chosen_by_user
                    else None
                )
                if line is not None:
                    start, end = line
                    self.leaders_tried += 1
                    steps = np.arange(0, 1, 1 / np.abs(end - start).max())[:, None]
                    x, y = (start + steps * (end - start)).astype(np.intp).T
                    # A leader that runs through another marker could be read as that one's.
                    blocked = taken[y[1:], x[1:]].any() or (not self.dense and self.solid[y[4:], x[4:]].any())
                    if blocked and not chosen_by_user:
                        continue
                    taken[y, x] = taken[y, x + 1] = True
                taken[top:bottom, left:right], choices[label] = True, option
                break
        return choices


def _summed(grid: Mask) -> Integers:
    table = np.zeros((grid.shape[0] + 1, grid.shape[1] + 1), dtype=np.int32)
    np.cumsum(np.cumsum(grid, axis=1, dtype=np.int32), axis=0, out=table[1:, 1:])
    return table


def _within(table: Integers, cells: Integers) -> Integers:
    left, top, right, bottom = np.moveaxis(cells, -1, 0)
    return np.asarray(table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left])
