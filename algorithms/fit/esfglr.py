from __future__ import annotations

from ... import core
from .. import parameters as p
from ..job import Job
from ..modelling import ModelAlgorithm
from ..parameters import Parameter
from . import kernel_parameters


class GLR(ModelAlgorithm):
    """GWR with map patterns (Moran's eigenvectors) among its predictors: global-local regression.

    Use it where GWR's residuals still cluster. Starting from GWR, it adds the eigenvector that
    helps most until none does. It needs more stations than GWR, and with few it seldom maps better.
    With a date field it is fitted per period.

    The stations come out as from GWR. The report maps the chosen eigenvectors, and sets OLS, ESF,
    GWR and GLR side by side with their residuals' Moran's I. Given rasters of the predictors, it
    draws a map and a raster of each coefficient.
    """

    title = "Global-local regression (ESF-GLR)"
    figures = kernel_parameters.KERNEL_FIGURES

    def method_parameters(self) -> list[Parameter]:
        hint = "aic, the published rule, adds too many where stations are few."
        return [
            *kernel_parameters.declare(kernel_parameters.bandwidth(), without_map="cv"),
            *p.advanced(p.choice("SELECTION", "Add eigenvectors by", ("aicc", "aic"), hint=hint)),
            *kernel_parameters.radius(),
        ]

    def method(self, job: Job) -> core.models.Model:
        return core.regressors.GLR(
            **kernel_parameters.settings(job, without_map="cv"),
            selection=job.choice("SELECTION"),
            radius=job.number("RADIUS"),
        )
