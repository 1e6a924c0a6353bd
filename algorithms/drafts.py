"""Files are drafted beside their destinations, and replace them all together or not at all."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from ..core.errors import AirshedError

_SIDECARS = (".aux.xml", ".ovr", "-wal", "-shm")


def draft_of(destination: Path) -> Path:
    """A path of the same name in a new folder, which the caller removes."""
    folder = _hidden_beside(destination)
    # Not `mkdtemp`: on Windows, its files would keep permissions that shut other users out.
    folder.mkdir(parents=True)
    return folder / destination.name


def check_replaceable(name: str, destination: Path) -> None:
    """Refuse now what would fail only after all the work."""
    try:
        draft_of(destination).parent.rmdir()
        if destination.is_file():
            if not os.access(destination, os.W_OK):
                raise PermissionError
            # This changes nothing, but Windows refuses it for a file that is open.
            destination.replace(destination)
    except PermissionError:
        raise AirshedError(f"{name}: {_denied(destination)}") from None


def publish(drafts: Sequence[tuple[Path, Path]]) -> list[Path]:
    """Put each (draft, destination) in place, with what was written beside it. Gives the files."""
    moves = [
        (file, destination.parent / file.relative_to(draft.parent))
        for draft, destination in drafts
        for file in draft.parent.rglob("*")
        if file.is_file()
    ]
    earlier = {old: _hidden_beside(old) for _, file in moves for old in _outdated_with(file)}
    with ExitStack() as undo:
        for source, target in [*earlier.items(), *moves]:
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.replace(target)
            except PermissionError:
                raise AirshedError(_denied(source if source in earlier else target)) from None
            undo.callback(target.replace, source)
        undo.pop_all()
    for set_aside in earlier.values():
        with suppress(OSError):
            set_aside.unlink()
    return [file for _, file in moves]


def identity(path: str | Path) -> str:
    """Equal for two spellings of one file. Windows and macOS ignore letter case."""
    return os.path.realpath(path).casefold()


def _outdated_with(file: Path) -> Iterator[Path]:
    """An earlier file of this name, and its indexes, statistics and overviews."""
    index = [file.with_suffix(".qix")] if file.suffix.lower() == ".shp" else []
    return filter(Path.is_file, [file, *index, *(Path(f"{file}{end}") for end in _SIDECARS)])


def _hidden_beside(path: Path) -> Path:
    return path.with_name(f".airshed-{secrets.token_hex(4)}")


def _denied(path: Path) -> str:
    return (
        f"{path} cannot be written: permission is denied. If it is open, remove its layer from "
        "QGIS or close the program that has it; or choose another file."
    )
