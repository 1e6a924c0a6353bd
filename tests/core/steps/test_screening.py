"""The steps that see one period: VIF, Spearman, GRA and PCA."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from airshed.core.models import ModelFile, assemble
from airshed.core.observations import from_arrays
from airshed.core.regressors import OLS
from airshed.core.steps import GRA, PCA, VIF, ByPeriod, Spearman
from support.simulated import network

STEPS = [VIF(), Spearman(), GRA(), GRA(0.6, "minmax"), PCA(), PCA(count=3, varimax=True)]


def table(target, **columns):
    return from_arrays(np.random.default_rng(0).random((len(target), 2)), target, columns)


def weather(count=150, seed=0):
    a, b, c, d, noise = np.random.default_rng(seed).standard_normal((5, count))
    return table(20 + 2 * a - 2 * b + c, aod=a, heat=280 + b, dew=b + 0.2 * d, noise=noise)


@pytest.mark.parametrize("step", STEPS, ids=repr)
def test_units_and_row_order_change_nothing(step):
    rows, order = weather(), np.random.default_rng(1).permutation(150)
    rescaled = {"aod": rows.predictors["aod"] * 1e-9, "heat": rows.predictors["heat"] * 1.8 - 459}
    first, second = (
        step.clone().fit(x) for x in (rows, rows.with_predictors(rescaled).take(order))
    )
    figures = (each.table().drop(columns="variable") for each in (first, second))
    assert_allclose(*figures, atol=1e-7)


@pytest.mark.parametrize("step", STEPS, ids=repr)
@pytest.mark.parametrize("count", [2, 3, 5, 40])
def test_thin_periods_and_constants_leave_a_predictor(step, count):
    rows = weather(count).with_predictors({"flat": np.full(count, 0.1)})
    fitted = step.clone()
    result = fitted.fit_transform(rows)
    assert result.names
    assert np.isfinite(result.matrix()).all()
    assert "flat was left out: it is constant." in fitted.notes()
    assert fitted.exhibits()


@pytest.mark.parametrize("step", STEPS, ids=repr)
def test_no_predictors_one_row_and_a_flat_target_do_not_fail(step):
    assert step.clone().fit_transform(weather().select([])).names == []
    assert step.clone().fit_transform(weather(1)).names == []
    assert step.clone().fit_transform(weather().with_target(np.ones(150))).names


@pytest.mark.parametrize("step", STEPS, ids=repr)
def test_a_model_with_the_step_survives_saving(step, tmp_path):
    rows = network(30, 4, periods=3).observations()
    model = assemble(OLS(), [step]).fit(rows)
    expected = model.predict(rows.as_places())
    ModelFile(model, rows).save(tmp_path / "model.airshed")
    loaded = ModelFile.load(tmp_path / "model.airshed").model
    assert_allclose(loaded.predict(rows.as_places()), expected)
    assert loaded.summary().notes == model.summary().notes


def test_vif_drops_the_last_of_a_copy_and_of_shares():
    shares = np.random.default_rng(0).dirichlet([1, 2, 3], 150)
    rows = weather().select(["aod", "heat"])
    extra = {**dict(zip(["crop", "town", "wood"], shares.T)), "copy": -3 * rows.predictors["aod"]}
    assert VIF().fit(rows.with_predictors(extra)).rejected_ == ["wood", "copy"]


@pytest.mark.parametrize("step", [Spearman(), GRA()], ids=repr)
def test_noise_is_rejected_and_an_inverse_relation_kept(step):
    fits = [step.clone().fit(weather(seed=seed)) for seed in range(60)]
    assert all({"aod", "heat"} <= set(fit.kept_) for fit in fits)
    assert np.mean(["noise" in fit.kept_ for fit in fits]) < 0.13


def test_gra_of_a_worked_example():
    # Over their means: the target is .5, 1, 1.5; a is .75, 1, 1.25; b is .5, .5, 2. So Δmax = .5,
    # and the coefficients .25 / (Δ + .25) are 1/2, 1, 1/2 for a, and 1, 1/3, 1/3 for b.
    rows = table([10, 20, 30], a=[3, 4, 5], b=[1, 1, 4])
    step = GRA(0.6, "mean").fit(rows)
    assert_allclose(step.table().grade, [2 / 3, 5 / 9])
    assert step.kept_ == ["a"]


def test_one_outlier_gives_noise_a_high_grade_and_the_shuffles_show_it():
    rows = weather()
    spiky = np.append(1e4, np.ones(149))
    noise = 50 + rows.predictors["noise"]
    step = GRA(0.9, "mean").fit(table(rows.target, noise=noise, spiky=spiky))
    assert "noise" in step.kept_
    assert "The grade of noise is no better than that of a shuffled copy." in step.notes()


@pytest.mark.parametrize("varimax", [False, True])
def test_all_components_give_back_the_coefficients_of_plain_least_squares(varimax):
    rows = weather()
    columns = assemble(OLS(), [PCA(1.0, varimax=varimax)]).fit(rows).summary().columns
    expected = np.linalg.lstsq(np.column_stack([np.ones(150), rows.matrix()]), rows.target, None)[0]
    assert_allclose([columns[f"b_{name}"][0] for name in ["intercept", *rows.names]], expected)


def test_rotated_scores_are_uncorrelated_and_loadings_are_their_correlations():
    rows, step = weather(), PCA(count=3, varimax=True)
    scores = step.fit_transform(rows).matrix()
    assert_allclose(scores.T @ scores / 150, np.eye(3), atol=1e-10)
    assert_allclose(np.corrcoef(rows.matrix().T, scores.T)[:4, 4:], step.loadings_, atol=1e-10)
    assert (step.loadings_.max(axis=0) == np.abs(step.loadings_).max(axis=0)).all()


def test_each_period_with_enough_rows_has_its_own_fit():
    rows = network(20, 3, periods=3).observations().take(slice(43))
    lines = ByPeriod(VIF().fit(rows), rows).table()
    assert lines.period.unique().tolist() == ["all", "2020-01-01", "2020-01-02"]
    assert_allclose(lines.vif[6:], VIF().fit(rows.take(slice(20, 40))).table().vif)
