"""What must hold for every method and recipe."""

from dataclasses import replace

import numpy as np
import pytest

from airshed.core.models import ModelFile, assemble
from airshed.core.observations import from_arrays
from airshed.core.recipes import RECIPES, Parts, recipe
from airshed.core.regressors import OLS
from airshed.core.steps import InterpolateFields
from airshed.core.validation import assign_folds, cross_validate
from support.simulated import network

PARTS = Parts(steps=[InterpolateFields(["no2"])], human=["x3"])


def stations(count=36, periods=3, seed=0):
    """PM2.5, covariates (one with gaps), and a co-pollutant that nearly gives it away."""
    simulated, rng = network(count, 3, periods=periods, seed=seed), np.random.default_rng(seed)
    target = 30 + 3 * simulated.y
    predictors = dict(zip(("x1", "x2", "x3"), 5 + simulated.x.T))
    predictors["x1"][rng.random(len(target)) < 0.15] = np.nan
    predictors["no2"] = target + rng.normal(0, 0.5, len(target))
    time = np.datetime64("2020-05-04") + simulated.day
    return from_arrays(simulated.xy, target, predictors, time=time, target_name="pm25")


def leaks(model, validate=cross_validate):
    """Whether what was measured at held-out stations changes their predictions."""
    rows = stations()
    folds = assign_folds(rows, count=4)
    held, noise = folds == 0, np.random.default_rng(1).uniform(50, 500, (2, len(rows)))
    changed = replace(rows, target=np.where(held, noise[0], rows.target))
    changed = changed.with_predictors({"no2": np.where(held, noise[1], rows.predictors["no2"])})
    first, second = (validate(model, each, folds, scored=held) for each in (rows, changed))
    assert np.isfinite(first.predicted[held]).all()
    return not np.array_equal(first.predicted[held], second.predicted[held])


@pytest.mark.parametrize("name", RECIPES)
def test_nothing_measured_at_a_held_out_station_reaches_its_prediction(name):
    assert not leaks(recipe(name, PARTS))


def test_the_leak_test_catches_planted_leaks():
    def after_a_step_fitted_on_all_stations(model, rows, folds, scored):
        return cross_validate(
            model, InterpolateFields(["no2"]).fit_transform(rows), folds, scored=scored
        )

    assert leaks(assemble(OLS())), "a co-pollutant used as it was measured"
    assert leaks(assemble(OLS()), after_a_step_fitted_on_all_stations)


@pytest.mark.parametrize("name", RECIPES)
def test_pure_noise_cannot_be_predicted(name):
    rows, rng = stations(60), np.random.default_rng(2)
    # Each station keeps its own level, which a split by rows would be able to learn.
    noise = 30 + rng.normal(0, 4, 60)[rows.station] + rng.normal(0, 2, len(rows))
    rows = replace(rows, target=noise).with_predictors({"no2": noise})
    assert cross_validate(recipe(name, PARTS), rows, assign_folds(rows, count=2)).scores.r2 < 0.06


@pytest.mark.parametrize("name", RECIPES)
def test_a_saved_model_predicts_and_explains_the_same(name, tmp_path):
    rows, places = stations(), stations(seed=5).as_places()
    saved = ModelFile(recipe(name, PARTS).fit(rows), rows)
    fitted = saved.model.summary().fitted
    saved.save(tmp_path / "model.airshed")
    loaded = ModelFile.load(tmp_path / "model.airshed")
    np.testing.assert_allclose(loaded.model.predict(places), saved.model.predict(places), rtol=1e-9)
    np.testing.assert_allclose(loaded.model.summary().fitted, fitted, rtol=1e-9)
