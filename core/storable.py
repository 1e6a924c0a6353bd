"""The mark of a class that a model file may hold."""

from __future__ import annotations

from typing import Any, ClassVar


class Storable:
    """A dataclass that a model file stores by its class name.

    What is stored: its fields, and its attributes whose names end in an underscore. These may
    hold `None`, numbers, text, NumPy arrays and scalars, data frames, other storables, and lists,
    tuples and dicts of them. All those names are thereby part of the file format.
    """

    kinds: ClassVar[dict[str, type[Storable]]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        Storable.kinds[cls.__name__] = cls
