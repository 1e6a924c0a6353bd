"""One model for each period and each set of predictors that is to be had."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import periods
from ..arrays import Booleans, Floats, Integers
from ..errors import AirshedError, check_choice
from ..observations import Observations, geometry
from ..parallel import map_tasks
from . import borrowing
from .pieces import Key, Piece, merge_summaries, scatter
from .shape import Model, Summary

GAP_RULES = ("refit", "drop")

_FEWEST_OWN_ROWS = 3
_ROWS_WORTH_THREADS = 300


@dataclass(eq=False)
class Piecewise(Model):
    """Copies of a model that knows nothing of time or of missing values.

    With `per_period`, each period has its own copy. One with under five rows per coefficient
    borrows rows from the nearest periods and keeps its own level.

    With `gaps="refit"`, a place that lacks a predictor gets a copy fitted without it. With
    `"drop"`, such rows are left out and such places get NaN.

    A copy is fitted when it is first needed, since only the places say which those are.
    """

    model: Model
    per_period: bool = True
    gaps: str = "refit"

    title = "Periods and gaps"
    has_time = True
    takes_gaps = True

    def __post_init__(self) -> None:
        check_choice("GAPS", self.gaps, GAP_RULES)

    def describe(self) -> str:
        return self.model.describe()

    def _fit(self, observations: Observations) -> None:
        if self.gaps == "drop" and not observations.complete().any():
            raise AirshedError(
                "No row has every predictor. Set GAPS to refit, or drop a predictor."
            )
        self.training_ = observations
        self.pieces_: dict[Key, Piece] = {}

    def predict(self, places: Observations) -> Floats:
        answers = self._ask(places, lambda model, some: {"predicted": model.predict(some)})
        return answers["predicted"]

    def details(self, places: Observations) -> dict[str, Floats]:
        return self._ask(places, lambda model, some: model.details(some))

    def persistence(self) -> float:
        fitted = list(self.pieces_.values())  # Other threads may be adding to them.
        fullest = max(fitted, key=lambda piece: len(piece.rows), default=None)
        return fullest.model.persistence() if fullest else np.nan

    def summary(self) -> Summary:
        served = self._route(self.training_)
        pieces = self._pieces(list(served))
        summaries = map_tasks(lambda piece: piece.model.summary(), pieces, threads=self._is_large)
        return merge_summaries(self.training_, served, pieces, summaries)

    def _ask(
        self, places: Observations, question: Callable[[Model, Observations], dict[str, Floats]]
    ) -> dict[str, Floats]:
        served = self._route(places)
        answers = {"predicted": np.full(len(places), np.nan)}
        for ((_, names), rows), piece in zip(served.items(), self._pieces(list(served))):
            some = places.select(names)
            answer = question(piece.model, some if len(rows) == len(places) else some.take(rows))
            scatter(answers, piece.levelled(answer), rows, len(places))
        return answers

    def _route(self, places: Observations) -> dict[Key, Integers]:
        """The rows that each piece serves."""
        if self._is_split and places.time is None:
            raise AirshedError("This model was fitted per period, so each place needs a date.")
        present = self._presence(places)
        everything = [(None, np.arange(len(places)))]
        served: dict[Key, list[Integers]] = {}
        for time, rows in places.by_period() if self._is_split else everything:
            if time is not None:
                time = periods.start_of(np.array([time]), self.training_.period)[0]
            for pattern, among in _patterns(present[rows]):
                if self.gaps == "refit" or pattern.all():
                    key = (time, self._supported(time, pattern))
                    served.setdefault(key, []).append(rows[among])
        return {key: np.sort(np.concatenate(parts)) for key, parts in served.items()}

    def _supported(self, time: np.datetime64 | None, offered: Booleans) -> tuple[str, ...]:
        """The predictors on offer, less the gappiest until enough training rows have the rest."""
        used = offered.copy()
        present = self._present
        own = present[self._own_rows.get(time, [])]
        while self.gaps == "refit" and used[self._gappy].any():
            gappy = self._gappy[used[self._gappy]]
            enough = min(borrowing.rows_needed(int(used.sum())), len(present) / 2)
            if own[:, gappy].all(axis=1).sum() < min(_FEWEST_OWN_ROWS, len(own)):
                used[gappy[own[:, gappy].sum(axis=0).argmin()]] = False
            elif present[:, gappy].all(axis=1).sum() < enough:
                used[gappy[present[:, gappy].sum(axis=0).argmin()]] = False
            else:
                break
        return tuple(name for name, is_used in zip(self.training_.names, used) if is_used)

    def _pieces(self, keys: list[Key]) -> list[Piece]:
        new = [key for key in keys if key not in self.pieces_]
        self.pieces_.update(zip(new, map_tasks(self._fit_piece, new, threads=self._is_large)))
        return [self.pieces_[key] for key in keys]

    def _fit_piece(self, key: Key) -> Piece:
        time, names = key
        table = self.training_.select(names)
        rows = np.flatnonzero(self._present[:, np.isin(self.training_.names, names)].all(axis=1))
        if time is None:
            return Piece(self.model.clone().fit(table.take(rows)), rows)
        gap = np.abs(self._elapsed[rows] - periods.ordinal(np.array([time]), table.period))
        chosen = borrowing.nearest_rows(gap, table.station[rows], borrowing.rows_needed(len(names)))
        rows, is_own = rows[chosen], gap[chosen] == 0
        window = table.take(rows)
        if is_own.all():
            return Piece(self.model.clone().fit(window), rows)
        model = self.model.clone().fit(borrowing.at_nearest_level(window, gap[chosen]))
        own = window.take(is_own)
        offset = float(np.mean(own.target - model.predict(own))) if len(own) else 0.0
        return Piece(model, rows, borrowed=int((~is_own).sum()), offset=offset)

    def _presence(self, places: Observations) -> Booleans:
        columns = places.select(self.training_.names).predictors.values()
        flags = np.array([np.isfinite(values) for values in columns], dtype=bool)
        return flags.reshape(len(columns), len(places)).T

    @cached_property
    def _present(self) -> Booleans:
        return self._presence(self.training_)

    @cached_property
    def _gappy(self) -> Integers:
        return np.flatnonzero(~self._present.all(axis=0))

    @cached_property
    def _elapsed(self) -> Floats:
        return self.training_.elapsed()

    @cached_property
    def _own_rows(self) -> dict[np.datetime64 | None, Integers]:
        return dict(self.training_.by_period()) if self._is_split else {}

    @property
    def _is_split(self) -> bool:
        return self.per_period and self.training_.time is not None

    @property
    def _is_large(self) -> bool:
        return len(self.training_) / max(len(self._own_rows), 1) > _ROWS_WORTH_THREADS


def _patterns(present: Booleans) -> list[tuple[Booleans, Integers | slice]]:
    """Each distinct row of flags, and where it occurs."""
    varying = present[:, present.any(axis=0) & ~present.all(axis=0)]
    if not varying.shape[1]:
        return [(row, slice(None)) for row in present[:1]]
    _, pattern = geometry.distinct(np.packbits(varying, axis=1))
    groups = np.split(np.argsort(pattern, kind="stable"), np.cumsum(np.bincount(pattern))[:-1])
    return [(present[rows[0]], rows) for rows in groups]
