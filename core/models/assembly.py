"""From a bare method to one that takes any table: dated or not, with gaps or without."""

from __future__ import annotations

from collections.abc import Sequence

from .loglog import LogLog
from .piecewise import Piecewise
from .pipeline import Pipeline
from .shape import Model, Step


def assemble(
    model: Model,
    steps: Sequence[Step] = (),
    *,
    pooled: bool = False,
    gaps: str = "refit",
    log: bool = False,
) -> Model:
    """Wrap a method in what it lacks.

    Steps that see the whole table come first, then the logarithm. Then the table is split by period
    (unless `pooled`, or the method has time of its own) and by the predictors present, and the
    other steps and the method are fitted on each part.
    """
    first = tuple(step for step in steps if step.whole_table)
    later = tuple(step for step in steps if not step.whole_table)
    per_period = not (pooled or model.has_time)
    needs_complete_rows = bool(later) or not model.takes_gaps or gaps != "refit"
    if later:
        model = Pipeline(later, model)
    if per_period or needs_complete_rows:
        model = Piecewise(model, per_period, gaps)
    if log:
        model = LogLog(model)
    return Pipeline(first, model) if first else model


def supplied_predictors(model: Model) -> set[str]:
    """The predictors that the model's steps work out by themselves at any place."""
    return {name for part in model.parts() if isinstance(part, Step) for name in part.supplies()}
