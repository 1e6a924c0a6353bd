"""Ordinary least squares, with optional stepwise selection (land-use regression)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.special import stdtr

from ..arrays import Floats
from ..engine.inference import critical_t
from ..exhibits import Table
from ..models import Model, Summary
from ..observations import Observations
from . import selection
from .design import Design
from .linear import LinearFit, mapped_columns, term_columns


@dataclass(eq=False)
class OLS(Model):
    """One equation for all places: y = β₀ + Σ βⱼxⱼ + ε.

    With `stepwise`, a predictor enters at p < 0.05 and leaves again at p > 0.10.

    >>> from airshed.core.observations import from_arrays
    >>> aod = np.arange(8) / 10
    >>> stations = from_arrays(np.c_[aod, aod], 5 + 40 * aod, {"aod": aod})
    >>> round(float(OLS().fit(stations).summary().columns["b_aod"][0]), 6)
    40.0
    """

    title: ClassVar[str] = "Ordinary least squares"

    stepwise: bool = False

    def _fit(self, observations: Observations) -> None:
        design = Design.of(observations, limit_to_rows=not self.stepwise)
        if self.stepwise:
            chosen = selection.stepwise(design.matrix(observations)[:, 1:], observations.target)
            design = design.keeping(sorted(chosen), "stepwise selection found it not significant")
        self.design_ = design
        self.training_ = design.training(observations)
        matrix = design.matrix(observations)
        self.coefficients_ = np.linalg.lstsq(matrix, observations.target, rcond=None)[0]

    @property
    def names_(self) -> list[str]:
        """The predictors in the equation."""
        return self.design_.names

    def predict(self, places: Observations) -> Floats:
        return np.asarray(self.design_.matrix(places) @ self.coefficients_)

    def details(self, places: Observations) -> dict[str, Floats]:
        return mapped_columns(self.predict(places), self._term_columns(len(places)))

    def summary(self) -> Summary:
        fit = self._linear_fit
        columns = {**self._term_columns(len(fit.fitted)), **fit.influence_columns()}
        return Summary(
            fit.fitted, columns, fit.statistics(), list(self.design_.notes), [self._table(columns)]
        )

    def _term_columns(self, count: int) -> dict[str, Floats]:
        units, fit = self.design_.units(), self._linear_fit
        errors = np.sqrt(fit.variance * np.square(units @ self._root).sum(axis=1, keepdims=True))
        coefficients = units @ self.coefficients_[:, None]
        columns = term_columns(self.design_.terms, coefficients, errors, critical_t(fit.freedom))
        return {name: np.repeat(value, count) for name, value in columns.items()}

    def _table(self, columns: dict[str, Floats]) -> Table:
        terms = self.design_.terms
        b, se, t = (
            np.array([columns[f"{k}_{term}"][0] for term in terms]) for k in ("b", "se", "t")
        )
        vif = np.square(self._root).sum(axis=1) * len(self.training_)
        frame = {
            "term": terms,
            "coefficient": b,
            "standard error": se,
            "t": t,
            "p": 2 * stdtr(self._linear_fit.freedom, -np.abs(t)),
            "VIF": np.append(np.nan, vif[1:]),
        }
        caption = "Standard errors assume independent residuals, and a model fixed beforehand."
        return Table("The equation", pd.DataFrame(frame), caption)

    @cached_property
    def _root(self) -> Floats:
        """R⁻¹ of X = QR, so that (XᵀX)⁻¹ = R⁻¹R⁻ᵀ."""
        return np.linalg.inv(np.linalg.qr(self.design_.matrix(self.training_), mode="r"))

    @cached_property
    def _linear_fit(self) -> LinearFit:
        matrix = self.design_.matrix(self.training_)
        influence = np.square(matrix @ self._root).sum(axis=1)
        freedom = len(matrix) - matrix.shape[1]
        fitted = matrix @ self.coefficients_
        return LinearFit(self.training_.target, fitted, influence, freedom, is_global=True)
