"""What a fitted `Automatic` has to say for itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..exhibits import Bars, Exhibit, Lines, Table, Text
from .covariance import Covariance

if TYPE_CHECKING:
    from .model import Automatic

_SHAPES = {
    "smooth": "broad and smooth",
    "rough": "by distance",
    "alike": "by distance and like covariates",
    "site": "a station's own drift",
}


def notes(model: Automatic) -> list[str]:
    """Covariates left out or filled in, and members that could not be had."""
    observations, used = model.observations_, model.inputs_.names
    said = [
        f"{name} was left out: it is constant, almost always missing, or a copy of another."
        for name in observations.names
        if name not in used
    ]
    said += [
        f"Where {name} is missing, a smooth mean of the stations that have it stands in."
        for name in used
        if not observations.complete([name]).all()
    ]
    if used and model.trees_ is None:
        said.append(
            "scikit-learn is not installed, so the map is the Gaussian process without trees. "
            "To add them, run 'python -m pip install scikit-learn' with the Python that QGIS uses."
        )
    return said


def exhibits(model: Automatic) -> list[Exhibit]:
    """The fitted covariances, the covariates' weight in them, and the members' shares."""
    process = model.process_
    fields = {"lasting": process.lasting.covariance}
    if process.passing is not None:
        fields["passing"] = process.passing.covariance
    shown: list[Exhibit] = [_covariance_table(model, fields)]
    if np.isfinite(model.persistence_):
        shown.append(
            Text(
                f"Held-out errors at one place correlate by {model.persistence_:.2f} from one "
                "period to another. The exposure tools read this figure from the map."
            )
        )
    if model.inputs_.names:
        shown.append(_relevance_bars(model, fields))
    if model.trees_ is not None:
        shown.append(_share_lines(model))
    return shown


def _distance_unit(model: Automatic) -> tuple[str, float]:
    return ("km", 1e3) if model.observations_.coords.shape[1] == 3 else ("layer units", 1.0)


def _covariance_table(model: Automatic, fields: dict[str, Covariance]) -> Table:
    unit, size = _distance_unit(model)
    rows = []
    for name, covariance in fields.items():
        total = covariance.variance - covariance.constant
        for term in covariance.terms:
            reach, memory = np.exp(term.logs[1:3])
            reach = np.nan if term.shape == "site" else reach * model.inputs_.radius / size
            memory = memory if name == "passing" else np.nan
            rows.append((name, _SHAPES[term.shape], 100 * term.variance / total, reach, memory))
        rows.append((name, "noise", 100 * covariance.nugget / total, np.nan, np.nan))
    columns = ["field", "part", "share of variance, %", f"range, {unit}", "memory, periods"]
    return Table(
        "The Gaussian process",
        pd.DataFrame(rows, columns=columns),
        "The lasting field is what sets a place apart in every period. The passing field, where "
        "there are several periods, is what each one adds.",
    )


def _relevance_bars(model: Automatic, fields: dict[str, Covariance]) -> Bars:
    names = model.inputs_.names
    series = {}
    for name, covariance in fields.items():
        for term in covariance.terms:
            if term.shape == "alike":
                shares = np.zeros(len(names))
                shares[model.inputs_.static != (name == "passing")] = term.relevance
                series[f"{name} field"] = 100 * shares / shares.sum()
    if model.trees_ is not None:
        series["trees"] = 100 * model.trees_.importance(len(names))
    order = np.argsort(-np.sum(list(series.values()), axis=0), kind="stable")
    return Bars(
        "What each member draws on",
        [names[index] for index in order],
        {name: shares[order] for name, shares in series.items()},
        "share, %",
        "In a field, each covariate's weight in deciding which places are alike; in the trees, its "
        "share of the error that they remove. Neither is a cause, nor a gain in held-out accuracy.",
    )


def _share_lines(model: Automatic) -> Lines:
    unit, size = _distance_unit(model)
    distance = np.linspace(0, model.furthest_tested_, 60)
    trees = 100 * model.blend_.combine(np.zeros(60), np.ones(60), distance)[0]
    return Lines(
        "The members' shares",
        distance / size,
        {"Gaussian process": 100 - trees, "trees": trees},
        f"distance to the nearest station, {unit}",
        "share, %",
        "Chosen by the errors at stations, and at clusters of stations, that were held out.",
    )
