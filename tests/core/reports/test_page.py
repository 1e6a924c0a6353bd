import base64
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from airshed.core import exhibits
from airshed.core.models import ModelFile, assemble
from airshed.core.observations import from_arrays
from airshed.core.regressors import GWR
from airshed.core.reports import Report, fit_report
from airshed.core.reports.scales import class_breaks
from airshed.core.validation import map_accuracy
from support.simulated import network

HOSTILE = r"<script>alert($\frac{$)</script> 气溶胶"


def figures_in(page):
    images = re.findall(r"base64,([^\"]+)", page)
    return ["".join(ElementTree.fromstring(base64.b64decode(each)).itertext()) for each in images]


def test_users_text_stays_text_in_every_kind_of_exhibit():
    x, grid = np.arange(3.0), np.eye(3)
    shown = [
        exhibits.Text(HOSTILE),
        exhibits.Table(HOSTILE, pd.DataFrame({HOSTILE: [HOSTILE]}), HOSTILE),
        exhibits.Lines(HOSTILE, x, {HOSTILE: x, "_other": x}, "x", "y"),
        exhibits.Bars("", [HOSTILE] * 3, {"": x}, "x"),
        exhibits.Scatter("", {HOSTILE: (x, x), "dense": (np.arange(9e3),) * 2}, "x", "y"),
        exhibits.Heatmap("", pd.DataFrame(grid, columns=[HOSTILE, "b", "c"])),
        exhibits.PointMaps("", grid[:, :2], {HOSTILE: x}),
        exhibits.GridMaps("", {HOSTILE: grid}, "x"),
    ]
    page = Report(HOSTILE, {HOSTILE: shown}, HOSTILE).html()
    assert "<script" not in page
    assert "http" not in page.replace("http-equiv", "")
    drawn = figures_in(page)
    assert [HOSTILE in text for text in drawn] == [True] * 6
    assert "_other" in drawn[0]


def test_a_fit_report_gives_held_out_error_and_each_period():
    simulated = network(50, 1, periods=3)
    time = np.datetime64("2020-05-04") + simulated.day
    rows = from_arrays(simulated.xy, simulated.y, {"aod": simulated.x[:, 0]}, time=time)
    model = assemble(GWR()).fit(rows)
    summary, accuracy = model.summary(), map_accuracy(model, rows, folds=3)
    page = fit_report(ModelFile(model, rows), summary, accuracy=accuracy).html()
    assert f"(RMSE) is {accuracy.model.scores.rmse:.3g}" in page
    assert f"IDW ({accuracy.baselines['IDW'].scores.rmse:.3g})" in page
    assert f">{np.median(summary.columns['b_aod']):#.3g}<" in page
    assert all(f">2020-05-0{day}<" in page for day in (4, 5, 6))


def test_diverging_classes_are_symmetric_about_zero():
    breaks = class_breaks(np.linspace(-2, 11, 50), 7, diverging=True)
    assert breaks == [-10, -6, -2, 2, 6, 10]
