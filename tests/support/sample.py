"""A simulated region: stations over twelve months, and rasters of the kinds that users bring."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from osgeo import gdal, osr
from scipy.ndimage import gaussian_filter

CRS = "EPSG:32650"
WEST, NORTH = 350_000.0, 3_950_000.0
WIDTH, HEIGHT = 360_000, 280_000
MONTHS = [f"2023-{month:02}" for month in range(1, 13)]


@dataclass
class Sample:
    stations: Path
    rasters: Path
    truth: np.ndarray
    """The PM2.5 that the stations measure with error, by month, row and column."""


def write_sample(folder, *, cell=2_000, stations=90, months=12, seed=0):
    """Write `stations.csv` and `rasters/`."""
    rng, folder = np.random.default_rng(seed), Path(folder)
    (folder / "rasters").mkdir(parents=True, exist_ok=True)
    shape = (HEIGHT // cell, WIDTH // cell)

    def field(kilometres):
        smooth = gaussian_filter(rng.normal(size=shape), 1000 * kilometres / cell)
        return (smooth - smooth.mean()) / smooth.std()

    def save(name, values):
        write_raster(folder / f"rasters/{name}.tif", values, (WEST, cell, 0, NORTH, 0, -cell), CRS)

    population = np.exp(5 + 0.9 * field(9) + 0.6 * field(30))
    built_up = np.clip(population / 2500 + 0.03 * field(3), 0, 1)
    save("population_density", population)
    save("built_up_share", built_up)
    lasting, aod_slope = 3 * field(35), 38 + 7 * field(80)
    truth = []
    for number, month in enumerate(MONTHS[:months]):
        winter = np.cos(2 * np.pi * number / 12)
        aod = np.exp(-0.9 + 0.2 * winter + 0.22 * field(30) + 0.25 * built_up)
        temperature, wind = 14 - 12 * winter + 1.5 * field(70), 2.8 + 0.5 * field(50)
        local = 16 * built_up * (1 + 0.4 * winter) + lasting + 1.5 * field(25)
        truth.append(30 + aod_slope * aod - 0.6 * temperature - 3 * wind + local)
        save(f"aod_{month}", np.where(field(14) > 0.8, np.nan, aod + 0.02 * rng.normal(size=shape)))
        save(f"temperature_{month}", temperature)
        save(f"wind_{month}", wind)

    chosen = rng.choice(population.size, stations, False, population.ravel() / population.sum())
    row, column = np.unravel_index(chosen, shape)
    lon, lat = transformed(
        WEST + (column + 0.5) * cell, NORTH - (row + 0.5) * cell, CRS, "EPSG:4326"
    )
    measured = np.array(truth)[:, row, column] + rng.normal(0, 1.5, (months, stations))
    table = {
        "station": np.tile([f"S{number + 1:03}" for number in range(stations)], months),
        "lon": np.tile(lon.round(6), months),
        "lat": np.tile(lat.round(6), months),
        "month": np.repeat(MONTHS[:months], stations),
        "pm25": measured.ravel().round(1),
    }
    pd.DataFrame(table).to_csv(folder / "stations.csv", index=False)
    return Sample(folder / "stations.csv", folder / "rasters", np.array(truth))


def write_raster(path, values, transform, crs):
    gdal.UseExceptions()
    rows, columns = values.shape
    dataset = gdal.GetDriverByName("GTiff").Create(str(path), columns, rows, 1, gdal.GDT_Float32)
    dataset.SetGeoTransform(transform)
    dataset.SetSpatialRef(_reference(crs))
    dataset.GetRasterBand(1).SetNoDataValue(-9999)
    dataset.GetRasterBand(1).WriteArray(np.where(np.isnan(values), -9999, values))


def transformed(x, y, source, destination):
    change = osr.CoordinateTransformation(_reference(source), _reference(destination))
    return np.array(change.TransformPoints(np.column_stack([x, y]).tolist()))[:, :2].T


def _reference(crs):
    osr.UseExceptions()
    reference = osr.SpatialReference()
    reference.SetFromUserInput(crs)
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference
