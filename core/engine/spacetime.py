"""The joint search for a bandwidth and for the speed that turns time into distance."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from .minimising import Ladder, minimise, vertex
from .regression import LocalRegression
from .search import BRACKET, Curve, Search

_SPEED_RATIO = 3.2
_SCAN_ROWS = 250
_PAIRS = 6e6


def space_time(space: Floats, time: Floats, speed: float) -> Floats:
    """Coordinates in which d² = ds² + (speed · dt)²."""
    return np.column_stack([space, time * speed])


@dataclass(eq=False)
class SpeedSearch:
    """Profiles the criterion over speeds, each at its best bandwidth unless that is given."""

    in_space: LocalRegression
    """The rows, placed in space alone."""
    time: Floats
    criterion: str
    buffer: float
    bandwidth: float | None

    def run(self) -> tuple[float, Curve, Floats]:
        """The best speed, the profile by speed, and bandwidths near the best at that speed."""
        ladder = self._ladder()
        first = self._search(ladder.rungs[0])
        rows = first.scan_sample(_SCAN_ROWS)
        widths, rough = np.transpose([self._scan(speed, rows) for speed in ladder.rungs])
        best = int(rough.argmin())
        rows = first.sample(self._search(ladder.rungs[best]).affordable(widths[best]))
        found = {ladder.rungs[best]: widths[best]}

        def bracket(speed: float) -> Floats:
            nearest = min(found, key=lambda known: abs(np.log(known / speed)))
            guess = found[nearest]
            if not self.in_space.kernel.adaptive:
                # A fixed bandwidth grows with the speed, as the scan saw.
                trend = np.interp(np.log([speed, nearest]), np.log(ladder.rungs), np.log(widths))
                guess *= np.exp(trend[0] - trend[1])
            return guess * BRACKET

        def profile(speed: float) -> float:
            search = self._search(speed)
            if self.bandwidth is not None:
                return float(search.scores(np.array([self.bandwidth]), rows)[0])
            curve = search.refine(search.ladder.allowed(bracket(speed)), rows, rounds=0)
            found[speed], lowest = vertex(curve.bandwidths, curve.scores)
            return lowest

        def measure(speeds: Floats) -> Floats:
            return np.array([[profile(speed) for speed in speeds]])

        speeds, scores = minimise(measure, ladder, ladder.rungs[best : best + 1], 2, enough=0.3)
        speed = float(speeds[scores.argmin()])
        return speed, Curve(speeds, scores[0], len(rows)), bracket(speed)

    def _scan(self, speed: float, rows: Integers) -> tuple[float, float]:
        search = self._search(speed)
        if self.bandwidth is not None:
            return self.bandwidth, search.scores(np.array([self.bandwidth]), rows)[0]
        scan = search.scan(rows)
        return vertex(scan.bandwidths, scan.scores)

    def _search(self, speed: float) -> Search:
        regression = self.in_space.moved(space_time(self.in_space.coords, self.time, speed))
        return Search(regression, self.criterion, self.buffer, _PAIRS)

    def _ladder(self) -> Ladder:
        """From all dates being nearer than a few stations, to all stations nearer than a date."""
        spacing, dates = self.in_space.sites.spacing, np.unique(self.time)
        slowest = spacing[min(4, len(spacing) - 1)] / (dates[-1] - dates[0])
        return Ladder.between(slowest, 8 * spacing[-1] / np.diff(dates).min(), _SPEED_RATIO)
