import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats.outliers_influence import variance_inflation_factor

from airshed.core.observations import from_arrays
from airshed.core.regressors import OLS
from support.least_squares import stacked


def correlated(seed):
    """The first predictor stands in for the next two, so that it enters first and then leaves."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(80, 8))
    x[:, 0] = x[:, 1] + x[:, 2] + rng.normal(0, 0.6, 80)
    y = x[:, 1] + x[:, 2] + 0.2 * x[:, 3] + rng.normal(0, 0.5, 80)
    x = 100 + x * np.geomspace(0.01, 1e3, 8)
    return x, y, from_arrays(rng.normal(size=(80, 2)), y, {f"x{j}": x[:, j] for j in range(8)})


def test_ols_matches_statsmodels():
    x, y, rows = correlated(0)
    summary, design = OLS().fit(rows).summary(), sm.add_constant(x)
    theirs = sm.OLS(y, design).fit()
    for kind, expected in {
        "b": theirs.params,
        "se": theirs.bse,
        "sig": theirs.pvalues < 0.05,
    }.items():
        assert_allclose(stacked(summary.columns, kind, rows.names)[0], expected, rtol=1e-6)
    assert_allclose(summary.columns["cooks_d"], theirs.get_influence().cooks_distance[0], rtol=1e-5)
    assert summary.statistics["ADJUSTED_R2"] == pytest.approx(theirs.rsquared_adj)
    # statsmodels does not count the variance as a parameter.
    assert summary.statistics["AIC"] == pytest.approx(theirs.aic + 2)
    table = summary.exhibits[0].frame
    assert_allclose(table.p, theirs.pvalues, rtol=1e-5)
    assert_allclose(
        table.VIF[1:], [variance_inflation_factor(design, j) for j in range(1, 9)], rtol=1e-6
    )


@pytest.mark.parametrize("seed", range(5))
def test_stepwise_is_the_loop_of_t_tests(seed):
    x, y, rows = correlated(seed)

    def p_values(columns):
        return sm.OLS(y, sm.add_constant(x[:, columns])).fit().pvalues[1:]

    chosen = []
    while True:
        best = min(set(range(8)) - set(chosen), key=lambda j: p_values([*chosen, j])[-1])
        if p_values([*chosen, best])[-1] >= 0.05:
            break
        chosen.append(best)
        while p_values(chosen).max() > 0.10:
            chosen.pop(p_values(chosen).argmax())
    assert OLS(stepwise=True).fit(rows).names_ == [f"x{j}" for j in sorted(chosen)]
