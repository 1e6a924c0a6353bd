"""Files of the first format, which every later version must open whole. Never remake them.

Their trees were grown by xgboost 3 and scikit-learn 1.9, so this also shows that older ones agree.
"""

import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from airshed.core.models import ModelFile, StepsFile
from airshed.core.recipes import RECIPES, recipe

FOLDER = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_model_predicts_explains_and_refits(name):
    saved = ModelFile.load(FOLDER / f"{name}.airshed")
    rows = saved.training
    # Between the stations, where a model must draw on all that it stored.
    places = rows.take(slice(None, None, 7)).as_places()
    places = replace(places, coords=0.9 * places.coords + 0.1 * places.coords[::-1])
    found = saved.model.details(places)
    for column, values in EXPECTED[name].items():
        np.testing.assert_allclose(
            found[column], np.array(values, dtype=float), rtol=1e-5, atol=1e-7
        )
    assert np.isfinite(saved.model.summary().fitted).all()
    assert np.isfinite(saved.model.clone().fit(rows).predict(places)).all()


def test_steps_open():
    steps = StepsFile.load(FOLDER / "steps.json").steps
    assert [type(step).__name__ for step in steps] == [
        "InterpolateFields",
        "Lag",
        "VIF",
        "GRA",
        "PCA",
    ]


def test_every_part_of_every_recipe_has_a_file():
    documents = (zipfile.ZipFile(path).read("model.json") for path in FOLDER.glob("*.airshed"))
    stored = set(re.findall(r'"kind": "(\w+)"', b"".join(documents).decode()))
    assert {type(part).__name__ for name in RECIPES for part in recipe(name).parts()} <= stored
