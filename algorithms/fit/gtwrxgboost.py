from __future__ import annotations

from ... import core
from .. import parameters as p
from ..job import Job
from ..modelling import FIT_FIGURES, ModelAlgorithm
from . import kernel_parameters
from .tree_parameters import human_predictors, tree_model, tree_parameters


class GTWRXGBoost(ModelAlgorithm):
    """GTWR on the natural predictors, then XGBoost on its prediction and the human ones.

    The natural predictors are screened by Spearman's correlation and by VIF; those that VIF rejects
    go to the second stage too. A training row's GTWR value is predicted without its own station, as
    an empty cell's is. The report ranks the predictors by importance, by season and by group.

    Its in-sample R² says little: judge it by the held-out error. Needs xgboost, or scikit-learn for
    a forest as the second stage.
    """

    title = "GTWR-XGBoost"
    figures = FIT_FIGURES | {"BANDWIDTH": "GTWR's bandwidth", "RATIO": "Kilometres per period"}
    has_coefficients = False
    has_time = True
    folds = 5

    def method_parameters(self) -> list[p.Parameter]:
        bandwidth = kernel_parameters.bandwidth("Rows (station-dates) if adaptive, else metres.")
        return [
            human_predictors(),
            *p.advanced(
                p.number("VIF", "Largest VIF in the first stage", 4, minimum=1),
                p.choice("SECOND_STAGE", "Second stage", ("xgboost", "forest", "lur")),
            ),
            *kernel_parameters.declare(bandwidth, "buffered"),
            *kernel_parameters.ratio(),
            *tree_parameters(),
        ]

    def method(self, job: Job) -> core.models.Model:
        settings = kernel_parameters.settings(job, "buffered")
        learner = job.choice("SECOND_STAGE")
        return core.ensembles.TwoStage(
            core.regressors.GTWR(**settings, ratio=job.number("RATIO")),
            core.regressors.OLS(stepwise=True) if learner == "lur" else tree_model(job, learner),
            human=job.fields("HUMAN_PREDICTORS"),
            vif=job.number("VIF"),
        )
