import numpy as np
from numpy.testing import assert_allclose

from airshed.core.engine.solver import Systems, pack, unpack


def problems(rng, rows=30, terms=5, count=7):
    design, target = rng.normal(size=(rows, terms)), rng.normal(size=rows)
    return design, target, rng.uniform(size=(rows, count))


def test_it_agrees_with_lapack():
    rng = np.random.default_rng(0)
    design, target, weights = problems(rng)
    moments, x = pack(design, target).T @ weights, rng.normal(size=(5, 7))
    systems = Systems(moments)
    value, leverage = systems.predict(x)
    for each, w in enumerate(weights.T):
        normal = (design.T * w) @ design
        beta = np.linalg.solve(normal, (design.T * w) @ target)
        assert_allclose(unpack(moments)[:-1, :-1, each], normal)
        assert_allclose(systems.coefficients()[:, each], beta)
        assert_allclose(systems.inverse()[..., each], np.linalg.inv(normal))
        assert_allclose(value[each], x[:, each] @ beta)
        assert_allclose(leverage[each], x[:, each] @ np.linalg.solve(normal, x[:, each]))


def test_a_singular_term_is_flagged_and_left_out_of_its_own_problem_only():
    design, target, weights = problems(np.random.default_rng(1), count=2)
    design[:15, 2] = design[:15, 0] - design[:15, 1]
    weights[:, 0] = np.arange(30) < 15
    systems = Systems(pack(design, target).T @ weights)
    assert np.argwhere(systems.singular).tolist() == [[2, 0]]
    without = np.linalg.lstsq(np.delete(design[:15], 2, axis=1), target[:15], rcond=None)[0]
    assert_allclose(systems.coefficients()[:, 0], np.insert(without, 2, 0))
