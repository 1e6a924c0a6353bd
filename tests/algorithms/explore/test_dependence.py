"""Moran's I, autocorrelation in time, and the description of a table."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from qgis.core import QgsVectorLayer

from support.data import data_path
from support.qgis import read_layer, refusal, run


def squares(path, cells):
    """A layer of (west, south, side, properties)."""
    features = [
        {
            "type": "Feature",
            "properties": properties,
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[x, y], [x + s, y], [x + s, y + s], [x, y + s], [x, y]]],
            },
        }
        for x, y, s, properties in cells
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def test_rook_and_queen_differ_on_a_chessboard_in_each_period(tmp_path):
    cells = [
        (x, y, 1, {"pm25": (x + y) % 2, "day": day})
        for day in ("2020-01-01", "2020-01-02")
        for x, y in np.ndindex(6, 6)
        if day.endswith("1") or x > 1
    ]
    board = {"INPUT": squares(tmp_path / "board.geojson", cells), "TARGET": "pm25", "DATE": "day"}
    rook = read_layer(run("moran", **board, WEIGHTS="rook", TABLE="memory:")["TABLE"])
    assert_allclose(rook.moran_i, -1)
    assert rook.places.tolist() == [36, 36, 24]
    # Of a square's neighbours, 4 of 8, 2 of 5 or 1 of 3 are of its colour.
    assert run("moran", **board)["MORAN_I"] == pytest.approx((16 * -1 / 5 + 4 * -1 / 3) / 36)


def test_polygons_touch_without_shared_vertices_and_islands_are_named(tmp_path):
    corners = [(0, 0, 4), (4, 1, 1), (4, 2, 1), (5, 1, 1), (20, 20, 1)]
    cells = [(*corner, {"pm25": value}) for value, corner in enumerate(corners)]
    layer = squares(tmp_path / "zones.geojson", cells)
    rows = read_layer(run("moran", INPUT=layer, TARGET="pm25", OUTPUT="memory:")["OUTPUT"])
    assert rows.cluster.tolist() == ["ns"] * 4 + ["island"]
    assert rows.lag_z[0] == pytest.approx(rows.z[1:3].mean())


def test_polygons_that_never_touch_count_as_their_centres(tmp_path):
    cells = [(2 * x, 2 * y, 1, {"pm25": x}) for x, y in np.ndindex(5, 5)]
    plots = {"INPUT": squares(tmp_path / "plots.geojson", cells), "TARGET": "pm25"}
    assert run("moran", **plots)["MORAN_I"] == run("moran", **plots, WEIGHTS="nearest")["MORAN_I"]


def test_clusters_of_real_stations_arrive_styled(tmp_path):
    results = run(
        "moran",
        INPUT=data_path("china-2017/stations.csv"),
        TARGET="pm25",
        OUTPUT=tmp_path / "lisa.gpkg",
        REPORT=tmp_path / "moran.html",
    )
    layer = QgsVectorLayer(results["OUTPUT"])
    rows = read_layer(layer)
    assert results["MORAN_I"] == pytest.approx(rows.local_i.mean(), rel=0.01)
    assert rows.pm25[rows.cluster == "HH"].min() > rows.pm25[rows.cluster == "LL"].max()
    assert {"HH", "LL", "HL", "LH"} < {each.value() for each in layer.renderer().categories()}


def test_autocorrelation_of_daily_means(tmp_path):
    stations = data_path("us-southeast/stations_2004-06.csv")
    inputs = {"INPUT": stations, "TARGET": "pm25", "DATE": "date"}
    results = run(
        "timeautocorrelation", **inputs, LAGS=15, OUTPUT="memory:", REPORT=tmp_path / "acf.html"
    )
    means = pd.read_csv(stations).groupby("date").pm25.mean()
    centred, count = (means - means.mean()).to_numpy(), len(means)
    expected = np.correlate(centred, centred, "full")[count:][:15] / (centred @ centred)
    assert_allclose(read_layer(results["OUTPUT"]).acf, expected)
    ratio = (means.rank().diff() ** 2).sum() / (count * (count**2 - 1) / 12)
    assert results["RATIO"] == pytest.approx(ratio)
    assert "PERIOD" in refusal("timeautocorrelation", **inputs, PERIOD="month")


def test_description_by_month(tmp_path):
    stations = data_path("us-southeast/stations.csv")
    results = run(
        "describe",
        INPUT=stations,
        TARGET="pm25",
        DATE="date",
        PREDICTORS=["aod", "wind"],
        OUTPUT="memory:",
        CORRELATIONS="memory:",
        REPORT=tmp_path / "describe.html",
    )
    table = pd.read_csv(stations)
    months = read_layer(results["OUTPUT"]).query("variable == 'pm25' and by == 'month'")
    assert_allclose(months["mean"], table.groupby(table.date.str[:7]).pm25.mean())
    pairs = read_layer(results["CORRELATIONS"])
    assert pairs.spearman[0] == pytest.approx(table.pm25.corr(table.aod, method="spearman"))
