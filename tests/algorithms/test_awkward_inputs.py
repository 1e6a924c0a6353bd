"""Every algorithm of the provider on what users bring. A new one is found by its parameters."""

import functools
import re

import numpy as np
import pandas as pd
import pytest
from qgis.core import QgsProcessingFeedback

from support import grids
from support.qgis import refusal
from support.region import (
    DAYS,
    SHAPE,
    Region,
    accepted,
    algorithms,
    destinations,
    outcome,
    taking,
    with_model,
)

TOOLS = [name for name in algorithms() if name.islower()]
"""All but the chains, which are slow, and made of these."""
BLANK = [3, 4, 5, 36, 37, 38, 70]


def clean(region, folder):
    region.table.loc[BLANK, "pm25"] = np.nan
    region.table.loc[9, "lat"] = np.nan


def exported(region, folder):
    """A German spreadsheet's CSV with fill values; packed rasters from 0° to 360°, in any names."""
    table = region.table.assign(date=pd.to_datetime(region.table.date).dt.strftime("%d.%m.%Y"))
    table = table.astype(str).replace(r"^(-?\d+)\.(\d+)$", r"\1,\2", regex=True)
    table.loc[BLANK, "pm25"] = ["NULL", "NaN", "", "NA", "-999", "-9999", "1e15"]
    table.loc[9, "lat"] = "-999"
    own = ["residual", "fitted", "predicted", "mean", "fid", "站 点", "<script>", "note", "note"]
    table = pd.concat([table, pd.DataFrame("=1+1", table.index, own)], axis=1)
    lines = table.rename(columns=str.upper).to_csv(index=False, sep=";").splitlines()
    empty = ";" * (table.shape[1] - 1)
    lines = [f"Luftqualität{empty}", empty, *lines[:20], "", *lines[20:]]
    (folder / "stations.csv").write_text("\n".join(lines), encoding="utf-8-sig")
    region.transform = (260, *region.transform[1:])
    region.rasters["height_2004-06"] = region.rasters.pop("height")
    names = ["aod_20040611", "aod.A2004164", "aod_2004_165", "aod/2004-06-14", "aod_2004-06-15"]
    for day, name in zip(DAYS, names):
        packed = (1000 * (region.rasters.pop(f"aod_{day}") - 0.1)).round().astype("int16")
        path = folder / f"rasters/{name}.tif"
        grids.save(path, packed, region.transform, region.crs, scale=(0.001, 0.1))


def workbook(region, folder):
    """A titled sheet with an old Mac's dates; integers with no scale, on a NetCDF time axis."""
    from openpyxl.utils.datetime import CALENDAR_MAC_1904

    clean(region, folder)
    region.parameters.update(INPUT=folder / "stations.xlsx", RASTER_SCALES="aod=0.001")
    with pd.ExcelWriter(region.parameters["INPUT"], engine="openpyxl") as book:
        book.book.epoch = CALENDAR_MAC_1904
        pd.DataFrame(["See the next sheet"]).to_excel(book, sheet_name="Notes", index=False)
        table = region.table.assign(date=pd.to_datetime(region.table.date))
        table.to_excel(book, sheet_name="Data", index=False, startrow=2)
        book.sheets["Data"]["A1"] = "Air quality"
    aod = {"aod": [(1000 * region.rasters.pop(f"aod_{day}")).round() for day in DAYS]}
    axes = 260.0625 + 0.125 * np.arange(SHAPE[1]), 36.95 - 0.1 * np.arange(SHAPE[0])
    hours = 12 + 24 * np.arange(len(DAYS))
    grids.save_netcdf(folder / "rasters/aod.nc", aod, *axes, hours, f"hours since {DAYS[0]}")


def patchy(region, folder):
    """Twins, repeated rows, a day with three stations, and AOD under cloud at most cells."""
    table = region.table
    twins = table[table.station < "S02"]
    twins = twins.assign(station=twins.station + "b", pm25=twins.pm25 + 3)
    twins.loc[twins.station == "S01b", "lon"] += 3e-5
    table = pd.concat([table, twins, table.iloc[5:9]])
    region.table = table[(table.date != DAYS[1]) | table.station.isin(["S03", "S04", "S05"])]
    for number, day in enumerate(DAYS):
        region.rasters[f"aod_{day}"][:, (np.arange(SHAPE[1]) + 5 * number) % SHAPE[1] < 13] = np.nan


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The parameters for the region after a change, with a model and a map made from it."""

    @functools.cache
    def changed(change):
        region, folder = Region.simulated(), tmp_path_factory.mktemp("in 新")
        change(region, folder)
        return with_model(region.write(folder), folder)

    return changed


@pytest.fixture(scope="module")
def numbers(inputs, tmp_path_factory):
    """All that an algorithm gives after a change."""
    return functools.cache(
        lambda name, change: outcome(name, inputs(change), tmp_path_factory.mktemp("out"))
    )


@pytest.mark.parametrize(
    ("name", "change"),
    [*((name, exported) for name in algorithms()), *((name, workbook) for name in TOOLS)],
)
def test_another_form_of_the_same_data_gives_the_same_numbers(name, change, numbers):
    expected, found = numbers(name, clean), numbers(name, change)
    assert expected
    for key, values in expected.items():
        np.testing.assert_allclose(found[key], values, rtol=1e-4, atol=1e-4, err_msg=key)


@pytest.mark.parametrize("name", TOOLS)
def test_patchy_data_gives_numbers_and_a_whole_map(name, numbers):
    found, truth = numbers(name, patchy), Region.simulated().truth
    assert any(np.isfinite(values).any() for values in found.values())
    assert not any(np.isinf(values).any() for values in found.values())
    if "map" in found:
        assert 0.5 * truth.min() < found["map"].min() <= found["map"].max() < 1.5 * truth.max()
        np.testing.assert_allclose(found["map"].mean(axis=(1, 2)), truth.mean(axis=(1, 2)), 0.15)


def either_order(region, folder):
    region.table["date"] = region.table.date.str.replace(
        r"2004-06-1(\d)", r"0\1/06/2004", regex=True
    )


def not_utf8(region, folder):
    region.table.assign(name="北京").to_csv(folder / "stations.csv", index=False, encoding="gbk")


def misspelt(region, folder):
    region.parameters["TARGET"] = "pm2.5"


def commas(region, folder):
    region.parameters["PREDICTORS"] = "aod, height"


def swapped(region, folder):
    region.table = region.table.rename(columns={"lon": "lat", "lat": "lon"})


def elsewhere(region, folder):
    region.table["lon"] += 60


def other_units(region, folder):
    region.table["height"] = 0.3 + region.table.traffic / 100


def degrees_for_metres(region, folder):
    region.parameters.update(CELL_SIZE=0.01, CRS="EPSG:5070")


def raster_cut_short(region, folder):
    path = grids.save(
        folder / f"rasters/aod_{DAYS[3]}.tif",
        region.rasters.pop(f"aod_{DAYS[3]}"),
        region.transform,
        region.crs,
    )
    path.write_bytes(path.read_bytes()[:-900])


def foreign_model(region, folder):
    region.parameters["MODEL"] = folder / "stations.csv"


REFUSED = [
    (either_order, "DATE_ORDER", taking("DATE")),
    (not_utf8, "ENCODING", taking("INPUT") + taking("POINTS")),
    (misspelt, "'pm2.5'", taking("TARGET")),
    (commas, '"aod;height"', taking("PREDICTORS")),
    (swapped, "swapped", taking("INPUT") + taking("POINTS")),
    (elsewhere, "swapped", taking("INPUT", "RASTER_FOLDER") + taking("POINTS", "RASTER_FOLDER")),
    (other_units, "other units", taking("PREDICTORS", "FOLDS", "MASK")),
    (degrees_for_metres, r"[\d,]{11} cells", taking("CRS", "FOLDS") + taking("CRS", "VALID_MIN")),
    (raster_cut_short, f"aod_{DAYS[3]}.tif", taking("RASTER_FOLDER")),
    (foreign_model, "not an Airshed model", taking("MODEL")),
]


def refusal_over_earlier_outputs(name, given, folder, feedback=None):
    """The message and the log, which alone has a chain's cause in QGIS 3.22."""
    feedback = feedback or QgsProcessingFeedback()
    folder.mkdir()
    outputs = destinations(name, folder, report=True)
    earlier = {path: "earlier" for path in outputs.values() if path.suffix}
    for path, text in earlier.items():
        path.write_text(text)
    message = refusal(name, feedback=feedback, **accepted(name, given), **outputs)
    assert {path: path.read_text() for path in folder.rglob("*")} == earlier, name
    return message + feedback.textLog()


@pytest.mark.parametrize(
    ("change", "cause", "names"), REFUSED, ids=[r[0].__name__ for r in REFUSED]
)
def test_a_refusal_names_the_cause_and_harms_nothing(change, cause, names, inputs, tmp_path):
    region = Region.simulated()
    change(region, tmp_path)
    given = {**inputs(clean), **region.write(tmp_path)}
    assert names
    for name in names:
        assert re.search(cause, refusal_over_earlier_outputs(name, given, tmp_path / name)), name


@pytest.mark.parametrize("name", TOOLS)
def test_cancelling_harms_nothing(name, inputs, tmp_path):
    feedback = QgsProcessingFeedback()
    feedback.progressChanged.connect(lambda percent: percent >= 4 and feedback.cancel())
    assert "Cancelled" in refusal_over_earlier_outputs(
        name, inputs(clean), tmp_path / name, feedback
    )
