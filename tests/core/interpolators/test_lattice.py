import numpy as np
import pytest
from scipy.spatial.distance import cdist

from airshed.core.interpolators import IDW, RBF, Kriging, lattice
from airshed.core.observations import from_arrays, geometry, places_at


def plane(x, y):
    return np.column_stack([1e5 * x + 2e4 * y, 3e4 * y])


def globe(x, y):
    return geometry.earth_centred(170 + 30 * x, 40 + 35 * y)


def torn(x, y):
    """Rows and columns that are no lattice: some cells are out of place."""
    return plane(x + 0.002 * (np.arange(len(x)) % 1009 == 500), y)


def scene(project):
    rng = np.random.default_rng(0)
    stations = project(*rng.uniform(-0.2, 1.2, (2, 150)))
    time = np.repeat(np.datetime64("2020-01-01") + np.arange(2), 150)
    rows = from_arrays(np.tile(stations, (2, 1)), rng.uniform(5, 80, 300), time=time)
    x, y = np.meshgrid(np.linspace(0, 1, 310), np.linspace(1, 0, 203))
    return rows.take(np.arange(300) % 17 > 0), project(x.ravel(), y.ravel())


@pytest.mark.parametrize("project", [plane, globe, torn])
@pytest.mark.parametrize("power", [1, 2, 4])
def test_idw_on_a_grid_is_the_exact_sum(project, power):
    rows, cells = scene(project)
    assert lattice.as_grid(cells).shape[:2] == (203, 310)
    periods = [places_at(cells, time=time) for time, _ in rows.by_period()]
    found = IDW(power).fit(rows).predict_periods(periods)
    for surface, (_, own) in zip(found, rows.by_period()):
        weights = cdist(cells, rows.coords[own]) ** -power
        np.testing.assert_allclose(surface, weights @ rows.target[own] / weights.sum(1), rtol=1e-6)


@pytest.mark.parametrize("project", [plane, globe])
@pytest.mark.parametrize("model", [Kriging(nugget=0.05), RBF("thin_plate", smoothing=0)])
def test_a_cell_is_the_same_on_its_grid_as_alone(project, model):
    rows, cells = scene(project)
    places = places_at(cells, time=rows.time[0])
    found, some = model.fit(rows).predict(places), slice(None, None, 37)
    np.testing.assert_allclose(found[some], model.predict(places.take(some)), atol=4e-5)


def test_a_grid_with_cells_left_out_is_not_taken_for_one():
    cells = scene(plane)[1]
    assert lattice.as_grid(np.delete(cells, np.s_[20_100:20_720:2], axis=0)) is None
    assert lattice.as_grid(np.random.default_rng(0).permutation(cells)) is None
