import numpy as np
import pytest
import xgboost
from sklearn.ensemble import RandomForestRegressor

from airshed.core.ensembles import Forest, Trees, compiled, fit_boosted, fit_forest, importance
from airshed.core.observations import from_arrays

rng = np.random.default_rng(0)
X = rng.random((600, 3))
X[:2] = [[0], [1]]
Y = 45 + 10 * X[:, 0] ** 2 + 3 * (X[:, 1] > 0.5) + rng.normal(0, 0.3, 600)
NEW = rng.random((6_000, 3))


def test_boosted_trees_predict_as_xgboost_does_with_gaps():
    x, new = (np.where(each > 0.9, np.nan, each) for each in (X, NEW))
    settings = {"max_depth": 4, "eta": 0.05, "tree_method": "hist", "base_score": Y.mean()}
    theirs = xgboost.train(settings, xgboost.DMatrix(x, Y), 40).predict(xgboost.DMatrix(new))
    ours = fit_boosted(x, Y, rounds=40)
    np.testing.assert_allclose(ours.predict(new), theirs, rtol=2e-6)
    np.testing.assert_allclose(ours.predict(new[:500]), theirs[:500], rtol=2e-6)


def test_a_forest_predicts_as_scikit_learn_does():
    theirs = RandomForestRegressor(15, random_state=0, min_samples_leaf=20).fit(X, Y - Y.mean())
    ours = fit_forest(X, Y, trees=15, min_samples_leaf=20)
    np.testing.assert_allclose(ours.predict(NEW), theirs.predict(NEW) + Y.mean(), rtol=1e-6)


@pytest.mark.parametrize("learner", ["xgboost", "forest"])
def test_row_order_and_units_change_nothing(learner):
    def fitted(order, scale):
        rows = from_arrays(X[order, :2], Y[order], dict(zip("abc", (X[order] * scale).T)))
        return Trees(learner, count=20).fit(rows).predict(rows)[np.argsort(order)]

    # Powers of two, so that single precision rounds both alike.
    other = fitted(rng.permutation(600), [2.0**-30, 1, 2.0**20])
    np.testing.assert_allclose(other, fitted(np.arange(600), 1), rtol=1e-9)


def test_importance_finds_what_matters_in_which_season():
    winter = np.arange(600) % 2 == 0
    time = np.where(winter, np.datetime64("2020-01-15"), np.datetime64("2020-07-15"))
    predictors = {"heating": X[:, 0] * winter, "dust": X[:, 1] * ~winter, "noise": X[:, 2]}
    target = 9 * predictors["heating"] + 3 * predictors["dust"]
    rows = from_arrays(X[:, :2], target, predictors, time=time)
    shares = importance(Trees(count=80).fit(rows), rows)
    assert list(shares.index) == ["heating", "dust", "noise"]
    assert shares.DJF.heating > 99
    assert shares.JJA.dust > 99


@pytest.mark.parametrize("library", ["sklearn", "xgboost", None])
def test_any_library_or_none_predicts_alike(library, monkeypatch):
    monkeypatch.setattr(compiled, "find_spec", lambda name: name == library)
    forest = fit_boosted(X, Y, rounds=40)
    # Values on a threshold go right, whichever way the library compares.
    new = np.r_[np.repeat(forest.value[forest.left >= 0, None], 3, axis=1), NEW]
    in_numpy = np.concatenate([forest.predict(part) for part in np.array_split(new, 2)])
    np.testing.assert_allclose(forest.predict(new), in_numpy, rtol=1e-6)


@pytest.mark.parametrize(("roots", "left"), [([0], [0, -1]), ([0, 0], [-1, -1]), ([1], [-1, -1])])
def test_arrays_that_would_loop_or_stray_are_refused(roots, left):
    with pytest.raises(ValueError, match="do not describe trees"):
        Forest(0.0, *map(np.array, (roots, left, [0, 0], [0.0, 0.0], [True, True], [1.0])))
