"""Word packs: lists that a host has dropped into the data folder."""

from pathlib import Path


def packs_in(folder: Path) -> dict[str, Path]:
    """By a name that can be shown, whatever bytes the file's name holds."""
    found = sorted(folder.glob("[!.~]*"))  # Editors leave hidden and lock files behind.
    return {path.name.encode(errors="replace").decode(): path for path in found if path.is_file()}
