"""The data folder that holds the rooms, and moving them when it disappears."""

import logging
import shutil
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import mkdtemp

from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms.access import Keys
from hiddenroles.rooms.clock import Clock
from hiddenroles.rooms.room import Room
from hiddenroles.store.folder import DATABASE, user_path
from hiddenroles.store.held_folder import HeldFolder, number_namesakes, unwritable

log = logging.getLogger(__name__)


class Storage:
    """The server's data folder. If it is lost, a temporary one until the host picks another."""

    def __init__(self, folder: Path, clock: Clock) -> None:
        self._clock = clock
        self.held = HeldFolder(folder)
        try:
            self.keys = Keys(folder)
        except OSError as error:
            self.held.close(self._today)
            raise unwritable(folder, error) from None
        self.lost: Path | None = None
        """The folder that has disappeared, for as long as the host has not picked another."""
        self._is_temporary = False
        self._open_at_loss: set[str] = set()

    @property
    def suggested_folder(self) -> Path | None:
        """Where to save after a loss: the lost folder's own path, unless its disk is gone too."""
        if not self.lost:
            return None
        return self.lost if self.lost.parent.is_dir() else Path.home() / "hiddenroles-data"

    def look_after(self, rooms: Collection[Room]) -> None:
        if not self.held.is_gone:
            self.held.look_after(self._clock().monotonic, self._today)
            return
        if not self.lost:
            self.lost, self._open_at_loss = self.held.path, _session_ids(rooms)
            log.error("The data folder %s is gone. Pick another on the host's page.", self.lost)
        with suppress(Refusal, OSError):  # The host is told all the same, and this is tried again.
            refuge = Path(mkdtemp(prefix="hiddenroles-"))
            try:
                self._move(rooms, refuge)
            except Refusal:
                shutil.rmtree(refuge, ignore_errors=True)
                raise
            self._is_temporary = True
            log.error("Until then, everything is kept in the temporary folder %s.", refuge)

    def save_to(self, typed: str, rooms: Collection[Room]) -> None:
        """Go on in the folder that the host has typed. Matches that are already there stay."""
        if not self.lost:
            raise Refusal("not_allowed", "The data folder is in place, and all is saved there.")
        folder = user_path(typed.strip().strip("\"'"))  # Windows copies a path with its quotes.
        if not folder.is_absolute() or not str(folder).isprintable():
            raise Refusal(
                "bad_request",
                "Type the folder's whole path, such as {example}.",
                example=self.suggested_folder,
            )
        refuge = self.held.path if self._is_temporary else None
        if refuge and folder.resolve().is_relative_to(refuge.resolve()):
            raise Refusal("bad_request", "That is the temporary folder. Pick another.")
        try:
            self._move(rooms, folder)
        except Refusal as refusal:
            cause = refusal.values.get("cause", refusal)
            raise Refusal(
                refusal.code, "Cannot save to {path}. Pick another folder. ({cause})",
                path=folder, cause=cause,
            ) from refusal  # fmt: skip
        self.lost, self._is_temporary = None, False
        if refuge:
            shutil.rmtree(refuge, ignore_errors=True)

    def close(self, rooms: Collection[Room]) -> None:
        """Close the folder. If a lost one is back, save there, since the next start opens it."""
        if self.lost and (self.lost / DATABASE).exists():
            with suppress(Refusal):
                self.save_to(str(self.lost), rooms)
        self.held.close(self._today)

    @property
    def _today(self) -> date:
        return date.fromtimestamp(self._clock().wall)

    def _move(self, rooms: Collection[Room], folder: Path) -> None:
        """Move to a folder. Each room also writes what it remembers, as the disk may be gone."""
        old = self.held
        if old.is_gone:
            old.lock.release()  # The new folder may be the old one, moved or put back.
        new = HeldFolder(folder)
        try:
            self.keys.keep_in(folder)
            old.copy_into(new)
            with new.database.transaction():
                for closed in self._open_at_loss - _session_ids(rooms):
                    new.database.delete_room(closed)  # The folder may be the lost one, put back.
                for room in rooms:
                    room.write_whole(new.database)
                number_namesakes(new.database.connection)
        except (Refusal, OSError) as error:
            new.close(self._today)
            raise error if isinstance(error, Refusal) else unwritable(folder, error) from None
        for room in rooms:
            room.database = new.database
        self.held = new
        old.close(self._today)


def _session_ids(rooms: Collection[Room]) -> set[str]:
    return {room.state.lobby.session_id for room in rooms}
