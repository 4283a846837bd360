"""Word packs: lists that a host has dropped into the data folder."""

from pathlib import Path

from hiddenroles.i18n.alphabet import alphabetical


def packs_in(folder: Path) -> dict[str, Path]:
    """By a name that can be shown, whatever bytes the file's name holds."""
    visible = folder.glob("[!.~]*")  # Editors leave hidden and lock files behind.
    found = sorted(visible, key=lambda path: alphabetical(path.name))
    return {path.name.encode(errors="replace").decode(): path for path in found if path.is_file()}
