"""The automatic map's error where there is no station, beside IDW, kriging and XGBoost.

Each method is fitted on nine folds and predicts the tenth. `--general` runs other shapes of the
same data in place of the main table: means, few stations, and covariates that are pure noise.
"""

import argparse
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import support  # noqa: F401
from airshed.core import periods
from airshed.core.ensembles import Trees
from airshed.core.models import Pipeline, Step
from airshed.core.observations import from_arrays, geometry
from airshed.core.recipes import recipe
from airshed.core.validation import cross_validate
from support.data import REAL_SETS, real_set

TARGETS = {
    ("us-southeast", "station"): 3.50,
    ("us-southeast", "city"): 3.65,
    ("shandong-2014", "station"): 18.4,
    ("shandong-2014", "city"): 23.3,
    ("china-2017", "station"): 4.80,
    ("china-2017", "city"): 7.25,
}
COVERAGE = (0.87, 0.93)
FEWEST_DAYS = {"month": 5, "all": 40}


@dataclass(eq=False)
class PlaceAndDay(Step):
    """Adds the coordinates and the date to the predictors."""

    title = "Place and day"

    def _fit(self, observations):
        pass

    def transform(self, places):
        longitude, latitude = geometry.geographic(places.coords)
        return places.with_predictors({"lon": longitude, "lat": latitude, "t": places.elapsed()})


def compare(rows, folds):
    """The baselines' RMSE, and the automatic map's held-out predictions."""
    boosting = Pipeline([PlaceAndDay()], Trees("xgboost", depth=6))
    baselines = [recipe("idw"), recipe("kriging"), boosting]
    errors = [cross_validate(model, rows, folds).scores.rmse for model in baselines]
    return errors, cross_validate(recipe("automatic"), rows, folds)


def averaged(rows, folds, kind):
    """Each station's means by month, or over all dates."""
    time = 0 if kind == "all" else periods.start_of(rows.time, kind)
    groups = pd.DataFrame({**rows.predictors, "pm25": rows.target}).groupby(
        [rows.station, np.broadcast_to(time, len(rows))]
    )
    enough = (groups.size() >= FEWEST_DAYS[kind]).to_numpy()
    means = groups.mean()[enough]
    first = np.unique(groups.ngroup(), return_index=True)[1][enough]
    result = from_arrays(
        rows.coords[first],
        means.pop("pm25"),
        dict(means),
        time=None if kind == "all" else time[first],
        station=rows.station[first],
        target_name="pm25",
    )
    return result, {by: labels[first] for by, labels in folds.items()}


def subset(rows, folds, stations, seed=0):
    kept = np.isin(
        rows.station, np.random.default_rng(seed).permutation(rows.station.max())[:stations]
    )
    return rows.take(kept), {by: labels[kept] for by, labels in folds.items()}


def with_noise(rows, folds, total=31, seed=0):
    """Covariates of noise, half of them constant at each station, up to a total."""
    rng = np.random.default_rng(seed)
    draws = (np.arange(len(rows)), np.unique(rows.station, return_inverse=True)[1])
    count = total - len(rows.names)
    noise = {f"noise{j}": rng.normal(size=len(rows))[draws[j % 2]] for j in range(count)}
    return rows.with_predictors(noise), folds


def first_rows(rows, folds, days):
    kept = rows.elapsed() < rows.elapsed().min() + days
    return rows.take(kept), {by: labels[kept] for by, labels in folds.items()}


def other_shapes():
    us, shandong, china = map(real_set, REAL_SETS)
    yield "us-southeast, monthly", averaged(*us, "month")
    yield "us-southeast, three-year mean", averaged(*us, "all")
    yield "us-southeast, 180 days, 21 noise covariates", with_noise(*first_rows(*us, 180))
    yield "shandong-2014, monthly", averaged(*shandong, "month")
    yield "shandong-2014, monthly, 28 noise covariates", with_noise(*averaged(*shandong, "month"))
    yield "shandong-2014, annual", averaged(*shandong, "all")
    yield "shandong-2014, 60 days, 30 stations", subset(*first_rows(*shandong, 60), 30)
    rows, folds = first_rows(*shandong, 60)
    yield "shandong-2014, 60 days, no covariates", (replace(rows, predictors={}), folds)
    yield "china-2017, 400 stations", subset(*china, 400)
    yield "china-2017, 124 stations, 18 noise covariates", with_noise(*subset(*china, 124))


def print_row(*cells):
    print(
        "|", " | ".join(f"{c:.2f}" if isinstance(c, float) else c for c in cells), "|", flush=True
    )


def print_header(*last):
    print_row("set", "folds", "IDW", "kriging", "XGBoost", "`map`", *last, "90% interval covers")
    print("|---|---|" + "--:|" * (5 + len(last)))


def main_table(names):
    """Prints the table, and gives the targets that were missed."""
    print_header("target")
    missed = []
    for name in names:
        rows, folds = real_set(name)
        for by, labels in folds.items():
            baselines, ours = compare(rows, labels)
            target = TARGETS[name, by]
            print_row(name, by, *baselines, ours.scores.rmse, target, f"{ours.coverage:.1%}")
            if ours.scores.rmse > target:
                missed.append(f"{name} by {by}: RMSE {ours.scores.rmse:.3f} is over {target}.")
            if not COVERAGE[0] <= ours.coverage <= COVERAGE[1]:
                missed.append(f"{name} by {by}: the intervals cover {ours.coverage:.1%}.")
    return missed


def general_table():
    print_header("against the best of the three")
    changes = []
    for name, (rows, folds) in other_shapes():
        for by, labels in folds.items():
            baselines, ours = compare(rows, labels)
            changes.append(ours.scores.rmse / min(baselines) - 1)
            figures = (ours.scores.rmse, f"{changes[-1]:+.1%}", f"{ours.coverage:.1%}")
            print_row(name, by, *baselines, *figures)
    print(f"\nOn average {np.mean(changes):+.1%}; at worst {max(changes):+.1%}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", default=REAL_SETS, choices=REAL_SETS)
    parser.add_argument("--general", action="store_true")
    options = parser.parse_args()
    if options.general:
        general_table()
    else:
        print("", *(main_table(options.sets) or ["Every target is met."]), sep="\n")


if __name__ == "__main__":
    main()
