import numpy as np
import pandas as pd
import pytest

from support.data import data_path
from support.grids import save
from support.qgis import read_layer, refusal, run


@pytest.fixture
def given(tmp_path):
    for day in (1, 2, 3):
        save(
            tmp_path / f"rasters/aod_2004-06-0{day}.tif", np.arange(12.0).reshape(3, 4) + 100 * day
        )
    (tmp_path / "sites.csv").write_text("id,x,y,aod\n007,500500,3999500,a\n8,503500,3997500,b\n")
    return {
        "INPUT": tmp_path / "sites.csv",
        "INPUT_CRS": "EPSG:32650",
        "RASTER_FOLDER": tmp_path / "rasters",
        "OUTPUT": "memory:",
    }


def test_undated_stations_are_sampled_on_each_date_and_lose_no_field(given):
    table = read_layer(run("sample", **given)["OUTPUT"])
    assert table.aod.tolist() == [100, 200, 300, 111, 211, 311]
    assert table.date.tolist() == ["2004-06-01", "2004-06-02", "2004-06-03"] * 2
    assert (table.id[0], table.input_aod[5]) == ("007", "b")
    assert read_layer(run("sample", **given, PERIOD="all")["OUTPUT"]).aod.tolist() == [200, 211]


def test_a_date_with_no_raster_is_named_and_its_row_kept(given):
    given["INPUT"].write_text("x;y;date\n500500;3999500;13.06.2004\n500500;3999500;02.06.2004\n")
    results = run("sample", **given)
    np.testing.assert_array_equal(read_layer(results["OUTPUT"]).aod, [np.nan, 200])
    assert "no raster of aod for 2004-06-13" in results.log


def test_what_cannot_be_meant_is_refused(given):
    assert "outside the rasters" in refusal("sample", **{**given, "INPUT_CRS": "EPSG:32649"})
    assert "variables are: aod" in refusal("sample", **given, VARIABLES="ndvi")
    assert "odd" in refusal("sample", **given, WINDOW=4)


def test_real_rasters_give_the_tables_values_wherever_it_used_the_same_cell():
    path = data_path("us-southeast/stations_2004-06.csv")
    results = run("sample", INPUT=path, RASTER_FOLDER=path.parent / "rasters", OUTPUT="memory:")
    sampled, table = read_layer(results["OUTPUT"]), pd.read_csv(path)
    same_cell = ~table.station.isin([f"S{n:02}" for n in (3, 7, 9, 16, 18, 19, 24, 26, 34, 36, 39)])
    for name in ("aod", "cmaq", "elevation", "temperature"):
        np.testing.assert_allclose(sampled[name][same_cell], table[name][same_cell], 1e-4, 1e-3)
