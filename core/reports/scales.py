"""Round limits and class breaks, so that layers and figures of the same values look alike."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Floats

_TAIL_PERCENT = 0.2
_DIVERGING_PERCENTILE = 98
_ROUND_STEPS = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0)


def colour_limits(values: Floats, *, diverging: bool = False) -> tuple[float, float]:
    """Round limits that hold all but the extreme values; symmetric about zero if `diverging`.

    >>> colour_limits(np.linspace(3.2, 38.0, 100))
    (3.0, 39.0)
    """
    known = np.asarray(values)[np.isfinite(values)]
    if not known.size:
        return (-1.0, 1.0) if diverging else (0.0, 1.0)
    if diverging:
        reach = _round_up(float(np.percentile(np.abs(known), _DIVERGING_PERCENTILE)))
        return -reach, reach
    low, high = np.percentile(known, [_TAIL_PERCENT, 100 - _TAIL_PERCENT]).tolist()
    step = _round_up((high - low) / 12 or abs(high) / 12)
    first = math.floor(low / step)
    return first * step, max(math.ceil(high / step), first + 1) * step


def class_breaks(values: Floats, classes: int, *, diverging: bool = False) -> list[float]:
    """The evenly spaced inner breaks of an odd number of classes."""
    low, high = colour_limits(values, diverging=diverging)
    if diverging:
        half_step = _round_up(high / (classes + 1))
        return [half_step * multiple for multiple in range(2 - classes, classes, 2)]
    step = _round_up((high - low) / (classes + 1))
    return [step * (math.floor(low / step) + number) for number in range(1, classes)]


def _round_up(value: float) -> float:
    if value <= 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in _ROUND_STEPS if step * power >= value * (1 - 1e-9))
