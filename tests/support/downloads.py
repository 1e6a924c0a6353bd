"""Simulated downloads, in the forms that agencies use. Nothing here was measured."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter, map_coordinates

from .grids import save, save_netcdf

WEST, NORTH, CELL = 116.0, 37.0, 0.025
SHAPE = (64, 80)
DAYS = pd.date_range("2023-03-01", periods=10)
UTC_OFFSET = 8


def write_downloads(folder, seed=0):
    """Write the files. Gives the true daily PM2.5, by day, row and column."""
    rng, folder = np.random.default_rng(seed), Path(folder)
    transform = (WEST, CELL, 0, NORTH, 0, -CELL)

    def field(cells):
        smooth = gaussian_filter(rng.normal(size=SHAPE), cells)
        return (smooth - smooth.mean()) / smooth.std()

    towns = field(2.5)
    # 1 is farmland, 2 forest and 8 built-up.
    cover = np.where(towns > 0.9, 8, np.where(field(4) > 0.7, 2, 1)).astype(np.uint8)
    save(folder / "land_cover.tif", cover, transform, "EPSG:4326")
    traffic = _write_roads(folder, rng, towns)
    heights = 700 + 200 * rng.normal(size=(len(DAYS), 1, 1)).clip(-2, 2) + 60 * field(25)
    _write_reanalysis(folder, heights)
    truth = []
    for day, height in zip(DAYS, heights):
        aod = np.exp(-0.8 + 0.25 * rng.normal() + 0.3 * field(7))
        local = 9 * gaussian_filter(cover == 8, 0.8, output=float) + 3 * traffic + field(10)
        truth.append(12 + 42_000 * aod / height + local)
        seen = np.where(field(6) > 0.7, -28672, 1000 * aod + rng.normal(0, 15, SHAPE))
        path = folder / f"aod/aod.A{day:%Y%j}.tif"
        save(path, seen.astype(np.int16), transform, "EPSG:4326", nodata=-28672)
    _write_stations(folder, rng, towns, np.array(truth))
    return np.array(truth)


def _places(rng, towns, count):
    """Rows and columns, most of them in towns."""
    chance = np.exp(towns).ravel()
    return np.unravel_index(rng.choice(towns.size, count, False, chance / chance.sum()), SHAPE)


def _degrees(row, column):
    return (WEST + (column + 0.5) * CELL).round(4), (NORTH - (row + 0.5) * CELL).round(4)


def _write_roads(folder, rng, towns):
    row, column = _places(rng, towns, 60)
    ends = np.column_stack(_degrees(row, column)).reshape(-1, 2, 2)
    lines = [{"type": "LineString", "coordinates": pair.tolist()} for pair in ends]
    features = [{"type": "Feature", "properties": {}, "geometry": line} for line in lines]
    text = json.dumps({"type": "FeatureCollection", "features": features})
    (folder / "roads.geojson").write_text(text)
    drawn = np.zeros(SHAPE)
    along = [np.linspace(at[::2], at[1::2], 200).round().astype(int) for at in (row, column)]
    np.add.at(drawn, tuple(along), np.hypot(*(at[-1] - at[0] for at in along)))
    traffic = gaussian_filter(drawn, 4)
    return traffic / traffic.std()


def _write_reanalysis(folder, heights):
    """Hourly boundary layer height and temperature at a quarter of a degree, in UTC."""
    lon, lat = np.arange(115.75, 118.3, 0.25), np.arange(37.25, 35.1, -0.25)
    cells = np.meshgrid((NORTH - lat) / CELL, (lon - WEST) / CELL, indexing="ij")
    daily = np.array([map_coordinates(each, cells, order=1, mode="nearest") for each in heights])
    hours = np.arange(24 * len(DAYS))
    sun = -np.cos(2 * np.pi * hours / 24)[:, None, None]
    variables = {"blh": daily[hours // 24] * (1 + 0.6 * sun)}
    variables["t2m"] = 280 + 5 * sun + daily[hours // 24] / 300
    seconds = DAYS[0].timestamp() + 3600 * (hours - UTC_OFFSET)
    save_netcdf(folder / "era5.nc", variables, lon, lat, seconds, "seconds since 1970-01-01")


def _write_stations(folder, rng, towns, truth):
    """A wide file for each day and a station list, as China's national network has."""
    row, column = _places(rng, towns, 40)
    codes = [f"{9001 + number}A" for number in range(len(row))]
    lon, lat = _degrees(row, column)
    names = [f"模拟站{number + 1}" for number in range(len(row))]
    listed = pd.DataFrame({"监测点编码": codes, "监测点名称": names, "经度": lon, "纬度": lat})
    listed.to_csv(folder / "station_list.csv", index=False, encoding="gbk")
    (folder / "hourly").mkdir(exist_ok=True)
    rhythm = 1 + 0.25 * np.cos(2 * np.pi * np.arange(24) / 24)[:, None]
    for day, values in zip(DAYS, truth[:, row, column]):
        pm25 = values * rhythm + rng.normal(0, 5, (24, len(row)))
        pm25[rng.random(pm25.shape) < rng.choice([0.03, 0.5], len(row), p=[0.94, 0.06])] = np.nan
        parts = [
            pd.DataFrame(factor * pm25, columns=codes).assign(type=name, hour=range(24))
            for name, factor in (("PM2.5", 1), ("PM10", 1.7))
        ]
        table = pd.concat(parts).assign(date=f"{day:%Y%m%d}").sort_values("hour", kind="stable")
        path = folder / f"hourly/china_sites_{day:%Y%m%d}.csv"
        table[["date", "hour", "type", *codes]].to_csv(path, index=False, float_format="%.0f")
