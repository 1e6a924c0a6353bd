import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from pykrige.ok import OrdinaryKriging
from pykrige.uk import UniversalKriging

from airshed.core.interpolators import BASES, Kriging
from airshed.core.observations import places_at
from support.simulated import SIDE, network

DATA = network(70, 2)
CELLS = np.random.default_rng(9).uniform(0, SIDE, (100, 2))
VARIOGRAM = {"sill": 3.0, "range": 3e5, "nugget": 0.6}


def assert_same(details, theirs):
    assert_allclose(details["predicted"], theirs[0], atol=1e-9)
    assert_allclose(details["se"] ** 2, theirs[1], atol=1e-9)


@pytest.mark.parametrize("variogram", ["exponential", "spherical", "gaussian"])
@pytest.mark.parametrize("neighbours", [None, 10])
def test_ordinary_kriging_matches_pykrige(variogram, neighbours):
    # PyKrige's Gaussian is exp(−(7h/4a)²), where ours is exp(−3h²/a²).
    reach = 3e5 * 4 / 7 * 3**0.5 if variogram == "gaussian" else 3e5
    ours = Kriging(variogram, reach, 0.2, 3.0, neighbours=neighbours).fit(DATA.observations())
    peer = OrdinaryKriging(*DATA.xy.T, DATA.y, variogram, VARIOGRAM)
    theirs = peer.execute("points", *CELLS.T, backend="loop", n_closest_points=neighbours)
    assert_same(ours.details(places_at(CELLS)), theirs)


def test_external_drift_matches_pykrige():
    drift = list(np.random.default_rng(1).standard_normal((2, len(CELLS))))
    ours = Kriging("exponential", 3e5, 0.2, 3.0, external_drift=True).fit(DATA.observations())
    terms = {"drift_terms": ["specified"], "specified_drift": list(DATA.x.T)}
    peer = UniversalKriging(*DATA.xy.T, DATA.y, "exponential", VARIOGRAM, **terms)
    theirs = peer.execute("points", *CELLS.T, specified_drift_arrays=drift)
    assert_same(ours.details(places_at(CELLS, dict(zip(["x1", "x2"], drift)))), theirs)


@pytest.mark.parametrize(
    ("basis", "exact"),
    [
        ("regularised", lambda s: -(mpmath.log(s**2) + mpmath.e1(s**2) + mpmath.euler)),
        ("tension", lambda s: -(mpmath.log(s) + mpmath.besselk(0, 2 * s) + mpmath.euler)),
    ],
)
def test_splines_keep_their_digits_from_zero_to_far(basis, exact):
    r = np.concatenate([np.logspace(-12, 2, 57), np.linspace(1.9, 13, 40), [2.0, 12.0, 36.0]])
    with mpmath.workdps(50):
        expected = [float(exact(mpmath.mpf(each) / 2)) for each in r]
    assert_allclose(BASES[basis](r**2), expected, rtol=1e-13)
