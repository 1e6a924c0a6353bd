import numpy as np
import pytest

from airshed.core.ensembles import Intervals, WithIntervals
from airshed.core.interpolators import IDW
from airshed.core.models import ModelFile
from airshed.core.observations import from_arrays
from airshed.core.validation import assign_folds, cross_validate


def errors_of_known_form(count, seed):
    rng = np.random.default_rng(seed)
    predicted, distance = rng.gamma(4, 10, count), rng.uniform(0, 100, count)
    scale = 0.3 * (8 + predicted) ** 0.7 * (1 + distance / 25) ** 0.3
    return predicted + scale * (rng.gamma(3, 0.6, count) - 1.8), predicted, distance


def test_powers_are_recovered_and_each_tail_holds_five_per_cent_everywhere():
    intervals = Intervals.calibrate(
        *errors_of_known_form(20_000, 0), stations=20_000, non_negative=True
    )
    np.testing.assert_allclose(intervals.powers, [0.3, 0.7], atol=0.04)
    observed, predicted, distance = errors_of_known_form(60_000, 1)
    lower, upper = intervals.bounds(predicted, distance)
    for part in (distance < 20, distance > 80, predicted > 60):
        assert (observed < lower)[part].mean() == pytest.approx(0.05, abs=0.012)
        assert (observed > upper)[part].mean() == pytest.approx(0.05, abs=0.012)
    assert lower.min() >= 0


def test_few_stations_still_give_nine_in_ten_on_average():
    observed, *given = errors_of_known_form(2000, 0)
    covered = []
    for seed in range(1, 101):
        few = Intervals.calibrate(*errors_of_known_form(30, seed), stations=30, non_negative=True)
        lower, upper = few.bounds(*given)
        covered.append(np.mean((lower <= observed) & (observed <= upper)))
    assert np.mean(covered) == pytest.approx(0.9, abs=0.025)


@pytest.fixture(scope="module")
def network():
    """Sixty stations, of which three report on odd days; and 200 places with none."""
    rng = np.random.default_rng(0)
    station, day = np.tile(np.arange(260), 40), np.repeat(np.arange(40), 260)
    xy = rng.uniform(0, 6e5, (260, 2))[station]
    wave = np.sin(xy[:, 0] / 1e5 + day) * np.cos(xy[:, 1] / 1e5 + 2 * day)
    pm25 = (6 + 2 * wave + rng.normal(0, 0.2, len(day))) ** 2
    time = np.datetime64("2020-01-01") + day
    rows = from_arrays(xy, pm25, time=time, station=station, target_name="pm25")
    training = rows.take(station < np.where(day % 2, 3, 60))
    return training, rows.take(station >= 60), WithIntervals(IDW()).fit(training)


def test_any_model_gets_intervals_that_are_wider_on_thin_days(network):
    training, unseen, model = network
    found = model.details(unseen.as_places())
    np.testing.assert_array_equal(found["predicted"], IDW().fit(training).predict(unseen))
    inside = (found["lower"] <= unseen.target) & (unseen.target <= found["upper"])
    thin, width = (
        (unseen.elapsed() - unseen.elapsed().min()) % 2 == 1,
        found["upper"] - found["lower"],
    )
    assert inside[~thin].mean() == pytest.approx(0.9, abs=0.05)
    assert inside[thin].mean() > 0.8
    assert width[thin].mean() > 1.5 * width[~thin].mean()


def test_built_from_earlier_validations_it_is_the_same_and_can_be_saved(network, tmp_path):
    training, unseen, model = network
    held_out = [
        cross_validate(IDW(), training, assign_folds(training, scheme, 5))
        for scheme in ("stations", "blocks")
    ]
    built = WithIntervals.around(IDW().fit(training), held_out)
    ModelFile(built, training).save(tmp_path / "model.airshed")
    for other in (ModelFile.load(tmp_path / "model.airshed").model, built.clone().fit(training)):
        np.testing.assert_allclose(other.details(unseen)["upper"], model.details(unseen)["upper"])
    assert not hasattr(built.clone(), "intervals_")


def test_the_share_of_error_that_lasts_is_measured():
    rng = np.random.default_rng(1)
    station, day = np.tile(np.arange(400), 10), np.repeat(np.arange(10), 400)
    values = rng.normal(0, 0.6**0.5, 400)[station] + rng.normal(0, 0.4**0.5, 4000)
    rows = from_arrays(rng.random((400, 2))[station], values, time=day.astype("datetime64[D]"))
    assert WithIntervals(IDW(power=0)).fit(rows).persistence() == pytest.approx(0.6, abs=0.05)
