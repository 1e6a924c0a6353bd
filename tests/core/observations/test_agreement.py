import numpy as np
import pytest

from airshed.core.errors import AirshedError
from airshed.core.observations import check_agreement, check_range

rng = np.random.default_rng(0)
KELVIN, NDVI, METRES = rng.normal(290, 5, 200), rng.uniform(0.1, 0.8, 200), rng.gamma(2, 90, 200)


@pytest.mark.parametrize(
    ("field", "raster"), [(KELVIN, KELVIN - 273.15), (NDVI, NDVI * 1e4), (METRES, METRES * 3.281)]
)
def test_other_units_are_refused(field, raster):
    with pytest.raises(AirshedError, match="other units"):
        check_agreement("x", field, raster)


def test_a_noisy_or_smoothed_raster_is_accepted():
    assert "r = 0.7" in check_agreement("x", NDVI, NDVI + rng.normal(0, 0.18, 200))
    assert "r = 1.00" in check_agreement("x", METRES, 0.6 * METRES + 0.4 * METRES.mean())


def test_another_season_is_accepted_but_another_unit_is_not():
    check_range("x", KELVIN, KELVIN - 30)
    for field, cells in ((KELVIN, KELVIN - 273.15), (NDVI * 1e4, NDVI)):
        with pytest.raises(AirshedError, match="other units"):
            check_range("x", field, cells)
