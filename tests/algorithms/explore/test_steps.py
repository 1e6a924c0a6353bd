import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from airshed.core.models import ModelFile, StepsFile
from support.data import data_path
from support.qgis import read_layer, read_raster, refusal, run, run_process


@pytest.fixture
def june():
    stations = data_path("us-southeast/stations_2004-06.csv")
    return {"INPUT": stations, "TARGET": "pm25", "DATE": "date"}


def test_vif_needs_no_target_and_names_what_it_rejects(tmp_path):
    stations, names = data_path("china-2017/stations.csv"), ["aod", "elevation", "pressure", "wind"]
    results = run_process("vif", INPUT=stations, PREDICTORS=names, OUTPUT=tmp_path / "vif.csv")
    expected = np.diag(np.linalg.inv(pd.read_csv(stations)[names].corr()))
    assert_allclose(pd.read_csv(tmp_path / "vif.csv").vif_first, expected)
    assert results["REJECTED"] == names[expected.argmax()]
    assert results["KEPT"].split(";") == [name for name in names if name != results["REJECTED"]]


def test_gra_gives_each_full_period_and_keeps_names_as_text(june, tmp_path):
    table = pd.read_csv(june["INPUT"]).rename(columns={"cmaq": "<script>模式"})
    table.to_csv(tmp_path / "in.csv", index=False)
    results = run(
        "gra",
        **{**june, "INPUT": tmp_path / "in.csv"},
        PREDICTORS=["<script>模式", "elevation"],
        OUTPUT="memory:",
        REPORT=tmp_path / "gra.html",
    )
    grades, counts = read_layer(results["OUTPUT"]), table.date.value_counts()
    assert set(grades.period) == {"all", *counts.index[counts >= 5]}
    assert grades.grade[0] > grades.shuffled95[0]
    page = (tmp_path / "gra.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;模式" in page
    assert "<script>" not in page


def test_score_rasters_give_the_stations_their_scores(june, tmp_path):
    rasters = {"RASTER_FOLDER": data_path("us-southeast/rasters")}
    bare = pd.read_csv(june["INPUT"])[["lon", "lat", "date", "pm25"]]
    bare.to_csv(tmp_path / "bare.csv", index=False)
    inputs = {**june, "INPUT": tmp_path / "bare.csv"}
    first = run(
        "pca",
        **inputs,
        **rasters,
        PREDICTORS=["cmaq", "temperature", "wind", "elevation"],
        COMPONENTS=2,
        VARIMAX=True,
        OUTPUT="memory:",
        OUTPUT_FOLDER=tmp_path / "scores",
        REPORT=tmp_path / "pca.html",
    )
    second = run("lag", **inputs, RASTER_FOLDER=tmp_path / "scores", OUTPUT="memory:")
    scores = [read_layer(each["OUTPUT"])[["pc1", "pc2"]].astype(float) for each in (first, second)]
    assert first["COMPONENTS"] == 2
    assert_allclose(*scores, atol=1e-4)


def test_a_chain_of_steps_maps_without_rasters_of_what_it_supplies(june, tmp_path):
    steps = [tmp_path / f"{number}.json" for number in range(3)]
    table = pd.read_csv(june["INPUT"]).rename(columns={"temperature": "no2"})
    table.to_csv(tmp_path / "in.csv", index=False)
    june = {**june, "INPUT": tmp_path / "in.csv"}
    run("interpolatefields", **june, PREDICTORS="cmaq", FIELDS="no2", OUTPUT_STEPS=steps[0])
    run("lag", **june, STEPS=steps[0], OUTPUT_STEPS=steps[1])
    screened = run("vif", **june, STEPS=steps[1], OUTPUT_STEPS=steps[2])
    assert screened["KEPT"] == "cmaq;no2;lag"
    assert len(StepsFile.load(steps[2]).steps) == 3
    run(
        "ols",
        **june,
        STEPS=steps[2],
        RASTERS=[data_path("us-southeast/rasters/cmaq_2004-06-11.tif")],
        MAP=tmp_path / "map.tif",
        OUTPUT_MODEL=tmp_path / "model.airshed",
        FOLDS=0,
    )
    assert ModelFile.load(tmp_path / "model.airshed").needs() == ["cmaq"]
    assert np.isfinite(read_raster(tmp_path / "map.tif")[0]).mean() > 0.8


def test_the_lag_is_null_on_the_first_day_only(june, tmp_path):
    results = run("lag", **june, OUTPUT="memory:", REPORT=tmp_path / "lag.html")
    rows = read_layer(results["OUTPUT"])
    assert (rows.lag.isna() == (rows.date == "2004-06-01")).all()
    assert set(rows.lag_from) == {"previous", "older", "farther", "none"}


def test_interpolated_fields_stand_beside_the_measured_ones(june, tmp_path):
    outputs = {"OUTPUT": "memory:", "REPORT": tmp_path / "fields.html"}
    rows = read_layer(run("interpolatefields", **june, FIELDS="aod", **outputs)["OUTPUT"])
    assert rows.aod.isna().any()
    assert rows.idw_aod.notna().all()
    assert 0.5 < rows.aod.astype(float).corr(rows.idw_aod) < 0.99


def test_refusals_say_what_to_set(june):
    assert "PREDICTORS" in refusal("vif", **june)
    assert "DATE" in refusal("lag", INPUT=june["INPUT"], TARGET="pm25")
    assert "no2" in refusal("interpolatefields", **june, FIELDS="no2")
