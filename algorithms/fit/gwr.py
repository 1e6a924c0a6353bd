from __future__ import annotations

from ... import core
from ..job import Job
from ..modelling import ModelAlgorithm
from ..parameters import Parameter
from . import kernel_parameters


class GWR(ModelAlgorithm):
    """A regression fitted anew at every place, to show where each predictor matters and how much.

    Nearby stations weigh most. With a date field it is fitted per period. It needs some tens of
    stations, and predictors that are not strongly correlated: screen them with VIF or PCA. If
    effects vary at different scales, use MGWR; if periods have few stations, GTWR; if you only
    want the most accurate map, Map.

    The stations come out with fitted values, residuals, each coefficient with its standard error,
    t and significance, local R², influence and local collinearity. Given rasters of the
    predictors, it draws a map and a raster of each coefficient.
    """

    title = "Geographically weighted regression (GWR)"
    figures = kernel_parameters.KERNEL_FIGURES

    def method_parameters(self) -> list[Parameter]:
        return kernel_parameters.declare(kernel_parameters.bandwidth())

    def method(self, job: Job) -> core.models.Model:
        return core.regressors.GWR(**kernel_parameters.settings(job))
