"""A game in words, for every page, slide and report. It is plain text, never markup."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import ClassVar, Generic, NamedTuple

from hiddenroles.engine import messages as m
from hiddenroles.engine.match import hears
from hiddenroles.engine.parsing import with_nicknames
from hiddenroles.engine.rules import COMMON_TYPES, Move, S, State
from hiddenroles.engine.settings import GameSettings
from hiddenroles.i18n import N_, Translator

MOST_HIGHLIGHTS = 4
MOST_NAMES_AWAITED = 2

ENDINGS = {
    "won": N_("Won"),
    "nobody": N_("Everyone loses"),
    "draw": N_("A draw"),
    "capped": N_("The round limit is reached"),
    "unrecorded": N_("The vote was not recorded"),
    "void": N_("The match is void"),
}


class Highlight(NamedTuple):
    """A moment of a match that the debrief picks out."""

    title: str
    seat: int
    """Whom it is about. The text does not repeat the name."""
    text: str


class Line(NamedTuple):
    """One line of a replay."""

    text: str
    audience: m.Audience
    heading: bool = False
    """Whether it opens a round or a phase. Those are public, so every viewer has the same."""
    echo: bool = False
    """Whether it repeats another line that the referee hears, and so is left out for them."""


class Prompt(NamedTuple):
    """What the board says of the present step."""

    now: str
    """One sentence: what happens, and who acts."""
    before: str = ""
    """What has just happened, if it is needed to understand that."""
    after: str = ""
    """The small print. The voice leaves it out."""
    shown: str = ""
    """What the stage shows as a picture. The voice says it first."""

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.before, self.now, self.after]))

    @property
    def spoken(self) -> str:
        return " ".join(filter(None, [self.shown, self.before, self.now]))


class Slide(NamedTuple):
    """One rule of how to play, with a picture. Its texts are plain, and already translated."""

    title: str
    text: str
    """A short sentence or two, shown large and read aloud."""
    picture: str
    """The name of an SVG template of the game: `slides/NAME.html`."""
    notes: tuple[str, ...] = ()
    """A few smaller lines."""
    facts: Mapping[str, object] = {}
    """The numbers and labels that the picture needs beyond the settings."""


class Narrator(Generic[S]):
    """Puts a game into words. This one reads out names and fields; subclass it to do better."""

    announcements: ClassVar[Mapping[str, str]] = {
        "abandoned": N_("The host has ended the match."),
        "paused": N_("The hourglass is paused."),
        "resumed": N_("The hourglass runs again."),
        "uncovered": N_("The host uncovers the secrets."),
        "covered": N_("The secrets are covered again."),
        "console_opened": N_("The game master's console is open."),
        "console_closed": N_("The game master's console is closed."),
    }
    """The events that are always told in the same words, by their type."""
    heading_events: ClassVar[tuple[type[m.Event], ...]] = ()
    """The public events that open a round or a phase. The replay shows them as headings."""

    def pitch(self, settings: GameSettings, _: Translator) -> str:
        """What the game is about, in a sentence or two."""
        return ""

    def heading(self, view: S, _: Translator) -> str:
        """The name of the step that a running match is in, from the public's state."""
        return _("The match is on")

    def own_event(self, event: m.Event, names: Sequence[str], _: Translator) -> str | None:
        """One of the game's events in a sentence, or None if it is not worth one."""
        return None if type(event) in COMMON_TYPES else _message_in_words(event, names, _)

    def move(self, move: Move, names: Sequence[str], _: Translator) -> str:
        """The label of a move's button, in the default `phone.html`."""
        return _message_in_words(move, names, _)

    def secret(self, view: S, _: Translator) -> Iterable[str]:
        """The lines that a player sees under their finger, in the default `secret.html`."""
        known = ((name, _plainly(value, _)) for name, value in view.own_fields().items())
        return [f"{_label(name)}: {text}" for name, text in known if text]

    def prompt(self, view: S, awaited: Sequence[int], _: Translator) -> Prompt:
        """The present step of a running match, from the public's state."""
        return Prompt(waiting_in_words(view.names, awaited, _))

    def hint(self, view: S, seat: int, _: Translator) -> str:
        """A line of advice in a player's first match, from the public's state."""
        return ""

    def lesson(self, state: S, _: Translator) -> Sequence[Prompt]:
        """An ended practice round, explained scene by scene."""
        return ()

    def own_highlights(self, state: S, _: Translator) -> Iterable[Highlight]:
        """The moments of an ended match that are worth telling, the best first."""
        return ()

    def own_summary(self, state: S, seat: int, _: Translator) -> Iterable[str]:
        """What else a player is told at the end, beyond whether they won."""
        return ()

    def winning_side(self, state: S, _: Translator) -> str:
        """The headline of a won match, such as "The town wins". By default it lists the winners."""
        return ""

    def own_ending(self, state: S, _: Translator) -> Iterable[str]:
        """What decided an ended match, where the result alone does not say."""
        return ()

    def lines(self, fact: m.Fact, names: Sequence[str], _: Translator) -> Iterator[Line]:
        """A fact as lines of the replay."""
        if text := self.event(fact[1], names, _):
            yield Line(text, fact[0], heading=isinstance(fact[1], self.heading_events))

    def standing_facts(self, facts: Iterable[m.Fact]) -> Iterable[m.Fact]:
        """The facts without those that were taken back."""
        return facts

    # What pages ask for. The methods above fill it in.

    def event(self, event: m.Event, names: Sequence[str], _: Translator) -> str | None:
        """Any event in a sentence, be it a common one or the game's own."""
        match event:
            case m.Ended():
                return outcome_in_words(event, names, _)
            case m.SeatMoved():
                return _("{name} now plays on another phone.", name=names[event.seat])
            case m.SatOut(away=True):
                return _("{name} sits out for now.", name=names[event.seat])
            case m.SatOut():
                return _("{name} is back.", name=names[event.seat])
            case m.TimeAdded():
                return _("The host adds {seconds} s.", seconds=event.seconds)
        text = self.announcements.get(event.type)
        return _(text) if text else self.own_event(event, names, _)

    def highlights(self, state: S, _: Translator) -> list[Highlight]:
        """The best few moments, from the referee's state."""
        return list(islice(self.own_highlights(state, _), MOST_HIGHLIGHTS))

    def result(self, state: S, _: Translator, labels: Sequence[str] = ()) -> str:
        """The headline of an ended match, from the referee's state."""
        is_won = state.outcome and state.outcome.winners and not state.abandoned
        return (is_won and self.winning_side(state, _)) or result_in_words(state, _, labels)

    def ending(self, state: S, _: Translator) -> list[str]:
        """Why the match ended as it did, from the referee's state."""
        if state.abandoned:
            return [_("The host has ended the match."), _("An abandoned match counts for nobody.")]
        return [*self.own_ending(state, _)]

    def summary(self, state: S, seat: int, _: Translator) -> list[str]:
        """A few sentences for one player. They tell secrets, so there are none until the end."""
        if state.outcome is None:
            return []
        if not state.counts:
            return [*self.own_summary(state, seat, _)]
        verdict = _("You win.") if seat in state.outcome.winners else _("You do not win this time.")
        return [verdict, *self.own_summary(state, seat, _)]

    def transcript(
        self, facts: Iterable[m.Fact], dealt: Sequence[str], _: Translator
    ) -> list[Line]:
        """A match told line by line, under the last nicknames. `dealt` has those at the deal."""
        standing = list(self.standing_facts(facts))
        names, renamings = _renamings([event for _audience, event in standing], dealt, _)
        told: list[Line] = []
        opened = None
        for number, fact in enumerate(standing):
            if number in renamings:
                told.append(Line(renamings[number], fact[0]))
            for line in self.lines(fact, names, _):
                if fact[1] != opened:  # A phase that begins anew keeps its heading.
                    opened = fact[1] if line.heading else opened
                    told.append(line)
        return told

    def latest(
        self, events: Sequence[m.Event], dealt: Sequence[str], _: Translator
    ) -> Iterator[str]:
        """The events as sentences, the last one first. `dealt` has the nicknames at the deal."""
        names, renamings = _renamings(events, dealt, _)
        for number in reversed(range(len(events))):
            if text := renamings.get(number) or self.event(events[number], names, _):
                yield text


def heard_by(lines: Sequence[Line], seat: int | None) -> list[int]:
    """The numbers of the lines that a seat heard, or with None the referee."""
    if seat is None:
        return [number for number, line in enumerate(lines) if not line.echo]
    return [number for number, line in enumerate(lines) if hears(seat, line.audience)]


def outcome_in_words(outcome: m.Ended, names: Sequence[str], _: Translator) -> str:
    if not outcome.winners:
        return _(ENDINGS[outcome.ending])
    winners = ", ".join(names[seat] for seat in outcome.winners)
    return _("Victory: {names}", names=winners)


def result_in_words(state: State, _: Translator, labels: Sequence[str] = ()) -> str:
    """The winners or the ending of an ended match, or else that it was abandoned."""
    assert state.outcome
    if state.abandoned:
        return _("The match is abandoned")
    return outcome_in_words(state.outcome, labels or state.names, _)


def waiting_in_words(names: Sequence[str], awaited: Sequence[int], _: Translator) -> str:
    if len(awaited) > MOST_NAMES_AWAITED:
        return _.plural("Waiting for {n} player.", "Waiting for {n} players.", len(awaited))
    return _("Still to move: {names}.", names=", ".join(names[seat] for seat in awaited))


def clear_leader(seats: Iterable[int | None]) -> list[tuple[int, int]]:
    """The seat that occurs most and its count, unless it is tied or occurs only once."""
    top = Counter(seat for seat in seats if seat is not None).most_common(2)
    runner_up = top[1][1] if len(top) == 2 else 1
    return [first for first in top[:1] if first[1] > runner_up]


def lines(*texts: str | bool | None) -> tuple[str, ...]:
    """The texts that apply, so that one can be written as `condition and text`."""
    return tuple(text for text in texts if isinstance(text, str))


def time_allowed(seconds: int, _: Translator) -> str:
    """A time limit as a sentence that a voice can read."""
    if seconds % 60:
        return _.plural("You have {n} second.", "You have {n} seconds.", seconds)
    return _.plural("You have {n} minute.", "You have {n} minutes.", seconds // 60)


def _message_in_words(message: Move, names: Sequence[str], _: Translator) -> str:
    """A move or an event as its type and its values, such as "Voted: Ada, Bob"."""
    values = _plainly([*with_nicknames(message, names, without=["type"]).values()], _)
    return ": ".join(filter(None, [_label(message.type), values]))


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _plainly(value: object, _: Translator) -> str:
    """A JSON value as text with no brackets or quotes."""
    if isinstance(value, dict):
        value = [f"{key} {_plainly(item, _)}" for key, item in value.items()]
    if isinstance(value, list | tuple):
        return ", ".join(filter(None, (_plainly(item, _) for item in value)))
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return "" if value is None else str(value)


def _renamings(
    events: Sequence[m.Event], dealt: Sequence[str], _: Translator
) -> tuple[list[str], dict[int, str]]:
    """The last nicknames, and a sentence for each event that changed one, by its number."""
    names, told = list(dealt), {}
    for number, event in enumerate(events):
        if isinstance(event, m.Renamed) and event.name != names[event.seat]:
            told[number] = _("{old} is now called {new}.", old=names[event.seat], new=event.name)
            names[event.seat] = event.name
    return names, told
