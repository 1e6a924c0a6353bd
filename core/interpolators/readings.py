"""The training rows as interpolators see them: one value per site and period."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from .. import periods
from ..arrays import Booleans, Floats, Integers
from ..errors import AirshedError
from ..observations import Observations, geometry
from ..progress import checkpoint

NO_PERIOD = -1
_TWINS = 5e-3


class Readings:
    """Rows averaged by period and site, and sorted so. A site is one station at one place."""

    def __init__(self, observations: Observations) -> None:
        if not len(observations):
            raise AirshedError("There is no station to interpolate from.")
        keys, site = geometry.distinct(np.column_stack([observations.coords, observations.station]))
        self.sites, self.site_station = keys[:, :-1], keys[:, -1].astype(np.int64)
        self.kind = observations.period
        self.times, period = None, np.zeros(len(observations), dtype=np.int64)
        if observations.time is not None:
            self.times, period = np.unique(observations.time, return_inverse=True)
        pairs, self.of_row = np.unique(period * len(keys) + site, return_inverse=True)
        self.period, self.site = np.divmod(pairs, len(keys))
        self.counts = np.bincount(self.period)
        self.starts = np.cumsum(self.counts) - self.counts
        self.values = self.average(observations.target)

    def __len__(self) -> int:
        return len(self.site)

    @cached_property
    def coords(self) -> Floats:
        """Each reading's place."""
        return self.sites[self.site]

    @cached_property
    def station(self) -> Integers:
        """Each reading's station."""
        return self.site_station[self.site]

    @cached_property
    def radius(self) -> float:
        """The sites' root-mean-square distance from their centre; 1 if they are at one place."""
        return float(np.sqrt((self.sites - self.sites[0]).var(axis=0).sum())) or 1.0

    @property
    def spacing(self) -> float:
        """About how far apart the sites would be if evenly spread."""
        return float(self.radius / np.sqrt(len(self.sites)))

    @cached_property
    def has_twin(self) -> Booleans:
        """Which sites have another at, or all but at, the same place."""
        return nearest(KDTree(self.sites), self.sites, 2)[0][:, 1] < _TWINS * self.spacing

    def average(self, column: Floats) -> Floats:
        """A column of the training rows, as a value per reading."""
        return np.asarray(np.bincount(self.of_row, column) / np.bincount(self.of_row))

    def within(self, period: int | np.integer) -> Integers:
        """A period's readings."""
        return self.starts[period] + np.arange(self.counts[period])

    def period_of(self, places: Observations) -> Integers:
        """The index of each place's period, or `NO_PERIOD` where no station reported."""
        if self.times is None or (places.time is None and len(self.times) == 1):
            return np.zeros(len(places), dtype=np.int64)
        if places.time is None:
            raise AirshedError("The stations have dates, so the places to predict need dates too.")
        is_one_time = (places.time == places.time[:1]).all()
        asked = periods.start_of(places.time[:1] if is_one_time else places.time, self.kind)
        index = np.minimum(np.searchsorted(self.times, asked), len(self.times) - 1)
        return np.broadcast_to(np.where(self.times[index] == asked, index, NO_PERIOD), len(places))

    def table(self, column: Floats, chosen: Integers) -> tuple[Integers, Floats]:
        """The sites of the chosen periods, and a (site, period) table with 0 in its gaps."""
        readings = np.concatenate([self.within(period) for period in chosen])
        sites, position = np.unique(self.site[readings], return_inverse=True)
        table = np.zeros((len(sites), len(chosen)))
        table[position, np.repeat(np.arange(len(chosen)), self.counts[chosen])] = column[readings]
        return sites, table

    def presence(self, chosen: Integers) -> Floats:
        """The `table` of 1 where a site has a reading."""
        return self.table(np.broadcast_to(1.0, len(self)), chosen)[1]

    def same_sites(self, chosen: Integers) -> Iterator[tuple[Integers, Integers]]:
        """Periods with the same sites: their positions in `chosen`, and (period, site) readings."""
        groups: dict[bytes, list[int]] = {}
        for position, period in enumerate(chosen):
            groups.setdefault(self.site[self.within(period)].tobytes(), []).append(position)
        for positions in groups.values():
            checkpoint()
            members = chosen[positions]
            yield (
                np.array(positions),
                self.starts[members, None] + np.arange(self.counts[members[0]]),
            )

    def nearest_others(self, count: int) -> tuple[Floats, Integers]:
        """`nearest_others_among` each period's readings, as indices of readings."""
        distances = np.empty((len(self), count))
        neighbours = np.empty((len(self), count), dtype=np.int64)
        for _, group in self.same_sites(np.arange(len(self.counts))):
            distances[group], index = self.nearest_others_among(group[0], count)
            neighbours[group] = group[:, index]
        return distances, neighbours

    def nearest_others_among(self, members: Integers, count: int) -> tuple[Floats, Integers]:
        """Distances to, and positions of, each member's nearest members of other stations.

        Where there are too few, the distance is infinite.
        """
        coords, station = self.coords[members], self.station[members]
        distance, index = nearest(KDTree(coords), coords, count + np.bincount(station).max())
        index = np.minimum(index, len(members) - 1)
        distance[station[index] == station[:, None]] = np.inf
        order = np.argsort(distance, axis=1, kind="stable")[:, :count]
        return np.take_along_axis(distance, order, 1), np.take_along_axis(index, order, 1)

    def mean_of_others(self) -> Floats:
        """For each reading, the mean of all other stations' readings; NaN if there is none."""
        totals, counts = np.bincount(self.station, self.values), np.bincount(self.station)
        others = np.where(counts < len(self), len(self) - counts, np.nan)
        return np.asarray(((totals.sum() - totals) / others)[self.station])


def nearest(tree: KDTree, coords: Floats, count: int) -> tuple[Floats, Integers]:
    """The (n, count) distances and indices of the nearest points, even for a count of one."""
    distance, index = tree.query(coords, count)
    return distance.reshape(-1, count), index.reshape(-1, count)
