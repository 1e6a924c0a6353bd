from dataclasses import replace

import numpy as np
import pytest

from airshed.core.automatic.covariance import (
    Covariance,
    CovarianceTerm,
    held_out,
)
from airshed.core.automatic.likelihood import Block, block_cost, tune
from airshed.core.automatic.locations import Locations
from airshed.core.automatic.surfaces import Window, kriged
from airshed.core.automatic.triangular import precision

SHAPES = ("rough", "smooth", "alike", "site")


def readings(sites=20, periods=3, seed=0):
    rng = np.random.default_rng(seed)
    site, time = np.tile(np.arange(sites), periods), np.repeat(np.arange(periods), sites)
    return Locations(
        rng.normal(size=(sites, 2))[site], 1.0 * time, rng.normal(size=(len(site), 3)), site
    )


def matrix(covariance, these):
    factor = covariance.factor(these, np.zeros(len(these)))
    return factor @ factor.T


def every_shape():
    terms = (CovarianceTerm.guess(shape, 0.3, 0.7, 1.5, covariates=3) for shape in SHAPES)
    return Covariance(tuple(terms), nugget=0.1, constant=0.5)


def test_the_alike_term_is_a_product_of_scikit_learns_materns():
    from sklearn.gaussian_process.kernels import Matern

    these = readings()
    term = CovarianceTerm("alike", np.log([2.0, 0.7, 1.5, 0.3, 1.0, 2.0, 0.1]))
    expected = (
        2.0
        * Matern(0.7, nu=0.5)(these.coords)
        * Matern(1.5, nu=0.5)(these.time[:, None])
        * Matern(np.sqrt(3 / term.relevance), nu=1.5)(these.covariates)
    )
    ((_, found),) = Covariance((term,), 0.1).blocks(these, these)
    np.testing.assert_allclose(found, expected, rtol=1e-10)


def test_the_gradient_matches_differences():
    covariance, these = every_shape(), readings()
    block = Block(these, np.random.default_rng(1).normal(size=len(these)), np.zeros(len(these)))

    def nudged(step):
        for index, term in enumerate(covariance.terms):
            for change in step * np.eye(len(term.logs)):
                terms = list(covariance.terms)
                terms[index] = replace(term, logs=term.logs + change)
                yield replace(covariance, terms=tuple(terms))
        yield replace(covariance, nugget=covariance.nugget * np.exp(step))

    up, down = (np.array([block_cost(c, block)[0] for c in nudged(s)]) for s in (1e-5, -1e-5))
    np.testing.assert_allclose(block_cost(covariance, block)[1], (up - down) / 2e-5, atol=1e-6)


def test_held_out_errors_equal_those_of_kriging_without_the_fold():
    covariance, these = every_shape(), readings()
    values = np.random.default_rng(2).normal(size=(len(these), 2))
    inverse = precision(covariance.factor(these, np.zeros(len(these))))
    errors, variance = held_out(inverse, inverse @ values, these.site % 4)
    whole, out = matrix(covariance, these), these.site % 4 == 1
    weights = np.linalg.solve(whole[~out][:, ~out], whole[~out][:, out]).T
    np.testing.assert_allclose(errors[out], values[out] - weights @ values[~out], atol=1e-10)
    np.testing.assert_allclose(
        variance[out], np.diag(whole[out][:, out] - weights @ whole[~out][:, out])
    )


def test_tuning_recovers_the_reach_memory_and_share_of_noise():
    truth = Covariance((CovarianceTerm.guess("rough", 1.0, reach=0.8, memory=3.0),), nugget=0.2)
    rng = np.random.default_rng(3)
    blocks = [
        Block(these, truth.factor(these, np.zeros(120)) @ rng.normal(size=120), np.zeros(120))
        for these in (readings(40, seed=seed) for seed in range(30))
    ]
    found = tune(Covariance((CovarianceTerm.guess("rough", 0.4, 0.2, 1.0),), nugget=0.03), blocks)
    assert np.exp(found.terms[0].logs[1:]) == pytest.approx([0.8, 3.0], rel=0.2)
    assert found.nugget / found.terms[0].variance == pytest.approx(0.2, rel=0.2)


def test_a_map_of_many_periods_equals_kriging_each_cell():
    covariance, these, rng = every_shape(), readings(periods=4), np.random.default_rng(4)
    covariance = replace(covariance, constant=0.0)
    # Windows that span periods and lack stations; cells that skip periods, or come twice in one.
    windows = [these.take(rng.random(80) < 0.4) for _ in range(3)]
    windows = [Window(each, rng.normal(size=len(each))) for each in windows]
    spot = np.r_[np.arange(2500), np.sort(rng.integers(2500, size=(2, 900))).ravel()]
    time = np.repeat([0.0, 2.0, 7.0], [2500, 900, 900])
    coords, covariates = rng.normal(size=(2500, 2))[spot], rng.normal(size=(len(spot), 3))
    cells = Locations(coords, time, covariates, np.full(len(spot), -1))
    expected = [
        block @ window.weights
        for rows, window in zip(cells.periods(), windows)
        for _, block in covariance.blocks(cells.take(rows), window.readings)
    ]
    found = kriged(covariance, these.timeless(these.site), windows, cells, spot)
    np.testing.assert_allclose(found, np.concatenate(expected), atol=1e-12)
