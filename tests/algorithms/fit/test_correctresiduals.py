import numpy as np
import pandas as pd
import pytest

from support.data import data_path
from support.qgis import read_layer, run


def test_a_corrected_model_is_better_at_stations_that_it_never_saw(tmp_path):
    table = pd.read_csv(data_path("china-2017/stations.csv"))
    table[::6].to_csv(tmp_path / "training.csv", index=False)
    table[3::6].to_csv(tmp_path / "test.csv", index=False)
    plain, corrected = tmp_path / "plain.airshed", tmp_path / "corrected.airshed"
    run("ols", INPUT=tmp_path / "training.csv", TARGET="pm25", PREDICTORS="aod", OUTPUT_MODEL=plain)
    outputs = {"OUTPUT_MODEL": corrected, "TABLE": "memory:", "REPORT": tmp_path / "report.html"}
    results = run("correctresiduals", MODEL=plain, **outputs)

    def error(model):
        found = run("predict", MODEL=model, POINTS=tmp_path / "test.csv", OUTPUT="memory:")
        return np.std(read_layer(found["OUTPUT"]).predicted - table.pm25[3::6].to_numpy())

    assert error(corrected) < 0.8 * error(plain)
    assert results["RMSE_BEFORE"] > results["RMSE_AFTER"] > 0.9 * error(corrected)
    assert read_layer(results["TABLE"]).rmse.min() == pytest.approx(results["RMSE_AFTER"])
    assert "No correction" in (tmp_path / "report.html").read_text(encoding="utf-8")
