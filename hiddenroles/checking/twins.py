"""The search for leaks: viewers who may know the same must be given the same.

A viewer's knowledge is their role, their own moves, the host's deeds, and what `Game.reveals`
allows them. Whatever they are given is noted under that knowledge, across all the twins of a
match. Two different notes under one key are a leak.
"""

from collections.abc import Hashable, Mapping
from os.path import commonprefix

from hiddenroles.checking.play import Happening, RandomPlay
from hiddenroles.engine.declaring import BrokenGame
from hiddenroles.engine.match import hears
from hiddenroles.engine.messages import HOST, Event
from hiddenroles.engine.rules import Move

Viewer = int | None
"""A seat, or None for the public."""
Notes = dict[Hashable, str]


class Witness:
    """Follows what each viewer of one match may know, and compares what they get with `notes`."""

    def __init__(self, play: RandomPlay, notes: Notes) -> None:
        self._game, self._referee, self._notes = play.setup.game, play.match.referee, notes
        viewers: list[Viewer] = [None, *range(play.setup.players)]
        # Each history is kept as a hash of its last entry and the hash before.
        self._known, self._heard = dict.fromkeys(viewers, 0), dict.fromkeys(viewers, 0)
        self._roles: dict[Viewer, str | None] = dict.fromkeys(viewers)

    def hear(self, happening: Happening) -> None:
        """Take in what has happened, and check each event that a viewer hears of it."""
        actor, deed, facts = happening
        told = [(audience, event, repr(event)) for audience, event in facts]
        for viewer in self._known:
            heard = [(event, text) for audience, event, text in told if hears(viewer, audience)]
            news: list[Hashable] = [text for event, text in heard if self._may_know(viewer, event)]
            if actor in (HOST, viewer) or isinstance(deed, str) or self._may_know(viewer, deed):
                news.append((actor, deed))
            if (
                viewer is not None
                and (role := self._referee.role_of(viewer)) != self._roles[viewer]
            ):
                self._roles[viewer] = role
                news.append(role)
            if news:
                self._known[viewer] = hash((self._known[viewer], *news))
            for _event, text in heard:
                if (other := self._note(viewer, "next event", text)) != text:
                    raise BrokenGame(
                        f"Leak: {_who(viewer)} hears {other} in one match and {text} in its twin, "
                        "though nothing that they may know differs. Send the event to fewer "
                        "viewers, or take the secret out of it. If they are meant to learn this, "
                        "say so in `Game(reveals=…)`."
                    )
                self._heard[viewer] = hash((self._heard[viewer], text))

    def see(self, viewer: Viewer, outputs: Mapping[str, str]) -> None:
        """Check what is made for a viewer now, such as their options and their page."""
        for name, text in outputs.items():
            if (other := self._note(viewer, name, text)) != text:
                at = len(commonprefix([other, text]))  # noqa: RUF071
                one, two = (each[max(0, at - 60) : at + 40] for each in (other, text))
                raise BrokenGame(
                    f"Leak: {_who(viewer)} has heard the same events twice, but the {name} differs:"
                    f"\n  …{one}…\n  …{two}…\nMake it from that viewer's state alone. Look for a "
                    "value that states share, such as a global or a class attribute."
                )

    def _may_know(self, viewer: Viewer, message: Event | Move) -> bool:
        reveals, state = self._game.reveals, self._referee
        return reveals(state, None, message) or (
            viewer is not None and reveals(state, viewer, message)
        )

    def _note(self, viewer: Viewer, name: str, text: str) -> str:
        """Note a text, and return the first one that was noted under the same knowledge."""
        key = viewer, name, self._known[viewer], self._heard[viewer]
        return self._notes.setdefault(key, text)


def _who(viewer: Viewer) -> str:
    return "the public" if viewer is None else f"seat {viewer}"
