from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from airshed.core.ensembles import Trees
from airshed.core.interpolators import IDW
from airshed.core.models import assemble
from airshed.core.observations import from_arrays, from_table
from airshed.core.regressors import GWR, OLS
from airshed.core.steps import Lag
from airshed.core.validation import (
    assign_folds,
    compare,
    cross_validate,
    leak_warnings,
    map_accuracy,
    score,
    spatial_and_temporal_r2,
)
from support.data import REAL_SETS, data_path, real_set
from support.simulated import network


def test_held_out_ols_is_a_plain_loop_of_least_squares():
    simulated = network(50, 2)
    rows, design = simulated.observations(), np.column_stack([np.ones(50), simulated.x])
    held_out = cross_validate(OLS(), rows)
    for fold in range(10):
        out = held_out.folds == fold
        coefficients = np.linalg.lstsq(design[~out], simulated.y[~out], rcond=None)[0]
        np.testing.assert_allclose(held_out.predicted[out], design[out] @ coefficients)


def test_a_lag_leaves_the_own_station_out_in_validation():
    rows = network(40, 1, periods=4).observations()
    own, others = (assemble(OLS(), [Lag(own_station=flag)]) for flag in (True, False))
    assert np.array_equal(
        cross_validate(own, rows).predicted, cross_validate(others, rows).predicted
    )


def test_scores_match_scikit_learn():
    from sklearn import metrics

    rng = np.random.default_rng(0)
    observed = np.append(rng.gamma(3, 5, 99), 0)
    predicted = 0.8 * observed + rng.normal(3, 2, 100)
    scores = score(observed, predicted)
    assert scores.rmse**2 == pytest.approx(metrics.mean_squared_error(observed, predicted))
    assert scores.mae == pytest.approx(metrics.mean_absolute_error(observed, predicted))
    assert scores.r2 == pytest.approx(metrics.r2_score(observed, predicted))
    mape = metrics.mean_absolute_percentage_error(observed[:-1], predicted[:-1])
    assert (scores.mape, scores.zeros) == (pytest.approx(100 * mape), 1)
    assert scores.slope == pytest.approx(np.polyfit(observed, predicted, 1)[0])


def test_knowing_only_the_weather_scores_nothing_in_space():
    station, weather = np.repeat(np.arange(10), 20), np.tile(np.arange(20.0), 10)
    split = spatial_and_temporal_r2(station, weather + station, weather + 4.5)
    assert split == pytest.approx((0, 1))


def test_the_error_in_a_cell_allows_for_cells_being_remoter_than_stations():
    rng = np.random.default_rng(0)
    towns = rng.uniform(0, 1e6, (140, 2))
    xy = np.concatenate([towns, np.repeat(towns[:40], 8, axis=0) + rng.normal(0, 2e3, (320, 2))])
    cells = rng.uniform(1e5, 9e5, (3000, 2))

    def truth(at):
        return np.sin(at[:, 0] / 6e4) * np.cos(at[:, 1] / 6e4)

    rows = replace(from_arrays(xy, truth(xy)), domain=cells)
    accuracy = map_accuracy(IDW(power=4), rows)
    everywhere = from_arrays(cells, truth(cells))
    actual = score(everywhere.target, IDW(power=4).fit(rows).predict(everywhere)).rmse
    assert accuracy.model.scores.rmse < 0.7 * actual
    assert accuracy.rmse_at_cells() == pytest.approx(actual, rel=0.2)


def test_compare_tells_a_real_difference_from_none():
    rows = network(300, 2, noise=0.3).observations()
    models = {"ols": OLS(), "gwr": GWR(bandwidth=40), "idw": IDW()}
    twins = {f"seed {seed}": Trees("forest", count=10, seed=seed) for seed in (0, 1)}
    assert compare(twins, rows, assign_folds(rows, count=3)).table.real.tolist() == ["", "no"]
    table = compare(models, rows, assign_folds(rows)).table.set_index("method")
    assert table.rmse.is_monotonic_increasing
    assert table.real[["gwr", "ols", "idw"]].tolist() == ["", "yes", "yes"]
    assert table.aicc["gwr"] < table.aicc["ols"]
    assert table.moran_i["ols"] > table.moran_i["gwr"]


def test_a_predictor_made_from_the_target_is_named():
    table = pd.read_csv(data_path("shandong-2014/stations.csv"))
    rows, _ = from_table(table, "pm25", ["aod", "pm25_region_month_mean"], date="date")
    (warning,) = leak_warnings(OLS(), rows)
    assert "pm25_region_month_mean is nearly each station's own mean pm25 of the month" in warning


def test_a_lag_field_is_named_unless_its_step_is_there():
    rows = Lag(own_station=True).fit_transform(network(40, 1, periods=5).observations())
    assert "lag step is not in STEPS" in leak_warnings(OLS(), rows)[0]
    assert not leak_warnings(assemble(OLS(), [Lag()]), rows)


@pytest.mark.parametrize("name", REAL_SETS)
def test_fair_predictors_raise_no_alarm(name):
    assert not leak_warnings(OLS(), real_set(name)[0])
