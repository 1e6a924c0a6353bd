import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from airshed.core.observations import from_arrays
from airshed.core.statistics import Description

RNG = np.random.default_rng(0)
DAYS = np.arange("2019-11-01", "2021-03-01", dtype="datetime64[D]")
PM = RNG.gamma(3, 5, len(DAYS)).round()
AOD = np.where(RNG.random(len(DAYS)) < 0.4, np.nan, PM * 1e-9 + RNG.normal(0, 4e-8, len(DAYS)))
COLUMNS = {"aod": AOD, "wind": RNG.poisson(3, len(DAYS)), "flat": np.ones(len(DAYS))}
DESCRIPTION = Description(from_arrays(np.zeros((len(DAYS), 2)), PM, COLUMNS, time=DAYS))


def test_figures_match_scipy():
    line = DESCRIPTION.statistics.query("variable == 'aod' and by == 'all'").iloc[0]
    expected = stats.describe(AOD[np.isfinite(AOD)], bias=False)
    assert (line["count"], line.missing) == (expected.nobs, np.isnan(AOD).sum())
    assert_allclose(
        line[["mean", "sd", "skew", "kurtosis", "median"]].astype(float),
        [expected.mean, expected.variance**0.5, *expected[-2:], np.nanmedian(AOD)],
    )


def test_december_belongs_to_the_next_winter():
    counts = DESCRIPTION.statistics.query("variable == 'target'").set_index("period")["count"]
    assert counts[["2019-SON", "2020-DJF", "DJF", "2020", "Dec"]].tolist() == [30, 91, 181, 366, 62]


@pytest.mark.parametrize("name", ["aod", "wind"])
def test_correlations_match_scipy_with_gaps_and_ties(name):
    line = DESCRIPTION.correlations.query("by == 'all' and other == @name").iloc[0]
    known = np.isfinite(COLUMNS[name])
    pair = PM[known], COLUMNS[name][known]
    assert_allclose([line.pearson, line.pearson_p], tuple(stats.pearsonr(*pair)))
    assert_allclose([line.spearman, line.spearman_p], tuple(stats.spearmanr(*pair)))


def test_a_constant_has_no_correlation():
    assert DESCRIPTION.correlations.query("other == 'flat'").pearson.isna().all()
