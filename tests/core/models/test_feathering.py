import numpy as np

from airshed.core.models.feathering import MARGIN, feather, feathered
from airshed.core.observations import places_at

ROW, COLUMN = np.indices((160, 160))
AOD = 0.3 + 0.002 * COLUMN
CLOUD = np.hypot(ROW - 80, COLUMN - 80) < 35
CLOUDY = np.where(CLOUD, np.nan, AOD)
INNER = (slice(MARGIN, -MARGIN),) * 2


def test_the_seam_goes_and_clear_cells_stay():
    def ask(places):
        return {"predicted": np.nan_to_num(50 * places.predictors["aod"], nan=10)}

    cells = places_at(np.zeros((112**2, 2)), {"aod": CLOUDY[INNER].ravel()})
    plain = ask(cells)["predicted"].reshape(112, 112)
    smooth = feathered(ask, cells, {"aod": feather(CLOUDY)})["predicted"].reshape(112, 112)
    assert np.abs(np.diff(plain)).max() > 15
    assert np.abs(np.diff(smooth)).max() < 2.5
    assert np.array_equal(smooth[~CLOUD[INNER]], plain[~CLOUD[INNER]])
    assert smooth[56, 56] == 10


def test_one_clear_cell_does_not_grow():
    assert feather(np.where((ROW == 80) & (COLUMN == 80), 1.0, np.nan)).weights.max() < 0.02


def test_the_tiling_changes_nothing():
    whole, left = feather(CLOUDY), feather(CLOUDY[:, : 56 + 2 * MARGIN])
    for part, of_whole in zip(vars(left).values(), vars(whole).values()):
        np.testing.assert_allclose(part.reshape(112, 56), of_whole.reshape(112, 112)[:, :56])
