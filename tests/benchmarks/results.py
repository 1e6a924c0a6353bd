"""Every method on the real sets: in-sample, by random rows, by station and by city.

`make results` prints the tables of docs/accuracy.md. Each model is trained on all of a set's days,
and scored on a seeded sample of them, the same for all. `--methods` takes any recipe's name.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import support  # noqa: F401
from airshed.core.interpolators import Interpolator
from airshed.core.recipes import NEED_DATES, PAPERS, Parts, recipe
from airshed.core.validation import assign_folds, cross_validate, score
from support.data import REAL_SETS, real_set

METHODS = (
    *("idw", "kriging", "rbf", "ols", "lur", "gwr", "mgwr", "twr", "gtwr", "esf"),
    *("forest", "xgboost", "stxgboost", *PAPERS, "automatic"),
)
HUMAN = ("highway_length", "limited_highway_length", "local_road_length", "point_source")
ROW_FOLDS = 5


def figures(model, rows, folds, scored):
    """RMSE in-sample and by each set of folds."""
    held_out = [cross_validate(model, rows, each, scored=scored).scores.rmse for each in folds]
    if isinstance(model, Interpolator):
        return ["–", *(f"{rmse:.2f}" for rmse in held_out)]
    fitted = model.clone().fit(rows).predict(rows.take(scored).as_places())
    return [f"{rmse:.2f}" for rmse in (score(rows.target[scored], fitted).rmse, *held_out)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", default=REAL_SETS)
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--days", type=int, default=40, help="how many days to score")
    options = parser.parse_args()
    for name in options.sets:
        rows, given = real_set(name)
        days = np.random.default_rng(0).permutation(np.unique(rows.elapsed()))[: options.days]
        scored, dated = np.isin(rows.elapsed(), days), rows.time is not None
        folds = [assign_folds(rows, "rows", ROW_FOLDS), given["station"], given["city"]]
        parts = Parts(human=[each for each in HUMAN if each in rows.names], dated=dated)
        print(f"\n### {name}, {scored.sum():,} rows scored\n")
        print("| method | in-sample | random rows | by station | by city |\n|---|--:|--:|--:|--:|")
        for method in options.methods:
            if dated or method not in NEED_DATES:
                cells = " | ".join(figures(recipe(method, parts), rows, folds, scored))
                print(f"| `{method}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
