"""Storable objects as JSON and flat arrays, and back. Nothing that is read is ever executed."""

from __future__ import annotations

import math
from dataclasses import fields
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from ..errors import AirshedError
from ..storable import Storable

_PACKAGES_WITH_MODELS = (
    "steps",
    "regressors",
    "interpolators",
    "ensembles",
    "automatic",
    "prepare",
)


class Encoder:
    """Makes JSON values. A model may have thousands of arrays, so they are joined by type."""

    def __init__(self) -> None:
        self._parts: dict[str, list[np.ndarray]] = {}
        self._sizes: dict[str, int] = {}
        # The array is kept too, or its id could pass to another.
        self._seen: dict[int, tuple[np.ndarray, dict[str, Any]]] = {}

    def arrays(self) -> dict[str, np.ndarray]:
        """One flat array for each type met so far."""
        return {name: np.concatenate(parts) for name, parts in self._parts.items()}

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.datetime64):
            return {"time": str(value)}
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, (bool, int, float, str)):
            return value
        return self._encode_container(value)

    def _encode_container(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return self._encode_array(value)
        if isinstance(value, list):
            return [self.encode(item) for item in value]
        if isinstance(value, tuple):
            return {"tuple": self.encode(list(value))}
        if isinstance(value, dict):
            return {"dict": [self.encode([key, item]) for key, item in list(value.items())]}
        if isinstance(value, pd.DataFrame):
            columns = {name: value[name].to_numpy() for name in value}
            return {"frame": self.encode(columns), "index": self.encode(value.index.to_numpy())}
        if isinstance(value, Storable):
            any_value: Any = value
            settings = {each.name: getattr(value, each.name) for each in fields(any_value)}
            state = {name: item for name, item in list(vars(value).items()) if _is_state(name)}
            return {
                "kind": type(value).__name__,
                "settings": {name: self.encode(item) for name, item in settings.items()},
                "state": {name: self.encode(item) for name, item in state.items()},
            }
        raise TypeError(f"A model file cannot hold a {type(value).__name__}.")

    def _encode_array(self, array: np.ndarray) -> dict[str, Any]:
        if array.dtype.kind in "OU":
            return {"objects": self.encode(array.ravel().tolist()), "shape": list(array.shape)}
        if id(array) not in self._seen:
            name = array.dtype.name.replace("[", "_").rstrip("]")
            start = self._sizes.get(name, 0)
            self._parts.setdefault(name, []).append(array.ravel())
            self._sizes[name] = start + array.size
            self._seen[id(array)] = (
                array,
                {"array": name, "start": start, "shape": list(array.shape)},
            )
        return self._seen[id(array)][1]


def decode(node: Any, arrays: dict[str, np.ndarray]) -> Any:
    """The value that `Encoder.encode` made `node` of."""
    if isinstance(node, list):
        return [decode(item, arrays) for item in node]
    if not isinstance(node, dict):
        return node
    if "kind" in node:
        return _decode_storable(node, arrays)
    if "array" in node:
        end = node["start"] + math.prod(node["shape"])
        return arrays[node["array"]][node["start"] : end].reshape(node["shape"])
    if "objects" in node:
        return np.array(decode(node["objects"], arrays), dtype=object).reshape(node["shape"])
    if "frame" in node:
        return pd.DataFrame(decode(node["frame"], arrays), index=decode(node["index"], arrays))
    ((tag, content),) = node.items()
    makers: dict[str, Any] = {"time": np.datetime64, "float": float, "tuple": tuple, "dict": dict}
    return makers[tag](decode(content, arrays))


def _decode_storable(node: dict[str, Any], arrays: dict[str, np.ndarray]) -> Storable:
    settings = {name: decode(item, arrays) for name, item in node["settings"].items()}
    value = _storable_class(node["kind"])(**settings)
    state = {name: decode(item, arrays) for name, item in node["state"].items() if _is_state(name)}
    vars(value).update(state)
    return value


def _storable_class(kind: str) -> type[Storable]:
    for package in _PACKAGES_WITH_MODELS:
        if kind in Storable.kinds:
            break
        import_module(f"..{package}", __package__)
    if kind not in Storable.kinds:
        raise AirshedError(f"it holds a {kind[:40]!r}, which this version of Airshed does not know")
    return Storable.kinds[kind]


def _is_state(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
