"""Rows meet the rasters and the model of their own dates, or are refused."""

import numpy as np
import pandas as pd
import pytest
from qgis.core import QgsVectorLayer

from support.qgis import read_layer, read_raster, refusal, run
from support.region import DAYS, Region


@pytest.mark.parametrize("days", [DAYS, DAYS[2:3]])
def test_without_date_rows_still_get_their_own_days_rasters(days, tmp_path):
    region = Region.simulated()
    region.table = region.table[region.table.date.isin(days)]
    given = {key: region.write(tmp_path)[key] for key in ("INPUT", "RASTER_FOLDER")}
    for name, date in (("named", "date"), ("found", None)):
        run("ols", **given, DATE=date, FOLDS=0, MAP=tmp_path / f"{name}.tif")
    (named, _), (found, labels) = (read_raster(tmp_path / f"{n}.tif") for n in ("named", "found"))
    assert labels == list(DAYS)
    np.testing.assert_array_equal(found, named)


def test_without_date_or_dated_rasters_all_rows_are_one_fit(tmp_path):
    region = Region.simulated()
    stations = region.write(tmp_path)["INPUT"]
    rows = read_layer(run("ols", INPUT=stations, PREDICTORS="traffic", OUTPUT="memory:")["OUTPUT"])
    slope = np.polyfit(region.table.traffic, region.table.pm25, 1)[0]
    np.testing.assert_allclose(rows.b_traffic, slope)


def test_a_daily_model_takes_no_month_for_its_first_day(tmp_path):
    region, model, points = Region.simulated(), tmp_path / "m.airshed", tmp_path / "points.csv"
    run("idw", INPUT=region.write(tmp_path)["INPUT"], DATE="date", OUTPUT_MODEL=model)
    region.table.head(2).assign(date="2004-06").to_csv(points)
    assert "whole months" in refusal("predict", MODEL=model, POINTS=points, OUTPUT="memory:")
    region.table.head(2).assign(date=["2004-06-01", "2004-07-01"]).to_csv(points)
    assert len(read_layer(run("predict", MODEL=model, POINTS=points, OUTPUT="memory:")["OUTPUT"]))


def test_the_chosen_sheet_is_read_and_keeps_its_types(tmp_path):
    table = Region.simulated().table.assign(date=lambda rows: pd.to_datetime(rows.date))
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        table.head(30).to_excel(book, sheet_name="first", index=False)
        table.assign(note=[1, "two"] * 75).to_excel(book, sheet_name="all", index=False)

    def stations(source):
        return run("idw", INPUT=source, DATE="date", OUTPUT="memory:")["OUTPUT"]

    assert stations(tmp_path / "a.xlsx").featureCount() == 30
    rows = read_layer(stations(QgsVectorLayer(f"{tmp_path / 'a.xlsx'}|layername=all")))
    np.testing.assert_allclose(rows.traffic, table.traffic)
    assert [date.toString("yyyy-MM-dd") for date in rows.date[::30]] == list(DAYS)
    assert rows.note[:2].tolist() == ["1", "two"]
