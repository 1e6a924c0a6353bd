"""Random forests and boosted trees as models."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import AirshedError, check_choice
from ..models import Model, Summary
from ..observations import Observations
from .growing import fit_boosted, fit_forest
from .importance import importance_exhibits

MAX_TREES = 5_000

_MOST_ROWS_PER_TREE = 6_000


@dataclass(eq=False)
class Trees(Model):
    """`xgboost` or a random `forest`, on all periods together.

    Settings that are left open take these values. Boosting: 300 trees of depth 4 at a rate of 0.05.
    Forest: 100 trees of any depth, each on at most 6,000 rows, with a third of the predictors tried
    at a split and 3 rows to a leaf. `human` names the predictors of human activity, for the report.
    """

    learner: str = "xgboost"
    count: int | None = None
    depth: int | None = None
    rate: float | None = None
    human: Sequence[str] = ()
    seed: int = 0

    title = "Trees"
    has_time = True

    def __post_init__(self) -> None:
        check_choice("LEARNER", self.learner, ("xgboost", "forest"))
        if not 1 <= (self.count or 1) <= MAX_TREES:
            raise AirshedError(f"TREES must be from 1 to {MAX_TREES:,}; it is {self.count:,}.")
        if self.rate is not None and not 0 < self.rate <= 1:
            raise AirshedError(f"RATE must be above 0 and at most 1; it is {self.rate}.")

    def describe(self) -> str:
        return "XGBoost" if self.learner == "xgboost" else "Random forest"

    def _fit(self, observations: Observations) -> None:
        self.training_ = observations
        # Samples are drawn by position, so the rows are first put in an order of their own.
        order = np.lexsort([observations.target, observations.elapsed(), observations.station])
        x, y = self._features(observations)[order], observations.target[order]
        if self.learner == "xgboost":
            rounds, depth, rate = self.count or 300, self.depth or 4, self.rate or 0.05
            self.forest_ = fit_boosted(x, y, rounds=rounds, depth=depth, rate=rate, seed=self.seed)
        else:
            self.forest_ = fit_forest(
                x,
                y,
                trees=self.count or 100,
                seed=self.seed,
                max_depth=self.depth,
                max_features=max(x.shape[1] // 3, min(x.shape[1], 2)),
                rows_per_tree=min(len(y), _MOST_ROWS_PER_TREE),
                min_samples_leaf=3,
            )

    def predict(self, places: Observations) -> Floats:
        return self.forest_.predict(self._features(places))

    def summary(self) -> Summary:
        exhibits = importance_exhibits(self, self.training_, self.human, self.seed)
        return Summary(self.predict(self.training_), exhibits=exhibits)

    def _features(self, places: Observations) -> Floats:
        names = self.training_.names
        return places.matrix(names) if names else np.zeros((len(places), 1))
