"""Word packs: lists that a host has dropped into the data folder."""

from pathlib import Path

from hiddenroles.i18n.alphabet import alphabetical


def packs_in(folder: Path) -> dict[str, Path]:
    """The packs in a folder, each under a name that can be shown even if its bytes are no UTF-8."""
    visible = folder.glob("[!.~]*")  # Editors leave hidden and lock files behind.
    found = sorted(visible, key=lambda path: alphabetical(path.name))
    return {path.name.encode(errors="replace").decode(): path for path in found if path.is_file()}
