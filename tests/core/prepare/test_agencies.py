"""Files as agencies publish them, against plain pandas."""

import numpy as np
import pandas as pd
import pytest

from airshed.core.errors import AirshedError
from airshed.core.prepare import import_stations
from support.data import data_path


def assert_same(table, expected, name="pm25"):
    found = table.set_index(["station", "date"])[name].dropna()
    expected = expected.dropna().sort_index()
    assert found.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_epa_download_merges_instruments_and_keeps_negative_readings():
    path = data_path("raw/epa_daily_download_baltimore_2019.csv")
    raw, imported = pd.read_csv(path, dtype={"Site ID": str}), import_stations([path])
    days = pd.to_datetime(raw.Date, format="%m/%d/%Y").dt.strftime("%Y-%m-%d")
    assert_same(
        imported.table, raw.groupby(["Site ID", days])["Daily Mean PM2.5 Concentration"].mean()
    )
    assert (imported.merged, imported.table.pm25.min() < 0) == ({"pm25": 144}, True)
    assert imported.table.iloc[0][["name", "x"]].tolist() == ["Padonia", -76.633543]


def test_epa_summary_counts_each_monitor_once():
    path = data_path("raw/epa_daily_88101_triangle_2022.csv")
    raw = pd.read_csv(path)
    raw = raw[raw["Sample.Duration"] != "1 HOUR"]
    site = (raw["State.Code"] * 10**7 + raw["County.Code"] * 10**4 + raw["Site.Num"]).astype(str)
    assert_same(
        import_stations([path]).table, raw.groupby([site, "Date.Local"])["Arithmetic.Mean"].mean()
    )


def test_openaq_gives_each_pollutant_asked_for():
    path = data_path("raw/openaq_export_2018.csv")
    raw, table = pd.read_csv(path), import_stations([path], ["PM2.5", "so2"]).table
    for name in ("pm25", "so2"):
        rows = raw[raw.parameter == name]
        assert_same(table, rows.groupby(["location", rows.local.str[:16]]).value.mean(), name)


def test_chinas_wide_file_with_its_list():
    path, listed = (
        data_path("raw/china_sites_20140605.csv"),
        data_path("raw/cnemc_station_list.csv"),
    )
    table = import_stations([path], ["pm25", "co"], station_list=listed, encoding="gbk").table
    long = pd.read_csv(path).melt(["date", "hour", "type"])
    # One station has two columns.
    keys = [long.variable.str[:5], long.hour.map("2014-06-05T{:02}:00".format)]
    assert_same(table, long.value.where(long.type == "PM2.5").groupby(keys).mean())
    assert_same(table, 1000 * long.value.where(long.type == "CO").groupby(keys).mean(), "co")
    places = pd.read_csv(listed, encoding="gbk", index_col=0).reindex(table.station)
    np.testing.assert_array_equal(table[["x", "y"]], places[["经度", "纬度"]])


def test_a_station_list_alone_is_refused():
    with pytest.raises(AirshedError, match="No file has pm25"):
        import_stations([data_path("raw/cnemc_station_list.csv")], encoding="gbk")
