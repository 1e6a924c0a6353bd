"""Names for the array types that cross module boundaries."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

# The element types are left open: NumPy's stubs lose them in most arithmetic.
Floats = NDArray[Any]
Integers = NDArray[Any]
Booleans = NDArray[Any]
Times = NDArray[Any]
"""Always `datetime64[s]`."""
