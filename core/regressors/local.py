"""A regression with one bandwidth for all terms. GWR, TWR and GTWR differ only in distance."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..arrays import Floats
from ..engine import CRITERIA, Curve, Kernel, LocalRegression, Search, criteria, inference
from ..engine.moments import EVERYWHERE
from ..engine.places import Places
from ..errors import AirshedError
from ..exhibits import Exhibit, Lines
from ..models import Summary
from ..observations import Observations
from .linear import LinearFit, mapped_columns, term_columns
from .weighting import GLOBAL_NOTE, Weighted, buffer_for, station_coords

_STEADIED_NOTE = (
    "At some rows the bandwidth holds too few distinct neighbours to fix every coefficient; "
    "there the slopes lean on the global fit."
)
_MERGED_NOTE = (
    "The kernel spans thousands of rows, so close ones were given one weight between them. "
    "This moves coefficients by a small fraction of their standard errors."
)
_SAMPLED_NOTE = (
    "The table is large, so the bandwidth search scored an evenly spread sample of rows."
)


@dataclass(eq=False)
class LocalModel(Weighted):
    """β(u) = (XᵀW(u)X)⁻¹ XᵀW(u)y, solved afresh at every place u."""

    bandwidth: float | None = None
    criterion: str = "aicc"

    _engine: ClassVar[type[LocalRegression]] = LocalRegression

    def __post_init__(self) -> None:
        self._check(self.criterion, self.bandwidth)

    @abstractmethod
    def _coords(self, places: Observations) -> Floats:
        """The coordinates that distance is measured in."""

    def _fit(self, observations: Observations) -> None:
        self._keep(observations)
        self._settle(self._choose_bandwidth(observations))

    def _keep(self, observations: Observations) -> None:
        self.design_ = self._usable(observations)
        self.training_ = self.design_.training(observations)
        self.level_ = float(observations.target.mean())
        self.notes_ = list(self.design_.notes)
        self.curve_: dict[str, Floats] = {}
        self.buffer_ = 0.0

    def _settle(self, bandwidth: float | None) -> None:
        self.bandwidth_ = bandwidth
        if bandwidth is None:
            self.notes_.append(GLOBAL_NOTE)

    def predict(self, places: Observations) -> Floats:
        regression, bandwidth = self._fitted
        design = self.design_.matrix(places)
        return self.level_ + regression.predict(bandwidth, self._coords(places), design)

    def leave_one_out(self) -> Floats:
        """Each training row's prediction from the other stations' rows, at the fitted bandwidth."""
        regression, bandwidth = self._fitted
        return self.level_ + regression.leave_one_out(bandwidth)

    def details(self, places: Observations) -> dict[str, Floats]:
        estimates = self._estimates(places)
        return mapped_columns(self.level_ + estimates.value, self._term_columns(estimates))

    def summary(self) -> Summary:
        local, fit = self._diagnostics, self._linear_fit
        columns = {
            **self._term_columns(local),
            "local_r2": local.local_r2,
            **fit.influence_columns(),
            "local_cn": local.condition_number,
            **{f"vif_{name}": vif for name, vif in zip(self.design_.names, local.vif)},
        }
        regression, bandwidth = self._fitted
        notes = self.notes_ + [_STEADIED_NOTE] * bool(local.steadied.any())
        notes += [_MERGED_NOTE] * (regression.sites_for(bandwidth).share < 1)
        statistics = {**fit.statistics(), **self._chosen()}
        return Summary(fit.fitted, columns, statistics, notes + self._obstacles(), self._exhibits())

    def _choose_bandwidth(self, observations: Observations) -> float | None:
        if len(self._regression.sites) < 2:
            return None
        if self.bandwidth is not None:
            return self._accept(self.bandwidth)
        self.buffer_ = buffer_for(self.criterion, observations)
        return self._record(*self._search().run())

    def _search(self) -> Search:
        return Search(self._regression, self.criterion, self.buffer_)

    def _accept(self, typed: float) -> float | None:
        """The user's bandwidth, unless the fit at it would merely repeat the measurements."""
        regression = self._regression
        bandwidth, notes = self._typed(typed, len(regression.sites))
        self.notes_ += notes
        rows = Search(regression, "aicc").sample(2_000)

        def leverage(some: Floats, sums: Floats) -> Floats:
            return regression.solve(sums, regression.design[rows[some]].T).leverage

        mean_leverage = regression.at(bandwidth, Places(regression.coords[rows]), leverage).mean()
        count, terms = regression.design.shape
        if mean_leverage < min(1 - 2 / count, 0.95):
            return bandwidth
        if count < 5 * terms:
            return None
        raise AirshedError(
            f"A bandwidth of {typed:g} {self._unit()} is so narrow that each row is fitted to "
            "itself. Widen it, or leave it empty to have it searched."
        )

    def _record(self, scan: Curve, close: Curve) -> float | None:
        self.curve_ = {"bandwidths": close.bandwidths, "scores": close.scores}
        if scan is not close:
            self.curve_.update(scan_bandwidths=scan.bandwidths, scan_scores=scan.scores)
        if close.rows < len(self.training_):
            self.notes_.append(_SAMPLED_NOTE)
        return close.best

    def _unit(self) -> str:
        return "neighbours" if self.adaptive else "metres"

    def _chosen(self) -> dict[str, float]:
        chosen = {} if self.bandwidth_ is None else {"BANDWIDTH": self.bandwidth_}
        return {**chosen, "BUFFER": self.buffer_} if self.buffer_ else chosen

    def _estimates(self, places: Observations) -> inference.Estimates:
        regression, bandwidth = self._fitted
        design, units = self.design_.matrix(places), self.design_.units()
        return inference.estimate(regression, bandwidth, self._coords(places), design, units)

    def _term_columns(self, estimates: inference.Estimates) -> dict[str, Floats]:
        fit, terms = self._linear_fit, self.design_.terms
        errors = np.sqrt(fit.variance * np.maximum(estimates.variances, 0))
        critical = inference.critical_t(len(fit.target) - 1, fit.influence.sum() / len(terms))
        return term_columns(terms, self._coefficients(estimates), errors, critical)

    def _coefficients(self, estimates: inference.Estimates) -> Floats:
        coefficients = estimates.coefficients.copy()
        coefficients[0] += self.level_
        return coefficients

    def _obstacles(self) -> list[str]:
        """Notes on the predictors that kept the search from a narrower bandwidth."""
        if not self.curve_:
            return []
        tried, scores = self.curve_["bandwidths"], self.curve_["scores"]
        narrower = np.flatnonzero(np.isinf(scores) & (tried < (self.bandwidth_ or np.inf)))
        if not len(narrower) or tried[narrower[-1]] < 0.8 * (self.bandwidth_ or 0):
            return []
        terms = self._search().constant_terms(tried[narrower[-1]])
        return [
            f"{self.design_.terms[term]!r} is constant within some neighbourhoods, which ruled out "
            "narrower bandwidths. Without it the fit could be more local."
            for term in terms
        ]

    def _exhibits(self) -> list[Exhibit]:
        if not self.curve_ or self.bandwidth_ is None:
            return []

        def points(prefix: str) -> tuple[Floats, Floats]:
            scores = self.curve_[f"{prefix}scores"]
            defined = np.isfinite(scores)
            reported = criteria.as_reported(self.criterion, len(self.training_), scores[defined])
            return self.curve_[f"{prefix}bandwidths"][defined], reported

        name = CRITERIA[self.criterion]
        bandwidths, scores = points("")
        scanned = {"first scan, on a sample": points("scan_")} if len(self.curve_) > 2 else {}
        caption = f"The bandwidth was chosen by {name}. Those with a singular fit are not shown."
        return [
            Lines(
                "Bandwidth search",
                bandwidths,
                {name: scores},
                f"bandwidth ({self._unit()})",
                name,
                caption,
                dots=scanned,
                mark_x=self.bandwidth_,
                log_x=True,
            )
        ]

    def _regression_at(self, coords: Floats) -> LocalRegression:
        training = self.training_
        design, target = self.design_.matrix(training), training.target - self.level_
        return self._engine(coords, station_coords(training), design, target, self._kernel())

    @cached_property
    def _regression(self) -> LocalRegression:
        return self._regression_at(self._coords(self.training_))

    @cached_property
    def _fitted(self) -> tuple[LocalRegression, float]:
        if self.bandwidth_ is None:
            return replace(self._regression, kernel=Kernel(adaptive=False)), EVERYWHERE
        return self._regression, self.bandwidth_

    @cached_property
    def _diagnostics(self) -> inference.Diagnostics:
        return inference.diagnose(*self._fitted, self.design_.units())

    @cached_property
    def _linear_fit(self) -> LinearFit:
        local = self._diagnostics
        freedom = len(local.value) - 2 * local.influence.sum() + local.value_variance.sum()
        return LinearFit(self.training_.target, self.level_ + local.value, local.influence, freedom)
