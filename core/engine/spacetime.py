"""The joint search for a bandwidth and for the speed that turns time into distance."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..parallel import map_tasks
from .minimising import Ladder, minimise, vertex
from .regression import LocalRegression
from .search import BRACKET, Curve, Search

_SPEED_RATIO = 3.2
_SCAN_ROWS = 250
_PAIRS = 6e6
_PROFILE_ROWS = {"buffered": 1_000}


def space_time(space: Floats, time: Floats, speed: float) -> Floats:
    """Coordinates in which d² = ds² + (speed · dt)²."""
    return np.column_stack([space, time * speed])


@dataclass(frozen=True)
class SpeedChoice:
    speed: float
    profile: Curve
    """The lowest score at each speed tried."""
    nearby: Floats
    """Bandwidths around the best at this speed."""
    affordable: float
    """How many rows a last look at those can afford."""


@dataclass(eq=False)
class SpeedSearch:
    """Profiles the criterion over speeds, each at its best bandwidth unless that is given."""

    in_space: LocalRegression
    """The rows, placed in space alone."""
    time: Floats
    criterion: str
    buffer: float
    bandwidth: float | None

    def run(self) -> SpeedChoice:
        ladder = self._ladder()
        first = self._search(ladder.rungs[0])
        rows = first.scan_sample(_SCAN_ROWS)
        scans = map_tasks(lambda speed: self._scan(speed, rows), list(ladder.rungs))
        widths, rough = np.transpose(scans)
        best = int(rough.argmin())
        affordable = self._search(ladder.rungs[best]).affordable(widths[best])
        rows = first.sample(min(affordable, _PROFILE_ROWS.get(self.criterion, 6_000)))
        found = {ladder.rungs[best]: widths[best]}

        def bracket(speed: float) -> Floats:
            nearest = min(found, key=lambda known: abs(np.log(known / speed)))
            if self.in_space.kernel.adaptive:
                return found[nearest] * BRACKET
            # A fixed bandwidth grows with the speed, as the scan saw.
            trend = np.interp(np.log([speed, nearest]), np.log(ladder.rungs), np.log(widths))
            return np.asarray(found[nearest] * np.exp(trend[0] - trend[1]) * BRACKET)

        def measure(speeds: Floats) -> Floats:
            lowest = map_tasks(lambda speed: self._look(speed, bracket(speed), rows), list(speeds))
            found.update(zip(speeds, (width for width, _ in lowest)))
            return np.array([[score for _, score in lowest]])

        start = ladder.allowed(ladder.rungs[best] * np.array([0.55, 1.0, 1.8]))
        speeds, scores = minimise(measure, ladder, start, 3, max(len(self.time) / 10_000, 0.1))
        speed = float(speeds[scores.argmin()])
        return SpeedChoice(speed, Curve(speeds, scores[0], len(rows)), bracket(speed), affordable)

    def _look(self, speed: float, start: Floats, rows: Integers) -> tuple[float, float]:
        """The best bandwidth at a speed, near `start`, and its score."""
        if self.bandwidth is not None:
            return self._scan(speed, rows)
        search = self._search(speed)
        curve = search.refine(search.ladder.allowed(start), rows, rounds=0)
        return vertex(curve.bandwidths, curve.scores)

    def _scan(self, speed: float, rows: Integers) -> tuple[float, float]:
        search = self._search(speed)
        if self.bandwidth is not None:
            return self.bandwidth, search.scores(np.array([self.bandwidth]), rows)[0]
        scan = search.scan(rows, every=2)
        return vertex(scan.bandwidths, scan.scores)

    def _search(self, speed: float) -> Search:
        regression = self.in_space.moved(space_time(self.in_space.coords, self.time, speed))
        return Search(regression, self.criterion, self.buffer, _PAIRS)

    def _ladder(self) -> Ladder:
        """From all dates being nearer than a few stations, to all stations nearer than a date."""
        spacing, dates = self.in_space.sites.spacing, np.unique(self.time)
        slowest = spacing[min(4, len(spacing) - 1)] / (dates[-1] - dates[0])
        return Ladder.between(slowest, 8 * spacing[-1] / np.diff(dates).min(), _SPEED_RATIO)
