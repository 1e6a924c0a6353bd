"""Against the stored output of GWR4 and mgwr on the counties of Georgia."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from airshed.core.observations import from_arrays
from airshed.core.regressors import GWR, MGWR
from support.data import data_path

PREDICTORS = ["PctRural", "PctPov", "PctBlack"]
RUNS = {
    "BS_NN": ("bisquare", True, 90),
    "BS_F": ("bisquare", False, 209267.688808),
    "GS_NN": ("gaussian", True, 49),
    "GS_F": ("gaussian", False, 87308.298470),
}


def georgia(predictors=PREDICTORS):
    table = pd.read_csv(data_path("georgia/GData_utm.csv"))
    return from_arrays(table[["X", "Y"]], table.PctBach, {name: table[name] for name in predictors})


def printed(run, label):
    text = data_path(f"georgia/gwr4/georgia_{run}_summary.txt").read_text()
    return float(re.findall(rf"^{re.escape(label)}:\s+(\S+)", text, re.MULTILINE)[-1])


@pytest.mark.parametrize("run", RUNS)
def test_gwr_matches_gwr4(run):
    summary = GWR(*RUNS[run]).fit(georgia()).summary()
    listed = pd.read_csv(
        data_path(f"georgia/gwr4/georgia_{run}_listwise.csv"), skipinitialspace=True
    )
    names = {"local_r2": "localR2", "influence": "influence"}
    for term in ["Intercept", *PREDICTORS]:
        ours = term.replace("Intercept", "intercept")
        names |= {f"b_{ours}": f"est_{term}", f"se_{ours}": f"se_{term}", f"t_{ours}": f"t_{term}"}
    names |= {"std_residual": "std_residual", "cooks_d": "CooksD"}
    for ours, theirs in names.items():
        assert_allclose(summary.columns[ours], listed[theirs], rtol=0, atol=2e-6, err_msg=ours)
    assert_allclose(summary.fitted, listed.yhat, rtol=0, atol=2e-6)
    labels = {"AICC": "AICc", "AIC": "Classic AIC", "BIC": "BIC/MDL", "CV": "CV"}
    labels |= {"ADJUSTED_R2": "Adjusted R square", "SIGMA": "Unbiased sigma estimate"}
    for ours, theirs in labels.items():
        assert summary.statistics[ours] == pytest.approx(printed(run, theirs), abs=2e-6), ours


@pytest.mark.parametrize("run", RUNS)
def test_the_search_ends_no_higher_than_gwr4(run):
    found = GWR(*RUNS[run][:2]).fit(georgia()).summary().statistics["AICC"]
    assert found <= printed(run, "AICc") + 5e-7


def test_local_collinearity_matches_mgwr():
    columns = GWR(bandwidth=90).fit(georgia()).summary().columns
    vif = np.column_stack([columns[f"vif_{name}"] for name in PREDICTORS])
    assert_allclose(vif, pd.read_csv(data_path("georgia/mgwr/local_vif.csv")), rtol=1e-6)
    expected = pd.read_csv(data_path("georgia/mgwr/local_cn.csv"))["0"]
    assert_allclose(columns["local_cn"], expected, rtol=1e-6)


MULTISCALE = ["PctFB", "PctBlack", "PctRural"]


def test_mgwr_matches_its_reference_at_the_same_bandwidths():
    rows = georgia(MULTISCALE)
    summary = MGWR(bandwidths=[92, 101, 136, 158]).fit(rows).summary()
    expected = pd.read_csv(data_path("georgia/mgwr/georgia_mgwr_results.csv"))
    assert summary.statistics["AICC_STANDARDISED"] == pytest.approx(297.120, abs=1e-3)
    # The reference stopped back-fitting short of convergence, at a change of 1e-5.
    for index, term in enumerate(["intercept", *MULTISCALE]):
        assert_allclose(summary.columns[f"std_b_{term}"], expected[f"X{index}"], atol=1e-4)
        assert_allclose(summary.columns[f"std_se_{term}"], expected[f"X{index}_bse"], atol=5e-5)
        if index:
            flagged = expected[f"X{index}_filter_tvalues"] != 0
            assert_allclose(summary.columns[f"sig_{term}"], flagged)
    assert_allclose(summary.columns["local_cn"], expected.local_collinearity, rtol=1e-5)
    standardised = (summary.fitted - rows.target.mean()) / rows.target.std()
    assert_allclose(standardised, expected.predy, atol=1e-4)


def test_the_mgwr_search_ends_no_higher_than_its_reference():
    assert MGWR().fit(georgia(MULTISCALE)).summary().statistics["AICC_STANDARDISED"] < 297.125
