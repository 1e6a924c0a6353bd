from __future__ import annotations

from ... import core
from ..job import Job
from ..modelling import ModelAlgorithm
from ..parameters import Parameter
from . import kernel_parameters


class TWR(ModelAlgorithm):
    """One regression equation for the whole area, which changes smoothly from date to date.

    It suits a single city, where effects change with the season more than with the place. Over a
    region, use GTWR. It needs a date field.

    The stations come out as from GWR. The report plots each coefficient through time. Given rasters
    of the predictors, it draws a map with a band for each period.
    """

    title = "Temporally weighted regression (TWR)"
    figures = kernel_parameters.KERNEL_FIGURES
    has_time = True

    def method_parameters(self) -> list[Parameter]:
        hint = "Distinct dates if adaptive, else periods (days, months)."
        return kernel_parameters.declare(kernel_parameters.bandwidth(hint))

    def method(self, job: Job) -> core.models.Model:
        return core.regressors.TWR(**kernel_parameters.settings(job))
