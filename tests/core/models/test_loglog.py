import numpy as np
import pytest

from airshed.core.models import LogLog
from airshed.core.observations import from_arrays
from airshed.core.regressors import OLS

rng = np.random.default_rng(0)
XY, X = rng.uniform(0, 1e5, (20_000, 2)), rng.lognormal(size=20_000)


def test_it_recovers_an_elasticity_and_returns_without_bias():
    rows = from_arrays(XY, 7 * X**0.4 * rng.lognormal(0, 0.6, len(X)), {"x": X})
    model = LogLog(OLS()).fit(rows)
    assert model.summary().columns["b_x"][0] == pytest.approx(0.4, abs=0.01)
    assert model.smearing_ == pytest.approx(np.exp(0.6**2 / 2), rel=0.01)
    assert model.predict(rows).mean() == pytest.approx(rows.target.mean(), rel=0.01)


def test_zeros_and_negatives_lose_no_row_and_are_announced():
    rows = from_arrays(XY, X - 0.2, {"rain": np.where(X < 1, 0, X)})
    model = LogLog(OLS()).fit(rows)
    summary = model.summary()
    assert np.isfinite(summary.fitted).all()
    assert sum("zero or less" in note for note in summary.notes) == 2
    assert np.isfinite(model.predict(rows.with_predictors({"rain": -X}))).all()
