"""Multiscale geographically weighted regression."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..engine import CRITERIA, Kernel, LocalRegression, inference
from ..engine.backfitting import Backfit, sites_for, term_at
from ..engine.moments import EVERYWHERE, local_moments
from ..engine.multiscale_inference import Operators, condition_numbers, operators
from ..engine.multiscale_search import MultiscaleSearch, Scales, credible_interval
from ..engine.places import Places
from ..errors import AirshedError
from ..exhibits import Bars, Exhibit, Table
from ..models import Summary
from ..observations import Observations
from .linear import LinearFit, mapped_columns, term_columns
from .term_bandwidths import bandwidths_by_term
from .weighting import GLOBAL_NOTE, Weighted, buffer_for, station_coords

MAX_ROWS = 100_000

_ESTIMATED_NOTE = (
    "The table is large, so effective parameters and standard errors are estimated by simulation, "
    "to about 5%, and wide kernels give close stations one weight between them."
)
_UNSURE_NOTE = (
    "Some terms can hardly be told apart, and that simulation did not converge: standard errors "
    "may be far too small. Leave out a predictor that is nearly a trend across the region."
)


@dataclass(eq=False)
class MGWR(Weighted):
    """y = Σ βⱼ(u) xⱼ + ε, where each coefficient varies at a scale of its own.

    `bandwidths` maps terms (`intercept`, or a predictor) to their bandwidths, or lists them all in
    that order. Those not given are searched for.

    >>> from airshed.core.observations import from_arrays
    >>> rng = np.random.default_rng(0)
    >>> xy, aod, wind = rng.uniform(0, 1e5, (200, 2)), *rng.normal(size=(2, 200))
    >>> pm25 = 30 + 8 * np.sin(xy[:, 0] / 1e4) * aod - 3 * wind + rng.normal(size=200)
    >>> found = MGWR().fit(from_arrays(xy, pm25, {"aod": aod, "wind": wind})).bandwidths_
    >>> found["aod"] < 30 < 100 < found["wind"]
    True
    """

    title: ClassVar[str] = "Multiscale geographically weighted regression"

    bandwidths: Mapping[str, float] | Sequence[float] | None = None
    criterion: str = "aicc"

    def __post_init__(self) -> None:
        given = self.bandwidths
        self._check(
            self.criterion, *(given.values() if isinstance(given, Mapping) else given or ())
        )

    def _fit(self, observations: Observations) -> None:
        if len(observations) > MAX_ROWS:
            raise AirshedError(
                f"MGWR takes {MAX_ROWS:,} rows at most, and there are {len(observations):,}. "
                "Fit each period by itself, average to longer periods, or use GWR."
            )
        self.design_ = self._usable(observations)
        self.training_ = self.design_.training(observations)
        self.level_, self.scale_ = observations.target.mean(), observations.target.std() or 1.0
        self.notes_ = list(self.design_.notes)
        self.is_global_ = False
        scales = self._search(observations)
        backfit, coefficients = scales.backfit, scales.coefficients
        self.bandwidths_ = dict(zip(self.design_.terms, backfit.bandwidths.tolist()))
        self.partial_residuals_ = backfit.partial_residuals(coefficients)
        self.mean_coefficients_ = coefficients.mean(axis=(1, 2))
        self.curve_ = {"bandwidths": scales.tried, "scores": scales.scores}

    def predict(self, places: Observations) -> Floats:
        design = self.design_.matrix(places).T
        return self._value(design, self._standardised(places.coords, design))

    def details(self, places: Observations) -> dict[str, Floats]:
        design = self.design_.matrix(places).T
        standardised = self._standardised(places.coords, design)
        # A place has no row in the back-fit, so it takes the nearest station's standard errors.
        sites = self._regression.sites
        a_row = np.empty(len(sites), dtype=np.intp)
        a_row[sites.of_row] = np.arange(len(sites.of_row))
        columns = self._term_columns(standardised, a_row[sites.tree.query(places.coords)[1]])
        return mapped_columns(self._value(design, standardised), columns)

    def summary(self) -> Summary:
        fit, terms = self._linear_fit, self.design_.terms
        errors = np.sqrt(fit.variance * self._operators.variances[:-1]) / self.scale_
        columns = self._term_columns(self._at_stations, np.arange(len(fit.fitted)))
        for term, coefficients, error in zip(terms, self._at_stations, errors):
            columns |= {f"std_b_{term}": coefficients, f"std_se_{term}": error}
        if self._operators.is_exact:
            columns |= {**fit.influence_columns(), "local_cn": condition_numbers(self._backfit())}
        table, statistics = self._table(), fit.statistics()
        if "AICC" in statistics:
            shift = 2 * len(fit.fitted) * float(np.log(self.scale_))
            statistics["AICC_STANDARDISED"] = statistics["AICC"] - shift
        for name, values in {"BANDWIDTH": table.bandwidth, "ENP": table.ENP}.items():
            statistics |= {f"{name}_{term}": v for term, v in zip(terms, values) if np.isfinite(v)}
        notes = self.notes_ + [_ESTIMATED_NOTE] * (not self._operators.is_exact)
        notes += [_UNSURE_NOTE] * (not self._operators.has_converged)
        return Summary(fit.fitted, columns, statistics, notes, self._exhibits(table))

    def _search(self, observations: Observations) -> Scales:
        given = self._given(observations)
        if len(self._regression.sites) > 1:
            buffer = buffer_for(self.criterion, observations) if np.isnan(given).any() else 0.0
            scales = MultiscaleSearch(self._regression, self.criterion, buffer, given).run()
            if scales.is_sound:
                return scales
            if self.bandwidths and len(observations) >= 5 * len(given):
                raise AirshedError(
                    "The bandwidths are so narrow that the terms cannot be told apart, or each row "
                    "is fitted to itself. Widen them, or leave them empty to have them searched."
                )
        self.is_global_ = True
        self.notes_.append(GLOBAL_NOTE)
        del self._regression
        return MultiscaleSearch(self._regression, "aicc", 0, np.full(len(given), EVERYWHERE)).run()

    def _given(self, observations: Observations) -> Floats:
        named = self.bandwidths or {}
        if not isinstance(named, Mapping):
            named = bandwidths_by_term(named, observations.names)
        given = np.full(len(self.design_.terms), np.nan)
        for index, term in enumerate(self.design_.terms):
            if term in named:
                given[index], notes = self._typed(named[term], len(self._regression.sites))
                self.notes_ += [note for note in notes if note not in self.notes_]
        return given

    def _standardised(self, coords: Floats, design: Floats) -> Floats:
        """Each term's smoother of its partial residuals, at any places."""
        regression = self._regression
        bandwidths = np.array(list(self.bandwidths_.values()))
        coefficients = np.empty(design.shape)
        for bandwidth in np.unique(bandwidths):
            terms = np.flatnonzero(bandwidths == bandwidth)
            x = regression.design[:, terms]

            def finish(rows: Integers, sums: Floats, terms: Integers = terms) -> Floats:
                means = self.mean_coefficients_[terms, None]
                squares, products = np.split(sums[:, 0], 2)
                return term_at(design[np.ix_(terms, rows)], squares, products, means)

            coefficients[terms] = local_moments(
                sites_for(regression, bandwidth),
                np.hstack([x**2, x * self.partial_residuals_[terms].T]),
                regression.kernel,
                np.array([bandwidth]),
                Places(coords),
                finish,
            )
        return coefficients

    def _value(self, design: Floats, standardised: Floats) -> Floats:
        return np.asarray(self.level_ + self.scale_ * (design * standardised).sum(axis=0))

    def _term_columns(self, standardised: Floats, rows: Integers) -> dict[str, Floats]:
        units, variances = self.design_.units(), self._operators.variances
        coefficients = self.scale_ * (units @ standardised)
        coefficients[0] += self.level_
        variances = np.vstack([variances[-1], variances[1:-1] * units.diagonal()[1:, None] ** 2])
        errors = np.sqrt(self._linear_fit.variance * variances)[:, rows]
        return term_columns(self.design_.terms, coefficients, errors, self._critical_t())

    def _critical_t(self) -> Floats:
        return inference.critical_t(len(self.training_) - 1, self._operators.influence.sum(axis=1))

    def _table(self) -> pd.DataFrame:
        tried, scores = self.curve_["bandwidths"], self.curve_["scores"]
        bandwidths = np.array(list(self.bandwidths_.values()))
        bounds = np.full((2, len(bandwidths)), np.nan)
        for term in np.flatnonzero(np.isfinite(scores).any(axis=1)):
            low, high = credible_interval(tried, scores[term])
            bounds[:, term] = min(low, bandwidths[term]), max(high, bandwidths[term])
        low, high = np.rint(bounds) if self.adaptive else bounds
        return pd.DataFrame(
            {
                "term": self.design_.terms,
                "bandwidth": np.nan if self.is_global_ else bandwidths,
                "95% from": low,
                "95% to": high,
                "ENP": self._operators.influence.sum(axis=1),
                "critical t": self._critical_t(),
                "mean standardised coefficient": self._at_stations.mean(axis=1),
                "its SD": self._at_stations.std(axis=1),
            }
        )

    def _exhibits(self, table: pd.DataFrame) -> list[Exhibit]:
        unit = "neighbours" if self.adaptive else "metres"
        caption = (
            f"Bandwidths are in {unit}. Those not set were chosen by {CRITERIA[self.criterion]}, "
            "and have a 95% confidence interval from Akaike weights. ENP is a term's effective "
            "number of parameters; significance is at 0.05 / ENP."
        )
        low, high = (
            table[end].fillna(table.bandwidth).to_numpy() for end in ("95% from", "95% to")
        )
        bars = Bars(
            "The scale of each term",
            list(table.term),
            {"bandwidth": table.bandwidth.to_numpy()},
            f"bandwidth ({unit})",
            "A short bar is an effect that changes from place to place.",
            whiskers=(low, high),
        )
        return [Table("Bandwidths by term", table, caption), *[bars] * (not self.is_global_)]

    def _backfit(self) -> Backfit:
        return Backfit(self._regression, np.array(list(self.bandwidths_.values())))

    @cached_property
    def _regression(self) -> LocalRegression:
        rows = self.training_
        kernel = Kernel(adaptive=False) if self.is_global_ else self._kernel()
        design, target = self.design_.matrix(rows), (rows.target - self.level_) / self.scale_
        return LocalRegression(rows.coords, station_coords(rows), design, target, kernel)

    @cached_property
    def _at_stations(self) -> Floats:
        return self._standardised(self.training_.coords, self._regression.design.T)

    @cached_property
    def _operators(self) -> Operators:
        return operators(self._backfit(), self.design_.units()[0])

    @cached_property
    def _linear_fit(self) -> LinearFit:
        fitted = self._value(self._regression.design.T, self._at_stations)
        influence = self._operators.influence.sum(axis=0)
        return LinearFit(self.training_.target, fitted, influence, len(fitted) - influence.sum())
