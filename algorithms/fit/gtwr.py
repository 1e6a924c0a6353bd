from __future__ import annotations

from ... import core
from ..job import Job
from ..modelling import ModelAlgorithm
from ..parameters import Parameter
from . import kernel_parameters


class GTWR(ModelAlgorithm):
    """A regression fitted anew at every place and date, from the rows near it in space and time.

    It suits networks with few stations and many dates, and can map a date that has no
    measurements. The bandwidth and the rate of exchange between time and distance are searched for
    together. With one date it is GWR. Its in-sample R² leans on each station's own other dates,
    so judge it by the held-out error.

    The stations come out as from GWR. The report plots each coefficient through time. Given rasters
    of the predictors, it draws a map and coefficient rasters, with a band for each period.
    """

    title = "Geographically and temporally weighted regression (GTWR)"
    figures = kernel_parameters.KERNEL_FIGURES | {"RATIO": "Kilometres per period"}
    has_time = True

    def method_parameters(self) -> list[Parameter]:
        bandwidth = kernel_parameters.bandwidth("Rows (station-dates) if adaptive, else metres.")
        return [*kernel_parameters.declare(bandwidth), *kernel_parameters.ratio()]

    def method(self, job: Job) -> core.models.Model:
        return core.regressors.GTWR(**kernel_parameters.settings(job), ratio=job.number("RATIO"))
