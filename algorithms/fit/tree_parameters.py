"""The parameters of the algorithms that grow trees."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import core
from .. import parameters as p
from ..job import Job

if TYPE_CHECKING:
    from ...core.models import Model

_PAPER = (301, 4, 0.25)


def human_predictors() -> p.Parameter:
    return p.field(
        "HUMAN_PREDICTORS",
        "Predictors of human activity",
        optional=True,
        many=True,
        hint="Such as population, roads and land use. GTWR-XGBoost keeps them for its second "
        "stage, and importance is totalled for them apart from the natural ones.",
    )


def tree_parameters() -> list[p.Parameter]:
    return p.advanced(
        p.choice(
            "PRESET",
            "Boosting preset",
            ("default", "paper"),
            hint="default: 300 trees of depth 4 at a rate of 0.05. paper: 301 at 0.25.",
        ),
        p.integer("TREES", "Trees", minimum=1, hint="By default, the preset's; 100 in a forest."),
        p.integer("DEPTH", "Depth of a tree", minimum=1, maximum=30),
        p.number("RATE", "Learning rate", minimum=0, maximum=1),
    )


def tree_model(job: Job, learner: str) -> Model:
    is_paper = learner == "xgboost" and job.choice("PRESET") == "paper"
    count, depth, rate = _PAPER if is_paper else (None, None, None)
    return core.ensembles.Trees(
        learner,
        count=job.integer("TREES") or count,
        depth=job.integer("DEPTH") or depth,
        rate=job.number("RATE") if job.has("RATE") else rate,
        human=job.fields("HUMAN_PREDICTORS"),
        seed=job.integer("SEED"),
    )
