"""The errors that are meant for users. Any other exception is a fault in Airshed."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from importlib import import_module
from types import ModuleType


class AirshedError(ValueError):
    """Input that cannot be used. The message names the cause and what to change."""


class MissingLibraryError(AirshedError):
    """A method needs a library that is not installed."""


class CancelledError(Exception):
    """The user stopped the work."""


def require(module: str, package: str, purpose: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingLibraryError(
            f"{purpose} needs {package}, which is not installed. Run "
            f"'python -m pip install {package}' with the Python that QGIS uses "
            "(on Windows, in the OSGeo4W Shell), then restart QGIS. With QGIS from apt, run "
            f"'sudo apt install python3-{module.split('.')[0]}' instead."
        ) from error


def listed(items: Iterable[object], most: int = 12) -> str:
    """For a message: `a, b, c and 40 more`."""
    texts = list(map(str, items))
    return ", ".join(texts[:most]) + f" and {len(texts) - most:,} more" * (len(texts) > most)


def check_choice(setting: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not one of the choices."""
    if value not in choices:
        raise AirshedError(f"{setting} must be one of {', '.join(choices)}; it is {value!r}.")
