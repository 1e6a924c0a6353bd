import esda
import numpy as np
import pytest
from libpysal import weights
from numpy.testing import assert_allclose
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.stattools import acf

from airshed.core import statistics
from support.simulated import network

DATA = network(150, 0)
RULES = {
    "nearest": (statistics.nearest_neighbours(DATA.xy, 6), weights.KNN(DATA.xy, k=6)),
    "band with islands": (
        statistics.distance_band(DATA.xy, 6e4),
        weights.DistanceBand(DATA.xy, 6e4, silence_warnings=True),
    ),
}


@pytest.mark.parametrize(("ours", "theirs"), RULES.values(), ids=RULES)
def test_global_moran_matches_esda(ours, theirs):
    found, expected = statistics.moran(ours, DATA.y), esda.Moran(DATA.y, theirs, permutations=0)
    assert_allclose(
        [found.i, found.expected, found.z, found.p],
        [expected.I, expected.EI, expected.z_rand, expected.p_rand],
        rtol=1e-9,
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("ours", "theirs"), RULES.values(), ids=RULES)
def test_lisa_matches_esda(ours, theirs):
    found = statistics.lisa(ours, DATA.y, 9_999)
    expected = esda.Moran_Local(DATA.y, theirs, permutations=9_999, seed=0)
    linked = found.clusters() != "island"
    assert np.flatnonzero(~linked).tolist() == theirs.islands
    assert_allclose(found.i[linked], expected.Is[linked], atol=1e-12)
    # esda's p is the smaller tail.
    assert_allclose(found.p[linked] / 2, expected.p_sim[linked], atol=0.025)
    quadrants = np.array(["", "HH", "LH", "LL", "HL"])[expected.q]
    assert (found.clusters(1.0) == quadrants)[linked].all()


def test_false_discovery_rates_match_statsmodels():
    p = np.random.default_rng(0).random(50).round(2) ** 3
    adjusted = statistics.false_discovery_rates(np.append(np.nan, p))
    assert_allclose(adjusted, np.append(np.nan, multipletests(p, method="fdr_bh")[1]))


@pytest.mark.parametrize("gaps", [[], [5, 6, 20, 41]])
def test_autocorrelation_matches_statsmodels(gaps):
    series = np.random.default_rng(0).standard_normal(60).cumsum()
    series[gaps] = np.nan
    known = np.flatnonzero(np.isfinite(series))
    found, _ = statistics.autocorrelation(known, series[known], 15)
    assert_allclose(found, acf(series, nlags=15, missing="conservative")[1:], atol=1e-12)
