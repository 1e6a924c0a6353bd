"""Outputs are written beside their destinations, and put in place only when all has gone well."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingOutputLayerDefinition,
    QgsProviderRegistry,
)

from ..core.errors import AirshedError
from ..core.progress import checkpoint
from . import layers

if TYPE_CHECKING:
    from .job import Job
    from .layers.features import Features
    from .layers.styles import RasterStyle, VectorStyle

_STALE_SIDECARS = (".aux.xml", ".ovr", "-wal", "-shm")
_CONVERSIONS = {"rasterDestination": "OutputLayer", "folderDestination": "FileOutput"}


class Outputs:
    """A context manager around a run. Its methods do nothing for an output that was skipped."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._destinations: dict[str, Path] = {}
        self._drafts: dict[str, Path] = {}
        self._layers: list[tuple[str, Features, VectorStyle | None, str | None]] = []
        self._styled: list[layers.styles.Styled] = []

    def path(self, name: str) -> Path | None:
        """Where to write a file, raster or folder output. A folder is there already."""
        if name in self._destinations and name not in self._drafts:
            destination = self._destinations[name]
            drafts = Path(tempfile.mkdtemp(prefix=".airshed-", dir=destination.parent))
            self._drafts[name] = drafts / destination.name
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
        for styled in self._styled:
            styled.present(context)

    def __enter__(self) -> Outputs:
        """Refuse at once any destination that could not be written, or that would do harm."""
        taken = dict.fromkeys(self._input_files(), "an input")
        for definition in self._job.algorithm.destinationParameterDefinitions():
            name = definition.name()
            if (destination := self._file_of(name)) is None:
                continue
            if destination.resolve() in taken:
                raise AirshedError(
                    f"{name} would overwrite {destination.name}, which is "
                    f"{taken[destination.resolve()]}. Choose another file."
                )
            taken[destination.resolve()] = f"also {name}"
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
        for name, draft in self._drafts.items():
            destination = self._destinations[name]
            for file in [*filter(Path.is_file, draft.parent.rglob("*"))]:
                _put_in_place(file, destination.parent / file.relative_to(draft.parent))
            if destination.exists():
                self._job.results.setdefault(name, str(destination))
        context = self._job.context
        unwritten = [str(self._destinations[n]) for n in self._destinations.keys() - self._drafts]
        to_load = context.layersToLoadOnCompletion()
        if to_load.keys() & unwritten:
            context.setLayersToLoadOnCompletion({k: to_load[k] for k in to_load.keys() - unwritten})

    def _write_layer(self, name: str, features: Features) -> tuple[str, dict[str, str]]:
        """Gives the source that the layer will have, and the name of each column in it."""
        job, given = self._job, self._job.parameters[name]
        if (draft := self.path(name)) is None:
            return layers.features.write(job, name, features, given)
        redirected = QgsProcessingOutputLayerDefinition(str(draft))
        redirected.createOptions = getattr(given, "createOptions", {})
        source, fields = layers.features.write(job, name, features, redirected)
        source = source.replace(str(draft), str(self._destinations[name]))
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
        # Not a temporary layer, a table in a database, or rows to be appended.
        is_plain_file = Path(destination).suffix and not re.search(r"\||..:", destination)
        is_appended = getattr(self._job.parameters[name], "useRemapping", bool)()
        return Path(destination).absolute() if is_plain_file and not is_appended else None

    def _input_files(self) -> Iterator[Path]:
        job = self._job
        for definition in job.algorithm.parameterDefinitions():
            if definition.type() in ("source", "raster", "multilayer", "file"):
                given = job.value(definition.name())
                for item in given if isinstance(given, list) else filter(None, [given]):
                    yield Path(source_of(item, job.context).split("|")[0]).resolve()


def source_of(given: Any, context: QgsProcessingContext) -> str:
    """The data source behind a layer, a layer's id or name, or a path."""
    if isinstance(given, QgsProcessingFeatureSourceDefinition):
        given = given.source.staticValue()
    if isinstance(given, str) and (project := context.project()):
        given = context.getMapLayer(given) or next(iter(project.mapLayersByName(given)), given)
    if isinstance(given, QgsMapLayer):
        parts = QgsProviderRegistry.instance().decodeUri(given.providerType(), given.source())
        return str(parts.get("path") or given.source())
    return str(given)


def _check_writable(name: str, kind: str, destination: Path) -> None:
    if kind == "rasterDestination" and destination.suffix.lower() not in (".tif", ".tiff"):
        raise AirshedError(f"{name} is written as a GeoTIFF, so its name must end in .tif.")
    if destination.exists() and destination.is_dir() != (kind == "folderDestination"):
        what = "a folder" if destination.is_dir() else "a file"
        raise AirshedError(f"{name} cannot be written to {destination}, which is {what}.")
    destination.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(destination if destination.exists() else destination.parent, os.W_OK):
        raise AirshedError(f"{name} cannot be written to {destination}: permission is denied.")


def _put_in_place(draft: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    draft.replace(destination)
    if destination.suffix.lower() == ".shp":
        destination.with_suffix(".qix").unlink(missing_ok=True)
    for suffix in _STALE_SIDECARS:
        Path(f"{destination}{suffix}").unlink(missing_ok=True)
