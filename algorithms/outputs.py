"""Outputs are written beside their destinations, and put in place only when all has gone well."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingOutputLayerDefinition,
)

from ..core.errors import AirshedError
from ..core.progress import checkpoint
from . import drafts, layers

if TYPE_CHECKING:
    from .job import Job
    from .layers.features import Features
    from .layers.styles import RasterStyle, VectorStyle

# A table within a file, or a provider such as `memory:`. A drive has only one letter.
_NOT_A_PLAIN_FILE = re.compile(r"\||^\w{2,}:")
_CONVERSIONS = {"rasterDestination": "OutputLayer", "folderDestination": "FileOutput"}


class Outputs:
    """A context manager around a run. Its methods do nothing for an output that was skipped."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._destinations: dict[str, Path] = {}
        self._drafts: dict[str, Path] = {}
        self._layers: list[tuple[str, Features, VectorStyle | None, str | None]] = []
        self._styled: list[layers.styles.Styled] = []
        self._published: list[Path] = []

    def path(self, name: str) -> Path | None:
        """Where to write a file, raster or folder output. A folder is there already."""
        if name in self._destinations and name not in self._drafts:
            self._drafts[name] = drafts.draft_of(self._destinations[name])
            if self._kind(name) == "folderDestination":
                self._drafts[name].mkdir()
        return self._drafts.get(name)

    def style_raster(self, name: str, style: RasterStyle, title: str, *, file: str = "") -> None:
        """Name and style a raster output or, with `file`, a raster within a folder output."""
        if name in self._destinations:
            source = self._destinations[name] / file if file else self._destinations[name]
            group = self._job.algorithm.parameterDefinition(name).description() if file else None
            self._styled.append(layers.styles.Styled(str(source), title, style, group=group))

    def layer(
        self,
        name: str,
        features: Features,
        style: VectorStyle | None = None,
        title: str | None = None,
    ) -> None:
        """A vector layer or table."""
        if self._job.has(name):
            self._layers.append((name, features, style, title))

    def present(self, context: QgsProcessingContext) -> None:
        """Style and name what was written. This needs the main thread."""
        if project := context.project():
            layers.reloading.reload(project, self._published)
        for styled in self._styled:
            styled.present(context)

    def __enter__(self) -> Outputs:
        """Refuse at once any destination that could not be written, or that would do harm."""
        taken = dict.fromkeys(self._input_files(), "an input")
        for definition in self._job.algorithm.destinationParameterDefinitions():
            name = definition.name()
            if (destination := self._file_of(name)) is None:
                continue
            if (file := drafts.identity(destination)) in taken:
                raise AirshedError(
                    f"{name} would overwrite {destination.name}, which is {taken[file]}. "
                    "Choose another file."
                )
            taken[file] = f"also {name}"
            _check_writable(name, self._kind(name), destination)
            self._destinations[name] = destination
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: Any) -> None:
        try:
            if error_type is None:
                checkpoint()
                self._publish()
        finally:
            for draft in self._drafts.values():
                shutil.rmtree(draft.parent, ignore_errors=True)

    def _publish(self) -> None:
        for name, features, style, title in self._layers:
            source, fields = self._write_layer(name, features)
            self._job.results[name] = source
            label = title or self._job.algorithm.parameterDefinition(name).description()
            self._styled.append(layers.styles.Styled(source, label, style, features, fields))
        self._layers.clear()
        moves = [(draft, self._destinations[name]) for name, draft in self._drafts.items()]
        self._published = drafts.publish(moves)
        for name in self._drafts:
            if self._destinations[name].exists():
                self._job.results.setdefault(name, str(self._destinations[name]))
        self._load_only_what_was_written()

    def _load_only_what_was_written(self) -> None:
        unwritten = [path for name, path in self._destinations.items() if name not in self._drafts]
        to_load = self._job.context.layersToLoadOnCompletion()
        kept = {source: each for source, each in to_load.items() if Path(source) not in unwritten}
        if len(kept) < len(to_load):
            self._job.context.setLayersToLoadOnCompletion(kept)

    def _write_layer(self, name: str, features: Features) -> tuple[str, dict[str, str]]:
        """Gives the source that the layer will have, and the name of each column in it."""
        job, given = self._job, self._job.parameters[name]
        if (draft := self.path(name)) is None:
            return layers.features.write(job, name, features, given)
        redirected = QgsProcessingOutputLayerDefinition(str(draft))
        redirected.createOptions = getattr(given, "createOptions", {})
        source, fields = layers.features.write(job, name, features, redirected)
        # QGIS may have respelt the folder, and added a suffix or a layer's name.
        file, bar, table = source.partition("|")
        source = f"{self._destinations[name].with_name(Path(file).name)}{bar}{table}"
        if project := getattr(given, "destinationProject", None):
            details = QgsProcessingContext.LayerDetails(given.destinationName, project, name)
            job.context.addLayerToLoadOnCompletion(source, details)
        return source, fields

    def _kind(self, name: str) -> str:
        return str(self._job.algorithm.parameterDefinition(name).type())

    def _file_of(self, name: str) -> Path | None:
        if not self._job.has(name):
            return None
        if self._kind(name) != "sink":
            conversion = _CONVERSIONS.get(self._kind(name), "FileOutput")
            return Path(self._job.read(name, conversion)).absolute()
        destination = str(self._job.value(name))
        is_plain_file = Path(destination).suffix and not _NOT_A_PLAIN_FILE.search(destination)
        is_appended = getattr(self._job.parameters[name], "useRemapping", bool)()
        return Path(destination).absolute() if is_plain_file and not is_appended else None

    def _input_files(self) -> Iterator[str]:
        job = self._job
        for definition in job.algorithm.parameterDefinitions():
            if definition.type() in ("source", "raster", "multilayer", "file"):
                given = job.value(definition.name())
                for item in given if isinstance(given, list) else filter(None, [given]):
                    yield drafts.identity(_source_of(item, job.context).split("|")[0])


def _source_of(given: Any, context: QgsProcessingContext) -> str:
    """The data source behind a layer, a layer's id or name, or a path."""
    if isinstance(given, QgsProcessingFeatureSourceDefinition):
        given = given.source.staticValue()
    if isinstance(given, str) and (project := context.project()):
        given = context.getMapLayer(given) or next(iter(project.mapLayersByName(given)), given)
    return layers.reloading.file_of(given) if isinstance(given, QgsMapLayer) else str(given)


def _check_writable(name: str, kind: str, destination: Path) -> None:
    if kind == "rasterDestination" and destination.suffix.lower() not in (".tif", ".tiff"):
        raise AirshedError(f"{name} is written as a GeoTIFF, so its name must end in .tif.")
    if destination.exists() and destination.is_dir() != (kind == "folderDestination"):
        what = "a folder" if destination.is_dir() else "a file"
        raise AirshedError(f"{name} cannot be written to {destination}, which is {what}.")
    drafts.check_replaceable(name, destination)
