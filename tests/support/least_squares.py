"""Weighted least squares written out a place at a time, to check the engine against."""

import numpy as np


def weights_at(distance, kernel, bandwidth, adaptive, among=None):
    """`among` are the distances that an adaptive bandwidth counts; by default, all."""
    h = np.sort(distance if among is None else among)[int(bandwidth) - 1] if adaptive else bandwidth
    scaled = distance / h
    return {
        "bisquare": np.maximum(1 - scaled**2, 0) ** 2,
        "gaussian": np.exp(-(scaled**2) / 2),
        "exponential": np.exp(-scaled),
    }[kernel]


def with_constant(x):
    return np.column_stack([np.ones(len(x)), x])


def operators(coords, x, places, kernel="bisquare", bandwidth=30, adaptive=True):
    """For each place, the matrix that turns the target into its coefficients."""
    design, sites, found = with_constant(x), np.unique(coords, axis=0), []
    for place in places:
        distance, among = (np.linalg.norm(each - place, axis=1) for each in (coords, sites))
        weighted = design.T * weights_at(distance, kernel, bandwidth, adaptive, among)
        found.append(np.linalg.solve(weighted @ design, weighted))
    return np.array(found)


def stacked(columns, prefix, names):
    """A model's columns of one kind, as (row, term)."""
    return np.column_stack([columns[f"{prefix}_{term}"] for term in ["intercept", *names]])
