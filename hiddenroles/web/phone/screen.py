"""A phone's screen, in regions. One tap reaches twelve phones, so each draws only what changed."""

from typing import Any

from hiddenroles.i18n import translator
from hiddenroles.narration.summary import personal_summary
from hiddenroles.rooms.handles import Seat
from hiddenroles.web.templating import render

# The public regions that were drawn last, by language. A room's phones hear one after another.
_shared: dict[str, tuple[object, dict[str, str]]] = {}


class Screen:
    def __init__(self, seat: Seat, language: str) -> None:
        self._seat, self._language = seat, language
        self._drawn_for: dict[str, object] = {}
        self._regions: dict[str, str] = {}
        self._marks: object = None

    def frame(self) -> dict[str, Any] | None:
        """What has changed since the last frame, if anything has."""
        seat = self._seat
        lobby, view, phase, stamp, timer = seat.lobby, seat.view, seat.phase, seat.stamp, seat.timer
        # Rozvrat's menu of actions is the same in every round, until someone is out.
        choosing = phase == "choosing"
        regions = self._public_regions()
        regions |= self._own_region("main", (lobby, phase, view.alive if choosing else stamp))
        regions |= self._own_region("me", lobby)
        regions |= self._own_region("secret", (lobby, phase, stamp))
        changed = {name: html for name, html in regions.items() if html != self._regions.get(name)}
        marks = stamp, timer and (timer.seconds, timer.paused)
        if not changed and marks == self._marks:
            return None
        self._regions |= changed
        self._marks = marks
        home = "chosen" if choosing and view.seat in view.committed else "home"
        return {
            "regions": changed,
            "stamp": stamp,
            "timer": timer,
            "game": lobby.game,
            "home": home,
            "news": seat.step if _is_time_to_look(phase, view) else "",
        }

    def _public_regions(self) -> dict[str, str]:
        seat, language = self._seat, self._language
        if language not in _shared or _shared[language][0] != seat.version:
            context = {"lobby": seat.lobby, "phase": seat.phase, "view": seat.public}
            title = render("phone/title.html", language, **context)
            status = render("phone/status.html", language, waiting=seat.waiting_for, **context)
            _shared[language] = seat.version, {"title": title, "status": status}
        return dict(_shared[language][1])

    def _own_region(self, name: str, depends_on: object) -> dict[str, str]:
        if self._drawn_for.get(name) == depends_on:
            return {}
        seat, language = self._seat, self._language
        html = render(
            f"phone/{name}.html", language, me=seat, view=seat.view, summary=self._summary
        )
        self._drawn_for[name] = depends_on
        return {name: html}

    def _summary(self) -> list[str]:
        seat = self._seat.seat
        if seat is None:
            return []
        return personal_summary(self._seat.hindsight, seat, translator(self._language))


def _is_time_to_look(phase: str, view: Any) -> bool:
    """It goes by public facts alone, since it changes how the screen looks."""
    return phase in ("custom_word", "word") or (phase == "choosing" and view.round > 1)
