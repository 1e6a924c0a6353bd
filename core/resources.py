"""The files that ship with Airshed."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "resources"


@cache
def palette(name: str) -> tuple[str, ...]:
    """The colours that layers and reports share: `sequential`, `diverging` or `series`."""
    return tuple(json.loads((FOLDER / "palettes.json").read_bytes())[name])
