import numpy as np
import pandas as pd
import pytest

from airshed.core import periods
from airshed.core.tables import dated_name


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("aod_2004-06-11", "aod", "2004-06-11"),
        ("pm25_20040611_10km", "pm25_10km", "2004-06-11"),
        ("MCD19A2.A2004163.h11v05.061.2020123456789", "MCD19A2.061", "2004-06-11"),
        ("MOD13A1_NDVI_2016_177", "MOD13A1_NDVI", "2016-06-25"),
        ("MOD13Q1.061__250m_NDVI_doy2016177_aid0001", "MOD13Q1.061__250m_NDVI", "2016-06-25"),
        ("MERRA2_400.tavg1_2d_aer_Nx.20141105", "MERRA2_400.tavg1_2d_aer_Nx", "2014-11-05"),
        ("t2m_2004061109", "t2m", "2004-06-11T09:00"),
        ("no2 2004-6-1", "no2", "2004-06-01"),
        ("pm2.5_200406", "pm2.5", "2004-06"),
        ("wind_2005-DJF", "wind", "2005-DJF"),
        ("pop2010", "pop", "2010"),
    ],
)
def test_dates_as_agencies_write_them(text, name, label):
    found = dated_name(text)
    assert (found.name, periods.label(found.start, found.kind)) == (name, label)


@pytest.mark.parametrize("text", ["pm25", "roads_2000m", "u100", "Optical_Depth_055", "x120045"])
def test_other_numbers_are_not_dates(text):
    assert (dated_name(text).name, dated_name(text).start) == (text, None)


def test_a_range_ends_after_its_last_day():
    found = dated_name("ndvi_20040601-20040616_v2")
    assert (found.name, found.end) == ("ndvi_v2", np.datetime64("2004-06-17"))


def test_any_day_in_any_form_and_place_is_found():
    rng = np.random.default_rng(0)
    forms = ["%Y-%m-%d", "%Y%m%d", "%Y_%m_%d", "%Y.%m.%d", "A%Y%j", "%Y_%j", "%Y%j"]
    for _ in range(2_000):
        day = pd.Timestamp("1980-01-01") + pd.Timedelta(days=int(rng.integers(25_000)))
        name = rng.choice(["aod", "pm25", "t2m", "pm2.5", "气温", "wind_10m", "u10"])
        parts = [name, day.strftime(rng.choice(forms))][:: rng.choice([1, -1])]
        found = dated_name(rng.choice(list("_-. ")).join(parts))
        assert (found.name, found.start, found.kind) == (name, day.to_datetime64(), "day"), parts


def test_no_text_breaks_it():
    rng = np.random.default_rng(1)
    pieces = ["2004", "1999", "02", "30", "366", "0", "1", "-", "_", ".", "A", "T", "djf", "m", "٣"]
    for _ in range(5_000):
        found = dated_name("".join(rng.choice(pieces, rng.integers(9))))
        if found.start is not None:
            assert periods.start_of(np.array([found.start]), found.kind)[0] == found.start
