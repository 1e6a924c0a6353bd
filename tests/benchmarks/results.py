"""Every method on the real sets: in-sample, by random rows, by station and by city.

`make results` prints the tables of docs/accuracy.md. `--sets` and `--methods` pick some.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import support  # noqa: F401
from airshed.core.recipes import NEED_DATES, RECIPES, Parts, recipe
from airshed.core.validation import assign_folds, cross_validate, score
from support.data import REAL_SETS, real_set

HUMAN = ("highway_length", "limited_highway_length", "local_road_length", "point_source")


def figures(model, rows, folds):
    """RMSE in-sample and by each set of folds."""
    fitted = model.clone().fit(rows).summary().fitted
    held_out = [cross_validate(model, rows, labels).scores.rmse for labels in folds]
    return [score(rows.target, fitted).rmse, *held_out]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", default=REAL_SETS)
    parser.add_argument("--methods", nargs="+", default=list(RECIPES))
    options = parser.parse_args()
    for name in options.sets:
        rows, given = real_set(name)
        folds = [assign_folds(rows, "rows"), given["station"], given["city"]]
        parts = Parts(
            human=[each for each in HUMAN if each in rows.names], dated=rows.time is not None
        )
        print(f"\n### {name}\n\n| method | in-sample | random rows | by station | by city |")
        print("|---|--:|--:|--:|--:|")
        for method in options.methods:
            if parts.dated or method not in NEED_DATES:
                started = time.perf_counter()
                cells = " | ".join(
                    f"{rmse:.2f}" for rmse in figures(recipe(method, parts), rows, folds)
                )
                print(f"| `{method}` | {cells} |", flush=True)
                print(f"{method}: {time.perf_counter() - started:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
