import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import RBFInterpolator
from scipy.spatial.distance import cdist

from airshed.core.interpolators import IDW, RBF, Kriging
from airshed.core.observations import from_arrays, geometry, places_at
from airshed.core.validation import cross_validate
from support.data import real_set
from support.simulated import SIDE, network

CELLS = np.random.default_rng(9).uniform(0, SIDE, (300, 2))


def gaussian_fields(stations, periods, reach, nugget, seed=0):
    """Periods drawn from an exponential variogram whose sill is 4."""
    rng = np.random.default_rng(seed)
    xy = rng.uniform(0, SIDE, (stations, 2))
    covariance = (1 - nugget) * np.exp(-3 * cdist(xy, xy) / reach) + nugget * np.eye(stations)
    values = 2 * rng.standard_normal((periods, stations)) @ np.linalg.cholesky(covariance).T
    days = np.datetime64("2020-01-01") + np.repeat(np.arange(periods), stations)
    return from_arrays(np.tile(xy, (periods, 1)), 20 + values.ravel(), time=days)


@pytest.mark.parametrize(("power", "neighbours"), [(2, None), (3.5, None), (0, 4), (2, 7)])
def test_idw_is_the_textbook_sum(power, neighbours):
    data = network(50, 0)
    distances = cdist(CELLS, data.xy)
    weights = distances**-power * (distances.argsort().argsort() < (neighbours or 50))
    predicted = IDW(power, neighbours).fit(data.observations()).predict(places_at(CELLS))
    assert_allclose(predicted, weights @ data.y / weights.sum(axis=1), atol=1e-12)


def test_idw_search_finds_the_lowest_error():
    rows = gaussian_fields(40, 3, 5e5, 0.1)
    errors = {
        (power, count): IDW(power, count).fit(rows).summary().statistics["LOO_RMSE"]
        for power in (0.5, 1, 2, 3, 6)
        for count in (None, 4, 12)
    }
    searched = IDW(None, search_neighbours=True).fit(rows).summary().statistics["LOO_RMSE"]
    assert searched <= min(errors.values()) + 1e-12


@pytest.mark.parametrize(
    ("basis", "kernel"),
    [
        ("thin_plate", "thin_plate_spline"),
        ("multiquadric", "multiquadric"),
        ("inverse_multiquadric", "inverse_multiquadric"),
    ],
)
@pytest.mark.parametrize("smoothing", [0, 0.01])
def test_rbf_matches_scipy(basis, kernel, smoothing):
    data = network(60, 0)
    ours = RBF(basis, scale=2e4, smoothing=smoothing).fit(data.observations())
    theirs = RBFInterpolator(
        data.xy,
        data.y,
        kernel=kernel,
        epsilon=1 / ours.kernel_.scale,
        degree=1,
        smoothing=smoothing / 2 if basis == "thin_plate" else smoothing,
    )
    assert_allclose(ours.predict(places_at(CELLS)), theirs(CELLS), atol=1e-6)


def test_the_search_scores_a_basis_by_its_true_leave_one_out_error():
    model = RBF().fit(gaussian_fields(50, 2, 5e5, 0.1))
    assert model.summary().statistics["LOO_RMSE"] == pytest.approx(model.candidate_rmse_.min())


def test_kriging_recovers_a_known_variogram():
    found = Kriging().fit(gaussian_fields(100, 30, 4e5, 0.2)).summary().statistics
    assert found["RANGE"] == pytest.approx(4e5, rel=0.25)
    assert found["NUGGET"] == pytest.approx(0.2, abs=0.06)
    assert found["SILL"] == pytest.approx(4, rel=0.15)


@pytest.mark.parametrize("neighbours", [None, 12])
def test_standard_errors_cover_held_out_stations(neighbours):
    rows = gaussian_fields(100, 30, 4e5, 0.2, seed=1)
    held = rows.take(rows.station % 3 == 0)
    model = Kriging(neighbours=neighbours).fit(rows.take(rows.station % 3 > 0))
    details = model.details(held.as_places())
    inside = np.abs(details["predicted"] - held.target) < 1.645 * details["se"]
    assert inside.mean() == pytest.approx(0.9, abs=0.03)


def test_pure_nugget_gives_a_map_near_the_mean():
    model = Kriging().fit(gaussian_fields(100, 10, 1.0, 1.0))
    details = model.details(places_at(CELLS, time="2020-01-01"))
    assert details["predicted"].std() < 0.25
    assert_allclose(details["se"], 2, rtol=0.2)


def test_external_drift_recovers_a_slope_and_names_a_constant():
    rows = gaussian_fields(80, 1, 4e5, 0.05)
    x = np.random.default_rng(0).normal(1e5, 1e3, 80)
    drift = {"pressure": x, "copy": x * 2, "flat": np.ones(80)}
    rows = rows.with_target(rows.target + 0.01 * x).with_predictors(drift)
    summary = Kriging(external_drift=True).fit(rows).summary()
    assert_allclose(summary.columns["b_pressure"] + 2 * summary.columns["b_copy"], 0.01, rtol=0.05)
    assert "flat was left out: it is constant." in summary.notes


def test_thousands_of_stations_use_neighbourhoods_and_stay_accurate():
    rng = np.random.default_rng(0)
    xy = rng.uniform(0, SIDE, (2_500, 2))
    rows = from_arrays(xy, np.sin(xy / 5e4).sum(axis=1) + rng.normal(0, 0.1, len(xy)))
    model = Kriging().fit(rows)
    assert (model.predict(places_at(CELLS)) - np.sin(CELLS / 5e4).sum(axis=1)).std() < 0.08
    assert "Each place uses its 48 nearest stations." in model.summary().notes


@pytest.mark.parametrize(
    "model", [IDW(), IDW(4), Kriging(), Kriging("spherical"), RBF("thin_plate"), RBF("tension")]
)
@pytest.mark.parametrize("middle", [None, (110, 35), (180, -70)])
def test_a_large_map_equals_the_sum_over_every_station(model, middle):
    def placed(xy):
        return xy if middle is None else geometry.earth_centred(*(xy / SIDE * 20 - 10 + middle).T)

    data = network(100, 0, periods=2)
    rows = from_arrays(placed(data.xy), data.y, time=data.observations().time).take(slice(5, None))
    cells = places_at(placed(np.random.default_rng(0).uniform(0, SIDE, (40_000, 2))))
    periods = [places_at(cells.coords, time=day) for day in ("2020-01-01", "2020-01-02")]
    fitted, some = model.clone().fit(rows), slice(None, None, 40)
    expected = fitted.predict_periods([places.take(some) for places in periods])
    assert_allclose(fitted.predict_periods(periods)[:, some], expected, atol=1e-6)
    for name, values in fitted.details(periods[0].take(some)).items():
        assert_allclose(fitted.details(periods[0])[name][some], values, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "by_station", "by_city"),
    [("us-southeast", 4.04, 4.23), ("shandong-2014", 20.6, 27.4), ("china-2017", 5.55, 10.08)],
)
def test_idw_on_real_folds_and_kriging_beats_it(name, by_station, by_city):
    rows, folds = real_set(name)
    for by, expected in (("station", by_station), ("city", by_city)):
        assert cross_validate(IDW(), rows, folds[by]).scores.rmse == pytest.approx(expected, 2e-3)
    thirds = folds["city"] % 3
    kriging, idw = (cross_validate(x, rows, thirds).scores.rmse for x in (Kriging(), IDW()))
    assert kriging < idw
