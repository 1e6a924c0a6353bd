"""Layers are written whole in any format, or not at all."""

import resource

import pandas as pd
import pytest

from support.qgis import read_layer, refusal, run
from support.region import Region


@pytest.fixture
def sampling(tmp_path):
    region = Region.simulated()
    region.table = pd.concat([region.table] * 20)
    given = region.write(tmp_path)
    return {key: given[key] for key in ("INPUT", "RASTER_FOLDER")}


@pytest.mark.parametrize("suffix", ["csv", "fgb", "geojson", "gml", "ods", "sqlite", "xlsx"])
def test_every_row_arrives(suffix, sampling, tmp_path):
    written = read_layer(run("sample", **sampling, OUTPUT=tmp_path / f"out.{suffix}")["OUTPUT"])
    assert written.aod.notna().sum() == 3_000


@pytest.mark.parametrize("suffix", ["gpkg", "shp"])
def test_a_disk_that_fills_as_the_file_closes_leaves_the_earlier_one(suffix, sampling, tmp_path):
    output = tmp_path / f"out.{suffix}"
    run("sample", **sampling, OUTPUT=output)
    earlier = {path: path.read_bytes() for path in tmp_path.glob("out.*")}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max(map(len, earlier.values())) // 2, limits[1]))
    try:
        message = refusal("sample", **sampling, OUTPUT=output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "could not be written" in message
    assert {path: path.read_bytes() for path in tmp_path.glob("out.*")} == earlier
