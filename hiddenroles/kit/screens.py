"""What phones and big screens ask of a game beside its templates, such as the host's menu."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Generic, Literal

from markupsafe import Markup
from msgspec import Struct

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import not_allowed
from hiddenroles.engine.rules import M, S
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.record import Participant

Lifetime = Literal["tap", "step", "match"]
Style = Literal["", "primary", "on", "quiet", "danger", "caption"]


class FieldChoice(Struct, frozen=True):
    """An optional field of a submenu's commands, which the host can pick from a list first."""

    field: str
    label: str
    values: tuple[str, ...]


class MenuItem(Struct, frozen=True):
    """A command that is ready to send, or else a submenu. Its texts are already translated."""

    label: str
    command: JsonObject | None = None
    question: str = ""
    """What to ask before the command is sent, if anything."""
    detail: str = ""
    """Whom or what the question is about."""
    style: Style = ""
    enabled: bool = True
    items: tuple["MenuItem", ...] = ()
    choice: FieldChoice | None = None
    lasts: Lifetime = "tap"
    """How long its command stays valid. After that it is refused as stale."""
    repeats: bool = False
    """Whether both halves of a double tap count."""
    key: str = ""
    """Its shortcut on the dashboard, as `KeyboardEvent.key` names it, in lower case."""
    listed: bool = True
    """Whether an entry of the host's main menu is among the API's `options`."""


def commands_in(items: Iterable[MenuItem]) -> Iterator[JsonObject]:
    """Every command that can be sent now, those of submenus included."""
    for item in items:
        if item.command and item.enabled:
            yield item.command
        yield from commands_in(item.items)


class HeatmapLayout(Struct, frozen=True):
    """All of a heatmap but its numbers. It has a column and a row for each player."""

    title: str
    across: str
    down: str
    unit: str
    names: tuple[str, ...]
    colours: tuple[str, ...]
    brightest: int
    ink: dict[str, str]


class LiveHeatmap(Struct, frozen=True):
    """A heatmap as it stands now. `numbers[x][y]` is column x, row y."""

    layout: HeatmapLayout
    numbers: list[list[int]]
    alive: list[int]


class Screens(Generic[S, M]):
    """How a game shows on the screens. Subclass it, and override what you need.

    Each method gets one viewer's state, so what it returns cannot leak.
    """

    helpers: ClassVar[Mapping[str, object]] = {}
    """The names that the game's templates use, beyond those of every page."""

    shows_moves_of_others: ClassVar[bool] = True
    """Whether a phone is drawn anew at each event that its seat hears.

    False saves time: it is then drawn only at a new step, after its own player's move, and when
    `menu_depends_on` changes.
    """

    def cost_of_leaving(self, view: S, seat: int) -> str | None:
        """What it does to the running match if a seat leaves, as a message to translate."""
        return None

    # Phones

    def menu_depends_on(self, view: S) -> object | None:
        """A key whose change redraws `phone.html`. With None, every change of the view does."""
        return None

    def card_lines(self, view: S, _: Translator) -> Markup | None:
        """All that changes in `secret.html` during a phase, to go at its `<!--card lines-->`.

        With None, the whole template is drawn at every change, which takes far longer.
        """
        return None

    def first_panel(self, view: S) -> str:
        """The `data-panel` of `phone.html` that a phone returns to."""
        return "home"

    def is_time_to_look(self, view: S) -> bool:
        """Whether every phone now invites a look at its secret. Go by public facts alone."""
        return False

    def waits_for_everyone(self, view: S) -> bool:
        """Whether this step needs a tap from all who are in it, so that their phones buzz."""
        return False

    def suspense_seconds(self, view: S) -> float:
        """How long phones say “look at the board” before they show this public step."""
        return 0

    def counters(self, view: S) -> Mapping[str, int]:
        """The numbers of the `data-counter`s in `phone.html`, which go apart from the page."""
        return {}

    def read_typed(self, view: S, cast: Sequence[Participant], text: str) -> M | None:
        """The move that a text from the form `data-typed` stands for. `view` is the public's.

        Return None to send nothing and draw `suggestions.html` with `is_unclear` instead.
        """
        raise not_allowed()

    # Big screens

    def runs_on_the_clock(self, view: S) -> bool:
        """Whether this step is a talk or a night, with a large hourglass and nobody awaited."""
        return False

    def has_moved(self, view: S, seat: int) -> bool:
        """Whether the board puts a tick beside a seat."""
        return False

    def crown(self, view: S, seat: int) -> str | None:
        """The public title of a seat that leads the match, as a message to translate."""
        return None

    def shows_feed(self, view: S) -> bool:
        """Whether the board has room for the latest public events, and for a large hourglass."""
        return True

    def reveal_seconds(self, view: S) -> float:
        """How long the board takes to show an ending or news. Scores and phones wait as long."""
        return 0

    def finale_seconds(self, state: S) -> float:
        """How long `finale.html` takes for an ended match. With 0 there is no such show."""
        return 0

    def debrief_tabs(self, state: S) -> Mapping[str, str]:
        """The tabs of an ended match's `debrief.html`: each id, and a label to translate."""
        return {"result": N_("Result")}

    def heatmap(self, view: S, colours: Sequence[str], _: Translator) -> LiveHeatmap | None:
        """The secrets as a heatmap. It is asked only for a viewer who may read as the referee."""
        return None

    def after_scene(self, state: S, scene: int) -> S:
        """The state of an ended practice round after one scene of its lesson, for the heatmap."""
        return state

    def carrying_on(self, view: S, _: Translator) -> str:
        """What stands in for the missing moves if the host carries on now, in a sentence."""
        return ""

    def host_moves(self, view: S, options: Sequence[M], _: Translator) -> list[MenuItem]:
        """The host's options in the match, other than carrying on, as entries of the menu."""
        return []
