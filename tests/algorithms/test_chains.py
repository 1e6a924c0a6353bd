"""The papers' recipes as chains for the model designer."""

import numpy as np
import pandas as pd
import pytest
from qgis.core import QgsProcessingModelAlgorithm

from airshed.core.models import ModelFile
from airshed.core.recipes import PAPERS, recipe
from support import ROOT
from support.data import data_path
from support.qgis import read_layer, read_raster, run_process


@pytest.mark.parametrize("paper", PAPERS)
def test_a_chain_runs_and_makes_its_recipes_model(paper, study, sample, tmp_path):
    chain = QgsProcessingModelAlgorithm()
    assert chain.fromFile(str(ROOT / f"resources/chains/{paper}.model3"))
    assert chain.validate() == (True, [])
    outputs = {"fit:MAP": tmp_path / "map.tif", "fit:OUTPUT_MODEL": tmp_path / "model.airshed"}
    run_process(chain.name(), **study, **outputs, START="2023-03")
    (values,), _ = read_raster(tmp_path / "map.tif")
    assert np.corrcoef(values.ravel(), sample.truth[2].ravel())[0, 1] > 0.5
    assert (tmp_path / "map.qml").exists()
    assert ModelFile.load(tmp_path / "model.airshed").model.describe() == recipe(paper).describe()


def test_screening_components_gwr_and_correction_on_real_stations(tmp_path):
    stations = data_path("china-2017/stations.csv")
    predictors = ";".join(pd.read_csv(stations).columns[4:])
    outputs = {"fit:OUTPUT": tmp_path / "stations.gpkg"}
    run_process("PCA-GWR-RBF", INPUT=stations, TARGET="pm25", PREDICTORS=predictors, **outputs)
    rows = read_layer(tmp_path / "stations.gpkg")
    assert len(rows) == 1408
    assert rows.residual.std() < 0.5 * rows.pm25.std()
    assert {"b_pc1", "b_aod"} <= set(rows)


def test_a_chain_passes_on_how_the_table_is_read(study, tmp_path):
    table = pd.read_csv(study["INPUT"]).rename(columns={"lon": "东", "lat": "北"})
    table[study["DATE"]] = pd.to_datetime(table[study["DATE"]]).dt.strftime("%d/%m/%Y")
    table.to_csv(tmp_path / "gbk.csv", index=False, encoding="gbk")
    how = {"ENCODING": "gbk", "DATE_ORDER": "dmy", "X_FIELD": "东", "Y_FIELD": "北"}
    fitted = []
    for inputs in (study, {**study, "INPUT": tmp_path / "gbk.csv", **how}):
        run_process("PCA-GTWR", **inputs, **{"fit:OUTPUT": tmp_path / "out.csv"})
        fitted.append(pd.read_csv(tmp_path / "out.csv").fitted)
    np.testing.assert_allclose(*fitted)
