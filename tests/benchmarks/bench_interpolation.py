"""Interpolation and LISA beside PyKrige, SciPy, GDAL and esda."""

import tempfile
from pathlib import Path

import numpy as np
from harness import Race, benchmark

from airshed.core import interpolators, statistics
from airshed.core.observations import places_at
from support.simulated import SIDE, network

CELLS_ACROSS = 1_000


def cells():
    """Centres of a million cells, north row first."""
    centres = (np.arange(CELLS_ACROSS) + 0.5) * SIDE / CELLS_ACROSS
    return np.column_stack([axis.ravel() for axis in np.meshgrid(centres, centres[::-1])])


def largest_difference(ours, theirs):
    return f"differ by at most {np.abs(np.ravel(ours) - np.ravel(theirs)).max():.0e}"


@benchmark("Kriging, 390 → 10⁶ cells, with variance", speedup=4)
def kriging(seed):
    from pykrige.ok import OrdinaryKriging

    data, grid = network(390, 0, seed=seed), cells()

    def peer():
        model = OrdinaryKriging(*data.xy.T, data.y, variogram_model="exponential")
        # In parts, as it holds several arrays of cells × stations at once.
        return [model.execute("points", *part.T) for part in np.array_split(grid, 50)]

    return Race(
        ours=lambda: interpolators.Kriging().fit(data.observations()).details(places_at(grid)),
        peer=peer,
        peer_name="PyKrige",
    )


@benchmark("Thin plate, 390 → 10⁶ cells", speedup=2)
def thin_plate(seed):
    from scipy.interpolate import RBFInterpolator

    data, grid = network(390, 0, seed=seed), cells()
    model = interpolators.RBF("thin_plate", smoothing=0)
    return Race(
        ours=lambda: model.fit(data.observations()).predict(places_at(grid)),
        peer=lambda: RBFInterpolator(data.xy, data.y)(grid),
        peer_name="SciPy",
    )


def idw_race(seed, periods):
    from osgeo import gdal

    gdal.UseExceptions()
    data, grid = network(390, 0, periods, seed=seed), cells()
    stations = data.observations()
    places = [places_at(grid, time=time) for time, _ in stations.by_period()]
    sources = []
    with tempfile.TemporaryDirectory() as folder:
        for period, rows in enumerate(np.split(np.column_stack([data.xy, data.y]), periods)):
            path = Path(folder) / f"{period}.csv"
            np.savetxt(path, rows, delimiter=",", header="x,y,z", comments="")
            options = [f"{axis.upper()}_POSSIBLE_NAMES={axis}" for axis in "xyz"]
            table = gdal.OpenEx(str(path), gdal.OF_VECTOR, open_options=options)
            sources.append(gdal.VectorTranslate("", table, format="Memory"))
            del table
    settings = {
        "format": "MEM",
        "width": CELLS_ACROSS,
        "height": CELLS_ACROSS,
        "outputBounds": [0, SIDE, SIDE, 0],
        "algorithm": "invdist:power=2",
    }

    def north_up(raster):
        return raster.ReadAsArray()[:: -1 if raster.GetGeoTransform()[5] > 0 else 1]

    return Race(
        ours=lambda: interpolators.IDW().fit(stations).predict_periods(places),
        peer=lambda: [north_up(gdal.Grid("", source, **settings)) for source in sources],
        peer_name="gdal_grid",
        remark=largest_difference,
    )


@benchmark("IDW, 390 → 10⁶ cells", speedup=0.5, qgis=True)
def idw_one_period(seed):
    return idw_race(seed, 1)


@benchmark("IDW, 390 → 10⁶ cells, 36 periods", speedup=5, qgis=True)
def idw_many_periods(seed):
    return idw_race(seed, 36)


@benchmark("LISA, 5,000, 999 permutations", speedup=2)
def lisa(seed):
    from esda import Moran_Local
    from libpysal.weights import KNN

    data = network(5_000, 0, seed=seed)
    ours, theirs = statistics.nearest_neighbours(data.xy, 8), KNN(data.xy, k=8)
    return Race(
        ours=lambda: statistics.lisa(ours, data.y, 999).i,
        peer=lambda: Moran_Local(data.y, theirs, permutations=999, seed=seed).Is,
        peer_name="esda",
        remark=largest_difference,
    )


@benchmark("Kriging, 20,000 → 10⁵ cells, with variance", seconds=10, gigabytes=0.5)
def kriging_many_stations(seed):
    stations, places = network(20_000, 0, seed=seed).observations(), places_at(cells()[::10])
    return Race(ours=lambda: interpolators.Kriging().fit(stations).details(places))
