"""The settings and limits that all kernel-weighted regressions share."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..engine import CRITERIA, KERNELS, Kernel, criteria
from ..errors import AirshedError, check_choice
from ..models import Model
from ..observations import Observations
from .design import Design

MAX_PREDICTORS = 60
MAX_MOMENTS = 150_000_000
"""Rows × (predictors + 2)(predictors + 3)/2: a million rows of 14 predictors."""

GLOBAL_NOTE = "No bandwidth gives a sound local fit on these rows, so one equation serves all."


@dataclass(eq=False)
class Weighted(Model):
    """A regression whose coefficients vary, because each place weighs the rows in its own way."""

    kernel: str = "bisquare"
    adaptive: bool = True

    def _check(self, criterion: str, *bandwidths: float | None) -> None:
        check_choice("The kernel", self.kernel, KERNELS)
        check_choice("The criterion", criterion, CRITERIA)
        for bandwidth in bandwidths:
            if bandwidth is None:
                continue
            if self.adaptive and not 2 <= bandwidth < np.inf:
                raise AirshedError(
                    f"An adaptive bandwidth counts neighbours, 2 or more; it is {bandwidth:g}."
                )
            if not 0 < bandwidth < np.inf:
                raise AirshedError(f"The bandwidth must be positive; it is {bandwidth:g}.")

    def _usable(self, observations: Observations) -> Design:
        design = Design.of(observations)
        rows, count = len(observations), len(design.names)
        if count > MAX_PREDICTORS or rows * (count + 2) * (count + 3) // 2 > MAX_MOMENTS:
            raise AirshedError(
                f"{rows:,} rows of {count} predictors is too much for a local regression, which "
                f"takes {MAX_PREDICTORS} predictors at most, and 14 at a million rows. Screen the "
                "predictors with VIF or PCA, or average to longer periods."
            )
        return design

    def _kernel(self) -> Kernel:
        return Kernel(self.kernel, self.adaptive)

    def _typed(self, bandwidth: float, sites: int) -> tuple[float, list[str]]:
        """A bandwidth that the user set, as it can be used, and a note if that differs."""
        if not self.adaptive:
            return float(bandwidth), []
        note = "The bandwidth is more neighbours than there are, so all of them were used."
        return float(min(int(bandwidth), sites)), [note] * (int(bandwidth) > sites)


def buffer_for(criterion: str, observations: Observations) -> float:
    """The radius that the criterion leaves out around a station."""
    return criteria.matched_buffer(observations) if criterion == "buffered" else 0.0


def station_coords(observations: Observations) -> Floats:
    """For each row, one place for its whole station, even if that has been moved."""
    order = np.lexsort([*observations.coords.T, observations.station])
    stations = observations.station[order]
    return observations.coords[order[np.searchsorted(stations, observations.station)]]
