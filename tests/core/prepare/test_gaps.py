import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from airshed.core.prepare import fill_gaps, nearby_mean


def scene(seed):
    """A field, the same with clouds, and an unrelated field."""
    rng = np.random.default_rng(seed)
    fields = [gaussian_filter(rng.normal(size=(120, 101)), cells) for cells in (3, 3, 3)]
    truth, clouds, other = (field / field.std() for field in fields)
    return truth, np.where(clouds > 0.4, np.nan, truth), other


def error(result, truth):
    return np.sqrt(np.mean((result.values - truth)[result.filled] ** 2))


def test_a_plane_is_filled_as_a_plane_and_known_cells_stay():
    plane = np.add.outer(np.arange(41.0), np.arange(37.0))
    holed = plane.copy()
    holed[15:23, 10:19] = np.nan
    result = fill_gaps(holed, 10)
    np.testing.assert_array_equal(result.values[~result.filled], plane[~result.filled])
    np.testing.assert_allclose(result.values, plane, atol=0.3)


def test_the_reach_is_measured_on_the_ground():
    values = np.full((9, 9), np.nan)
    values[4, 4] = 1
    filled = fill_gaps(values, 2, aspect=2).filled
    assert (filled[4].sum(), filled[:, 4].sum()) == (4, 2)


def test_the_error_on_hidden_cells_is_that_in_the_gaps():
    results = [(fill_gaps(cloudy, 25), truth) for truth, cloudy, _ in map(scene, range(8))]
    reported = np.mean(
        [
            np.sqrt(np.average((each.guessed - each.hidden) ** 2, weights=each.weights))
            for each, _ in results
        ]
    )
    assert reported == pytest.approx(np.mean([error(*pair) for pair in results]), rel=0.12)


def test_a_guide_earns_its_weight_in_any_units():
    truth, cloudy, noise = scene(0)
    alone = error(fill_gaps(cloudy, 25), truth)
    assert error(fill_gaps(cloudy, 25, [300 - 40 * truth, noise]), truth) < 1e-9
    assert error(fill_gaps(cloudy, 25, [noise]), truth) < 1.02 * alone
    assert error(fill_gaps(cloudy, 25, [np.full(truth.shape, 0.3)]), truth) == pytest.approx(alone)


def test_a_clouds_edge_on_a_hazy_day_leaves_no_step_in_the_nearby_mean():
    clear, hazy = np.zeros((2, 4)), np.array([[1.0, 1, np.nan, np.nan]] * 2)
    assert np.ptp(nearby_mean([(clear, -1), (hazy, 1)])) == 0
    assert nearby_mean([(np.full((2, 2), np.nan), 1)]) is None
