import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from airshed.core.errors import AirshedError
from airshed.core.observations import from_arrays
from airshed.core.validation import SCHEMES, assign_folds, folds_by_station
from support.simulated import network

ROWS = network(120, 1, periods=12).observations()


@pytest.mark.parametrize("scheme", SCHEMES)
def test_folds_follow_the_seed_and_not_the_row_order(scheme):
    folds = assign_folds(ROWS, scheme, 5)
    order = np.random.default_rng(0).permutation(len(ROWS))
    assert set(folds) == set(range(5))
    assert np.array_equal(assign_folds(ROWS.take(order), scheme, 5), folds[order])
    assert not np.array_equal(assign_folds(ROWS, scheme, 5, seed=1), folds)


@pytest.mark.parametrize(("scheme", "whole"), [("stations", ROWS.station), ("periods", ROWS.time)])
def test_groups_leave_whole(scheme, whole):
    assert pd.Series(assign_folds(ROWS, scheme)).groupby(whole).nunique().max() == 1


def test_no_training_station_is_near_a_held_out_block():
    folds = assign_folds(ROWS, "blocks", 5, block_distance=30_000)
    assert cdist(ROWS.coords, ROWS.coords)[folds[:, None] != folds].min() > 30_000


def test_a_network_that_links_into_one_block_is_still_split():
    lattice = np.indices((20, 20)).reshape(2, -1).T * 10_000
    assert len(set(assign_folds(from_arrays(lattice, np.ones(400)), "blocks"))) >= 4


def test_one_period_cannot_be_held_out():
    with pytest.raises(AirshedError, match="at least two"):
        assign_folds(network(20, 1).observations(), "periods")


def test_own_folds_are_matched_by_station_name():
    rows = from_arrays(np.eye(3)[:, :2], [1, 2, 3], station=["b", "c", "a"])
    stations, labels = pd.Series(["a", "b", "c"]), pd.Series([7, 9, 7], name="fold")
    assert folds_by_station(rows, stations, labels).tolist() == [1, 0, 0]
    with pytest.raises(AirshedError, match="lacks station 'c'"):
        folds_by_station(rows, stations[:2], labels[:2])
