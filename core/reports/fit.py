"""The report of a fitted model, whatever its method."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..exhibits import Exhibit, Lines, Notes, PointMaps, Scatter, Table, Text
from ..models import Model, ModelFile, Summary
from ..observations import Observations, geometry
from ..regressors import TWR
from ..validation import MapAccuracy, leak_warnings, residual_morans, score
from .coefficients import coefficient_exhibits
from .data import data_exhibits, extent_of, settings_table
from .held_out import map_accuracy_exhibits, map_verdict, without_thin_figures
from .labels import label, labelled
from .page import Report, p_value


def fit_report(
    saved: ModelFile,
    summary: Summary,
    *,
    maps: Sequence[Exhibit] = (),
    accuracy: MapAccuracy | None = None,
    remarks: Sequence[str] = (),
) -> Report:
    """What was fitted on what, and how well. `remarks` are added to the summary's notes."""
    model, rows = saved.model, saved.training
    leaks = leak_warnings(model, rows)
    notes = dict.fromkeys(note for note in [*remarks, *summary.notes] if note not in leaks)
    morans = residual_morans(rows, rows.target - summary.fitted)
    unit = _bandwidth_unit(model, rows)
    verdict = map_verdict(accuracy) if accuracy else _NOT_VALIDATED
    sections: dict[str, Sequence[Exhibit]] = {
        "": [*(Text(leak, warning=True) for leak in leaks), Text(verdict), *maps],
        "Error where there is no station": map_accuracy_exhibits(accuracy) if accuracy else [],
        "What was fitted": [
            settings_table(model),
            *data_exhibits(rows, saved.intake),
            Notes(list(notes)),
        ],
        "The fit at its own stations": _in_sample(rows, summary, morans, unit),
        "Coefficients": coefficient_exhibits(rows, summary),
        "Details of the method": summary.exhibits,
        "Periods": _periods(rows, summary, morans, unit),
    }
    return Report(f"{rows.target_name}: {model.describe()}", sections, extent_of(rows))


_NOT_VALIDATED = (
    "The figures on this page are from the stations that the model was fitted on. For its error "
    "where there is no station, ask for a map with FOLDS above zero, or run Validate on the saved "
    "model."
)
_DASHES = "R² and Moran's I need ten rows. Of many periods, Moran's I is given for an even spread."
_THROUGH_TIME = (
    ("The fit through time", "^(r2|moran_i)$", "", "Of the periods with ten rows or more."),
    ("Bandwidth through time", "^BANDWIDTH", "bandwidth, {}", ""),
    ("AICc through time", "^AICC$", "AICc", "It grows with a period's rows and their spread."),
)


def _bandwidth_unit(model: Model, rows: Observations) -> str:
    for part in model.parts():
        if (adaptive := part.settings().get("adaptive")) is not None:
            counted, measured = (
                ("dates", f"{rows.period}s") if isinstance(part, TWR) else ("neighbours", "m")
            )
            return counted if adaptive else measured
    return ""


def _in_sample(
    rows: Observations, summary: Summary, morans: pd.DataFrame, unit: str
) -> list[Exhibit]:
    scores = score(rows.target, summary.fitted)
    figures = {"R2": scores.r2, "RMSE": scores.rmse, "MAE": scores.mae, **summary.statistics}
    is_left_out = figures.pop("LOO_RMSE", None) is not None
    lines = [(label(name, unit), value) for name, value in figures.items() if name[:4] != "ENP_"]
    if len(morans) == 1:
        p = f"= {p_value(morans.p.iloc[0])}".replace("= <", "<")
        lines.append((f"{label('moran_i')} (p {p})", morans.i.iloc[0]))
    elif len(morans):
        lines.append((f"{label('moran_i')}, mean of periods", morans.i.mean()))
    caption = "These are not held-out figures, and say little of the map between the stations."
    if is_left_out:
        caption = "Each station is predicted from the others, at settings chosen with all of them."
    if summary.pieces is not None and any(name.startswith("BANDWIDTH") for name in figures):
        caption += " A bandwidth is the median of the fits."
    sites, site = geometry.distinct(rows.coords)
    residual = pd.Series(rows.target - summary.fitted).groupby(site).mean().to_numpy()
    name, kind = rows.target_name, "leave-one-out" if is_left_out else "in-sample"
    panel = {"": (rows.target, summary.fitted)}
    return [
        Table("", pd.DataFrame(lines, columns=[kind, "value"]), caption),
        Scatter("Fitted against observed", panel, f"observed {name}", "fitted"),
        PointMaps("Mean residual at each station", sites, {"observed less fitted": residual}),
    ]


def _periods(
    rows: Observations, summary: Summary, morans: pd.DataFrame, unit: str
) -> list[Exhibit]:
    groups = list(rows.by_period())
    if len(groups) < 2:
        return []
    times = np.array([time for time, _ in groups])
    scores = [score(rows.target[among], summary.fitted[among]) for _, among in groups]
    table = pd.DataFrame(
        {
            "period": [rows.label(time) for time in times],
            "rows": [len(among) for _, among in groups],
            "r2": [each.r2 for each in scores],
            "rmse": [each.rmse for each in scores],
        }
    )
    if summary.pieces is not None and summary.pieces.time.notna().all():
        table = _with_status(table, summary.pieces)
    table = without_thin_figures(table)
    if len(morans):
        table["moran_i"] = morans.set_index("time").i.reindex(pd.Index(times)).to_numpy()
    exhibits: list[Exhibit] = []
    for title, pattern, axis, caption in _THROUGH_TIME:
        columns = table.filter(regex=pattern).dropna(axis=1, how="all")
        has_value = columns.notna().any(axis=1).to_numpy()
        if has_value.sum() > 1:
            series = {label(name): columns[name].to_numpy(float)[has_value] for name in columns}
            exhibits.append(Lines(title, times[has_value], series, "", axis.format(unit), caption))
    return [*exhibits, Table("Each period", labelled(table), _DASHES)]


def _with_status(table: pd.DataFrame, pieces: pd.DataFrame) -> pd.DataFrame:
    """Each period's line gets the figures of its fit with the most predictors."""
    richest = pieces.sort_values("without", key=lambda names: names.str.len(), kind="stable")
    richest = richest.drop_duplicates("period").set_index("period").reindex(table.period)
    status = [
        "; ".join(
            [f"borrowed {borrowed:.0f} rows" if borrowed else "own rows"]
            + [f"without {without}"] * bool(without)
        )
        if isinstance(without, str)
        else "no complete row"
        for borrowed, without in zip(richest.borrowed, richest.without)
    ]
    figures = richest.filter(regex="^(BANDWIDTH|AICC$|ENP$)").reset_index(drop=True)
    return pd.concat([table.assign(status=status), figures], axis=1)
