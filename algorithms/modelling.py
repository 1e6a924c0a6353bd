"""The base of the algorithms that fit a model, and all that they do with it afterwards."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from .. import core
from . import layers
from . import parameters as p
from . import shared_parameters as shared
from .base import Algorithm
from .job import Job
from .parameters import Parameter

if TYPE_CHECKING:
    from ..core.arrays import Times
    from ..core.models import Model, ModelFile, Summary
    from ..core.validation import MapAccuracy
    from .layers.study import Study
    from .layers.styles import Graded

FIT_FIGURES = {
    "R2": "R² at the stations",
    "RMSE": "RMSE at the stations",
    "HELD_OUT_RMSE": "RMSE at held-out stations, with a map",
    "HELD_OUT_R2": "R² at those stations",
    "IDW_RMSE": "RMSE of IDW at the same stations",
}


class ModelAlgorithm(Algorithm):
    """Stations and rasters in; stations, map, model and report out.

    A subclass gives its own `method_parameters`, and the core model that they make in `method`. Any
    of its `figures` that the model's statistics have become results.
    """

    figures: ClassVar[dict[str, str]] = FIT_FIGURES
    has_predictors: ClassVar[bool] = True
    has_coefficients: ClassVar[bool] = True
    has_time: ClassVar[bool] = False
    """Whether the method deals with dates itself, so that there is no choice of pooling them."""
    always_validates: ClassVar[bool] = False
    """Whether stations are held out even if no map is asked for."""
    folds: ClassVar[int] = 10

    def method_parameters(self) -> list[Parameter]:
        return []

    def method(self, job: Job) -> Model:
        """The bare method. Steps, periods, gaps and logarithms are added around it."""
        raise NotImplementedError

    def input_parameters(self) -> list[Parameter]:
        if not self.has_predictors:
            return shared.study(predictors=False)
        assembly = shared.assembly(pooled=not self.has_time, log=self.has_coefficients)
        return [*shared.study(), *assembly]

    def extra_outputs(self) -> list[Parameter]:
        return [shared.coefficients_output()] if self.has_coefficients else []

    def read_study(self, job: Job) -> Study:
        return layers.study.read(job, also=job.fields("HUMAN_PREDICTORS"))

    def model(self, job: Job, study: Study) -> Model:
        """The whole unfitted model."""
        gaps = job.choice("GAPS") if job.has("GAPS") else "refit"
        options = {"pooled": job.flag("POOLED"), "log": job.flag("LOG")}
        return core.models.assemble(self.method(job), study.steps, gaps=gaps, **options)

    def rivals(self, job: Job, study: Study) -> dict[str, Model]:
        """What the map's error stands beside, other than IDW."""
        return {}

    def finish(self, job: Job, study: Study, model: Model, summary: Summary) -> None:
        """Write any `extra_outputs` of its own. What it adds to the summary is in the report."""

    def statistics(
        self, study: Study, summary: Summary, accuracy: MapAccuracy | None
    ) -> dict[str, float]:
        """All that `figures` may name."""
        scores = core.validation.score(study.observations.target, summary.fitted)
        known = {**summary.statistics, "R2": scores.r2, "RMSE": scores.rmse}
        if accuracy:
            held_out = accuracy.model.scores
            known.update(HELD_OUT_RMSE=held_out.rmse, HELD_OUT_R2=held_out.r2)
            known["CELL_RMSE"] = accuracy.rmse_at_cells()
            known.update(
                {f"{n.upper()}_RMSE": b.scores.rmse for n, b in accuracy.baselines.items()}
            )
        return known

    def declare(self) -> list[Parameter]:
        folds = p.integer(
            "FOLDS",
            "Folds for the map's held-out error",
            self.folds,
            minimum=0,
            hint="The model is refitted once for each. 0 skips this.",
        )
        return [
            *self.input_parameters(),
            *self.method_parameters(),
            *shared.map_plan(),
            *p.advanced(folds, shared.seed()),
            p.raster_output("MAP", "Map", by_default=self.groupId() != "fit"),
            *self.extra_outputs(),
            p.layer_output("OUTPUT", "Stations"),
            shared.model_output(),
            p.report_output(),
        ]

    def execute(self, job: Job) -> None:
        study = self.read_study(job)
        model, plan = self.model(job, study), None
        if layers.maps.is_wanted(job):
            plan, domain = layers.maps.plan(job, study, study.model_file(model).needs())
            study = replace(study, observations=replace(study.observations, domain=domain))

        job.phase(f"Fitting {model.describe()}", 5, 30 if plan or self.always_validates else 90)
        saved = study.model_file(model.fit(study.observations))
        summary = model.summary()
        self._tell_fit(job, study, saved, summary)
        maps, accuracy = [], None
        if plan or self.always_validates:
            job.phase("Holding out stations", 30, 65)
            accuracy = self._validate(job, study, model, plan.times if plan else None)
        if accuracy and (job.has("LOWER") or job.has("UPPER")) and not saved.has_intervals:
            bounded = core.ensembles.WithIntervals.around(
                model, accuracy.runs(), job.integer("SEED")
            )
            saved = study.model_file(bounded)
        if plan:
            job.phase("Drawing the map", 65, 90)
            maps = [layers.maps.draw(job, plan, saved)]

        job.phase("Writing", 90, 100)
        self.finish(job, study, model, summary)
        known = self.statistics(study, summary, accuracy)
        job.results.update({name: known[name] for name in self.figures if name in known})
        if path := job.outputs.path("OUTPUT_MODEL"):
            saved.save(path)
        if path := job.outputs.path("REPORT"):
            report = core.reports.fit_report(
                saved, summary, maps=maps, accuracy=accuracy, remarks=job.remarks
            )
            report.save(path)

    def _tell_fit(self, job: Job, study: Study, saved: ModelFile, summary: Summary) -> None:
        rows = study.observations
        for warning in core.validation.leak_warnings(saved.model, rows):
            job.warn(warning)
        for note in summary.notes:
            job.info(note)
        columns = {"fitted": summary.fitted, "residual": rows.target - summary.fitted}
        if job.has("OUTPUT"):
            stations = study.with_results({**columns, **summary.columns})
            job.outputs.layer("OUTPUT", stations, _style(summary), f"{rows.target_name} residuals")

    def _validate(
        self, job: Job, study: Study, model: Model, times: Times | None
    ) -> MapAccuracy | None:
        rows = study.observations
        if not job.integer("FOLDS") or len(rows.station_names) < core.validation.FEWEST_STATIONS:
            job.warn("No stations were held out, so the map's error is not known.")
            return None
        accuracy = core.validation.map_accuracy(
            model,
            rows,
            times,
            folds=job.integer("FOLDS"),
            seed=job.integer("SEED"),
            rivals=self.rivals(job, study),
        )
        job.feedback.pushInfo(core.reports.map_verdict(accuracy))
        return accuracy


def _style(summary: Summary) -> Graded:
    graded = layers.styles.Graded
    terms = [name[2:] for name in summary.columns if name.startswith("b_")]
    flags = {term: f"sig_{term}" if f"sig_{term}" in summary.columns else None for term in terms}
    coefficients = tuple(graded(f"b_{term}", True, flags[term]) for term in terms)
    return graded("residual", diverging=True, others=(graded("fitted"), *coefficients))
