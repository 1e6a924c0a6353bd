"""A local regression whose prediction is a predictor for a second learner."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..arrays import Floats
from ..models import Model, Summary
from ..observations import Observations
from ..regressors import GTWR
from ..regressors.local import LocalModel
from ..steps import VIF, Spearman
from .trees import Trees

STAGE_ONE = "stage_one"


@dataclass(eq=False)
class TwoStage(Model):
    """GTWR-XGBoost and its kin.

    The natural predictors (those not in `human`) are screened by Spearman's ρ and then by VIF, and
    `first` is fitted on the rest. `second` gets its prediction, the predictors that VIF rejected
    and the human ones. At a training row that prediction is made without the row's own station, or
    `second` would learn to trust it more than any empty cell can.
    """

    first: LocalModel = field(default_factory=GTWR)
    second: Model = field(default_factory=Trees)
    human: Sequence[str] = ()
    alpha: float = 0.05
    vif: float = 4.0

    title = "Two stages"
    has_time = True

    def describe(self) -> str:
        return f"{self.first.describe()} → {self.second.describe()}"

    def _fit(self, observations: Observations) -> None:
        natural = observations.select(n for n in observations.names if n not in self.human)
        self.spearman_ = Spearman(self.alpha).fit(natural)
        self.vif_ = VIF(self.vif).fit(self.spearman_.transform(natural))
        self.first_ = self.first.clone().fit(observations.select(self.vif_.kept_))
        self.passed_on_ = self.vif_.rejected_ + [n for n in self.human if n in observations.names]
        rows = self._for_second(observations, self.first_.leave_one_out())
        self.second_ = self.second.clone().fit(rows)

    def predict(self, places: Observations) -> Floats:
        return self.second_.predict(self._for_second(places, self.first_.predict(places)))

    def summary(self) -> Summary:
        first, second = self.first_.summary(), self.second_.summary()
        screens = (self.spearman_, self.vif_)
        inputs = ", ".join(["stage one's prediction", *self.passed_on_])
        return replace(
            second,
            columns={STAGE_ONE: self.first_.leave_one_out(), **first.columns},
            statistics={n: v for n, v in first.statistics.items() if n in _OF_THE_KERNEL},
            notes=[
                *self.spearman_.notes(),
                *first.notes,
                f"Stage two takes {inputs}. The coefficients are stage one's.",
                *second.notes,
            ],
            exhibits=[
                *second.exhibits,
                *(exhibit for screen in screens for exhibit in screen.exhibits()),
                *first.exhibits,
            ],
        )

    def details(self, places: Observations) -> dict[str, Floats]:
        first = self.first_.details(places)
        predicted = self.second_.predict(self._for_second(places, first["predicted"]))
        return {**first, "predicted": predicted}

    def _for_second(self, places: Observations, stage_one: Floats) -> Observations:
        return places.select(self.passed_on_).with_predictors({STAGE_ONE: stage_one})


_OF_THE_KERNEL = ("BANDWIDTH", "RATIO")
