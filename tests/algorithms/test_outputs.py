"""Outputs are whole or absent, harm nothing, and arrive named and styled."""

import shutil

import numpy as np
import pandas as pd
import pytest
from qgis.core import QgsProcessingFeedback, QgsProject, QgsRasterLayer, QgsVectorLayer

from airshed.algorithms.layers.features import writing
from support.qgis import read_layer, read_raster, refusal, run


def everything(folder):
    names = {
        "MAP": "pm25.tif",
        "OUTPUT": "out.gpkg",
        "OUTPUT_MODEL": "m.airshed",
        "REPORT": "r.html",
    }
    return {key: folder / name for key, name in {**names, "COEFFICIENTS": "b"}.items()}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("percent", [5, 30, 65, 90])
def test_a_cancelled_run_leaves_earlier_outputs_as_they_were(study, tmp_path, percent):
    outputs = everything(tmp_path)
    for name in ("MAP", "OUTPUT", "REPORT"):
        outputs[name].write_text("earlier")
    before, feedback = contents(tmp_path), QgsProcessingFeedback()
    feedback.progressChanged.connect(lambda now: now >= percent and feedback.cancel())
    assert "Cancelled" in refusal("ols", feedback=feedback, **study, **outputs)
    assert contents(tmp_path) == before


def test_a_layer_that_fails_half_way_leaves_the_earlier_one(study, tmp_path, monkeypatch):
    run("ols", **study, OUTPUT=tmp_path / "out.gpkg")
    before, geometries = contents(tmp_path), writing._geometries

    def disk_fills_up(batch):
        yield from geometries(batch)[:50]
        raise OSError("No space left on device")

    monkeypatch.setattr(writing, "_geometries", disk_fills_up)
    assert "No space" in refusal("gwr", **study, OUTPUT=tmp_path / "out.gpkg")
    assert contents(tmp_path) == before


def test_an_input_or_another_output_is_never_overwritten(study, tmp_path):
    stations = shutil.copy(study["INPUT"], tmp_path)
    assert "an input" in refusal("ols", **{**study, "INPUT": stations}, OUTPUT=stations)
    same = tmp_path / "a.tif"
    assert "also MAP" in refusal("map", **study, MAP=same, LOWER=same)
    assert "must end in .tif" in refusal("ols", **study, MAP=tmp_path / "a.png")


def test_files_carry_their_styles(study, tmp_path):
    outputs = everything(tmp_path / "新 folder")
    run("gwr", **study, **outputs, FOLDS=0)
    values, _ = read_raster(outputs["MAP"])
    layer = QgsRasterLayer(str(outputs["MAP"]))
    low, high = layer.renderer().classificationMin(), layer.renderer().classificationMax()
    assert ((low <= values) & (values <= high)).mean() > 0.97
    slope = QgsRasterLayer(str(outputs["COEFFICIENTS"] / "b_aod.tif"))
    assert slope.renderer().classificationMin() == -slope.renderer().classificationMax() < 0
    veil = QgsRasterLayer(str(outputs["COEFFICIENTS"] / "significance/sig_aod.tif"))
    assert [each.value for each in veil.renderer().classes()] == [0]
    stations = QgsVectorLayer(str(outputs["OUTPUT"]))
    assert "residual" in stations.renderer().classAttribute()
    assert {"residual", "b_aod"} <= set(stations.listStylesInDatabase()[2])


@pytest.mark.parametrize("layer", ["TEMPORARY_OUTPUT", "out.gpkg", "out.shp"])
def test_outputs_enter_the_project_named_and_styled(study, tmp_path, layer):
    import processing

    parameters = {name: str(value) for name, value in study.items()}
    outputs = {
        "MAP": "TEMPORARY_OUTPUT",
        "OUTPUT": str(tmp_path / layer) if "." in layer else layer,
    }
    project = QgsProject.instance()
    try:
        processing.runAndLoadResults("airshed:gwr", {**parameters, **outputs, "FOLDS": 0})
        layers = {layer.name(): layer for layer in project.mapLayers().values()}
        assert layers["pm25"].renderer().type() == "singlebandpseudocolor"
        assert layers["pm25 residuals"].renderer().type() == "graduatedSymbol"
        assert "b_aod" in layers["pm25 residuals"].styleManager().styles()
    finally:
        project.clear()


def test_no_column_is_lost_or_confused_in_any_format(study, tmp_path):
    table = pd.read_csv(study["INPUT"]).assign(residual="mine", fid=7, note="=1+1")
    rng = np.random.default_rng(0)
    names = ["road length near", "road length far", "气溶胶光学厚度", "<script>"]
    table[names] = rng.random((len(table), 4))
    table.loc[4, "pm25"] = None
    table.to_csv(tmp_path / "in.csv", index=False)
    inputs = {"INPUT": tmp_path / "in.csv", "TARGET": "pm25", "PREDICTORS": names, "DATE": "month"}
    expected = read_layer(run("ols", **inputs, OUTPUT="TEMPORARY_OUTPUT")["OUTPUT"])
    assert expected.input_residual.eq("mine").all()
    assert expected.residual.isna().tolist() == table.pm25.isna().tolist()
    for suffix in ("gpkg", "shp", "csv"):
        path = tmp_path / f"out.{suffix}"
        run("ols", **inputs, OUTPUT=path, REPORT=tmp_path / "report.html")
        written = read_layer(path).iloc[:, -expected.shape[1] :]
        assert written.columns.is_unique
        assert written.note.eq("'=1+1" if suffix == "csv" else "=1+1").all()
        for position in np.flatnonzero(expected.dtypes == "float64"):
            values = pd.to_numeric(written.iloc[:, position].replace("", None)).to_numpy(float)
            np.testing.assert_allclose(values, expected.iloc[:, position], rtol=1e-6, atol=1e-12)
    assert "<script>" not in (tmp_path / "report.html").read_text(encoding="utf-8")
