import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from support.data import data_path
from support.qgis import read_layer, read_raster, refusal, run, run_process
from support.simulated import network

GRID = {"EXTENT": "0,1000000,0,1000000 [EPSG:3857]", "CELL_SIZE": 50_000, "CRS": "EPSG:3857"}
CENTRES = (np.arange(20) + 0.5) * 50_000
CELLS = np.column_stack([axis.ravel() for axis in np.meshgrid(CENTRES, CENTRES[::-1])])
DATA = network(40, 1, periods=2, noise=0.2)


@pytest.fixture
def stations(tmp_path):
    table = pd.DataFrame(DATA.xy, columns=["x", "y"])
    table = table.assign(date=np.datetime64("2020-01-01") + DATA.day, pm25=DATA.y + 30)
    table = table.assign(temperature=table.y / 1e5 - 5, rain=np.where(DATA.day, np.nan, table.x))
    table.to_csv(tmp_path / "stations.csv", index=False)
    places = {"X_FIELD": "x", "Y_FIELD": "y", "INPUT_CRS": "EPSG:3857", "DISTANCE": "planar"}
    return {"INPUT": tmp_path / "stations.csv", "DATE": "date", **places}


def test_idw_has_a_band_per_period_and_its_leave_one_out_error(stations, tmp_path):
    results = run_process("idw", **stations, **GRID, TARGET="pm25", MAP=tmp_path / "map.tif")
    bands, dates = read_raster(tmp_path / "map.tif")
    values, sites = DATA.y.reshape(2, 40) + 30, DATA.xy[:40]
    weights = cdist(sites, CELLS) ** -2.0
    assert dates == ["2020-01-01", "2020-01-02"]
    assert_allclose(bands.reshape(2, -1), values @ weights / weights.sum(axis=0), rtol=1e-6)
    weights = (cdist(sites, sites) + np.diag(np.full(40, np.inf))) ** -2.0
    errors = values @ weights / weights.sum(axis=0) - values
    assert results["RMSE"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert run("idw", **stations, TARGET="pm25", SEARCH="both")["RMSE"] < results["RMSE"]


def test_several_fields_become_a_folder_that_other_tools_read(stations, tmp_path):
    folder, fields = tmp_path / "weather", ["rain", "temperature"]
    run("rbf", **stations, **GRID, TARGET=fields, OUTPUT_FOLDER=folder, REPORT=tmp_path / "r.html")
    assert read_raster(folder / "rain.tif")[1] == ["2020-01-01"]
    bands, _ = read_raster(folder / "temperature.tif")
    assert_allclose(bands.reshape(2, -1), np.tile(CELLS[:, 1] / 1e5 - 5, (2, 1)), atol=1e-5)
    table = pd.read_csv(stations["INPUT"])
    table.drop(columns=fields).to_csv(tmp_path / "pm.csv", index=False)
    inputs = {**stations, "INPUT": tmp_path / "pm.csv", "TARGET": "pm25"}
    rows = read_layer(run("ols", **inputs, RASTER_FOLDER=folder, OUTPUT="memory:")["OUTPUT"])
    assert_allclose(rows.temperature, table.temperature, atol=0.26)
    assert "OUTPUT_FOLDER" in refusal("rbf", **stations, TARGET=fields)


def test_kriging_is_least_sure_far_from_stations(stations, tmp_path):
    outputs = {name: tmp_path / f"{name}.tif" for name in ("MAP", "STANDARD_ERROR")}
    results = run(
        "kriging", **stations, **GRID, **outputs, TARGET="pm25", REPORT=tmp_path / "r.html"
    )
    errors = read_raster(outputs["STANDARD_ERROR"])[0][0].ravel()
    assert np.corrcoef(errors, cdist(CELLS, DATA.xy).min(axis=1))[0, 1] > 0.8
    assert results["RANGE"] > 0
    assert "Variogram" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_cloudy_drift_leaves_no_hole(tmp_path):
    rasters = data_path("us-southeast/rasters")
    run(
        "kriging",
        INPUT=data_path("us-southeast/stations_2004-06.csv"),
        TARGET="pm25",
        DATE="date",
        RASTERS=[rasters / "aod_2004-06-02.tif", rasters / "cmaq_2004-06-02.tif"],
        MAP=tmp_path / "map.tif",
        FOLDS=0,
    )
    aod, cmaq = (read_raster(rasters / f"{name}_2004-06-02.tif")[0] for name in ("aod", "cmaq"))
    assert np.isnan(aod[np.isfinite(cmaq)]).any()
    assert np.isfinite(read_raster(tmp_path / "map.tif")[0][np.isfinite(cmaq)]).all()
