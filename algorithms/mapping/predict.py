from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.errors import AirshedError
from .. import layers
from .. import parameters as p
from .. import shared_parameters as shared
from ..base import Algorithm
from ..job import Job

if TYPE_CHECKING:
    from ...core.models import ModelFile
    from ..layers.study import Study


class Predict(Algorithm):
    """Apply a saved model to rasters, for a map, or to points.

    A map has a band for each date that has rasters. Points come back in their order with the field
    predicted, and lower and upper if the model has intervals. Their predictors are taken from their
    own fields or, where they have none, from the rasters.

    Most models know a date by its stations, so they should not be used for dates that had none.
    """

    title = "Predict from a model"

    def declare(self) -> list[p.Parameter]:
        scheduler = p.text(
            "SCHEDULER",
            "Dask scheduler",
            hint="Such as tcp://127.0.0.1:8786. Its workers need Airshed, GDAL and the rasters.",
        )
        return [
            shared.model_input(),
            *shared.rasters(),
            p.source("POINTS", "Points", optional=True),
            p.field("DATE", "Date field", "POINTS", optional=True, hint="By default, `date`."),
            *shared.table_options("POINTS"),
            *shared.map_plan(),
            *p.advanced(scheduler),
            p.raster_output("MAP", "Map"),
            *shared.map_extras(),
            p.raster_output("STANDARD_ERROR", "Standard error (kriging)", by_default=False),
            shared.coefficients_output(),
            p.layer_output("OUTPUT", "Predictions at the points"),
        ]

    def execute(self, job: Job) -> None:
        if job.has("POINTS") and not job.has("OUTPUT"):
            raise AirshedError("POINTS needs an OUTPUT to write the predictions to.")
        if not job.has("POINTS") and not layers.maps.is_wanted(job):
            raise AirshedError("There is nothing to do. Ask for a MAP, or give POINTS and OUTPUT.")
        study, saved = layers.study.of_model(job)
        if job.has("POINTS"):
            job.phase("Predicting at the points", 0, 20)
            _predict_points(job, study, saved)
            # The dialog asks for a temporary map unless it is told not to.
            if (
                job.value("MAP") == "TEMPORARY_OUTPUT"
                and saved.needs()
                and not study.catalogue.names
            ):
                job.info("There are no rasters, so no map was drawn.")
                return
        if layers.maps.is_wanted(job):
            plan, _ = layers.maps.plan(job, study, saved.needs())
            job.phase("Drawing the map", 20 * job.has("POINTS"), 100)
            layers.maps.draw(job, plan, saved)


def _predict_points(job: Job, study: Study, saved: ModelFile) -> None:
    points, places = layers.points.read(job, study, saved.needs())
    columns = saved.predictions(places)
    output = points.with_columns(columns, places.row)
    if lost := output.frame.predicted.isna().sum():
        job.warn(f"{lost:,} of {len(points):,} points lack a place, a date or a predictor: NULL.")
    title = f"{saved.training.target_name} predicted"
    style = layers.styles.Graded("predicted")
    job.outputs.layer("OUTPUT", output, style, title)
