"""Whole runs through `qgis_process`: the real sets, a very large map, and the plugin's start."""

import subprocess
import sys

import numpy as np
import pandas as pd
from harness import OwnTime, Race, benchmark, scratch
from scipy.ndimage import zoom

from support import ROOT, qgis
from support.data import data_path
from support.sample import CRS, NORTH, WEST, write_raster
from support.simulated import SIDE, network

FOLDER = scratch()
WRITTEN = {"OUTPUT": FOLDER / "stations.gpkg", "REPORT": FOLDER / "report.html"}
MAP = {"MAP": FOLDER / "map.tif"}


def race(name, **parameters):
    qgis.qgis_process()
    return Race(ours=lambda: qgis.run_process(name, TARGET="pm25", **parameters))


def daily(name, stations, **more):
    folder = data_path(name)
    return {"INPUT": folder / stations, "DATE": "date", "RASTER_FOLDER": folder / "rasters", **more}


def shandong():
    return daily("shandong-2014", "stations.csv", PREDICTORS="aod;ndvi;wind", **MAP, **WRITTEN)


@benchmark("`map` with its validation, us-southeast (11,404 rows, 30 maps)", qgis=True)
def map_southeast(seed):
    return race("map", **daily("us-southeast", "stations.csv", **MAP, **WRITTEN))


@benchmark("`gwr`, shandong-2014: 365 daily fits, a map and its validation", qgis=True)
def gwr_shandong(seed):
    return race("gwr", **shandong())


@benchmark("`gwr`, us-southeast: one month, 30 maps and their validation", qgis=True)
def gwr_southeast(seed):
    return race("gwr", **daily("us-southeast", "stations_2004-06.csv", **MAP, **WRITTEN))


@benchmark(
    "`gwr`: a map of 10⁷ cells, 1,400 stations, 8 rasters", seconds=60, gigabytes=1, qgis=True
)
def gwr_large_map(seed, side=3_163, cell=300):
    rng, rasters = np.random.default_rng(seed), FOLDER / "rasters"
    rasters.mkdir()
    row, column = rng.integers(side, size=(2, 1_400))
    target = 40 + rng.normal(size=1_400)
    for number in range(8):
        values = zoom(rng.normal(size=(60, 60)).astype(np.float32), side / 60, order=1)
        write_raster(rasters / f"x{number}.tif", values, (WEST, cell, 0, NORTH, 0, -cell), CRS)
        target += values[row, column] * (1 + np.sin(6 * row / side + number))
    x, y = WEST + (column + 0.5) * cell, NORTH - (row + 0.5) * cell
    pd.DataFrame({"x": x, "y": y, "pm25": target}).to_csv(FOLDER / "stations.csv")
    stations = {"INPUT": FOLDER / "stations.csv", "INPUT_CRS": CRS}
    return race("gwr", **stations, RASTER_FOLDER=rasters, CELL_SIZE=cell, **MAP, **WRITTEN)


def interpolated(seed, side, days):
    data = network(390, 0, days, seed=seed)
    x, y = data.xy.T + np.array([[0], [NORTH - SIDE]])
    table = pd.DataFrame({"x": x, "y": y, "date": data.observations().time, "pm25": data.y})
    table.to_csv(FOLDER / "stations.csv")
    stations = {"INPUT": FOLDER / "stations.csv", "INPUT_CRS": CRS, "DATE": "date"}
    grid = {"EXTENT": f"0,{SIDE},{NORTH - SIDE},{NORTH}", "CELL_SIZE": SIDE / side}
    return race("idw", **stations, **grid, **MAP, REPORT=WRITTEN["REPORT"])


@benchmark("`idw`: 2 days of 10⁶ cells", qgis=True)
def idw_small(seed):
    return interpolated(seed, 1_000, 2)


@benchmark("`idw`: 2 days of 10⁸ cells", gigabytes=1, qgis=True)
def idw_many_cells(seed):
    return interpolated(seed, 10_000, 2)


@benchmark("`idw`: 365 days of 10⁶ cells", gigabytes=1, qgis=True)
def idw_many_days(seed):
    return interpolated(seed, 1_000, 365)


@benchmark("Loading the plugin", seconds=0.2, qgis=True)
def load_plugin(seed):
    script = f"""
import os, sys, time
sys.path.insert(0, {str(ROOT / "tests")!r})
from qgis.core import QgsApplication
application = QgsApplication([], False)
application.initQgis()
started = time.perf_counter()
import support, airshed
airshed.classFactory(None).initProcessing()
print(time.perf_counter() - started, flush=True)
os._exit(0)
"""
    qgis.start()
    return Race(
        ours=lambda: OwnTime(float(subprocess.check_output([sys.executable, "-c", script])))
    )
